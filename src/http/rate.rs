//! The rate limit: items a second for each API key, or else each address.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ipnet::IpNet;
use quick_cache::sync::Cache;

use crate::answer::{Answer, Code, Problem};

/// Past this, the callers least heard from are forgotten, and start afresh.
const MOST_CALLERS: usize = 50_000;
/// A caller may spend this much of its allowance at once.
const BURST: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caller {
    Key(usize),
    Address(IpAddr),
}

impl Caller {
    pub fn has_a_key(self) -> bool {
        matches!(self, Self::Key(_))
    }

    /// Each proxy adds its own peer at the end, so the last address that is no trusted proxy's is the caller's. All
    /// before it is the caller's own claim.
    pub fn at<'a>(peer: IpAddr, forwarded: impl DoubleEndedIterator<Item = &'a str>, proxies: &[IpNet]) -> Self {
        let mut hops = forwarded.rev().flat_map(|header| header.rsplit(',')).map(address);
        let mut nearest = peer.to_canonical();
        while proxies.iter().any(|proxy| proxy.contains(&nearest))
            && let Some(hop) = hops.next().flatten()
        {
            nearest = hop;
        }
        // One subscriber has a whole /64.
        Self::Address(match nearest {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

/// Some proxies add the port.
fn address(hop: &str) -> Option<IpAddr> {
    let hop = hop.trim();
    hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|both| both.ip())).ok().map(|ip| ip.to_canonical())
}

pub struct Limiter {
    per_second: u32,
    accounts: Cache<Caller, Account>,
}

/// The time up to which a caller has spent its allowance.
#[derive(Clone)]
pub struct Account {
    spent_until: Arc<Mutex<Instant>>,
    per_second: u32,
}

impl Limiter {
    pub fn new(per_second: u32) -> Self {
        Self { per_second, accounts: Cache::new(MOST_CALLERS) }
    }

    /// Takes one item, unless the caller is past its limit.
    pub fn admit(&self, caller: Caller, now: Instant) -> Answer<Account> {
        let new = || Account { spent_until: Arc::new(now.into()), per_second: self.per_second };
        let Ok(account) = self.accounts.get_or_insert_with(&caller, || Ok::<_, Infallible>(new()));
        let mut spent_until = account.spent_until.lock().unwrap_or_else(PoisonError::into_inner);
        let after = now.max(*spent_until) + account.cost(1);
        let wait = after.saturating_duration_since(now + BURST);
        if !wait.is_zero() {
            let detail = format!("The limit is {} items a second. Wait as `Retry-After` says.", self.per_second);
            return Err(Problem::new(Code::RateLimited, detail).retry_after(wait.as_secs_f64().ceil() as u64));
        }
        *spent_until = after;
        drop(spent_until);
        Ok(account)
    }
}

impl Account {
    /// A list's further items are owed and not refused: else one larger than the limit could never be sent.
    pub fn owe(&self, items: u32) {
        *self.spent_until.lock().unwrap_or_else(PoisonError::into_inner) += self.cost(items);
    }

    fn cost(&self, items: u32) -> Duration {
        Duration::from_secs(items.into()) / self.per_second
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_gets_a_burst_then_its_rate_and_pays_for_a_list_afterwards() {
        let (limiter, start) = (Limiter::new(10), Instant::now());
        let admit = |millis| limiter.admit(Caller::Key(0), start + Duration::from_millis(millis));
        assert_eq!((0..50).filter(|_| admit(0).is_ok()).count(), 10);
        assert_eq!((1..=1000).filter(|&millis| admit(millis).is_ok()).count(), 10);
        admit(60_000).unwrap_or_else(|_| panic!("it has rested")).owe(255);
        assert_eq!(admit(60_000).err().map(|problem| problem.wait), Some(25));
        assert!(admit(84_600).is_err() && admit(84_700).is_ok());
        assert!(limiter.admit(Caller::Key(1), start).is_ok());
    }

    #[test]
    fn callers_are_remembered_within_a_bound() {
        let limiter = Limiter::new(1);
        (0..2 * MOST_CALLERS).for_each(|key| drop(limiter.admit(Caller::Key(key), Instant::now())));
        assert!((MOST_CALLERS / 2..=MOST_CALLERS + 100).contains(&limiter.accounts.len()));
    }
}
