//! Gives each request an id, a count, a line in the debug log and the security headers.

use std::sync::Arc;
use std::time::Instant;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::{Error, web};
use tracing::Instrument;

use super::openapi::ROLL;
use crate::platform::metrics::Metrics;
use crate::service::Service;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(
    service: web::Data<Arc<Service>>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let started = Instant::now();
    let id = request_id(&request);
    let method =
        ["GET", "POST", "HEAD", "OPTIONS"].into_iter().find(|known| request.method() == known).unwrap_or("other");
    let span = tracing::info_span!("request", request_id = id.as_str());
    let mut response = next.call(request).instrument(span.clone()).await?;

    let route = response.request().match_pattern();
    let (route, status, took) = (route.as_deref().unwrap_or("unmatched"), response.status(), started.elapsed());
    service.metrics.request(method, route, status.as_str(), took);
    tracing::debug!(parent: &span, method, route, status = status.as_u16(), micros = took.as_micros() as u64, "answered");
    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, HeaderValue::try_from(id)?);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    // The two pages bring policies of their own.
    if !headers.contains_key(header::CONTENT_SECURITY_POLICY) {
        let nothing = HeaderValue::from_static("default-src 'none'; frame-ancestors 'none'");
        headers.insert(header::CONTENT_SECURITY_POLICY, nothing);
    }
    Ok(response)
}

/// Makes the series of the refusals that the alerts watch for.
pub fn expect_refusals(metrics: &Metrics) {
    for route in ["/v1/matches", "/v1/batch", ROLL, &format!("{ROLL}/odds")] {
        ["429", "503"].into_iter().for_each(|status| metrics.expect_request("POST", route, status));
    }
}

/// A caller's own id is kept only if it is plain, since it goes into logs and a header.
fn request_id(request: &ServiceRequest) -> String {
    let plain = |id: &&str| {
        (1..=64).contains(&id.len()) && id.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(&c))
    };
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(plain);
    given.map_or_else(|| format!("{:016x}", rand::random::<u64>()), String::from)
}
