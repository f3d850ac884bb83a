//! Gathers a ruleset's files from Redis or from their source, and compiles them.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout_at};

use super::chain::Chain;
use super::shared::Shared;
use super::source::Source;
use super::web::FORBIDDEN;
use super::{Ruleset, built_in};
use crate::platform::metrics::{Layer, Lookup, Metrics};
use crate::platform::store::Store;

/// All that one ruleset's lookup waits for Redis.
const TIMEOUT: Duration = Duration::from_millis(250);
/// A large script takes a tenth of a second and tens of megabytes to compile.
const MOST_COMPILING: usize = 2;

pub struct Loader {
    pub source: Option<Source>,
    shared: Option<Shared>,
    /// The built-in files that have been read once. Redis has nothing more to say of them.
    known: Mutex<HashSet<String>>,
    compiling: Semaphore,
    metrics: Arc<Metrics>,
}

/// A ruleset's files, not yet compiled.
pub struct Gathered {
    pub chain: Chain,
    /// Those that Redis lacks, each with its id.
    fetched: Vec<(String, String)>,
    deadline: Instant,
}

impl Loader {
    pub fn new(source: Option<Source>, store: Option<Arc<Store>>, ttl: Duration, metrics: Arc<Metrics>) -> Self {
        let shared = store.map(|store| Shared::new(store, source.as_ref(), ttl, Arc::clone(&metrics)));
        Self { source, shared, known: Mutex::default(), compiling: Semaphore::new(MOST_COMPILING), metrics }
    }

    /// An operator's parents come from Redis or the source, not from memory: else each link would add a TTL to an edit's
    /// delay. `has_existed` says whether this id has been loaded before.
    pub async fn gather(&self, id: &str, has_existed: bool) -> Result<Gathered, String> {
        let mut all = Gathered { chain: Chain::new(id), fetched: Vec::new(), deadline: Instant::now() + TIMEOUT };
        while let Some(link) = all.chain.wants() {
            let own = built_in::text(&link)
                .filter(|_| !self.known.lock().unwrap_or_else(PoisonError::into_inner).insert(link.clone()));
            let cached = match (own, &self.shared) {
                (None, Some(shared)) => shared.get(&link, all.deadline).await,
                (own, _) => own.map(String::from),
            };
            // A slow source, or a slow reading of its text, must not use up the time that Redis is allowed.
            let asked = Instant::now();
            let text = match cached {
                Some(text) => Ok(Some(text)),
                None => self
                    .fetch(&link, link == id && !has_existed)
                    .await
                    .inspect(|text| all.fetched.extend(text.clone().map(|text| (link.clone(), text)))),
            };
            all.chain.add(text).map_err(|mistakes| mistakes.to_string())?;
            all.deadline += asked.elapsed();
        }
        Ok(all)
    }

    async fn fetch(&self, id: &str, is_new: bool) -> Result<Option<String>, String> {
        let text = match (built_in::text(id), &self.source) {
            (Some(text), _) => Some(text.to_owned()),
            // S3 answers so for a missing file. For one that has existed, access is likelier to have been lost.
            (None, Some(source)) => {
                source.fetch(id).await.or_else(|why| if is_new && why == FORBIDDEN { Ok(None) } else { Err(why) })?
            }
            (None, None) => None,
        };
        self.metrics.lookup(Layer::Source, if text.is_some() { Lookup::Hit } else { Lookup::Miss });
        Ok(text)
    }

    /// `same` is what these texts gave before, if that is still at hand. `None` if there is no such ruleset.
    pub async fn compile(&self, all: Gathered, same: Option<Arc<Ruleset>>) -> Result<Option<Arc<Ruleset>>, String> {
        let (Gathered { chain, fetched, deadline }, asked) = (all, Instant::now());
        let ruleset = match same {
            None if chain.fingerprint().is_some() => {
                let _turn = self.compiling.acquire().await;
                let resolved = spawn_blocking(|| chain.resolve().map_err(|mistakes| mistakes.to_string())).await;
                resolved.map_err(|error| error.to_string())??.map(Arc::new)
            }
            None => chain.resolve().map_err(|mistakes| mistakes.to_string())?.map(Arc::new),
            same => same,
        };
        // Texts are shared only once they prove good. That goes on though the lookup's time is up.
        if let Some(shared) = self.shared.clone().filter(|_| !fetched.is_empty()) {
            timeout_at(deadline + asked.elapsed(), tokio::spawn(async move { shared.put(fetched).await })).await.ok();
        }
        Ok(ruleset)
    }
}
