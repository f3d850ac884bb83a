//! A bounded queue for long jobs, which run off the threads that answer rolls and probes.

use std::sync::Arc;

use prometheus::IntGauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::answer::{Answer, Code, Problem};
use crate::platform::metrics::Metrics;

pub struct Queue {
    running: Arc<Semaphore>,
    places: Arc<Semaphore>,
    length: IntGauge,
}

/// A place in the queue, held until the job ends or its caller gives up waiting.
struct Slot {
    length: IntGauge,
    _permit: OwnedSemaphorePermit,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.length.dec();
    }
}

impl Queue {
    /// Runs up to `threads` jobs at once, and holds `depth` jobs for each thread.
    pub fn new(name: &str, threads: usize, depth: usize, metrics: &Metrics) -> Self {
        let (running, places) = (Arc::new(Semaphore::new(threads)), Arc::new(Semaphore::new(threads * depth)));
        Self { running, places, length: metrics.queued.with_label_values(&[name]) }
    }

    /// Waits until a job may run. It counts as running until the result is dropped.
    pub async fn enter(&self) -> Answer<impl Send + use<>> {
        let full = |_| Problem::new(Code::Unavailable, "Too many long requests are waiting. Try again shortly.");
        let place =
            Slot { _permit: Arc::clone(&self.places).try_acquire_owned().map_err(full)?, length: self.length.clone() };
        self.length.inc();
        Ok((place, Arc::clone(&self.running).acquire_owned().await))
    }

    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
        let permit = self.enter().await?;
        // The job holds its place itself, since it runs on even if its caller hangs up.
        let held = move || {
            let _held = permit;
            job()
        };
        tokio::task::spawn_blocking(held).await.map_err(|error| {
            tracing::error!(%error, "a job failed");
            Problem::new(
                Code::Internal,
                "The request hit a fault in the service. Please report it with the X-Request-Id.",
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[actix_web::test]
    async fn a_full_queue_refuses_and_then_recovers() {
        let queue = Queue::new("test", 1, 2, &Metrics::new());
        let (release, wait) = std::sync::mpsc::channel();
        let mut running = Box::pin(queue.run(move || wait.recv().unwrap()));
        let mut waiting = Box::pin(queue.run(|| 2));
        assert!(running.as_mut().now_or_never().is_none() && waiting.as_mut().now_or_never().is_none());
        assert_eq!(queue.length.get(), 2);
        assert_eq!(queue.run(|| 3).await.unwrap_err().code, Code::Unavailable);

        release.send(1).unwrap();
        assert_eq!((running.await.unwrap(), waiting.await.unwrap(), queue.run(|| 3).await.unwrap()), (1, 2, 3));
        assert_eq!(queue.length.get(), 0);
    }
}
