//! Who a request is from. Its queues, its rate limit and the store of matches each give a caller its share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::answer::{Answer, Code, Problem};

/// A caller may spend this much of its allowance at once.
const BURST: Duration = Duration::from_secs(1);

tokio::task_local! {
    static CURRENT: Caller;
}

/// The default stands for all work that is no one caller's.
#[derive(Clone, Default)]
pub struct Caller {
    /// The same at every replica. It holds no key.
    pub name: Arc<str>,
    /// Whether it has proved who it is, which an address does not.
    pub has_a_key: bool,
    /// Where there is a rate limit.
    pub account: Option<Account>,
}

/// The time up to which a caller has spent its allowance.
#[derive(Clone)]
pub struct Account {
    spent_until: Arc<Mutex<Instant>>,
    per_second: u32,
}

impl Caller {
    /// The one whose request is being answered.
    pub fn current() -> Self {
        CURRENT.try_with(Self::clone).unwrap_or_default()
    }

    pub fn scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, work)
    }

    pub fn sync_scope<T>(self, work: impl FnOnce() -> T) -> T {
        CURRENT.sync_scope(self, work)
    }

    /// For work that is done already.
    pub fn owe(&self, items: usize) {
        if let Some(account) = &self.account {
            *account.spent_until() += account.cost(items);
        }
    }

    /// Refuses a caller that is in debt, and else takes any number of items: a list that is longer than the limit could
    /// otherwise never be sent.
    pub fn take(&self, items: usize) -> Answer<()> {
        self.account.as_ref().map_or(Ok(()), |account| account.spend(Instant::now(), 0, items))
    }
}

impl Account {
    pub fn new(per_second: u32, now: Instant) -> Self {
        Self { spent_until: Arc::new(now.into()), per_second }
    }

    /// Takes the items that it must have `ready`, and then those that it may owe.
    pub fn spend(&self, now: Instant, ready: usize, owed: usize) -> Answer<()> {
        let mut spent_until = self.spent_until();
        let after = now.max(*spent_until) + self.cost(ready);
        let wait = after.saturating_duration_since(now + BURST);
        if !wait.is_zero() {
            let detail = format!(
                "The limit is {} items a second, and heavy work counts as many. Wait as `Retry-After` says.",
                self.per_second
            );
            return Err(Problem::new(Code::RateLimited, detail).retry_after(wait.as_secs_f64().ceil() as u64));
        }
        *spent_until = after + self.cost(owed);
        Ok(())
    }

    fn spent_until(&self) -> MutexGuard<'_, Instant> {
        self.spent_until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cost(&self, items: usize) -> Duration {
        Duration::from_secs(items as u64) / self.per_second
    }
}
