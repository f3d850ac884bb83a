//! Finds a ruleset by its id: in memory, then in Redis, then at its source.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::chain::{self, Chain};
use super::mistake::Mistakes;
use super::shared::Shared;
use super::source::Source;
use super::web::TOO_SLOW;
use super::{Ruleset, built_in};
use crate::answer::{Answer, Code, Problem, RulesetStamp};
use crate::input::{Notice, NoticeCode, suggest};
use crate::platform::metrics::{Layer, Lookup, Metrics};
use crate::platform::settings::Location;
use crate::platform::store::{Store, TIMEOUT};
use crate::words::{is_id, quote};

const MOST_REMEMBERED: usize = 1024;
const MOST_EARLIER: usize = 64;

/// How long an unknown id, a fault or the source's listing is remembered, at most.
const BRIEFLY: Duration = Duration::from_secs(5);

/// How long a caller waits for the source where there is a last good answer. It leaves the Discord bot time to reply.
const PATIENCE: Duration = Duration::from_millis(1000);

#[derive(Clone)]
pub struct Found {
    pub ruleset: Arc<Ruleset>,
    /// Why this is the last good copy and not the source's.
    stale: Option<Arc<str>>,
}

impl Found {
    pub fn fresh(ruleset: Arc<Ruleset>) -> Self {
        Self { ruleset, stale: None }
    }

    pub fn notice(&self) -> Option<Notice> {
        let detail = format!("This is the ruleset's last good copy. {}", self.stale.as_ref()?);
        Some(Notice::new(NoticeCode::StaleRuleset, detail))
    }
}

#[derive(Clone)]
enum Missing {
    Unknown,
    Faulty(Arc<str>),
}

#[derive(Clone)]
struct Remembered {
    result: Result<Found, Missing>,
    until: Instant,
}

pub struct Rulesets {
    memory: Cache<String, Remembered>,
    /// Apart from `memory`, so that a flood of unknown ids cannot push them out.
    last_good: Cache<String, Arc<Ruleset>>,
    /// The rules of matches that opened under another digest than today's, by that digest.
    earlier: Cache<String, Arc<Ruleset>>,
    /// The ids that the source last gave.
    listed: RwLock<Vec<String>>,
    listed_until: Mutex<Instant>,
    shared: Option<Shared>,
    source: Option<Source>,
    ttl: Duration,
    metrics: Arc<Metrics>,
}

impl Rulesets {
    pub fn new(location: Option<&Location>, store: Option<Arc<Store>>, ttl: Duration, metrics: Arc<Metrics>) -> Self {
        let source = location.map(Source::new);
        Self {
            memory: Cache::new(MOST_REMEMBERED),
            last_good: Cache::new(MOST_REMEMBERED),
            earlier: Cache::new(MOST_EARLIER),
            listed: RwLock::default(),
            listed_until: Mutex::new(Instant::now()),
            shared: store.map(|store| Shared::new(store, source.as_ref(), ttl, Arc::clone(&metrics))),
            source,
            ttl,
            metrics,
        }
    }

    pub async fn get(self: &Arc<Self>, written: &str) -> Answer<Found> {
        let id = written.trim().to_ascii_lowercase();
        let possible = built_in::text(&id).is_some() || (self.source.is_some() && is_id(&id));
        match if possible { self.recall(&id).await } else { Err(Missing::Unknown) } {
            Ok(found) => Ok(found),
            Err(Missing::Faulty(why)) => {
                Err(Problem::new(Code::Unavailable, format!("The ruleset `{id}` cannot be loaded. {why}")))
            }
            Err(Missing::Unknown) => {
                let known = self.ids().await;
                let meant = built_in::newest_edition(&id).unwrap_or(written);
                let cure = suggest(meant, known.iter().map(String::as_str));
                let detail = format!("There is no ruleset {}. {cure}", quote(written));
                Err(Problem::unknown(Code::UnknownRuleset, detail, known))
            }
        }
    }

    /// The rules of a match that opened under `stamp`: the operator's files of that time, over today's built-in ones.
    /// `None` if those no longer make a ruleset.
    pub async fn for_match(
        &self,
        stamp: &RulesetStamp,
        documents: impl Future<Output = Answer<BTreeMap<String, String>>>,
    ) -> Answer<Option<Found>> {
        if let Some(ruleset) = self.earlier.get(&stamp.digest) {
            return Ok(Some(Found::fresh(ruleset)));
        }
        let documents = documents.await?;
        let fetch = |id: &str| Ok(documents.get(id).cloned().or(built_in::text(id).map(String::from)));
        let ruleset = chain::read(&stamp.id, fetch).ok().flatten().map(Arc::new);
        Ok(ruleset.inspect(|ruleset| self.earlier.insert(stamp.digest.clone(), Arc::clone(ruleset))).map(Found::fresh))
    }

