//! The routes of matches, and the public keys. A match's rolls go to the ruleset's own routes.

use actix_web::HttpResponse;
use actix_web::http::Method;
use actix_web::http::header::{CacheControl, CacheDirective};
use actix_web::web::{Path, ServiceConfig};

use super::errors::route;
use super::payload::Sent;
use super::{Shared, json};
use crate::answer::Answer;
use crate::trust::matches::{Log, Note, Opened, Standing};
use crate::trust::receipts::Jwks;

/// Below /v1.
pub fn mount(app: &mut ServiceConfig) {
    app.service(route(Method::POST, "/matches", open_match))
        .service(route(Method::GET, "/matches/{id}", get_match))
        .service(route(Method::GET, "/matches/{id}/rolls", export_match))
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
    responses((status = 200, description = "The match, and its players' tokens", body = Opened)))]
async fn open_match(service: Shared, sent: Sent) -> Answer<HttpResponse> {
    let opened = service.open_match(&sent.bytes).await?;
    Ok(HttpResponse::Ok().insert_header(CacheControl(vec![CacheDirective::NoStore])).json(opened))
}

/// Get a match's next turn and each player's luck
#[utoipa::path(get, path = "/v1/matches/{id}", tag = "trust", params(("id" = String, Path)),
    responses((status = 200, description = "How it stands", body = Standing)))]
async fn get_match(service: Shared, id: Path<String>) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.standing(&id).await?))
}

/// Export a match's log
#[utoipa::path(get, path = "/v1/matches/{id}/rolls", tag = "trust", params(("id" = String, Path)),
    responses((status = 200, description = "Every roll and note, and a signed head", body = Log)))]
async fn export_match(service: Shared, id: Path<String>) -> Answer<HttpResponse> {
    Ok(json(service.export(&id).await?.into_json()))
}

/// Confirm, dispute, void or close
///
/// A player's last note, sent again, is not added twice.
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
