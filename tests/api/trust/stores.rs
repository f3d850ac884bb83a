//! Runs a suite against matches in memory and in Redis.

use crate::support::Server;
use crate::support::redis::Redis;

macro_rules! in_both_stores {
    ($($test:ident),* $(,)?) => {
        mod in_memory {
            $(#[test]
            fn $test() {
                super::$test(&super::Store(None));
            })*
        }

        mod in_redis {
            $(#[test]
            #[ignore = "needs redis-server"]
            fn $test() {
                super::$test(&super::Store(Some(crate::support::redis::Redis::start())));
            })*
        }
    };
}

pub(crate) use in_both_stores;

pub struct Store(pub Option<Redis>);

impl Store {
    pub fn serve(&self, settings: &[(&str, &str)]) -> Server {
        let url = self.0.as_ref().map(Redis::url).unwrap_or_default();
        Server::with(&[&[("UMPIRE_REDIS_URL", url.as_str())], settings].concat())
    }
}
