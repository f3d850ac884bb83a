//! Where the operator keeps documents: a folder, or an HTTP address.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::built_in;
use super::folder::{list, read_file};
use super::web::{TOO_SLOW, Web};
use crate::platform::settings::Location;
use crate::words::{is_id, quote};

/// A network mount can hang, as a web server can.
const READ_TIMEOUT: Duration = Duration::from_secs(2);
/// Callers choose the ids, so a flood of unknown ones must not become a flood of threads and fetches.
const MOST_AT_ONCE: usize = 16;
const MOST_LISTED: usize = 1000;

pub struct Source {
    backend: Arc<Backend>,
    permits: Arc<Semaphore>,
    /// Tells this source from others that share a Redis. It may hold a password.
    pub name: String,
}

enum Backend {
    Folder(PathBuf),
    Web(Web),
}

impl Source {
    pub fn new(location: &Location) -> Self {
        let (name, backend) = match location {
            Location::Folder(folder) => (folder.to_string_lossy().into_owned(), Backend::Folder(folder.clone())),
            Location::Address(base) => (base.clone(), Backend::Web(Web::new(base, READ_TIMEOUT))),
        };
        Self { backend: Arc::new(backend), permits: Arc::new(Semaphore::new(MOST_AT_ONCE)), name }
    }

    /// `None` means that there is no such document. Any other fault is an error, which never shows the source's name.
    pub async fn fetch(&self, id: &str) -> Result<Option<String>, String> {
        let file = format!("{id}.toml");
        self.in_time(move |backend| match backend {
            Backend::Folder(folder) => read_file(folder, &file),
            Backend::Web(web) => web.get(&file),
        })
        .await
    }

    /// In order, without those that a built-in ruleset hides.
    pub async fn ids(&self) -> Result<Vec<String>, String> {
        let names = self.in_time(|backend| match backend {
            Backend::Folder(folder) => list(folder).map_err(|error| error.to_string()),
            Backend::Web(web) => {
                let index = web.get("index.txt")?.unwrap_or_default();
                let lines = index.lines().map(str::trim);
                let ids = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
                Ok(ids.map(|id| id.trim_end_matches(".toml").to_owned()).collect())
            }
        });
        let (mut ids, ignored): (Vec<String>, Vec<String>) =
            names.await?.into_iter().partition(|id| is_id(id) && built_in::text(id).is_none());
        if let Some(first) = ignored.first() {
            let why = "a ruleset's name must be of a-z, 0-9 and -, and not a built-in id";
            tracing::warn!(count = ignored.len(), first = ?quote(first), "rulesets ignored: {why}");
        }
        ids.sort();
        ids.dedup();
        if ids.len() > MOST_LISTED {
            tracing::warn!("only the first {MOST_LISTED} rulesets are listed");
            ids.truncate(MOST_LISTED);
        }
        Ok(ids)
    }

    async fn in_time<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Backend) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let backend = Arc::clone(&self.backend);
        let read = async {
            let permit = Arc::clone(&self.permits).acquire_owned().await;
            let thread = tokio::task::spawn_blocking(move || {
                // The thread holds its permit, since it may outlast the wait for it.
                let _permit = permit;
                read(&backend)
            });
            thread.await.map_err(|error| error.to_string())?
        };
        timeout(READ_TIMEOUT, read).await.unwrap_or_else(|_| Err(TOO_SLOW.into()))
    }
}
