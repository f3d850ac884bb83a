//! A bounded queue for long jobs, which run off the threads that answer rolls and probes. It takes callers in turn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use prometheus::IntGauge;
use tokio::sync::Semaphore;

use crate::answer::{Answer, Code, Problem};
use crate::platform::caller::Caller;
use crate::platform::metrics::Metrics;

pub struct Queue {
    running: Arc<Semaphore>,
    waiting: Arc<Waiting>,
    threads: usize,
    depth: usize,
}

struct Waiting {
    /// By the caller's name.
    lanes: Mutex<HashMap<Arc<str>, Lane>>,
    length: IntGauge,
}

/// One caller's part of the queue.
struct Lane {
    jobs: usize,
    /// Lets only so many of them wait for a thread at once as there are threads. Another caller's job then waits
    /// behind those, and not behind all.
    gate: Arc<Semaphore>,
}

/// A place in the queue, held until the job ends or its caller gives up waiting.
struct Place {
    waiting: Arc<Waiting>,
    caller: Arc<str>,
}

impl Waiting {
    fn lanes(&self) -> MutexGuard<'_, HashMap<Arc<str>, Lane>> {
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut lanes = self.waiting.lanes();
        self.waiting.length.dec();
        lanes.entry(Arc::clone(&self.caller)).and_modify(|lane| lane.jobs -= 1);
        lanes.retain(|_, lane| lane.jobs > 0);
    }
}

impl Queue {
    /// Runs up to `threads` jobs at once, and holds `depth` jobs for each thread. It holds as many again for callers
    /// that have few, so that one who fills it shuts nobody else out.
    pub fn new(name: &str, threads: usize, depth: usize, metrics: &Metrics) -> Self {
        let waiting = Waiting { lanes: Mutex::default(), length: metrics.queued.with_label_values(&[name]) };
        Self { running: Arc::new(Semaphore::new(threads)), waiting: Arc::new(waiting), threads, depth }
    }

    fn join(&self, caller: &Caller) -> Answer<(Place, Arc<Semaphore>)> {
        let mut lanes = self.waiting.lanes();
        let has_few = lanes.get(&caller.name).is_none_or(|lane| lane.jobs < self.depth.div_ceil(4));
        if self.waiting.length.get() as usize >= self.threads * self.depth * if has_few { 2 } else { 1 } {
            return Err(Problem::new(Code::Unavailable, "Too many long requests are waiting. Try again shortly."));
        }
        let Lane { jobs, gate } = lanes
            .entry(Arc::clone(&caller.name))
            .or_insert_with(|| Lane { jobs: 0, gate: Arc::new(Semaphore::new(self.threads)) });
        *jobs += 1;
        self.waiting.length.inc();
        Ok((Place { waiting: Arc::clone(&self.waiting), caller: Arc::clone(&caller.name) }, Arc::clone(gate)))
    }

    /// Waits until a job of this caller may run. It counts as running until the result is dropped.
    pub async fn enter(&self, caller: &Caller) -> Answer<impl Send + use<>> {
        let (place, gate) = self.join(caller)?;
        let passed = gate.acquire_owned().await;
        Ok((Arc::clone(&self.running).acquire_owned().await, passed, place))
    }

    /// Refuses the job if its caller has run into debt while it waited. Requests that come at once are all let in before
    /// any has been charged for its work.
    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
        self.resume(move || Caller::current().take(0).map(|()| job())).await?
    }

    /// For a later part of work that has begun.
    pub async fn resume<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
        let caller = Caller::current();
        let permit = self.enter(&caller).await?;
        // The job holds its place itself, since it runs on even if its caller hangs up.
        let held = move || {
            let _held = permit;
            caller.sync_scope(job)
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
        assert_eq!(queue.waiting.length.get(), 2);
        assert_eq!(queue.run(|| 3).await.unwrap_err().code, Code::Unavailable);

        release.send(1).unwrap();
        assert_eq!((running.await.unwrap(), waiting.await.unwrap(), queue.run(|| 3).await.unwrap()), (1, 2, 3));
        assert_eq!(queue.waiting.length.get(), 0);
    }

    #[actix_web::test]
    async fn a_caller_that_fills_the_queue_neither_shuts_out_nor_outruns_another() {
        let (queue, order) = (Queue::new("test", 1, 8, &Metrics::new()), Arc::new(Mutex::new(String::new())));
        let blocked = queue.enter(&Caller::default()).await.ok();
        let job = |name: &'static str| {
            let order = Arc::clone(&order);
            let caller = Caller { name: name.into(), ..Caller::default() };
            Box::pin(caller.scope(queue.run(move || order.lock().unwrap().push_str(name))))
        };
        let mut jobs = Vec::from(["a", "a", "a", "a", "a", "a", "a", "b", "c", "b"].map(job));
        assert!(jobs.iter_mut().all(|job| job.now_or_never().is_none()));
        assert_eq!(job("a").await.unwrap_err().code, Code::Unavailable);
        drop(blocked);
        futures_util::future::join_all(jobs).await;
        assert_eq!(*order.lock().unwrap(), "abcabaaaaa");
    }
}