    /// The built-in ids, then the source's.
    pub async fn ids(self: &Arc<Self>) -> Vec<String> {
        if self.source.is_some() {
            // A listing that is late serves the next caller, and this one has the last.
            timeout(PATIENCE, tokio::spawn(Arc::clone(self).list())).await.ok();
        }
        built_in::ids()
            .map(String::from)
            .chain(self.listed.read().unwrap_or_else(PoisonError::into_inner).clone())
            .collect()
    }

    async fn list(self: Arc<Self>) {
        let mut until = self.listed_until.lock().await;
        if let Some(source) = self.source.as_ref().filter(|_| *until <= Instant::now()) {
            match source.ids().await {
                Ok(ids) => *self.listed.write().unwrap_or_else(PoisonError::into_inner) = ids,
                Err(error) => tracing::warn!(%error, "cannot list the rulesets"),
            }
            *until = Instant::now() + self.ttl.min(BRIEFLY);
        }
    }

    async fn recall(self: &Arc<Self>, id: &str) -> Result<Found, Missing> {
        let now = Instant::now();
        if let Some(remembered) = self.memory.get(id).filter(|remembered| remembered.until > now) {
            self.metrics.lookup(Layer::Memory, Lookup::Hit);
            return remembered.result;
        }
        self.metrics.lookup(Layer::Memory, Lookup::Miss);
        self.memory.remove_if(id, |remembered| remembered.until <= now);
        // The load is a task of its own, so that it is finished and remembered though its caller gives up.
        let (rulesets, own) = (Arc::clone(self), id.to_owned());
        let mut load = tokio::spawn(async move {
            // Concurrent misses wait here for one load.
            let load = async { Ok::<_, Infallible>(rulesets.refresh(&own).await) };
            let Ok(remembered) = rulesets.memory.get_or_insert_async(&own, load).await;
            remembered.result
        });
        let loaded =
            match (timeout(PATIENCE, &mut load).await, self.last_good.get(id).filter(|_| built_in::text(id).is_none()))
            {
                (Ok(loaded), _) => loaded,
                (Err(_), Some(ruleset)) => return Ok(Found { ruleset, stale: Some(TOO_SLOW.into()) }),
                (Err(_), None) => load.await,
            };
        loaded.unwrap_or_else(|_| Err(Missing::Faulty("Its loading hit a fault in the service.".into())))
    }

    async fn refresh(&self, id: &str) -> Remembered {
        let started = Instant::now();
        let result = match self.load(id).await.map_err(|mistakes| mistakes.to_string()) {
            Ok(Some(ruleset)) => {
                let ruleset = Arc::new(ruleset);
                self.last_good.insert(id.to_owned(), Arc::clone(&ruleset));
                return Remembered { result: Ok(Found::fresh(ruleset)), until: started + self.ttl };
            }
            Ok(None) => {
                self.last_good.remove(id);
                Err(Missing::Unknown)
            }
            Err(why) => {
                tracing::warn!(ruleset = id, fault = ?why, "cannot load a ruleset");
                self.metrics.lookup(Layer::Source, Lookup::Fault);
                let why: Arc<str> = why.into();
                self.last_good
                    .get(id)
                    .map(|ruleset| Found { ruleset, stale: Some(Arc::clone(&why)) })
                    .ok_or(Missing::Faulty(why))
            }
        };
        Remembered { result, until: Instant::now() + self.ttl.min(BRIEFLY) }
    }

    /// Parents come from Redis or the source, not from memory: else each link would add a TTL to an edit's delay.
    async fn load(&self, id: &str) -> Result<Option<Ruleset>, Mistakes> {
        let mut deadline = Instant::now() + TIMEOUT;
        let (mut chain, mut fetched) = (Chain::new(id), Vec::new());
        while let Some(link) = chain.wants() {
            let shared = match &self.shared {
                Some(shared) => shared.get(&link, deadline).await,
                None => None,
            };
            if shared.is_some() {
                chain.add(Ok(shared))?;
                continue;
            }
            let asked = Instant::now();
            let text = self.fetch(&link).await;
            // A slow source must not use up the time that Redis is allowed.
            deadline += asked.elapsed();
            fetched.extend(text.clone().ok().flatten().map(|text| (link, text)));
            chain.add(text)?;
        }
        let ruleset = chain.resolve()?;
        // Texts are shared only once they prove good.
        if let Some(shared) = &self.shared {
            shared.put(&fetched, deadline).await;
        }
        Ok(ruleset)
    }

    async fn fetch(&self, id: &str) -> Result<Option<String>, String> {
        let text = match (built_in::text(id), &self.source) {
            (Some(text), _) => Some(text.to_owned()),
            (None, Some(source)) => source.fetch(id).await?,
            (None, None) => None,
        };
        self.metrics.lookup(Layer::Source, if text.is_some() { Lookup::Hit } else { Lookup::Miss });
        Ok(text)
    }
}
