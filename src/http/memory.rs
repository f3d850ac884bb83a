//! Bounds the memory that large requests and answers hold at once. Ordinary ones are too small to be counted.

use std::sync::Arc;
use std::time::Duration;

use prometheus::IntGauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::answer::{Answer, Code, Problem};
use crate::platform::metrics::Metrics;

const TIMEOUT: Duration = Duration::from_secs(5);

/// What requests and answers in transit may hold of memory and of time.
pub struct Limits {
    /// For the bytes of bodies and answers on their way.
    pub buffers: MemoryPool,
    /// For bodies while they are parsed and worked on.
    pub trees: MemoryPool,
    /// How long a client may take over a body, or leave an answer unread.
    pub client_timeout: Duration,
}

pub struct MemoryPool {
    bytes: Arc<Semaphore>,
    size: usize,
    taken: IntGauge,
}

/// Gives its bytes back when it is dropped.
pub struct Reserved {
    permit: OwnedSemaphorePermit,
    taken: IntGauge,
}

impl Limits {
    pub fn new(client_timeout: Duration, metrics: &Metrics) -> Self {
        let pool = |name: &str, size| MemoryPool {
            bytes: Arc::new(Semaphore::new(size)),
            size,
            taken: metrics.reserved.with_label_values(&[name]),
        };
        Self { buffers: pool("buffers", 96 << 20), trees: pool("trees", 128 << 20), client_timeout }
    }
}

impl MemoryPool {
    /// Does not wait: it is for memory that is in use already, which waiting would only hold for longer.
    pub fn take(&self, bytes: usize) -> Answer<Reserved> {
        self.reserved(Arc::clone(&self.bytes).try_acquire_many_owned(self.share(bytes)).ok())
    }

    pub async fn wait_for(&self, bytes: usize) -> Answer<Reserved> {
        let permit = tokio::time::timeout(TIMEOUT, Arc::clone(&self.bytes).acquire_many_owned(self.share(bytes))).await;
        self.reserved(permit.ok().and_then(Result::ok))
    }

    /// Whatever is larger than the whole pool takes all of it.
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
