//! `/match` and its subcommands.

use std::sync::Arc;

use serde_json::{Value, json};

use super::button::Button;
use super::commands::{
    AS_MODERATOR, CHANGE, CLOSE, EDIT, ENROL, JOIN, LABEL, MOST_PLAYERS, NAME, OPEN, PLAYERS, REMOVE, ROUND, RULESET,
    UNIT, UNITS,
};
use super::form::UnitForm;
use super::interaction::Interaction;
use super::reply::Reply;
use super::{named, no_such_command, refusal};
use crate::answer::{Answer, Code, Enrolled, Problem};
use crate::discord::messages::text::{abridge, escape};
use crate::discord::messages::{DESCRIPTION, plain, titled};
use crate::request::{Credential, Roster};
use crate::service::Service;
use crate::trust::matches::{Match, NoteKind, NoteRequest, RoundRequest, UnitsRequest};
use crate::words::{count, series};

const LONGEST_NAME: usize = 150;
const LONGEST_NOTICE: usize = 300;

/// The channel's match, while it is open.
pub async fn open_match(service: &Service, interaction: &Interaction) -> Answer<Option<Match>> {
    let Some(channel) = interaction.channel() else { return Ok(None) };
    Ok(service.matches.in_channel(channel).await?.filter(|game| !game.is_closed()))
}

/// The sender's name in the match.
pub fn player(game: &Match, interaction: &Interaction) -> Answer<String> {
    let speaker = game.speaker(&interaction.member()?.credential, "");
    let stranger =
        |_| Problem::new(Code::Forbidden, "You are not a player of this channel's match. Join it with /match join.");
    speaker.map(|speaker| game.name_of(speaker).into()).map_err(stranger)
}

/// "**Raiders**: 3 stands, broken".
pub fn unit_line(name: &str, unit: &Enrolled) -> String {
    let summary =
        if unit.summary.is_empty() { String::new() } else { format!(": {}", escape(&unit.summary, LONGEST_NAME)) };
    format!("{}{summary}", bold(name))
}

fn bold(name: &str) -> String {
    format!("**{}**", escape(name, LONGEST_NAME))
}

fn say(lines: &[String]) -> Reply {
    Reply::message(&plain(lines), false)
}

pub async fn command(service: &Arc<Service>, interaction: &Interaction) -> Answer<Reply> {
    let channel = interaction
        .channel()
        .ok_or_else(|| Problem::new(Code::InvalidInput, "Discord did not say which channel this is."))?;
    if interaction.subcommand() == OPEN {
        return open(service, interaction, channel).await;
    }
    let none = || Problem::new(Code::UnknownMatch, "This channel has no match. Open one with /match open.");
    let mut game = service.matches.in_channel(channel).await?.ok_or_else(none)?;
    match interaction.subcommand() {
        JOIN => join(service, interaction, game).await,
        ENROL | EDIT | REMOVE => enrol(service, interaction, game).await,
        UNITS => units(service, &mut game, &[]).await,
        ROUND => {
            player(&game, interaction)?;
            service
                .begin_round(&mut game, RoundRequest { token: interaction.member()?.credential, round: None })
                .await?;
            let begun = format!("**Round {} has begun.**", game.round());
            units(service, &mut game, &[begun]).await
        }
        CLOSE => close(service, interaction, game).await,
        other => Err(no_such_command(other)),
    }
}

async fn open(service: &Service, interaction: &Interaction, channel: &str) -> Answer<Reply> {
    let seats = interaction.whole(PLAYERS).unwrap_or(2).clamp(1, MOST_PLAYERS.into()) as u32;
    let (ruleset, label) = (interaction.choice(RULESET), interaction.text(LABEL).map(String::from));
    let game = service.open_in(channel, ruleset, interaction.member()?, seats, label).await?.ok_or_else(|| {
        Problem::new(
            Code::InvalidInput,
            "This channel has an open match. End it with /match close, or play in a thread.",
        )
    })?;
    let (terms, ruleset) = (game.terms(), service.ruleset_of(&game).await?.ruleset);
    let label = terms.label.as_ref().map(|label| format!("{}: ", escape(label, LONGEST_NOTICE))).unwrap_or_default();
    let mut lines = vec![
        format!(
            "{label}{} has opened a match of {} for {}.",
            bold(&terms.players[0]),
            bold(&ruleset.title),
            count(seats as i32, "player")
        ),
        "Add each unit with `/match enrol`. Then `/roll` takes their names and keeps their losses.".into(),
        format!(
            "Match `{}`, commitment `{}`. Unless it has had a roll, it is forgotten <t:{}:R>.",
            terms.id,
            terms.commitment,
            game.expires()
        ),
    ];
    if !service.matches.notices().is_empty() {
        lines.push("*This service has no Redis, so the match is lost if the service stops.*".into());
    }
    Ok(say(&lines).with_buttons((seats > 1).then(|| ("Join", Button::Join { game: terms.id.clone() }))))
}

pub async fn join(service: &Service, interaction: &Interaction, mut game: Match) -> Answer<Reply> {
    if player(&game, interaction).is_ok() {
        return Err(Problem::new(Code::InvalidInput, "You are a player of this match already."));
    }
    let speaker = service.matches.join(&mut game, interaction.member()?).await?;
    Ok(say(&[format!(
        "{} has joined. The players are {}.",
        bold(game.name_of(speaker)),
        series(game.players().map(|name| bold(name)))
    )]))
}

