//! What batch and verify share: their lookups, and their work off the caller's thread on one budget.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::Service;
use crate::answer::{Answer, Code, Problem};
use crate::engine::Budget;
use crate::input::Parsed;
use crate::platform::caller::Caller;
use crate::request::{Lookups, json};
use crate::rulesets::Found;

pub(super) const MOST_LOOKUPS_AT_ONCE: usize = 8;
const HEAVIEST_LOOKUPS: usize = 64 << 20;

/// The body of a batch or a verify. It is kept until the work is done, as it may hold the memory for that.
pub trait ListBody: Send + 'static {
    fn bytes(&self) -> &[u8];
}

impl Service {
    /// A request holds its rulesets until it ends, so those past a weight are refused.
    pub(super) async fn look_up(&self, ids: impl Iterator<Item = &str>) -> Lookups {
        let (ids, mut weight) = (BTreeSet::from_iter(ids), 0);
        let lookups = ids.into_iter().map(|id| async move { (id.to_owned(), self.rulesets.get(id).await) });
        let keep = |(id, found): (String, Answer<Found>)| {
            let own = found.as_ref().map_or(0, |found| found.ruleset.weight());
            weight += own;
            let detail = "This list names more large rulesets than one request may. Send this item in another.";
            (
                id,
                if own > 0 && weight > HEAVIEST_LOOKUPS { Err(Problem::new(Code::TooMuchWork, detail)) } else { found },
            )
        };
        stream::iter(lookups).buffered(MOST_LOOKUPS_AT_ONCE).map(keep).collect().await
    }

    /// Reads a body off the caller's thread, since a large one is slow even to parse.
    pub(super) async fn read_list<B: ListBody, T: Send + 'static>(
        &self,
        body: B,
        read: impl FnOnce(Parsed) -> Answer<T> + Send + 'static,
    ) -> Answer<(B, T)> {
        self.bulk.run(move || json(body.bytes()).and_then(read).map(|items| (body, items))).await?
    }

    /// Runs `work` off the caller's thread, on one request's budget. The request has paid for one of its `items`.
    pub(super) async fn queued(
        self: &Arc<Self>,
        body: impl ListBody,
        items: usize,
        solves: bool,
        work: impl FnOnce(&Self, &mut Budget) -> Vec<u8> + Send + 'static,
    ) -> Answer<Vec<u8>> {
        let service = Arc::clone(self);
        let run = move || {
            let _held = body;
            Caller::current().take(items.saturating_sub(1))?;
            Ok(service.metered(Budget::REQUEST, |budget| work(&service, budget)))
        };
        if solves { &self.solves } else { &self.bulk }.resume(run).await?
    }
}
