//! The routes of rulesets, rolls, odds, matchups, batches and verify.

use actix_web::http::Method;
use actix_web::http::header::ContentType;
use actix_web::web::{Path, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};

use super::errors::route;
use super::etag::tagged;
use super::payload::{LARGEST_LIST_BODY, Sent};
use super::{Shared, json};
use crate::answer::matchups::Matchups;
use crate::answer::{Answer, Odds, Record};
use crate::request::{Mode, ReadUnit};
use crate::service::{BatchResults, Catalogue, RulesetDescription};
use crate::trust::verify::Verdicts;

/// Below /v1.
pub fn mount(app: &mut ServiceConfig) {
    app.service(route(Method::POST, "/rulesets/{ruleset}/{resolution}", roll))
        .service(route(Method::POST, "/rulesets/{ruleset}/{resolution}/odds", odds))
        .service(route(Method::POST, "/rulesets/{ruleset}/{resolution}/matchups", matchups))
        .service(route(Method::POST, "/batch", batch))
        .service(route(Method::POST, "/units", read_unit))
        .service(route(Method::POST, "/verify", verify))
        .service(route(Method::GET, "/rulesets", list_rulesets))
        .service(route(Method::GET, "/rulesets/{ruleset}", get_ruleset));
}

/// Roll under any ruleset
///
/// For an operator's own rulesets. Each built-in one has a typed operation for each resolution.
#[utoipa::path(post, path = "/v1/rulesets/{ruleset}/{resolution}", tag = "any ruleset",
    params(("ruleset" = String, Path, example = "conquest-1"), ("resolution" = String, Path, example = "clash")),
    responses((status = 200, description = "The record of the roll", body = Record)))]
async fn roll(service: Shared, path: Path<(String, String)>, sent: Sent) -> Answer<HttpResponse> {
    resolve(&service, &path, Mode::Roll, sent).await
}

/// Get exact odds under any ruleset
///
/// For an operator's own rulesets. Each built-in one has a typed operation for each resolution.
#[utoipa::path(post, path = "/v1/rulesets/{ruleset}/{resolution}/odds", tag = "any ruleset",
    params(("ruleset" = String, Path, example = "conquest-1"), ("resolution" = String, Path, example = "clash")),
    responses((status = 200, description = "The exact odds", body = Odds)))]
async fn odds(service: Shared, path: Path<(String, String)>, sent: Sent) -> Answer<HttpResponse> {
    resolve(&service, &path, Mode::Odds, sent).await
}

async fn resolve(
    service: &Shared,
    (ruleset, resolution): &(String, String),
    mode: Mode,
    sent: Sent,
) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.resolve(ruleset, resolution, mode, &sent.bytes).await?))
}

/// Get the odds of every attacker against every defender under any ruleset
///
/// For a resolution with two units. Each built-in one has a typed operation.
#[utoipa::path(post, path = "/v1/rulesets/{ruleset}/{resolution}/matchups", tag = "any ruleset",
    params(("ruleset" = String, Path, example = "conquest-1"), ("resolution" = String, Path, example = "clash")),
    responses((status = 200, description = "The table", body = Matchups)))]
async fn matchups(
    service: Shared,
    path: Path<(String, String)>,
    sent: Sent<LARGEST_LIST_BODY>,
) -> Answer<HttpResponse> {
    Ok(json(service.matchups(&path.0, &path.1, sent).await?))
}

/// Answer many rolls and odds at once
///
/// The items share one budget. A failed item is an `error` in its place, and spoils no other.
#[utoipa::path(post, path = "/v1/batch", tag = "any ruleset",
    responses((status = 200, description = "Each item's answer", body = BatchResults)))]
async fn batch(service: Shared, sent: Sent<LARGEST_LIST_BODY>) -> Answer<HttpResponse> {
    Ok(json(service.batch(sent).await?))
}

/// Read one unit
///
/// For a form that takes a pasted line. It rolls nothing, so the unit may lack any value.
#[utoipa::path(post, path = "/v1/units", tag = "armies",
    responses((status = 200, description = "The unit as understood", body = ReadUnit)))]
async fn read_unit(service: Shared, sent: Sent) -> Answer<HttpResponse> {
    Ok(HttpResponse::Ok().json(service.read_unit(&sent.bytes).await?))
}

/// Check records, or a match's exported log
///
/// Each record is replayed, and its receipt and its turn are checked where it has them.
#[utoipa::path(post, path = "/v1/verify", tag = "trust",
    responses((status = 200, description = "What holds of each record", body = Verdicts)))]
async fn verify(service: Shared, sent: Sent<LARGEST_LIST_BODY>) -> Answer<HttpResponse> {
    Ok(json(service.verify(sent).await?))
}

/// List the rulesets
#[utoipa::path(get, path = "/v1/rulesets", tag = "catalogue",
    responses((status = 200, description = "Each ruleset and its resolutions", body = Catalogue)))]
async fn list_rulesets(service: Shared) -> HttpResponse {
    HttpResponse::Ok().json(service.catalogue(None).await)
}

/// Get a ruleset's parameters, special rules, schemas and examples
#[utoipa::path(get, path = "/v1/rulesets/{ruleset}", tag = "catalogue",
    params(("ruleset" = String, Path, example = "conquest-1")),
    responses(
        (status = 200, description = "The resolved document", body = RulesetDescription, headers(("ETag" = String))),
        (status = 304, description = "`If-None-Match` holds its ETag")))]
async fn get_ruleset(service: Shared, id: Path<String>, request: HttpRequest) -> Answer<HttpResponse> {
    let body = serde_json::to_vec(&service.describe(&id).await?).expect("a description can be written as JSON");
    Ok(tagged(&request, HttpResponse::Ok().content_type(ContentType::json()), body))
}
