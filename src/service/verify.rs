//! `/v1/verify`: it finds what the checks need, which is the rulesets and the stored matches, and then runs them.

use std::sync::Arc;

use futures_util::future::join_all;

use super::{ListBody, Service};
use crate::answer::Answer;
use crate::trust::verify::{Evidence, RECORDS, Verdicts};

impl Service {
    /// Gives [`Verdicts`] as JSON.
    pub async fn verify(self: &Arc<Self>, body: impl ListBody) -> Answer<Vec<u8>> {
        let service = Arc::clone(self);
        let read = move |parsed| Evidence::read(parsed, *RECORDS.count.end(), &service.keys.public);
        let (body, Evidence { mut exhibits, log }) = self.read_list(body, read).await?;
        if log.is_none() {
            join_all(exhibits.iter_mut().map(|exhibit| exhibit.seek_in(&self.matches))).await;
        }
        let rulesets = self.look_up(exhibits.iter().filter_map(|exhibit| exhibit.ruleset())).await;
        self.queued(body, exhibits.len(), exhibits.iter().any(|exhibit| exhibit.solves()), move |_, budget| {
            let results = budget.share(exhibits, |exhibit, own| exhibit.judge(&rulesets, own));
            serde_json::to_vec(&Verdicts::new(results, log)).expect("verdicts can be written as JSON")
        })
        .await
    }
}
