//! `/v1/armies`: a list is read off the caller's thread, and nothing of it is kept.

use super::{ListBody, Service};
use crate::answer::Answer;
use crate::armies::File;
use crate::platform::caller::Caller;

/// A list counts against the rate limit as one item for each so many bytes, once it is unpacked.
pub(super) const BYTES_AN_ITEM: usize = 16 << 10;

impl Service {
    /// Gives an army as JSON.
    pub async fn army(&self, body: impl ListBody) -> Answer<Vec<u8>> {
        let read = move || {
            let file = File::open(body.bytes());
            Caller::current().owe(file.as_ref().map_or(0, File::size).max(body.bytes().len()) / BYTES_AN_ITEM);
            Ok(serde_json::to_vec(&file?.army()?).expect("an army can be written as JSON"))
        };
        self.aside(read).await?
    }
}
