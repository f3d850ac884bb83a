//! A match as a stream of server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use actix_web::http::Method;
use actix_web::http::header::{CacheControl, CacheDirective};
use actix_web::web::{Bytes, Data, Path};
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{StreamExt, stream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep};

use super::Shared;
use super::matches::{count, parameter};
use crate::answer::{Answer, Code, Problem};
use crate::trust::matches::{Cursor, Event, TICK};

/// A proxy closes a connection that is silent for long, and only a write finds that a follower has gone.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// Each connection copies what it is given, so a large event goes in small pieces.
const CHUNK: usize = 8 * 1024;

/// The places for followers. They take up to half the connections, so that players can still roll.
pub struct Followers(Arc<Semaphore>);

impl Followers {
    pub fn new(connections: usize) -> Self {
        Self(Arc::new(Semaphore::new(connections.div_ceil(2))))
    }

    /// Ends every stream, which would else hold up a shutdown. Its follower resumes at another replica.
    pub fn dismiss(&self) {
        self.0.close();
    }
}

struct Follower {
    service: Shared,
    cursor: Cursor,
    place: OwnedSemaphorePermit,
}

/// Follow a match
///
/// A stream of server-sent events, from the start of the match. Each is a `roll` or a `note` whose data is the log's
/// entry, and whose id counts from 1. It ends only if the connection, the instance or its store does; resume at any.
#[utoipa::path(get, path = "/v1/matches/{id}/events", tag = "trust",
    params(
        ("id" = String, Path),
        ("Last-Event-ID" = Option<String>, Header, nullable = false, description = "Only the events after this one"),
        ("last_event" = Option<u32>, Query, nullable = false, description = "The same, where the header is not sent")),
    responses((status = 200, description = "The events", body = String, content_type = "text/event-stream")))]
pub async fn follow_match(
    service: Shared,
    followers: Data<Followers>,
    id: Path<String>,
    request: HttpRequest,
) -> Answer<HttpResponse> {
    let last = match request.headers().get("last-event-id") {
        Some(header) => count("Last-Event-ID", Some(&String::from_utf8_lossy(header.as_bytes()))),
        None => count("last_event", parameter(&request, "last_event").as_deref()),
    };
    let cursor = service.matches.cursor(&service.matches.load(&id, None).await?, last?).await?;
    let place = Arc::clone(&followers.0).try_acquire_owned().map_err(|_| {
        Problem::new(
            Code::Unavailable,
            "This instance has no room for more followers. Try again, or poll the match's ETag.",
        )
    })?;
    let mut response = HttpResponse::Ok();
    response.content_type("text/event-stream").insert_header(CacheControl(vec![CacheDirective::NoStore]));
    // nginx would else hold events back until its buffer is full.
    response.insert_header(("x-accel-buffering", "no"));
    if request.method() == Method::HEAD {
        return Ok(response.finish());
    }
    let events = stream::unfold(Follower { service, cursor, place }, Follower::next)
        .flat_map(|event| stream::iter(chunks(event)));
    // The first line sends the head of the answer on its way.
    Ok(response
        .streaming(stream::iter([Bytes::from_static(b": following\n\n")]).chain(events).map(Ok::<_, Infallible>)))
}

impl Follower {
    /// Waits for an event, or with the inner `None` for the time of a heartbeat.
    async fn next(mut self) -> Option<(Option<Event>, Self)> {
        let heartbeat = Instant::now() + HEARTBEAT;
        while !self.place.semaphore().is_closed() {
            let event = self.service.matches.next_event(&mut self.cursor).await.ok()?;
            if event.is_some() || Instant::now() >= heartbeat {
                return Some((event, self));
            }
            sleep(TICK).await;
        }
        None
    }
}

fn chunks(event: Option<Event>) -> impl Iterator<Item = Bytes> {
    let start = event.as_ref().map_or(":".into(), |Event { id, kind, .. }| format!("id: {id}\nevent: {kind}\ndata: "));
    let data = event.into_iter().flat_map(|Event { entry, .. }| {
        let length = entry.json.len();
        (0..length)
            .step_by(CHUNK)
            .map(move |at| Bytes::copy_from_slice(&entry.json.as_bytes()[at..length.min(at + CHUNK)]))
    });
    [start.into()].into_iter().chain(data).chain([Bytes::from_static(b"\n\n")])
}
