//! Sends a large answer so that a client that reads slowly, or not at all, cannot hold its memory for long.

use std::any::Any;
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use actix_web::body::{BodySize, BodyStream, BoxBody, MessageBody, SizedStream};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::{Error, web};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};

use super::memory::{Limits, Reserved};
use crate::answer::Answer;

/// An answer of up to this size is handed over whole.
const CHUNK: usize = 64 * 1024;
/// In bytes a second, once the client timeout has passed.
const SLOWEST: usize = 100_000;

pub async fn deliver(request: ServiceRequest, next: Next<BoxBody>) -> Result<ServiceResponse, Error> {
    let response = next.call(request).await?;
    let length = match response.response().body().size() {
        BodySize::Sized(length) if length > CHUNK as u64 => length as usize,
        _ => return Ok(response),
    };
    let limits = response.request().app_data::<web::Data<Limits>>().expect("the app has its limits");
    let (start, reserved) = (Instant::now() + limits.client_timeout, limits.buffers.take(length));
    let reserved = match reserved {
        Ok(reserved) => reserved,
        Err(full) => return Ok(response.error_response(full)),
    };
    Ok(response.map_body(|_, body| {
        body.try_into_bytes().map_or_else(
            |stream| stream,
            |bytes| {
                BoxBody::new(SizedStream::new(length as u64, stream::iter(chunks(bytes, Rc::new(reserved), start))))
            },
        )
    }))
}

/// The same for an answer that is made in parts of about one size. Room for a part is kept from the start, so that a
/// busy service refuses the answer and does not cut it short. A fault ends the connection, so that a cut answer cannot
/// pass for whole.
pub fn paced(
    first: String,
    rest: impl Stream<Item = Answer<String>> + 'static,
    limits: &Limits,
) -> Answer<impl MessageBody + 'static> {
    let (mut start, reserved) = (Instant::now() + limits.client_timeout, Rc::new(limits.buffers.take(first.len())?));
    let parts = stream::iter([Ok(first)]).chain(rest).map(move |part| {
        let part = part.map_err(|problem| io::Error::other(problem.detail))?;
        let due = start;
        start += Duration::from_secs_f64(part.len() as f64 / SLOWEST as f64);
        io::Result::Ok(stream::iter(chunks(part.into(), Rc::clone(&reserved), due)))
    });
    Ok(BodyStream::new(parts.try_flatten()))
}

/// The first is due at `start`.
fn chunks(bytes: web::Bytes, reserved: Rc<Reserved>, start: Instant) -> impl Iterator<Item = io::Result<web::Bytes>> {
    (0..bytes.len()).step_by(CHUNK).map(move |at| {
        let _held = &reserved;
        let is_late = Instant::now() > start + Duration::from_secs((at / SLOWEST) as u64);
        // A copy, since a slice would keep the whole answer after its reservation is given back.
        let chunk = web::Bytes::copy_from_slice(&bytes[at..bytes.len().min(at + CHUNK)]);
        if is_late { Err(io::Error::other("the client reads too slowly")) } else { Ok(chunk) }
    })
}

/// A client that reads nothing never asks for the next chunk, so only the kernel can notice it.
#[cfg(target_os = "linux")]
pub fn drop_when_stalled(connection: &dyn Any, after: Duration) {
    if let Some(stream) = connection.downcast_ref::<actix_web::rt::net::TcpStream>() {
        socket2::SockRef::from(stream).set_tcp_user_timeout(Some(after)).ok();
    }
}

#[cfg(not(target_os = "linux"))]
pub fn drop_when_stalled(_: &dyn Any, _: Duration) {}
