//! A match that is played in a chat's channel. Its players are known as the chat's users, and join one by one.

use serde_json::json;

use super::opening::{Draft, alias};
use super::seats::{REFEREE, Speaker, hashed, is_same_player};
use super::shares::Addition;
use super::state::Player;
use super::{Match, MatchRequest, Matches, NoteKind};
use crate::answer::{Answer, Code, Problem};
use crate::request::Credential;
use crate::rulesets::Ruleset;

/// A user of the chat.
pub struct Member<'a> {
    pub credential: Credential,
    pub name: &'a str,
}

fn alias_of(channel: &str) -> String {
    alias(&json!(["channel", channel]))
}

/// A user's name, with a number after it where the match has that name already.
fn free_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let name: String = name.trim().chars().take(90).collect();
    let is_free = |name: &String| {
        !name.is_empty() && !is_same_player(name, REFEREE) && !taken.clone().any(|other| is_same_player(other, name))
    };
    let mut all = [name.clone()].into_iter().chain((2..).map(|number| format!("{name} {number}").trim().into()));
    all.find(is_free).unwrap_or_default()
}

impl Matches {
    /// The channel's latest match, which may be closed.
    pub async fn in_channel(&self, channel: &str) -> Answer<Option<Match>> {
        Ok(self.find_alias(&alias_of(channel)).await?.1)
    }

    /// With `None`, the channel has an open match.
    pub async fn open_in(
        &self,
        channel: &str,
        ruleset: &Ruleset,
        opener: Member<'_>,
        seats: u32,
        label: Option<String>,
    ) -> Answer<Option<Match>> {
        let (replaces, last) = self.find_alias(&alias_of(channel)).await?;
        if last.is_some_and(|last| !last.is_closed()) {
            return Ok(None);
        }
        let request = MatchRequest::of_one(free_name(opener.name, [].iter()), label);
        let mut draft = Draft::with_seats(request, ruleset, None, Some(seats))?;
        // Nobody is given a token. The referee is whoever the chat says is a moderator.
        let opening = &mut draft.game().opening;
        (opening.hashed_tokens, opening.hashed_referee_token) = (Vec::from_iter(hashed(&opener.credential)), None);
        opening.alias = Some(alias_of(channel));
        Ok(self.store_new(&mut draft, replaces).await?.then(|| draft.into_game()))
    }

    /// One who has joined already keeps that seat.
    pub async fn join(&self, game: &mut Match, member: Member<'_>) -> Answer<Speaker> {
        loop {
            if let Ok(speaker) = game.speaker(&member.credential, "") {
                return Ok(speaker);
            }
            self.check_is_open(game, "")?;
            let (seat, seats) = (game.state.players.len(), game.terms().seats.unwrap_or(0));
            let Some(hashed) = hashed(&member.credential).filter(|_| seat < seats as usize) else {
                return Err(Problem::new(Code::Forbidden, format!("The match has all its {seats} players.")));
            };
            let name = free_name(member.name, game.players());
            game.state.joined.push((name, hashed));
            game.state.players.push(Player::default());
            let note = game.next_note(Speaker::Player(seat), NoteKind::Join);
            let fields = vec![game.add_note(Speaker::Player(seat), &note)?];
            if self.save(game, Addition::Other, fields).await? {
                return Ok(Speaker::Player(seat));
            }
            self.reload(game).await?;
        }
    }
}
