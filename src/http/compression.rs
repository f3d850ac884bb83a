//! gzip for large answers. actix-web's own middleware would also compress every roll, which takes longer than the roll
//! does, and would refuse a caller whose `Accept-Encoding` it cannot meet.

use std::future::poll_fn;
use std::io::Write;
use std::pin::Pin;
use std::sync::LazyLock;

use actix_web::body::{BodySize, BodyStream, BoxBody, MessageBody, to_bytes};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::error::ErrorInternalServerError;
use actix_web::http::header::{self, AcceptEncoding, Encoding, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::{Bytes, Data};
use actix_web::{Error, HttpMessage};
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::stream;
use quick_cache::sync::Cache;

use super::Shared;
use super::memory::Limits;

/// Most rolls and odds are smaller than this, in bytes.
const SMALLEST: u64 = 8 * 1024;
/// A larger answer would hold up the rolls on its thread, so it is compressed in the queue.
const LARGEST_IN_PLACE: usize = 128 * 1024;

/// By ETag. The spec and the pages are open to anyone, and must not cost their compression at every visit.
static COMPRESSED: LazyLock<Cache<HeaderValue, Bytes>> = LazyLock::new(|| Cache::new(256));

pub async fn compress(
    service: Shared,
    limits: Data<Limits>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> Result<ServiceResponse, Error> {
    let mut response = next.call(request).await?;
    let is_json = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    let is_streamed = is_json && response.response().body().size() == BodySize::Stream;
    let is_large =
        is_streamed || matches!(response.response().body().size(), BodySize::Sized(length) if length >= SMALLEST);
    let tag = response.headers().get(header::ETAG).cloned();
    if !is_large && tag.is_none() {
        return Ok(response);
    }
    response.headers_mut().append(header::VARY, HeaderValue::from_static("accept-encoding"));
    let accepted = response.request().get_header::<AcceptEncoding>();
    if accepted.and_then(|accepted| accepted.negotiate([Encoding::gzip()].iter())) != Some(Encoding::gzip()) {
        return Ok(response);
    }
    if let Some(tag) = &tag {
        // A strong tag would promise the same bytes in both encodings.
        response.headers_mut().insert(header::ETAG, HeaderValue::from_bytes(&[b"W/", tag.as_bytes()].concat())?);
    }
    if !is_large {
        return Ok(response);
    }

    let (request, response) = response.into_parts();
    let (mut response, body) = response.into_parts();
    if is_streamed {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        return Ok(ServiceResponse::new(request, response.set_body(gzip_as_it_comes(body))));
    }
    let plain = to_bytes(body).await.map_err(ErrorInternalServerError)?;
    let work = async {
        if plain.len() <= LARGEST_IN_PLACE {
            return Ok(gzip(&plain));
        }
        let (_waiting, plain) = (limits.buffers.take(plain.len())?, plain.clone());
        service.aside(move || gzip(&plain)).await
    };
    let compressed = match &tag {
        Some(tag) => COMPRESSED.get_or_insert_async(tag, work).await,
        None => work.await,
    };
    // While the queue is full, answers go out as they are.
    if compressed.is_ok() {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    Ok(ServiceResponse::new(request, response.set_body(BoxBody::new(compressed.unwrap_or(plain)))))
}

fn gzip(plain: &[u8]) -> Bytes {
    let mut encoder = encoder();
    encoder.write_all(plain).and_then(|()| encoder.finish()).expect("memory can be written to").into()
}

fn encoder() -> GzEncoder<Vec<u8>> {
    GzEncoder::new(Vec::new(), Compression::new(4))
}

fn gzip_as_it_comes(body: BoxBody) -> BoxBody {
    let chunks = stream::try_unfold(Some((body, encoder())), async |state| {
        let Some((mut body, mut encoder)) = state else { return Ok::<_, Box<dyn std::error::Error>>(None) };
        // The encoder holds back what it can still compress.
        while encoder.get_ref().is_empty() {
            match poll_fn(|context| Pin::new(&mut body).poll_next(context)).await {
                Some(chunk) => encoder.write_all(&chunk?)?,
                None => return Ok(Some((Bytes::from(encoder.finish()?), None))),
            }
        }
        Ok(Some((std::mem::take(encoder.get_mut()).into(), Some((body, encoder)))))
    });
    BoxBody::new(BodyStream::new(chunks))
}
