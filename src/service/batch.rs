//! Many rolls and odds in one request.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use utoipa::ToSchema;

use super::body::{json, read};
use super::{Answered, Body, Kind, List, Lookups, Route, Service};
use crate::engine::Budget;
use crate::input::Shape;
use crate::problem::{Answer, Code, Problem};
use crate::record::{Odds, Record};

pub const REQUESTS: List = List { key: "requests", count: 0..=256 };

static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<BatchItem>(&[]));

/// One roll or odds of a batch: a request's body, and where it would have been sent.
#[derive(Deserialize, ToSchema)]
pub struct BatchItem {
    #[schema(max_length = 200)]
    ruleset: String,
    #[schema(max_length = 200)]
    resolution: String,
    /// Whether to give odds and not a roll.
    #[serde(default)]
    odds: bool,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize, ToSchema)]
pub struct BatchResults {
    /// In the order of `requests`.
    results: Vec<BatchResult>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum BatchResult {
    #[schema(value_type = Record)]
    Record(Answered),
    #[schema(value_type = Odds)]
    Odds(Answered),
    /// A failed item, which spoils no other. Its pointers start at the item.
    Failed { error: Box<Problem> },
}

impl BatchItem {
    fn kind(&self) -> Kind {
        if self.odds { Kind::Odds } else { Kind::Roll }
    }

    /// On a queue's thread, which may wait for a match's store.
    fn run(self, rulesets: &Lookups, service: &Service, budget: &mut Budget) -> Answer<BatchResult> {
        let kind = self.kind();
        if self.body.ticket.is_some() && budget.dice < Budget::TURN_DICE {
            let detail = "The batch has too few dice left for a match's turn, which was not taken. Send it alone.";
            return Err(Problem::at(Code::TooMuchWork, "/match", detail));
        }
        let route = Route { ruleset: &self.ruleset, found: &rulesets[&self.ruleset], resolution: &self.resolution };
        let answer = service.answer(route, kind, self.body, async |job| job.run(budget));
        Handle::current().block_on(answer).map(if self.odds { BatchResult::Odds } else { BatchResult::Record })
    }
}

impl Service {
    /// Gives [`BatchResults`] as JSON. A large body is slow even to parse, so no part runs on the caller's thread.
    pub async fn batch(self: &Arc<Self>, bytes: impl AsRef<[u8]> + Send + 'static) -> Answer<Vec<u8>> {
        let split = move || -> Answer<Vec<Answer<BatchItem>>> {
            Ok(REQUESTS.split(json(bytes.as_ref())?)?.map(|(item, findings)| read(&SHAPE, item, findings)).collect())
        };
        let items = self.bulk.run(split).await??;
        let rulesets = self.look_up(items.iter().flatten().map(|item| item.ruleset.as_str())).await;
        let solves = items.iter().flatten().any(|item| item.body.solves(item.kind()));
        self.queued(solves, move |service, budget| {
            let results = REQUESTS.share(items, budget, |item, own| {
                item.and_then(|item| item.run(&rulesets, service, own))
                    .unwrap_or_else(|error| BatchResult::Failed { error })
            });
            BatchResults { results }
        })
        .await
    }
}
