//! A roll that is one turn of a match.
//!
//! A turn is declared in the store before its first die is drawn, and whoever meets a declaration rolls it. Else a
//! player could tell from the time that a roll takes how it went, and overtake a bad one with another nonce.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Route, Service};
use crate::answer::{Answer, Code, Problem, Source, Turn};
use crate::discord::messages;
use crate::games::SideRole;
use crate::platform::metrics::MatchEvent;
use crate::request::{Body, Include, Job, Mode, Resolved, Roster, Ticket, Use, names_in};
use crate::rulesets::Found;
use crate::trust::matches::{Admitted, Declaration, Declared, FailedTurn, Failure, Match, Roll};
use crate::trust::receipts::{difference, digest};
use crate::trust::verify::Comparison;

impl Service {
    /// Gives the record as the log holds it.
    pub(super) async fn take_turn(
        &self,
        route: Route<'_>,
        ticket: Ticket,
        body: Body,
        run: impl AsyncFnOnce(Arc<Job>) -> Answer<Resolved>,
    ) -> Answer<Value> {
        let mut game = self.matches.load(&ticket.id, Some("/match/id")).await?;
        let names = names_in(&body.input);
        let (job, turn, is_first) = loop {
            let roster = self.matches.roster(&mut game, Some(&names)).await?;
            let mut admitted = self.matches.admit(&game, &ticket)?;
            let prepared = self.prepare_turn(&game, &route, body.clone(), &roster, &mut admitted).await;
            let job = prepared.map_err(|problem| match problem.status {
                404 | 422 if game.has_had(ticket.turn) => game.wrong_turn(ticket.turn),
                _ => problem,
            })?;
            admitted.sides = game.sides(&ticket, [SideRole::Acting, SideRole::Opposing].map(|role| job.owner(role)))?;
            let (turn, resolution) = (admitted.turn.clone(), job.echo.resolution.into());
            let declaration = Declaration { admitted, resolution, request: job.request(), uses: job.uses().into() };
            match self.matches.declare(&mut game, declaration).await? {
                Declared::Outdated => {}
                declared => break (job, turn, matches!(declared, Declared::First)),
            }
        };

        let (mut entry, record) = if game.has_had(ticket.turn) {
            let entry = self.matches.roll(&game, ticket.turn).await?;
            let again = job.includes(Include::Discord) && is_the_same(&entry, &job, &turn);
            (entry, if again { run(Arc::clone(&job)).await.ok().map(Resolved::into_record) } else { None })
        } else {
            match self.roll_declared(&mut game, is_first.then(|| Arc::clone(&job)), run).await? {
                (entry, Roll::Record(record)) => (entry, Some(record)),
                (entry, Roll::Failed(_)) => (entry, None),
            }
        };
        if !is_the_same(&entry, &job, &turn) {
            return Err(game.wrong_turn(ticket.turn));
        }
        if !is_first {
            self.metrics.match_event(MatchEvent::Retry);
        }
        if let Some(mut record) = record.filter(|_| job.includes(Include::Discord)) {
            (record.turn, record.echo.label) = (Some(turn), entry["label"].as_str().map(String::from));
            entry["discord"] = json!(messages::roll(&record, &job.resolution.outline));
        }
        let Ok(Failure { code, detail }) = Failure::deserialize(&entry["error"]) else { return Ok(entry) };
        let detail = format!("{detail} Its dice had begun, so turn {} is spent and logged.", ticket.turn);
        Err(Problem::at(code, "/input", detail).before_turn(game.next_turn()))
    }

    /// Bad input fails here, before any secret die, and so spends no turn.
    async fn prepare_turn(
        &self,
        game: &Match,
        route: &Route<'_>,
        mut body: Body,
        roster: &Roster,
        admitted: &mut Admitted,
    ) -> Answer<Arc<Job>> {
        let terms = game.terms();
        if !route.ruleset.trim().eq_ignore_ascii_case(&terms.ruleset.id) {
            let detail = format!("This match is played under `{}`. Send its rolls there.", terms.ruleset.id);
            return Err(Problem::refusal("/match/id", detail));
        }
        if body.seed.is_some() {
            return Err(Problem::refusal("/seed", "A match gives each turn its seed. Leave it out."));
        }
        if body.dice.is_some() && !terms.real_dice {
            return Err(Problem::refusal("/dice", "This match takes no real dice. Leave them out."));
        }
        let given = body.house_rules.take().filter(|given| !given.is_empty());
        if given.is_some_and(|given| difference(&given.into(), &json!(terms.house_rules)).is_some()) {
            let detail = "The match fixed its house rules when it opened, and these differ. Leave them out.";
            return Err(Problem::refusal("/house_rules", detail));
        }
        let found = self.rules_of(game, route.found).await?;
        let resolution = found.ruleset.resolution(route.resolution)?;
        let (turn, sent) = (&mut admitted.turn, (!names_in(&body.input).is_empty()).then(|| digest(&body.input)));
        let logged = match sent.is_some() && game.has_had(turn.turn) {
            true => {
                Some(self.matches.roll(game, turn.turn).await?).filter(|entry| entry["match"]["request"].is_string())
            }
            false => None,
        };
        let mut uses = match logged {
            // This may be a retry, whose units have since changed by the turn itself.
            Some(mut entry) => {
                (body.input, turn.request) = (entry["input"].take(), sent.clone());
                Vec::new()
            }
            None if sent.is_none() && roster.listed.is_empty() => Vec::new(),
            None => roster.expand(&mut body.input, resolution, &found.ruleset.rules)?,
        };
        if uses.iter().any(|one| one.used.name.is_some()) {
            turn.request = sent;
        }
        let acting = uses.first().and_then(|_| resolution.unit_of(SideRole::Acting, &found.ruleset.rules.game));
        uses.iter_mut()
            .filter(|one| acting.is_none_or(|field| !one.is_in(field)))
            .for_each(|one| one.set_by(&turn.player));
        turn.units = uses.iter().map(|one| one.used.clone()).collect();
        let job = job_in(game, &found, route.resolution, body, &admitted.seed, uses)?;
        job.rehearse().map(|()| job)
    }

