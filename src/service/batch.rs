//! Many rolls and odds in one request.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use utoipa::ToSchema;

use super::{Answered, ListBody, Route, Service};
use crate::answer::{Answer, Code, Odds, Problem, Record};
use crate::engine::Budget;
use crate::input::Shape;
use crate::request::{Body, List, Lookups, Mode, read};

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

#[derive(ToSchema)]
#[expect(dead_code, reason = "only its schema is used")]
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
    fn mode(&self) -> Mode {
        if self.odds { Mode::Odds } else { Mode::Roll }
    }

    /// On a queue's thread, which may wait for a match's store.
    fn run(self, rulesets: &Lookups, service: &Service, budget: &mut Budget) -> Answer<BatchResult> {
        let mode = self.mode();
        if self.body.ticket.is_some() && budget.dice < Budget::TURN_DICE {
            let detail = "The batch has too few dice left for a match's turn, which was not taken. Send it alone.";
            return Err(Problem::at(Code::TooMuchWork, "/match", detail));
        }
        let route = Route { ruleset: &self.ruleset, found: &rulesets[&self.ruleset], resolution: &self.resolution };
        let answer = service.answer(route, mode, self.body, async |job| job.run(budget));
        Handle::current().block_on(answer).map(if self.odds { BatchResult::Odds } else { BatchResult::Record })
    }
}

impl Service {
    /// Gives [`BatchResults`] as JSON.
    pub async fn batch(self: &Arc<Self>, body: impl ListBody) -> Answer<Vec<u8>> {
        let split = |parsed| Ok(REQUESTS.split(parsed)?.map(|(item, faults)| read(&SHAPE, &item, faults)).collect());
        let (body, items): (_, Vec<Answer<BatchItem>>) = self.read_list(body, split).await?;
        let rulesets = self.look_up(items.iter().flatten().map(|item| item.ruleset.as_str())).await;
        let solves = items.iter().flatten().any(|item| item.body.solves(item.mode()));
        let estimates = items.iter().flatten().filter(|item| item.body.estimate).count();
        self.queued(body, items.len(), solves, move |service, budget| {
            // Each result is written at once, since its JSON is far smaller than it is.
            let mut answer = br#"{"results":["#.to_vec();
            let mut separator: &[u8] = b"";
            service.metered(budget.with_estimates(estimates), |budget| {
                budget.share(items, |item, own| {
                    let result = item.and_then(|item| item.run(&rulesets, service, own));
                    answer.extend(std::mem::replace(&mut separator, b","));
                    let result = result.unwrap_or_else(|error| BatchResult::Failed { error });
                    serde_json::to_writer(&mut answer, &result).expect("a result can be written as JSON");
                })
            });
            answer.extend(b"]}");
            answer
        })
        .await
    }
}
