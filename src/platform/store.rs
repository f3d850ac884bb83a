//! The Redis connection. A fault costs one short wait; after it, calls fail at once until a background task has
//! connected again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use prometheus::IntGauge;
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, FromRedisValue, InfoDict, Pipeline, RedisError};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout, timeout_at};

/// How long a call may go unanswered before the connection counts as lost. A write waits for the disk.
pub const TIMEOUT: Duration = Duration::from_millis(1500);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// How long the start waits for a first connection.
const START: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_millis(250);
const HEARTBEAT: Duration = Duration::from_secs(1);
/// These never exist, and a cluster would keep them on different slots.
const PROBES: [&str; 2] = ["umpire:probe", "umpire:probe:other"];
const A_CLUSTER: &str = "UMPIRE_REDIS_URL (--redis-url): this is a Redis Cluster, which cannot write a match and its \
                         index in one step. Use a single Redis or Valkey, with replicas if you like.";

pub struct Store {
    state: Mutex<State>,
    /// Tells the background task of a lost connection.
    lost: Notify,
    /// Tells the start-up that the first attempt is over.
    tried: Notify,
    up: IntGauge,
}

#[derive(Default)]
struct State {
    connection: Option<MultiplexedConnection>,
    room: Room,
    /// The last that was logged, so that each new one is logged once.
    trouble: Option<String>,
}

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub used: usize,
    /// `None` where Redis has no `maxmemory`, or does not say.
    pub capacity: Option<usize>,
}

/// The log has the details.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NoAnswer,
    Full,
    Refused,
}

impl Store {
    /// Waits briefly for a first connection, and starts without one if need be.
    pub async fn start(client: redis::Client, up: IntGauge) -> Result<Arc<Self>, String> {
        let store = Arc::new(Self { state: Mutex::default(), lost: Notify::new(), tried: Notify::new(), up });
        tokio::spawn(Arc::clone(&store).keep_connected(client));
        timeout(START, store.tried.notified()).await.ok();
        let is_a_cluster = store.state().trouble.as_deref() == Some(A_CLUSTER);
        if is_a_cluster { Err(A_CLUSTER.into()) } else { Ok(store) }
    }

    /// For a command that does nothing else, and so can wait for its connection and report its fault.
    pub async fn connect(client: &redis::Client) -> Result<Arc<Self>, String> {
        let state = State { connection: Some(connect(client).await?), ..State::default() };
        let up = IntGauge::new("unused", "unused").expect("its name is valid");
        Ok(Arc::new(Self { state: state.into(), lost: Notify::new(), tried: Notify::new(), up }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// As it was at the last heartbeat.
    pub fn room(&self) -> Room {
        self.state().room
    }

    pub async fn run<T: FromRedisValue>(&self, commands: &Pipeline) -> Result<T, Fault> {
        self.query(commands).await.map_err(|(fault, error)| {
            error.inspect(|error| tracing::warn!(%error, "Redis refused a command"));
            fault
        })
    }

    /// For a caller that can do without the answer. Giving up says nothing of the connection, which matches share.
    pub async fn run_until<T: FromRedisValue>(&self, commands: &Pipeline, deadline: Instant) -> Result<T, Fault> {
        if deadline <= Instant::now() {
            return Err(Fault::NoAnswer);
        }
        timeout_at(deadline, self.run(commands)).await.unwrap_or(Err(Fault::NoAnswer))
    }

    /// The error is there where Redis has refused, as for a key of the wrong type or a full memory.
    async fn query<T: FromRedisValue>(&self, commands: &Pipeline) -> Result<T, (Fault, Option<RedisError>)> {
        let mut connection = self.state().connection.clone().ok_or((Fault::NoAnswer, None))?;
        let reason = match timeout(TIMEOUT, commands.query_async(&mut connection)).await {
            Ok(Ok(answer)) => return Ok(answer),
            // After a failover the address may lead to the new primary, which this connection never will.
            Ok(Err(error)) if error.is_io_error() || error.is_unrecoverable_error() || is_read_only(&error) => {
                error.to_string()
            }
            Ok(Err(error)) => {
                return Err((
                    if says(&error, &["OOM", "maxmemory"]) { Fault::Full } else { Fault::Refused },
                    Some(error),
                ));
            }
            Err(_) => "no answer in time".into(),
        };
        if self.state().connection.take().is_some() {
            self.up.set(0);
            tracing::warn!(reason, "lost Redis; serving without it");
            self.lost.notify_one();
        }
        Err((Fault::NoAnswer, None))
    }

    /// Whether it differs from the last.
    fn is_news(&self, trouble: Option<&str>) -> bool {
        std::mem::replace(&mut self.state().trouble, trouble.map(String::from)).as_deref() != trouble
    }

    async fn keep_connected(self: Arc<Self>, client: redis::Client) {
        loop {
            match connect(&client).await {
                Ok(connection) => {
                    self.state().connection = Some(connection);
                    tracing::info!("connected to Redis");
                    self.watch().await;
                }
                Err(error) => {
                    if self.is_news(Some(&error)) {
                        tracing::warn!(error, "cannot reach Redis; serving without it");
                    }
                    self.tried.notify_one();
                }
            }
            sleep(RETRY).await;
        }
    }

    /// Ends when the connection is lost. The heartbeat finds a fault before a request has to.
    async fn watch(&self) {
        loop {
            let written = self.query::<()>(&probe()).await;
            let refusal = written.as_ref().err().and_then(|(_, error)| error.as_ref()).map(RedisError::to_string);
            self.up.set((written.is_ok() && self.state().connection.is_some()).into());
            if self.is_news(refusal.as_deref()) && refusal.is_some() {
                tracing::warn!(error = refusal, "Redis takes no writes, so matches can only be read");
            }
            self.tried.notify_one();
            if let Ok((memory,)) = self.query::<(InfoDict,)>(redis::pipe().cmd("INFO").arg("memory")).await {
                let capacity = memory.get("maxmemory").filter(|&bytes| bytes > 0);
                self.state().room = Room { used: memory.get("used_memory").unwrap_or(0), capacity };
            }
            if timeout(HEARTBEAT, self.lost.notified()).await.is_ok() {
                return;
            }
        }
    }
}

/// A write that changes nothing, and that Redis refuses whenever it would refuse a real one.
fn probe() -> Pipeline {
    redis::pipe().cmd("SET").arg((PROBES[0], "", "XX")).clone()
}

/// An error in a script, or in one command of several, has the code only in its text.
fn says(error: &RedisError, any: &[&str]) -> bool {
    let text = format!("{:?} {error}", error.code());
    any.iter().any(|words| text.contains(words))
}

fn is_read_only(error: &RedisError) -> bool {
    says(error, &["READONLY", "read only replica"])
}

async fn connect(client: &redis::Client) -> Result<MultiplexedConnection, String> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(CONNECT_TIMEOUT))
        .set_response_timeout(Some(CONNECT_TIMEOUT));
    let mut connection =
        client.get_multiplexed_async_connection_with_config(&config).await.map_err(|error| error.to_string())?;
    // A frozen Redis still accepts connections.
    match redis::cmd("EXISTS").arg(&PROBES).exec_async(&mut connection).await {
        Ok(()) => {}
        Err(error) if matches!(error.code(), Some("CROSSSLOT" | "CLUSTERDOWN" | "MOVED")) => {
            return Err(A_CLUSTER.into());
        }
        Err(error) => return Err(error.to_string()),
    }
    match probe().exec_async(&mut connection).await {
        Err(error) if is_read_only(&error) => Err("it is a replica, and takes no writes".into()),
        _ => Ok(connection),
    }
}