    /// An edit of the operator's files leaves a match alone, since it has its own copy. An upgrade of the built-in
    /// rules applies from the next turn, whose record then has the new digest. `today` is what its id now gives.
    pub(super) async fn rules_of(&self, game: &Match, today: &Answer<Found>) -> Answer<Found> {
        let stamp = &game.terms().ruleset;
        match today.as_ref().ok().filter(|found| found.ruleset.stamp.digest == stamp.digest) {
            Some(found) => Ok(Found::fresh(Arc::clone(&found.ruleset))),
            None => self.rulesets.for_match(stamp, self.matches.documents(game)).await?.ok_or_else(|| {
                let detail = "The ruleset files that this match kept no longer load. Open a new match.";
                Problem::at(Code::RulesetChanged, "/match/id", detail)
            }),
        }
    }

    /// Rolls and logs the match's declared turn. `own` is its job, where this request declared it. Gives the entry that
    /// the log then holds, and the same roll as it was made here.
    pub(super) async fn roll_declared(
        &self,
        game: &mut Match,
        own: Option<Arc<Job>>,
        run: impl AsyncFnOnce(Arc<Job>) -> Answer<Resolved>,
    ) -> Answer<(Value, Roll)> {
        let Declaration { admitted, resolution, request, uses } = game.declared().cloned().expect("a turn is declared");
        let job = match own {
            Some(job) => job,
            None => {
                job_in(game, &self.ruleset_of(game).await?, &resolution, Body::read(request)?, &admitted.seed, uses)?
            }
        };
        let Admitted { turn, seed, sides, .. } = admitted;
        let number = turn.turn;
        let roll = match run(Arc::clone(&job)).await.map(Resolved::into_record) {
            Ok(mut record) => {
                record.turn = Some(Turn { sides: sides.of(&record.trail, &job.resolution.outline.sides), ..turn });
                self.sign(&job, &mut record);
                Roll::Record(record)
            }
            Err(problem) => {
                let error = Failure { code: problem.code, detail: problem.detail };
                Roll::Failed(Box::new(FailedTurn { echo: job.echo.clone(), source: Source::Match, seed, turn, error }))
            }
        };
        let Some(entry) = self.matches.commit(game, number, &roll, |outcome| job.units_after(outcome)).await? else {
            return Ok((self.matches.roll(game, number).await?, roll));
        };
        self.metrics.match_event(MatchEvent::Turn);
        if let Roll::Record(record) = &roll {
            self.count_roll(record);
        }
        Ok((entry, roll))
    }
}

fn job_in(game: &Match, found: &Found, resolution: &str, body: Body, seed: &str, uses: Vec<Use>) -> Answer<Arc<Job>> {
    let body = Body { house_rules: game.terms().house_rules.clone(), ..body };
    let job = Job::prepare(found, found.ruleset.resolution(resolution)?, Mode::Roll, body)?;
    Ok(Arc::new(job.for_turn(seed).with_units(uses)))
}

/// Whether the log's entry is the roll that this request asks for.
fn is_the_same(entry: &Value, job: &Job, turn: &Turn) -> bool {
    let same_dice = match job.supplied() {
        Some(dice) => entry["source"] == "supplied" && entry["dice"] == json!(dice),
        None => entry["source"] == "match",
    };
    // The same request, sent again after an upgrade, may have gained new fields with their defaults.
    let mut inputs = Comparison { allows_additions: true, ..Comparison::default() };
    let same_input = if let Some(request) = &turn.request {
        entry["match"]["request"] == *request
    } else if entry["ruleset"]["digest"] == job.echo.ruleset.digest {
        difference(&entry["input"], &job.echo.input).is_none()
    } else {
        inputs.values(&entry["input"], &job.echo.input, "");
        inputs.mismatches.is_empty()
    };
    same_dice
        && entry["match"]["player"] == turn.player
        && entry["match"]["nonce"] == turn.nonce
        && entry["resolution"] == job.echo.resolution
        && same_input
}