async fn enrol(service: &Arc<Service>, interaction: &Interaction, mut game: Match) -> Answer<Reply> {
    let player = bold(&player(&game, interaction)?);
    let (form, before) =
        (UnitForm::of(&service.ruleset_of(&game).await?.ruleset)?, service.matches.roster(&mut game, None).await?);
    let token = interaction.member()?.credential;
    let enrolled = async {
        let units = entrants(interaction, &form, &before)?;
        let request =
            |strict| UnitsRequest { token: token.clone(), units: units.clone(), player: None, strict, adds: true };
        // A unit may have rules that Umpire lacks, but in an edit an unknown word is far likelier a slip.
        match service.enrol(&mut game, request(interaction.subcommand() == EDIT)).await {
            Err(problem) if interaction.is_innocent_of(&problem) => service.enrol(&mut game, request(false)).await,
            enrolled => enrolled,
        }
    };
    let (names, notices) = match enrolled.await {
        Ok(enrolled) => enrolled,
        Err(problem) => {
            return Ok(refusal::of_a_unit(&problem, form.example().filter(|_| interaction.subcommand() == ENROL)));
        }
    };
    let name = names.concat();
    let first = match service.matches.roster(&mut game, Some(&names)).await?.read.first() {
        None => format!("{player} has taken {} out of the match.", bold(&name)),
        Some((_, unit)) if before.listed.iter().all(|(known, _)| *known != name) => {
            format!("{player} has enrolled {}", unit_line(&name, unit))
        }
        Some((_, unit)) => format!("{player} has edited {}", unit_line(&name, unit)),
    };
    // The opponent sees what was entered, as at a table.
    let typed = interaction
        .text(UNIT)
        .or(interaction.text(CHANGE))
        .map(|typed| format!("> {}", escape(typed, 3 * LONGEST_NOTICE)));
    let notices = notices.iter().map(|notice| format!("*{}*", refusal::sentence(&notice.detail, LONGEST_NOTICE)));
    Ok(say(&Vec::from_iter([first].into_iter().chain(typed).chain(notices))))
}

/// The `units` of an enrolment.
fn entrants(interaction: &Interaction, form: &UnitForm, roster: &Roster) -> Answer<Value> {
    let (name, refuse) = (interaction.choice(NAME), |why| Problem::refusal("", why));
    if interaction.subcommand() == ENROL {
        let unit = form.unit(interaction.text(UNIT).unwrap_or_default()).map_err(refuse)?;
        return Ok(if name.is_empty() { json!([unit]) } else { json!({name: unit}) });
    }
    let (name, unit) = named::find(name, roster)?;
    let change = (interaction.subcommand() == EDIT)
        .then(|| form.change(name, unit, interaction.text(CHANGE).unwrap_or_default()));
    Ok(json!({name: change.transpose().map_err(refuse)?}))
}

/// `lines` come first.
async fn units(service: &Service, game: &mut Match, lines: &[String]) -> Answer<Reply> {
    let roster = service.matches.roster(game, None).await?;
    let room = DESCRIPTION / game.players().count() - 2;
    let army = |player: &String| {
        let own =
            roster.read.iter().filter(|(_, unit)| unit.player == *player).map(|(name, unit)| unit_line(name, unit));
        let mut lines = Vec::from_iter([format!("__{}__", escape(player, LONGEST_NAME))].into_iter().chain(own));
        lines.extend((lines.len() == 1).then(|| "No units yet. Add one with `/match enrol`.".into()));
        abridge(&lines, "\n", room)
    };
    let armies = game.players().map(army).collect::<Vec<_>>().join("\n\n");
    let (turns, state) =
        (count(game.next_turn() as i32 - 1, "turn"), if game.is_closed() { " It is closed." } else { "" });
    let standing = format!("Match `{}` is in round {}, after {turns}.{state}", game.terms().id, game.round());
    Ok(Reply::message(&titled(&[lines, &[standing]].concat(), "Units", armies), false))
}

async fn close(service: &Arc<Service>, interaction: &Interaction, mut game: Match) -> Answer<Reply> {
    let member = interaction.member()?;
    let (token, name) = match interaction.flag(AS_MODERATOR) {
        true if interaction.is_a_moderators() => (Credential::Moderator, member.name.into()),
        true => {
            return Err(Problem::new(Code::Forbidden, "That needs the permission Manage Messages in this channel."));
        }
        false => (member.credential, player(&game, interaction)?),
    };
    if game.is_closed() {
        return Err(Problem::new(
            Code::MatchOver,
            "This channel's match is closed already. Open another with /match open.",
        ));
    }
    let text = matches!(token, Credential::Moderator).then(|| format!("Closed by the moderator {name}"));
    service.add_note(&mut game, NoteRequest { token, kind: NoteKind::Close, turn: None, text, winner: None }).await?;
    if !service.matches.standing(&game).closed {
        let others = series(game.players_who_closed(false).map(|name| bold(name)));
        return Ok(say(&[format!(
            "{} asks to close the match. It ends with `/match close` from {others} too.",
            bold(&name)
        )]));
    }
    units(service, &mut game, &[format!("{} has closed the match.", bold(&name))]).await
}
