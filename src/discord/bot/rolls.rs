//! `/roll`, `/odds` and `/dice`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::commands::{DICE, FIELD, LABEL, ODDS, PRIVATE, RESOLUTION, ROLL, RULESET};
use super::form::Form;
use super::interaction::{Interaction, Purpose};
use super::reply::Reply;
use super::turns::{self, seed};
use super::{matches, named, refusal};
use crate::answer::{Answer, Code, Odds, Problem, Source};
use crate::discord::messages;
use crate::games::ANY_DICE;
use crate::input::same;
use crate::request::{Body, Mode, Resolved};
use crate::rulesets::built_in;
use crate::service::{Answered, Service};
use crate::trust::matches::Match;
use crate::words::words;

/// One command, with what it is played under.
struct Request<'a> {
    service: &'a Arc<Service>,
    interaction: &'a Interaction,
    mode: Mode,
    form: Form,
    /// The match that it is a turn of, or whose units its odds may name.
    game: Option<Match>,
}

pub async fn command(service: &Arc<Service>, interaction: &Interaction) -> Answer<Reply> {
    let is_dice = interaction.command() == DICE;
    let mode = if interaction.command() == ODDS || interaction.flag(ODDS) { Mode::Odds } else { Mode::Roll };
    let (game, remark) = choose_match(service, interaction, mode).await?;
    let ruleset = match &game {
        Some(game) => service.ruleset_of(game).await?.ruleset,
        // A record has a ruleset, though plain dice read nothing of it.
        None if is_dice => service.ruleset(built_in::ids().next().unwrap_or_default()).await?,
        None => service.ruleset(interaction.choice(RULESET)).await?,
    };
    let form = Form::new(ruleset, if is_dice { ANY_DICE.name } else { interaction.choice(RESOLUTION) })?;
    let form = if game.is_some() { form.in_a_match() } else { form };
    let mut request = Request { service, interaction, mode, form, game };
    Ok(match request.answer().await {
        Ok(reply) => reply.with_lines(remark.map(String::from)),
        Err(problem) if !problem.unknown_rules.is_empty() => {
            refusal::of_unknown_rules(&problem, &request.form, interaction, mode)
        }
        Err(problem) => refusal::reply(&problem, Some(&request.form)),
    })
}

/// The channel's match, if the command is for it. A roll that is not comes with a line that says so.
async fn choose_match(
    service: &Service,
    interaction: &Interaction,
    mode: Mode,
) -> Answer<(Option<Match>, Option<&'static str>)> {
    let ruleset = interaction.choice(RULESET);
    let can_stand_alone = !ruleset.is_empty() || interaction.command() == DICE;
    let alone = |remark| Ok((None, (mode == Mode::Roll).then_some(remark)));
    let game = match matches::open_match(service, interaction).await {
        Ok(Some(game)) => game,
        Ok(None) if can_stand_alone => return Ok((None, None)),
        Ok(None) => {
            let detail = "This channel has no open match. Give `ruleset`, or open one with /match open.";
            return Err(Problem::new(Code::UnknownMatch, detail));
        }
        Err(_) if can_stand_alone => {
            return alone("*The store of matches does not answer, so this is in no match's log.*");
        }
        Err(problem) => return Err(problem),
    };
    let obstacle = match mode {
        Mode::Odds => None,
        Mode::Roll if interaction.flag(PRIVATE) => {
            Some(Problem::new(Code::InvalidInput, "A match's rolls are public. Leave out `private`, or ask for /odds."))
        }
        Mode::Roll => matches::player(&game, interaction).err(),
    };
    match obstacle {
        None if ruleset.is_empty() || same(ruleset, &game.terms().ruleset.id) => Ok((Some(game), None)),
        Some(problem) if !can_stand_alone => Err(problem),
        _ => alone("*This is not a turn of the channel's match.*"),
    }
}

impl Request<'_> {
    async fn answer(&mut self) -> Answer<Reply> {
        let interaction = self.interaction;
        let input = match (interaction.command(), &mut self.game) {
            (DICE, _) => json!({ROLL: interaction.text(ROLL)}),
            (_, None) => self.form.input(interaction, None)?.into(),
            (_, Some(game)) => {
                let roster = self.service.matches.roster(game, None).await?;
                if self.mode == Mode::Roll {
                    named::check_owner(&self.form, interaction, &roster, &matches::player(game, interaction)?)?;
                }
                self.form.input(interaction, Some(&roster))?.into()
            }
        };
        // Strict, since a public roll that left out a misspelt rule would have to be rolled again.
        let is_strict = !matches!(interaction.purpose(), Purpose::Button);
        match self.resolve(&input, is_strict).await {
            // The player was told of an enrolled unit's unknown rules, and each of its rolls names them again.
            Err(problem) if self.game.is_some() && interaction.is_innocent_of(&problem) => {
                self.resolve(&input, false).await
            }
            answer => answer,
        }
    }

    async fn resolve(&mut self, input: &Value, is_strict: bool) -> Answer<Reply> {
        let Self { service, interaction, mode, ref form, .. } = *self;
        let mut body = json!({"input": input, "label": interaction.text(LABEL), "strict": is_strict});
        match (mode, interaction.text(DICE)) {
            // A player has no way to send `estimate`, and the message says when it is one.
            (Mode::Odds, _) => {
                (body["fields"], body["estimate"]) = (json!(interaction.text(FIELD).map(|field| [field])), true.into())
            }
            (Mode::Roll, Some(dice)) => body["dice"] = words(dice).collect(),
            (Mode::Roll, None) if self.game.is_none() => body["seed"] = seed(service, interaction).into(),
            (Mode::Roll, None) => {}
        }
        let answer = match (&mut self.game, mode) {
            (Some(game), Mode::Roll) => {
                // A button may be pressed twice, and each press is another interaction.
                let once = interaction.message["id"].as_str().unwrap_or(&interaction.id);
                return turns::take(service, interaction, game, form.resolution.name, Body::read(body)?, once).await;
            }
            (Some(game), Mode::Odds) => Answered::Resolved(Resolved::Odds(
                service.odds_in(game, form.resolution.name, Body::read(body)?).await?,
            )),
            (None, _) => {
                service.resolve(form.ruleset(), form.resolution.name, mode, body.to_string().as_bytes()).await?
            }
        };
        match answer {
            Answered::Resolved(Resolved::Odds(odds)) => Ok(self.show_odds(odds).await),
            Answered::Resolved(Resolved::Record(mut record)) => {
                // The seed is the service's own, not the player's.
                record.source = if record.seed.is_some() { Source::Random } else { Source::Supplied };
                Ok(Reply::message(&messages::roll(&record, &form.resolution.outline), interaction.flag(PRIVATE)))
            }
            Answered::Logged(_) => unreachable!("this body has no ticket"),
        }
    }

    async fn show_odds(&self, odds: Box<Odds>) -> Reply {
        let outline = self.form.resolution.outline.clone();
        let message = messages::odds(&odds, &outline);
        let draw = move || {
            let (field, odds) = messages::headline(&odds, &outline).filter(|(_, odds)| odds.distribution.len() > 1)?;
            messages::chart(field, odds).inspect_err(|error| tracing::error!(%error, "cannot draw a chart")).ok()
        };
        // In a full queue the odds go without their chart.
        Reply::message(&message, self.interaction.flag(PRIVATE))
            .with_chart(self.service.aside(draw).await.ok().flatten())
    }
}
