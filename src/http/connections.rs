//! The cap on connections. Those past it are still accepted, so that the probes and the metrics answer while the
//! service is busy, and anything else on them gets 503.

use std::any::Any;
use std::collections::VecDeque;
use std::net::Shutdown;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use actix_web::Error;
use actix_web::body::BoxBody;
use actix_web::dev::{Extensions, ServiceRequest, ServiceResponse};
use actix_web::http::ConnectionType;
use actix_web::middleware::Next;
use actix_web::rt::net::TcpStream;
use socket2::{SockRef, Socket};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::answer::{Code, Problem};

const MOST_SPARE: usize = 32;
/// A spare connection takes two files, and as many again may be on their way out.
const FILES_A_SPARE: usize = 4;
/// The open files that are not connections: for the listeners, Redis and rulesets, and for each worker.
const OWN_FILES: usize = 32;
const FILES_A_WORKER: usize = 6;

pub struct Connections {
    /// How many are served.
    pub cap: usize,
    seats: Arc<Semaphore>,
    /// Those past the cap, the oldest first. Each is a second handle, by which it can be closed.
    spare: Mutex<VecDeque<Weak<Socket>>>,
    most_spare: usize,
}

/// What a connection holds until it closes.
struct Ticket {
    seat: Option<OwnedSemaphorePermit>,
    _spare: Option<Arc<Socket>>,
}

impl Connections {
    /// The cap is less than `wanted` where the process may not open that many files.
    pub fn new(wanted: usize, workers: usize) -> Self {
        let own = OWN_FILES + FILES_A_WORKER * workers;
        let files =
            rlimit::increase_nofile_limit((wanted + own + 1024) as u64).map_or(usize::MAX, |files| files as usize);
        let left = files.saturating_sub(own);
        let most_spare = (left / (2 * FILES_A_SPARE)).clamp(1, MOST_SPARE);
        let cap = left.saturating_sub(FILES_A_SPARE * most_spare).clamp(1, wanted);
        if cap < wanted {
            tracing::warn!(
                files,
                connections = cap,
                "the limit of open files allows fewer than UMPIRE_MAX_CONNECTIONS; raise it"
            );
        }
        Self { cap, seats: Arc::new(Semaphore::new(cap)), spare: Mutex::default(), most_spare }
    }

    /// What the server itself may accept.
    pub fn with_spares(&self) -> usize {
        self.cap + 2 * self.most_spare
    }

    pub fn accept(&self, connection: &dyn Any, data: &mut Extensions) {
        let seat = Arc::clone(&self.seats).try_acquire_owned().ok();
        let stream = connection.downcast_ref::<TcpStream>().filter(|_| seat.is_none());
        let handle = stream.and_then(|stream| SockRef::from(stream).try_clone().ok()).map(Arc::new);
        if let Some(handle) = &handle {
            // A probe asks at once, so the oldest is one that is only holding its place.
            let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            spare.retain(|socket| socket.strong_count() > 0);
            spare.push_back(Arc::downgrade(handle));
            if spare.len() > self.most_spare {
                spare.pop_front().and_then(|oldest| oldest.upgrade()?.shutdown(Shutdown::Both).ok());
            }
        }
        data.insert(Ticket { seat, _spare: handle });
    }
}

pub async fn seat(request: ServiceRequest, next: Next<BoxBody>) -> Result<ServiceResponse, Error> {
    if request.conn_data::<Ticket>().is_none_or(|ticket| ticket.seat.is_some()) {
        return next.call(request).await;
    }
    let mut response = if request.path().starts_with("/health/") || request.path() == "/metrics" {
        next.call(request).await?
    } else {
        request.error_response(Problem::new(
            Code::Unavailable,
            "The service has all the connections that it can hold. Try again shortly.",
        ))
    };
    response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    Ok(response)
}
