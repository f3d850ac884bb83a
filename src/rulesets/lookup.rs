//! Finds a ruleset by its id: in memory, then in Redis, then at its source.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use super::chain::{self, Fingerprint};
use super::loader::Loader;
use super::source::Source;
use super::web::{FORBIDDEN, TOO_SLOW};
use super::weighed::{Weighed, weighed};
use super::{Ruleset, built_in};
use crate::answer::{Answer, Code, Problem, RulesetStamp};
use crate::input::{Notice, NoticeCode, suggest};
use crate::platform::metrics::{Layer, Lookup, Metrics};
use crate::platform::settings::Location;
use crate::platform::store::Store;
use crate::words::{is_id, quote};

/// In bytes. The fresh rulesets and the last good copies are mostly the same ones, which are then held once.
const CACHED: u64 = 64 << 20;
const CACHED_FOR_MATCHES: u64 = 32 << 20;
/// Twice as many as are listed, as a cache does not fill evenly.
const MOST_SUMMARIES: usize = 2048;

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

/// What a list of rulesets says of one. It is kept though the ruleset itself may not be.
pub struct Summary {
    pub stamp: RulesetStamp,
    pub title: String,
    pub resolutions: Vec<&'static str>,
}

pub struct Rulesets {
    /// They never change, and so are never forgotten.
    built_in: Cache<String, Remembered>,
    memory: Weighed<Remembered>,
    /// Apart from `memory`, so that a flood of unknown ids cannot push them out.
    last_good: Weighed<(Option<Fingerprint>, Arc<Ruleset>)>,
    /// Each with the time until which it need not be checked.
    summaries: Cache<String, (Option<Fingerprint>, Arc<Summary>, Instant)>,
    /// The rules of matches that opened under another digest than today's, by that digest.
    earlier: Weighed<Arc<Ruleset>>,
    /// The ids that the source last gave.
    listed: RwLock<Vec<String>>,
    listed_until: Mutex<Instant>,
    loader: Loader,
    ttl: Duration,
    metrics: Arc<Metrics>,
}

impl Summary {
    fn of(ruleset: &Ruleset) -> Arc<Self> {
        let resolutions = ruleset.resolutions().iter().map(|resolution| resolution.name).collect();
        Arc::new(Self { stamp: ruleset.stamp.clone(), title: ruleset.title.clone(), resolutions })
    }
}

impl Rulesets {
    pub fn new(location: Option<&Location>, store: Option<Arc<Store>>, ttl: Duration, metrics: Arc<Metrics>) -> Self {
        Self {
            built_in: Cache::new(MOST_SUMMARIES),
            memory: weighed(CACHED, |remembered| remembered.result.as_ref().map_or(0, |found| found.ruleset.weight())),
            last_good: weighed(CACHED, |(_, ruleset)| ruleset.weight()),
            summaries: Cache::new(MOST_SUMMARIES),
            earlier: weighed(CACHED_FOR_MATCHES, |ruleset| ruleset.weight()),
            listed: RwLock::default(),
            listed_until: Mutex::new(Instant::now()),
            loader: Loader::new(location.map(Source::new), store, ttl, Arc::clone(&metrics)),
            ttl,
            metrics,
        }
    }

    /// `None` for a ruleset that cannot be loaded. One that memory has had no room for is compiled again only if its
    /// files have changed.
    pub async fn summary(self: &Arc<Self>, id: &str) -> Option<Arc<Summary>> {
        if let Some((fingerprint, summary, until)) = self.summaries.get(id).filter(|_| !self.last_good.contains_key(id))
        {
            let now = Instant::now();
            if until > now {
                return Some(summary);
            }
            if self.loader.gather(id, true).await.is_ok_and(|all| all.chain.fingerprint() == fingerprint) {
                self.summaries.insert(id.into(), (fingerprint, Arc::clone(&summary), now + self.ttl));
                return Some(summary);
            }
            self.summaries.remove(id);
        }
        self.recall(id).await.ok().map(|found| Summary::of(&found.ruleset))
    }

    /// As it was when the ruleset was last loaded.
    pub fn last_summary(&self, id: &str) -> Option<Arc<Summary>> {
        self.summaries.get(id).map(|(_, summary, _)| summary)
    }

    pub async fn get(self: &Arc<Self>, written: &str) -> Answer<Found> {
        let id = written.trim().to_ascii_lowercase();
        let possible = built_in::text(&id).is_some() || (self.loader.source.is_some() && is_id(&id));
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
        if self.loader.source.is_some() {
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
        if let Some(source) = self.loader.source.as_ref().filter(|_| *until <= Instant::now()) {
            match source.ids().await {
                Ok(ids) => *self.listed.write().unwrap_or_else(PoisonError::into_inner) = ids,
                // S3 answers so where there is no index.
                Err(error) if error == FORBIDDEN => tracing::debug!(%error, "cannot list the rulesets"),
                Err(error) => tracing::warn!(%error, "cannot list the rulesets"),
            }
            *until = Instant::now() + self.ttl.min(BRIEFLY);
        }
    }

    async fn recall(self: &Arc<Self>, id: &str) -> Result<Found, Missing> {
        let now = Instant::now();
        if let Some(remembered) =
            self.built_in.get(id).or_else(|| self.memory.get(id).filter(|remembered| remembered.until > now))
        {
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
            let Ok(remembered) = match built_in::text(&own) {
                Some(_) => rulesets.built_in.get_or_insert_async(&own, load).await,
                None => rulesets.memory.get_or_insert_async(&own, load).await,
            };
            remembered.result
        });
        let loaded = match (timeout(PATIENCE, &mut load).await, self.last_good.get(id)) {
            (Ok(loaded), _) => loaded,
            (Err(_), Some((_, ruleset))) => return Ok(Found { ruleset, stale: Some(TOO_SLOW.into()) }),
            (Err(_), None) => load.await,
        };
        loaded.unwrap_or_else(|_| Err(Missing::Faulty("Its loading hit a fault in the service.".into())))
    }

    async fn refresh(&self, id: &str) -> Remembered {
        let (until, last_good) = (Instant::now() + self.ttl, self.last_good.get(id));
        let load = async {
            let all = self.loader.gather(id, last_good.is_some() || self.summaries.contains_key(id)).await?;
            let fingerprint = all.chain.fingerprint();
            let same = last_good.clone().filter(|(before, _)| *before == fingerprint).map(|(_, ruleset)| ruleset);
            self.loader.compile(all, same).await.map(|ruleset| (fingerprint, ruleset))
        };
        let result = match load.await {
            Ok((fingerprint, Some(ruleset))) => {
                if built_in::text(id).is_none() {
                    self.last_good.insert(id.into(), (fingerprint, Arc::clone(&ruleset)));
                    self.summaries.insert(id.into(), (fingerprint, Summary::of(&ruleset), until));
                }
                return Remembered { result: Ok(Found::fresh(ruleset)), until };
            }
            Ok((_, None)) => {
                self.last_good.remove(id);
                self.summaries.remove(id);
                Err(Missing::Unknown)
            }
            Err(why) => {
                tracing::warn!(ruleset = id, fault = ?why, "cannot load a ruleset");
                self.metrics.lookup(Layer::Source, Lookup::Fault);
                let why: Arc<str> = why.into();
                last_good
                    .map(|(_, ruleset)| Found { ruleset, stale: Some(Arc::clone(&why)) })
                    .ok_or(Missing::Faulty(why))
            }
        };
        Remembered { result, until: Instant::now() + self.ttl.min(BRIEFLY) }
    }
}
