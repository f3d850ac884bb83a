//! Probes and metrics. Neither depends on Redis, since the service answers without it.

use std::net::SocketAddr;

use actix_web::http::Method;
use actix_web::{HttpRequest, HttpResponse, web};
use serde::Serialize;
use utoipa::ToSchema;

use super::Shared;
use super::errors::{not_found, route};

#[derive(Serialize, ToSchema)]
pub struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

/// With an address of their own, the metrics are not found at any other.
pub fn mount(app: &mut web::ServiceConfig, metrics_address: Option<SocketAddr>) {
    let at_their_address = move |service: Shared, request: HttpRequest| async move {
        let is_theirs = metrics_address.is_none_or(|own| request.app_config().local_addr() == own);
        if is_theirs { Ok(metrics(service).await) } else { not_found().await }
    };
    app.service(route(Method::GET, "/health/live", live))
        .service(route(Method::GET, "/health/ready", ready))
        .service(route(Method::GET, "/metrics", at_their_address));
}

/// Whether the process answers
#[utoipa::path(get, path = "/health/live", tag = "operations", responses((status = 200, description = "It does", body = Health)))]
async fn live() -> HttpResponse {
    HttpResponse::Ok().json(Health { status: "ok" })
}

/// Whether it can take requests
///
/// It listens only once it can, and needs neither Redis nor the rulesets folder for the built-in rulesets.
#[utoipa::path(get, path = "/health/ready", tag = "operations", responses((status = 200, description = "It can", body = Health)))]
async fn ready() -> HttpResponse {
    live().await
}

/// Prometheus metrics
#[utoipa::path(get, path = "/metrics", tag = "operations",
    responses((status = 200, description = "The text format", body = String, content_type = "text/plain")))]
async fn metrics(service: Shared) -> HttpResponse {
    HttpResponse::Ok().content_type(prometheus::TEXT_FORMAT).body(service.metrics.render())
}
