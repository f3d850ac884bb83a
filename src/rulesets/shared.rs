//! The Redis layer: documents' texts, shared between instances.

use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::time::Instant;

use super::built_in;
use super::source::Source;
use super::text::LARGEST_DOCUMENT;
use crate::platform::metrics::{Layer, Lookup, Metrics};
use crate::platform::store::Store;

/// A value is a seal of this many hex digits, then the text.
const SEAL: usize = 64;

#[derive(Clone)]
pub struct Shared {
    store: Arc<Store>,
    metrics: Arc<Metrics>,
    ttl: Duration,
    build: String,
    source: String,
}

impl Shared {
    pub fn new(store: Arc<Store>, source: Option<&Source>, ttl: Duration, metrics: Arc<Metrics>) -> Self {
        let documents: Vec<&str> = built_in::documents().map(|&(_, text)| text).collect();
        let build = format!("{}-{}", env!("CARGO_PKG_VERSION"), &digest(&documents)[..8]);
        let source = digest(&[source.map_or("", |source| &source.name)])[..16].to_owned();
        Self { store, metrics, ttl, build, source }
    }

    fn key(&self, id: &str) -> String {
        let source = if built_in::text(id).is_some() { "built-in" } else { &self.source };
        format!("umpire:ruleset:{}:{source}:{id}", self.build)
    }

    pub async fn get(&self, id: &str, deadline: Instant) -> Option<String> {
        let key = self.key(id);
        // GETRANGE bounds what a corrupt value can cost to read.
        let mut command = redis::pipe();
        command.getrange(&key, 0, (SEAL + LARGEST_DOCUMENT) as isize);
        let fits_this_build = |text: &&str| built_in::text(id).is_none_or(|own| own == *text);
        let (result, text) = match self.store.run_until::<(Vec<u8>,)>(&command, deadline).await {
            Ok((value,)) if value.is_empty() => (Lookup::Miss, None),
            Ok((value,)) => match unseal(&key, &value).filter(fits_this_build) {
                Some(text) => (Lookup::Hit, Some(text.to_owned())),
                None => {
                    tracing::warn!(key, "Redis holds a corrupt ruleset; reading its source");
                    (Lookup::Fault, None)
                }
            },
            Err(_) => (Lookup::Fault, None),
        };
        self.metrics.lookup(Layer::Redis, result);
        text
    }

    /// Stores documents, each an id and its text.
    pub async fn put(&self, documents: Vec<(String, String)>) {
        let mut commands = redis::pipe();
        for (id, text) in &documents {
            let key = self.key(id);
            commands.set_ex(&key, digest(&[&key, text]) + text, self.ttl.as_secs());
        }
        if !documents.is_empty() && self.store.run::<()>(&commands).await.is_err() {
            self.metrics.lookup(Layer::Redis, Lookup::Fault);
        }
    }
}

/// The seal covers the key too, so a value that is whole but misplaced is still refused.
fn unseal<'v>(key: &str, value: &'v [u8]) -> Option<&'v str> {
    let (seal, text) = str::from_utf8(value).ok()?.split_at_checked(SEAL)?;
    (seal == digest(&[key, text])).then_some(text)
}

fn digest(parts: &[&str]) -> String {
    hex::encode(Sha256::digest(parts.join("\n")))
}
