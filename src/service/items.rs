//! What batch and verify share: their lookups, and their work off the caller's thread on one budget.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::join_all;

use super::Service;
use crate::answer::Answer;
use crate::engine::Budget;
use crate::input::Parsed;
use crate::request::{Lookups, json};

/// The body of a batch or a verify. It is kept until the work is done, as it may hold the memory for that.
pub trait ListBody: Send + 'static {
    fn bytes(&self) -> &[u8];

    /// Counts its items against the caller's rate limit.
    fn charge(&self, items: usize);
}

impl Service {
    pub(super) async fn look_up(&self, ids: impl Iterator<Item = &str>) -> Lookups {
        let ids: BTreeSet<&str> = ids.collect();
        let lookups = ids.into_iter().map(|id| async move { (id.to_owned(), self.rulesets.get(id).await) });
        join_all(lookups).await.into_iter().collect()
    }

    /// Reads a body off the caller's thread, since a large one is slow even to parse.
    pub(super) async fn read_list<B: ListBody, T: Send + 'static>(
        &self,
        body: B,
        read: impl FnOnce(Parsed) -> Answer<T> + Send + 'static,
    ) -> Answer<(B, T)> {
        self.bulk.run(move || json(body.bytes()).and_then(read).map(|items| (body, items))).await?
    }

    /// Runs `work` off the caller's thread, on one request's budget.
    pub(super) async fn queued(
        self: &Arc<Self>,
        body: impl ListBody,
        solves: bool,
        work: impl FnOnce(&Self, &mut Budget) -> Vec<u8> + Send + 'static,
    ) -> Answer<Vec<u8>> {
        let service = Arc::clone(self);
        let run = move || {
            let _held = body;
            service.metered(Budget::REQUEST, |budget| work(&service, budget))
        };
        if solves { &self.solves } else { &self.bulk }.run(run).await
    }
}
