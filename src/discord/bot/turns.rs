//! A roll as a turn of a channel's match, and the buttons for what comes next.

use std::sync::Arc;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::button::Button;
use super::form::Form;
use super::interaction::Interaction;
use super::matches::{player, unit_line};
use super::refusal;
use super::reply::Reply;
use crate::answer::{Answer, Code, Problem};
use crate::discord::messages::text::escape;
use crate::request::{Body, Include, Ticket};
use crate::service::Service;
use crate::trust::matches::Match;
use crate::words::{series, spaced};

/// Each try after the first means that another player's roll came between.
const MOST_TRIES: usize = 8;
const LONGEST_LINE: usize = 150;

/// The same for an interaction that comes twice, at any instance. A player can guess its id, but never sees its token.
pub fn seed(service: &Service, interaction: &Interaction) -> String {
    let own = json!([interaction.id, interaction.token]);
    let secret = service.keys.lasting().map(|signer| signer.sign("umpire-seed", &own));
    hex::encode(&Sha256::digest(json!([own, secret]).to_string())[..16])
}

/// Rolls the match's next turn, unless it has had one by the name `once`.
pub async fn take(
    service: &Arc<Service>,
    interaction: &Interaction,
    game: &mut Match,
    resolution: &str,
    body: Body,
    once: &str,
) -> Answer<Reply> {
    let body = Body { include: vec![Include::Discord, Include::Next], ..body };
    let (id, ruleset) = (game.terms().id.clone(), game.terms().ruleset.id.clone());
    for _ in 0..MOST_TRIES {
        // This is read after the match, so a turn that took the name since then has also taken the number.
        let taken = service.matches.named_turn(game, once).await?;
        let (token, turn, nonce) =
            (interaction.member()?.credential, taken.unwrap_or(game.next_turn()), seed(service, interaction));
        let ticket =
            Ticket { id: id.clone(), token, turn, nonce, acting: None, opposing: None, once: Some(once.into()) };
        match service.play(&ruleset, resolution, ticket, body.clone()).await {
            Ok(entry) => return Ok(show(service, game, &entry).await),
            Err(problem) if problem.code != Code::WrongTurn => return Err(problem),
            Err(_) if taken.is_some() => {
                return Err(Problem::new(
                    Code::WrongTurn,
                    format!("That was rolled as turn {turn}. Nothing more was rolled."),
                ));
            }
            Err(_) => *game = service.matches.load(&id, None).await?,
        }
    }
    Err(Problem::new(Code::Unavailable, "Other rolls kept coming first, so nothing was rolled. Try again."))
}

async fn show(service: &Service, game: &mut Match, entry: &Value) -> Reply {
    let list = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
    let names: Vec<String> =
        list(&entry["match"]["units"]).iter().filter_map(|unit| Some(unit["name"].as_str()?.into())).collect();
    // The roll is logged, so it is shown even if its units cannot be read.
    let units = service.matches.roster(game, Some(&names)).await.unwrap_or_default().read;
    let (next, turn) = (list(&entry["next"]), entry["match"]["turn"].as_u64().unwrap_or(0) as u32);
    // Striking back is not struck back at.
    let is_an_echo = |next: &Value| next["player"] != entry["match"]["player"] && entry["label"] == next["label"];
    let buttons = next.iter().enumerate().filter(|(_, next)| next["player"].is_string() && !is_an_echo(next));
    let buttons = buttons.filter_map(|(place, next)| {
        Some((next["label"].as_str()?, Button::Next { game: game.terms().id.clone(), turn, place }))
    });
    let changes = list(&entry["match"]["units"]).into_iter().filter_map(|unit| {
        let Some(name) = unit["name"].as_str() else { return Some("*A unit of this roll is not enrolled.*".into()) };
        let fields = unit["changed"].as_array()?.iter().filter_map(Value::as_str).map(spaced);
        Some(format!("*This roll changed {}: {}.*", escape(name, LONGEST_LINE), escape(&series(fields), LONGEST_LINE)))
    });
    Reply::message(&entry["discord"], false)
        .with_lines(changes)
        .with_lines(units.iter().map(|(name, unit)| unit_line(name, unit)))
        .with_buttons(buttons)
}

/// Rolls what the record of `turn` has at `place` of its `next`.
pub async fn follow(
    service: &Arc<Service>,
    interaction: &Interaction,
    id: &str,
    turn: u32,
    place: usize,
) -> Answer<Reply> {
    let mut game = service.matches.load(id, None).await?;
    let entry = if game.has_had(turn) { service.matches.roll(&game, turn).await? } else { Value::Null };
    let next = &entry["next"][place];
    let (Some(owner), Some(resolution)) = (next["player"].as_str(), next["resolution"].as_str()) else {
        return Err(Problem::new(Code::NotFound, "The match has nothing for this button. Use /roll."));
    };
    if player(&game, interaction).ok().as_deref() != Some(owner) {
        return Err(Problem::new(Code::Forbidden, format!("Only {owner} can press this. Nothing was rolled.")));
    }
    if entry["match"]["round"].as_u64().unwrap_or(1) != u64::from(game.round()) {
        return Err(Problem::new(
            Code::WrongTurn,
            "This button is from an earlier round, so nothing was rolled. Use /roll.",
        ));
    }
    let form = Form::new(service.ruleset_of(&game).await?.ruleset, resolution)?.in_a_match();
    // A player's buttons for one resolution are choices between each other, such as to pursue or to stay.
    let once = json!([turn, owner, resolution]).to_string();
    let body =
        Body { input: next["input"].clone(), label: next["label"].as_str().map(String::from), ..Body::default() };
    Ok(take(service, interaction, &mut game, resolution, body, &once)
        .await
        .unwrap_or_else(|problem| refusal::reply(&problem, Some(&form))))
}
