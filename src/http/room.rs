//! Bounds the memory that large requests and answers hold at once. Ordinary ones are too small to ask.

use std::sync::Arc;
use std::time::Duration;

use prometheus::IntGauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::answer::{Answer, Code, Problem};
use crate::platform::metrics::Metrics;

const PATIENCE: Duration = Duration::from_secs(5);

pub struct Rooms {
    /// For the bytes of bodies and answers on their way.
    pub buffers: Room,
    /// For bodies while they are parsed and worked on.
    pub trees: Room,
    /// How long a client may take over a body, or leave an answer unread.
    pub client_timeout: Duration,
}

pub struct Room {
    bytes: Arc<Semaphore>,
    size: usize,
    taken: IntGauge,
}

/// Gives its bytes back when it is dropped.
pub struct Reserved {
    permit: OwnedSemaphorePermit,
    taken: IntGauge,
}

impl Rooms {
    pub fn new(client_timeout: Duration, metrics: &Metrics) -> Self {
        let room = |name: &str, size| Room {
            bytes: Arc::new(Semaphore::new(size)),
            size,
            taken: metrics.reserved.with_label_values(&[name]),
        };
        Self { buffers: room("buffers", 96 << 20), trees: room("trees", 128 << 20), client_timeout }
    }
}

impl Room {
    /// For memory that is in use already, which waiting would only hold longer.
    pub fn take(&self, bytes: usize) -> Answer<Reserved> {
        self.reserved(Arc::clone(&self.bytes).try_acquire_many_owned(self.share(bytes)).ok())
    }

    pub async fn wait_for(&self, bytes: usize) -> Answer<Reserved> {
        let permit =
            tokio::time::timeout(PATIENCE, Arc::clone(&self.bytes).acquire_many_owned(self.share(bytes))).await;
        self.reserved(permit.ok().and_then(Result::ok))
    }

    /// Whatever is larger than the room gets it alone.
    fn share(&self, bytes: usize) -> u32 {
        bytes.min(self.size) as u32
    }

    fn reserved(&self, permit: Option<OwnedSemaphorePermit>) -> Answer<Reserved> {
        let full = || Problem::new(Code::Unavailable, "Too many large requests are in hand. Try again shortly.");
        let permit = permit.ok_or_else(full)?;
        self.taken.add(permit.num_permits() as i64);
        Ok(Reserved { permit, taken: self.taken.clone() })
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.taken.sub(self.permit.num_permits() as i64);
    }
}
