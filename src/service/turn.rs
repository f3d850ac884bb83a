//! A roll that is one turn of a match.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Body, Include, Job, Kind, Resolved, Route, Service};
use crate::discord;
use crate::matches::{Admitted, Committed, FailedTurn, Failure, Match, Roll, Ticket};
use crate::metrics::MatchEvent;
use crate::problem::{Answer, Code, Problem};
use crate::receipts::difference;
use crate::record::{Source, Turn};
use crate::rulesets::Found;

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
        let admitted = self.matches.admit(&game, &ticket)?;
        let rolled = async {
            let job = Arc::new(self.prepare_turn(&game, route, body).await?.for_turn(&admitted.seed));
            Ok((self.entry(&job, run(Arc::clone(&job)).await, &admitted)?, job))
        };
        let (roll, job) = rolled.await.map_err(|problem: Box<Problem>| match problem.status {
            404 | 422 if game.has_had(ticket.turn) => game.wrong_turn(ticket.turn),
            _ => problem,
        })?;
        let (mut entry, event) = match self.matches.commit(&mut game, ticket.turn, &roll).await? {
            Committed::Now(entry) => (entry, MatchEvent::Turn),
            Committed::Before(entry) if is_retry(&entry, &job, &admitted.turn) => (entry, MatchEvent::Retry),
            Committed::Before(_) => return Err(game.wrong_turn(ticket.turn)),
        };
        self.metrics.match_event(event);
        if let Roll::Record(record) = &roll {
            if let MatchEvent::Turn = event {
                self.count_roll(record);
            }
            if job.includes(Include::Discord) {
                entry["discord"] = json!(discord::roll(record));
            }
        }
        let Ok(Failure { code, detail }) = Failure::deserialize(&entry["error"]) else { return Ok(entry) };
        let detail = format!("{detail} Its dice had begun, so turn {} is spent and logged.", ticket.turn);
        Err(Problem::at(code, "/input", detail).before_turn(game.next_turn()))
    }

    async fn prepare_turn(&self, game: &Match, route: Route<'_>, mut body: Body) -> Answer<Job> {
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
        let given = std::mem::replace(&mut body.house_rules, terms.house_rules.clone());
        if given
            .is_some_and(|given| !given.is_empty() && difference(&given.into(), &json!(terms.house_rules)).is_some())
        {
            let detail = "The match fixed its house rules when it opened, and these differ. Leave them out.";
            return Err(Problem::refusal("/house_rules", detail));
        }
        let found = match route.found.as_ref().ok().filter(|found| found.ruleset.stamp.digest == terms.ruleset.digest) {
            Some(found) => Found::fresh(Arc::clone(&found.ruleset)),
            None => self.rulesets.as_it_was(&terms.ruleset, self.matches.documents(game)).await?.ok_or_else(|| {
                let detail = "An upgrade has corrected the rules that this match fixed. Open a new match.";
                Problem::at(Code::RulesetChanged, "/match/id", detail)
            })?,
        };
        Job::prepare(&found, found.ruleset.resolution(route.resolution)?, Kind::Roll, body)
    }

    /// What to log. Bad input, which fails before a secret die, is logged nowhere and spends no turn.
    fn entry(&self, job: &Job, result: Answer<Resolved>, admitted: &Admitted) -> Answer<Roll> {
        let turn = admitted.turn.clone();
        match result.map(Resolved::into_record) {
            Ok(mut record) => {
                record.turn = Some(Turn { sides: admitted.sides.of(&record.trail), ..turn });
                self.sign(job, &mut record);
                Ok(Roll::Record(record))
            }
            Err(problem) if job.draws_a_die() => {
                let (echo, seed) = (job.echo.clone(), admitted.seed.clone());
                let error = Failure { code: problem.code, detail: problem.detail };
                Ok(Roll::Failed(Box::new(FailedTurn { echo, source: Source::Match, seed, turn, error })))
            }
            Err(problem) => Err(problem),
        }
    }
}

fn is_retry(entry: &Value, job: &Job, turn: &Turn) -> bool {
    let same_dice = match job.supplied() {
        Some(dice) => entry["source"] == "supplied" && entry["dice"] == json!(dice),
        None => entry["source"] == "match",
    };
    same_dice
        && entry["match"]["player"] == turn.player
        && entry["match"]["nonce"] == turn.nonce
        && entry["resolution"] == job.echo.resolution
        && difference(&entry["input"], &job.echo.input).is_none()
}
