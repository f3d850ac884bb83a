//! Discord's webhook.

use actix_web::http::Method;
use actix_web::web::{Data, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use ed25519_dalek::VerifyingKey;

use super::Shared;
use super::errors::route;
use super::payload::Sent;
use crate::answer::Answer;
use crate::discord::bot;

/// With no key, there is no route.
pub fn mount(app: &mut ServiceConfig, key: Option<VerifyingKey>) {
    if let Some(key) = key {
        app.service(route(Method::POST, "/discord/interactions", interact).app_data(Data::new(key)));
    }
}

async fn interact(service: Shared, key: Data<VerifyingKey>, request: HttpRequest, sent: Sent) -> Answer<HttpResponse> {
    let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    bot::authenticate(&key, header("x-signature-ed25519"), header("x-signature-timestamp"), &sent.bytes)?;
    let (content_type, body) = bot::answer(&service, &sent.bytes).await?.encode();
    Ok(HttpResponse::Ok().content_type(content_type).body(body))
}
