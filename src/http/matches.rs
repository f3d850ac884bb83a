//! The routes of matches, and the public keys. A match's rolls go to the ruleset's own routes.

use std::collections::HashMap;

use actix_web::http::Method;
use actix_web::http::header::{CacheControl, CacheDirective, ContentType};
use actix_web::web::{Data, Path, Query, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};

use super::delivery::paced;
use super::errors::{route, routes};
use super::etag::with_tag;
use super::memory::Limits;
use super::payload::Sent;
use super::{Shared, events, json};
use crate::answer::{Answer, Code, Problem};
use crate::platform::caller::Caller;
use crate::trust::matches::{IdempotencyKey, Log, Note, Opened, Standing, Units};
use crate::trust::receipts::Jwks;

/// Two armies as /v1/armies gives them are larger than other bodies may be.
const LARGEST_ARMIES: usize = 1024 * 1024;
const LONGEST_KEY: usize = 255;

/// Below /v1.
pub fn mount(app: &mut ServiceConfig) {
    app.service(route(Method::POST, "/matches", open_match))
        .service(route(Method::GET, "/matches/{id}", get_match))
        .service(route(Method::GET, "/matches/{id}/rolls", export_match))
        .service(route(Method::GET, "/matches/{id}/events", events::follow_match))
        .service(routes("/matches/{id}/units", get_units, enrol_units))
        .service(route(Method::POST, "/matches/{id}/rounds", begin_round))
        .service(route(Method::POST, "/matches/{id}/notes", add_note));
}

/// Outside /v1, since whoever checks a receipt needs no API key.
pub fn mount_keys(app: &mut ServiceConfig) {
    app.service(route(Method::GET, "/.well-known/jwks.json", public_keys));
}

/// Open a match
///
/// It fixes the rules and commits to the dice. Each roll then carries `match`, with a player's token.
#[utoipa::path(post, path = "/v1/matches", tag = "trust",
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, max_length = 255,
        description = "Random text, such as a UUID. The same caller, key and body then get the same match.")),
    responses((status = 200, description = "The match, and its players' tokens", body = Opened)))]
async fn open_match(service: Shared, request: HttpRequest, sent: Sent<LARGEST_ARMIES>) -> Answer<HttpResponse> {
    let opened = service.open_match(&sent.bytes, idempotency_key(&request)?).await?;
    Ok(HttpResponse::Ok().insert_header(CacheControl(vec![CacheDirective::NoStore])).json(opened))
}

/// The header's standard puts the key in quotes, and most callers do not.
fn idempotency_key(request: &HttpRequest) -> Answer<Option<IdempotencyKey>> {
    let Some(header) = request.headers().get("idempotency-key").filter(|header| !header.is_empty()) else {
        return Ok(None);
    };
    let key = header.to_str().ok().map(|key| key.trim().trim_matches('"')).filter(|key| key.len() <= LONGEST_KEY);
    let key = key.ok_or_else(|| {
        Problem::new(
            Code::InvalidInput,
            format!("An `Idempotency-Key` is up to {LONGEST_KEY} ASCII characters. Send a UUID."),
        )
    })?;
    Ok(Some(IdempotencyKey { key: key.into(), caller: Caller::current() }))
}

/// Get a match's next turn and each player's luck
#[utoipa::path(get, path = "/v1/matches/{id}", tag = "trust",
    params(("id" = String, Path), ("If-None-Match" = Option<String>, Header, nullable = false)),
    responses(
        (status = 200, description = "How it stands", body = Standing, headers(("ETag" = String))),
        (status = 304, description = "It has had no roll and no note since the ETag in `If-None-Match`")))]
async fn get_match(service: Shared, id: Path<String>, request: HttpRequest) -> Answer<HttpResponse> {
    let standing = service.standing(&id).await?;
    let tag = format!("{}-{}", standing.terms.id, standing.last_event);
    let body = serde_json::to_vec(&standing).expect("a match can be written as JSON");
    Ok(with_tag(&request, HttpResponse::Ok().content_type(ContentType::json()), tag, body))
}

/// Export a match's log
#[utoipa::path(get, path = "/v1/matches/{id}/rolls", tag = "trust",
    params(("id" = String, Path), ("after" = Option<u32>, Query, nullable = false, maximum = 1000000,
        description = "Only the rolls and notes that came after this turn. Only a whole log verifies.")),
    responses((status = 200, description = "Every roll and note, and a signed head", body = Log)))]
async fn export_match(
    service: Shared,
    limits: Data<Limits>,
    id: Path<String>,
    request: HttpRequest,
) -> Answer<HttpResponse> {
    let after = count("after", parameter(&request, "after").as_deref())?;
    Ok(match service.export(&id, after).await? {
        (whole, None) => json(whole),
        (first, Some(rest)) => json(paced(first, rest, &limits)?),
    })
}

pub(super) fn parameter(request: &HttpRequest, name: &str) -> Option<String> {
    Query::<HashMap<String, String>>::from_query(request.query_string()).ok()?.0.remove(name)
}

/// A number in a query or a header. One that is left out or blank is 0.
pub(super) fn count(name: &str, text: Option<&str>) -> Answer<u32> {
    let refusal =
        |_| Problem::new(Code::InvalidInput, format!("`{name}` is not a whole number of 0 or more. Give it one."));
    text.map(str::trim).filter(|text| !text.is_empty()).map_or(Ok(0), str::parse).map_err(refusal)
}

/// Get a match's units as they now stand
#[utoipa::path(get, path = "/v1/matches/{id}/units", tag = "trust", params(("id" = String, Path)),
    responses((status = 200, description = "Each unit, with its player", body = Units)))]
async fn get_units(service: Shared, id: Path<String>) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.units(&id).await?))
}

/// Enrol or edit units
///
/// A turn can then name one, as `"attacker": "@raiders"` or `{"unit": "@raiders", "charged": true}`, and the match keeps
/// its losses.
#[utoipa::path(post, path = "/v1/matches/{id}/units", tag = "trust", params(("id" = String, Path)),
    responses((status = 200, description = "All the match's units", body = Units)))]
async fn enrol_units(service: Shared, id: Path<String>, sent: Sent<LARGEST_ARMIES>) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.enrol_units(&id, &sent.bytes).await?))
}

/// Begin a new round
///
/// Every unit loses what lasted only for the last.
#[utoipa::path(post, path = "/v1/matches/{id}/rounds", tag = "trust", params(("id" = String, Path)),
    responses((status = 200, description = "The note that began it", body = Note)))]
async fn begin_round(service: Shared, id: Path<String>, sent: Sent) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.new_round(&id, &sent.bytes).await?))
}

/// Confirm, dispute, void, rule or close
///
/// A speaker's last note, sent again, is not added twice.
#[utoipa::path(post, path = "/v1/matches/{id}/notes", tag = "trust", params(("id" = String, Path)),
    responses((status = 200, description = "The note, as the log holds it", body = Note)))]
async fn add_note(service: Shared, id: Path<String>, sent: Sent) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.note(&id, &sent.bytes).await?))
}

/// Get the keys that receipts and heads are signed with
#[utoipa::path(get, path = "/.well-known/jwks.json", tag = "trust",
    responses((status = 200, description = "A JSON Web Key Set", body = Jwks)))]
async fn public_keys(service: Shared) -> HttpResponse {
    HttpResponse::Ok().insert_header(CacheControl(vec![CacheDirective::MaxAge(300)])).json(service.keys.public.jwks())
}
