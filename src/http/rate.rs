//! The rate limit: items a second for each API key, or else each address.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Instant;

use ipnet::IpNet;
use quick_cache::sync::Cache;

use crate::answer::Answer;
use crate::platform::caller::Account;

/// Past this, the callers least heard from are forgotten, and start afresh.
const MOST_CALLERS: usize = 50_000;

/// What tells callers apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Key(usize),
    Address(IpAddr),
}

impl Origin {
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
    accounts: Cache<Origin, Account>,
}

impl Limiter {
    pub fn new(per_second: u32) -> Self {
        Self { per_second, accounts: Cache::new(MOST_CALLERS) }
    }

    /// Takes one item, unless the caller is past its limit.
    pub fn admit(&self, caller: Origin, now: Instant) -> Answer<Account> {
        let Ok(account) =
            self.accounts.get_or_insert_with(&caller, || Ok::<_, Infallible>(Account::new(self.per_second, now)));
        account.spend(now, 1, 0).map(|()| account)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_caller_gets_a_burst_then_its_rate_and_pays_for_a_list_afterwards() {
        let (limiter, start) = (Limiter::new(10), Instant::now());
        let admit = |millis| limiter.admit(Origin::Key(0), start + Duration::from_millis(millis));
        assert_eq!((0..50).filter(|_| admit(0).is_ok()).count(), 10);
        assert_eq!((1..=1000).filter(|&millis| admit(millis).is_ok()).count(), 10);
        let rested = admit(60_000).unwrap_or_else(|_| panic!("it has rested"));
        assert!(rested.spend(start + Duration::from_secs(60), 0, 255).is_ok());
        assert_eq!(admit(60_000).err().map(|problem| problem.wait), Some(25));
        assert!(admit(84_600).is_err() && admit(84_700).is_ok());
        assert!(limiter.admit(Origin::Key(1), start).is_ok());
    }

    #[test]
    fn callers_are_remembered_within_a_bound() {
        let limiter = Limiter::new(1);
        (0..2 * MOST_CALLERS).for_each(|key| drop(limiter.admit(Origin::Key(key), Instant::now())));
        assert!((MOST_CALLERS / 2..=MOST_CALLERS + 100).contains(&limiter.accounts.len()));
    }
}
