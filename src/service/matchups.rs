//! A table of matchups, solved off the threads that answer rolls.

use std::sync::Arc;

use super::{ListBody, Service};
use crate::answer::Answer;
use crate::platform::caller::Caller;
use crate::request::{MatchupsBody, Table};

/// Beside its work, a table counts against the rate limit as one item for each so many bytes of its answer.
const BYTES_AN_ITEM: usize = 64 << 10;

impl Service {
    /// Gives [`Matchups`](crate::answer::matchups::Matchups) as JSON.
    pub async fn matchups(self: &Arc<Self>, ruleset: &str, resolution: &str, body: impl ListBody) -> Answer<Vec<u8>> {
        let found = self.rulesets.get(ruleset).await?;
        let resolution = found.ruleset.resolution(resolution)?.name;
        let prepare = move |parsed| Table::prepare(&found, resolution, MatchupsBody::read(parsed)?);
        let (mut body, mut table) = self.read_list(body, prepare).await?;
        let mut has_begun = false;
        // It joins the queue anew for each slice, so others take turns with it, and it ends if its caller hangs up.
        while table.progress().0 > 0 {
            let service = Arc::clone(self);
            let slice = move || {
                service.count_work(table.advance());
                (body, table)
            };
            (body, table) = if has_begun { self.solves.resume(slice).await } else { self.solves.run(slice).await }?;
            has_begun = true;
        }
        self.metrics.matchups(&table.ruleset.id, resolution);
        let write = move || {
            let json = serde_json::to_vec(&table.finish()?).expect("a table can be written as JSON");
            drop(body);
            Caller::current().owe(json.len() / BYTES_AN_ITEM);
            Ok(json)
        };
        self.bulk.resume(write).await?
    }
}
