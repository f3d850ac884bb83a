//! The one door: a request goes in, and a record or odds come out.

mod armies;
mod batch;
mod catalogue;
mod items;
mod matches;
mod matchups;
mod queue;
mod turn;
mod units;
mod verify;

use std::sync::Arc;

pub use batch::{BatchItem, BatchResults, REQUESTS};
pub use catalogue::{Catalogue, RulesetDescription};
pub use items::ListBody;
use queue::Queue;
use serde::Serialize;
use serde_json::Value;

use crate::answer::{Answer, Code, Record};
use crate::discord::messages;
use crate::engine::Budget;
use crate::platform::caller::Caller;
use crate::platform::clock;
use crate::platform::metrics::Metrics;
use crate::platform::settings::Settings;
use crate::platform::store::Store;
use crate::request::{Body, Include, Job, Mode, Resolved, Ticket};
use crate::rulesets::{Found, Rulesets};
use crate::trust::matches::Matches;
use crate::trust::receipts::Keys;

/// What counts as one more item against the rate limit. Each is about five milliseconds of a core.
const WORK_AN_ITEM: u64 = 200_000;
const DICE_AN_ITEM: u64 = 2000;

pub struct Service {
    rulesets: Arc<Rulesets>,
    pub matches: Matches,
    pub keys: Keys,
    pub metrics: Arc<Metrics>,
    /// For long solves.
    solves: Queue,
    /// For exports, and for batches that solve nothing, so that they never wait behind a solve.
    bulk: Queue,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answered {
    Resolved(Resolved),
    /// A match's turn, as its log holds it.
    Logged(Value),
}

/// Where a request was sent, and what the lookup of that ruleset gave. A match may outlive its ruleset's file.
struct Route<'a> {
    ruleset: &'a str,
    found: &'a Answer<Found>,
    resolution: &'a str,
}

impl Service {
    pub async fn start(settings: &Settings, keys: Keys) -> Result<Self, String> {
        let metrics = Arc::new(Metrics::new());
        let store = match settings.redis.clone() {
            Some(client) => Some(Store::start(client, metrics.redis_up()).await?),
            None => None,
        };
        Ok(Self {
            matches: Matches::new(store.clone(), settings.matches),
            keys,
            rulesets: Arc::new(Rulesets::new(
                settings.rulesets.as_ref(),
                store,
                settings.ruleset_ttl,
                Arc::clone(&metrics),
            )),
            solves: Queue::new("solves", settings.workers, 16, &metrics),
            bulk: Queue::new("bulk", settings.workers, 128, &metrics),
            metrics,
        })
    }

    pub async fn resolve(
        self: &Arc<Self>,
        ruleset: &str,
        resolution: &str,
        mode: Mode,
        bytes: &[u8],
    ) -> Answer<Answered> {
        let (found, body) = (self.rulesets.get(ruleset).await, Body::parse(bytes));
        let route = Route { ruleset, found: &found, resolution };
        match body {
            Ok(body) => self.answer(route, mode, body, async |job| self.finish(job, mode).await).await,
            // An unknown ruleset or resolution is the likelier cause, so it is reported before a bad body.
            Err(problem) => found?.ruleset.resolution(resolution).and(Err(problem)),
        }
    }

    /// A turn of a match, for a caller that has its ticket already. Gives the record as the log holds it.
    pub async fn play(self: &Arc<Self>, ruleset: &str, resolution: &str, ticket: Ticket, body: Body) -> Answer<Value> {
        let route = Route { ruleset, found: &self.rulesets.get(ruleset).await, resolution };
        self.take_turn(route, ticket, body, async |job| self.finish(job, Mode::Roll).await).await
    }

    /// `run` runs the job on its caller's budget.
    async fn answer(
        &self,
        route: Route<'_>,
        mode: Mode,
        mut body: Body,
        run: impl AsyncFnOnce(Arc<Job>) -> Answer<Resolved>,
    ) -> Answer<Answered> {
        if let Some(ticket) = body.take_ticket(mode) {
            return self.take_turn(route, ticket, body, run).await.map(Answered::Logged);
        }
        let found = route.found.as_ref().map_err(Clone::clone)?;
        let job = Arc::new(Job::prepare(found, found.ruleset.resolution(route.resolution)?, mode, body)?);
        let mut resolved = run(Arc::clone(&job)).await?;
        match &mut resolved {
            Resolved::Record(record) => {
                self.sign(&job, record);
                self.count_roll(record);
            }
            Resolved::Odds(odds) => self.metrics.resolution(&odds.echo, "odds"),
        }
        messages::attach(&mut resolved, &job);
        Ok(Answered::Resolved(resolved))
    }

    /// Most solves are over sooner than a hand-off to another thread would be, so only the rest are queued.
    async fn finish(self: &Arc<Self>, job: Arc<Job>, mode: Mode) -> Answer<Resolved> {
        let resolved = self.metered(Budget::QUICK, |budget| job.run(budget));
        let unfinished = match &resolved {
            Ok(Resolved::Record(record)) => job.includes(Include::Luck) && record.luck.is_none(),
            Ok(Resolved::Odds(_)) => false,
            Err(problem) => mode == Mode::Odds && problem.code == Code::TooMuchWork,
        };
        if !unfinished {
            return resolved;
        }
        let service = Arc::clone(self);
        let finished = self.solves.run(move || service.metered(Budget::REQUEST, |budget| job.run(budget))).await;
        // In a full queue, or past the rate limit, a roll stands without its luck.
        finished.unwrap_or_else(|full| resolved.or(Err(full)))
    }

    /// Runs a slow job that solves nothing, off the caller's thread.
    pub async fn aside<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
        self.bulk.run(job).await
    }

    /// Runs `work` on a budget, and counts what it spends of that.
    fn metered<T>(&self, mut budget: Budget, work: impl FnOnce(&mut Budget) -> T) -> T {
        let before = budget;
        let result = work(&mut budget);
        self.count_work(before.work + before.sampling - budget.work - budget.sampling);
        Caller::current().owe(((before.dice - budget.dice) / DICE_AN_ITEM) as usize);
        result
    }

    /// In the solver's units.
    fn count_work(&self, work: u64) {
        self.metrics.solver_work.inc_by(work);
        Caller::current().owe((work / WORK_AN_ITEM) as usize);
    }

    fn sign(&self, job: &Job, record: &mut Record) {
        if job.includes(Include::Receipt) {
            self.keys.attest(record, clock::now());
        }
    }

    fn count_roll(&self, record: &Record) {
        self.metrics.dice(record);
        self.metrics.resolution(&record.echo, "roll");
    }
}
