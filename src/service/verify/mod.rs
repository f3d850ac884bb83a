//! Checks all that records claim, and says which levels of trust hold.

mod evidence;
mod exhibit;
mod replay;

use std::sync::Arc;

pub use evidence::{Evidence, RECORDS};
pub use exhibit::UNANCHORED;
use futures_util::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;

use super::{ListBody, Service};
use crate::matches::Audit;
use crate::problem::Answer;
use crate::receipts::Objection;

#[derive(Serialize, ToSchema)]
pub struct Verdicts {
    /// Whether every record is valid, and the log too if one was sent.
    pub valid: bool,
    /// In the order of `records`.
    pub results: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Audit>,
}

#[derive(Serialize, ToSchema)]
pub struct Verdict {
    /// Whether all that the record claims was checked, and holds.
    pub valid: bool,
    /// The levels of trust that hold. `replay` alone shows that the outcome follows from the dice, not who chose them.
    pub proves: Vec<Proof>,
    pub problems: Vec<Objection>,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Proof {
    Replay,
    Receipt,
    Match,
}

impl Verdicts {
    pub fn new(results: Vec<Verdict>, log: Option<Audit>) -> Self {
        let valid = results.iter().all(|verdict| verdict.valid) && log.as_ref().is_none_or(|log| log.valid);
        Self { valid, results, log }
    }
}

impl Service {
    /// Gives [`Verdicts`] as JSON.
    pub async fn verify(self: &Arc<Self>, body: impl ListBody) -> Answer<Vec<u8>> {
        let service = Arc::clone(self);
        let read = move |parsed| Evidence::read(parsed, *RECORDS.count.end(), &service.keys.public);
        let (body, Evidence { mut exhibits, log }) = self.read_list(body, read).await?;
        body.holds(exhibits.len());
        if log.is_none() {
            join_all(exhibits.iter_mut().map(|exhibit| exhibit.seek_in(&self.matches))).await;
        }
        let rulesets = self.look_up(exhibits.iter().filter_map(|exhibit| exhibit.ruleset())).await;
        self.queued(body, exhibits.iter().any(|exhibit| exhibit.solves()), move |_, budget| {
            let results = RECORDS.share(exhibits, budget, |exhibit, own| exhibit.judge(&rulesets, own));
            serde_json::to_vec(&Verdicts::new(results, log)).expect("verdicts can be written as JSON")
        })
        .await
    }
}
