//! The Redis connection. A fault costs one short wait; after it, calls fail at once until a background task has
//! connected again.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use prometheus::IntGauge;
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, FromRedisValue, Pipeline};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout, timeout_at};

/// All that one ruleset's lookup may wait for Redis.
pub const TIMEOUT: Duration = Duration::from_millis(250);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(250);
const HEARTBEAT: Duration = Duration::from_secs(1);

pub struct Store {
    connection: RwLock<Option<MultiplexedConnection>>,
    /// Tells the background task of a lost connection.
    lost: Notify,
    /// Tells the start-up that the first attempt is over.
    tried: Notify,
    up: IntGauge,
}

/// Redis did not answer, or refused. The log has the reason.
pub struct Fault;

impl Store {
    /// Waits briefly for a first connection, and starts without one if need be.
    pub async fn start(client: redis::Client, up: IntGauge) -> Arc<Self> {
        let store = Arc::new(Self { connection: RwLock::default(), lost: Notify::new(), tried: Notify::new(), up });
        tokio::spawn(Arc::clone(&store).keep_connected(client));
        timeout(TIMEOUT * 2, store.tried.notified()).await.ok();
        store
    }

    pub async fn run<T: FromRedisValue>(&self, commands: &Pipeline, deadline: Instant) -> Result<T, Fault> {
        let connection = self.connection.read().unwrap_or_else(PoisonError::into_inner).clone();
        let mut connection = connection.filter(|_| Instant::now() < deadline).ok_or(Fault)?;
        let reason = match timeout_at(deadline, commands.query_async(&mut connection)).await {
            Ok(Ok(answer)) => return Ok(answer),
            // Redis is there but refused, as for a key of the wrong type or a full memory.
            Ok(Err(error)) if !error.is_io_error() && !error.is_unrecoverable_error() => {
                tracing::warn!(%error, "Redis refused a command");
                return Err(Fault);
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "no answer in time".into(),
        };
        if self.replace(None).is_some() {
            tracing::warn!(reason, "lost Redis; serving without it");
            self.lost.notify_one();
        }
        Err(Fault)
    }

    fn replace(&self, connection: Option<MultiplexedConnection>) -> Option<MultiplexedConnection> {
        let mut slot = self.connection.write().unwrap_or_else(PoisonError::into_inner);
        self.up.set(connection.is_some().into());
        std::mem::replace(&mut *slot, connection)
    }

    async fn keep_connected(self: Arc<Self>, client: redis::Client) {
        let mut first = true;
        loop {
            match connect(&client).await {
                Ok(connection) => {
                    self.replace(Some(connection));
                    tracing::info!("connected to Redis");
                    self.tried.notify_one();
                    self.watch().await;
                }
                Err(error) if first => {
                    tracing::warn!(%error, "cannot reach Redis; serving without it");
                    self.tried.notify_one();
                }
                Err(_) => {}
            }
            first = false;
            sleep(RETRY).await;
        }
    }

    /// Ends when the connection is lost. The heartbeat finds a fault before a request has to.
    async fn watch(&self) {
        while timeout(HEARTBEAT, self.lost.notified()).await.is_err() {
            self.run::<()>(redis::pipe().ping(), Instant::now() + HEARTBEAT).await.ok();
        }
    }
}

async fn connect(client: &redis::Client) -> redis::RedisResult<MultiplexedConnection> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(CONNECT_TIMEOUT))
        .set_response_timeout(Some(CONNECT_TIMEOUT));
    let mut connection = client.get_multiplexed_async_connection_with_config(&config).await?;
    // A frozen Redis still accepts connections.
    redis::cmd("PING").exec_async(&mut connection).await?;
    Ok(connection)
}
