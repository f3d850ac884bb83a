//! The OpenAPI document and the page that shows it. The page's files are in the binary, so it needs no network.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use actix_web::http::Method;
use actix_web::http::header::{self, ContentType};
use actix_web::{HttpRequest, HttpResponse, web};
use tokio::sync::OnceCell;
use utoipa_swagger_ui::{Config, Url};

use super::Shared;
use super::errors::{not_found, route};
use super::etag::tagged;
use super::playground::file_name;
use super::spec_parts::{self, COMMON};
use crate::answer::{Answer, Code, Problem};
use crate::input::suggest;
use crate::words::quote;

/// Making it runs every example, which an instance need not spend time and memory on. A test keeps the file current.
const SPEC: &str = include_str!("../../openapi/openapi.json");
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
/// By default the page sends the document's address to an online validator.
static PAGE: LazyLock<Arc<Config>> = LazyLock::new(|| {
    let part = |name| Url::with_primary(name, format!("../openapi/{name}.json").leak(), name == COMMON);
    let page = Config::new(spec_parts::names().map(part)).validator_url("none").try_it_out_enabled(true);
    // Drawing every schema at once would hold the browser for seconds.
    Arc::new(page.default_models_expand_depth(-1))
});
/// They are cut from the whole when the first is asked for.
static PARTS: OnceCell<BTreeMap<&str, String>> = OnceCell::const_new();

pub fn mount(app: &mut web::ServiceConfig) {
    app.service(route(Method::GET, "/openapi.json", document))
        .service(route(Method::GET, "/openapi/{name}.json", part))
        .service(route(Method::GET, "/docs/{file:.*}", page))
        .service(route(Method::GET, "/docs", to_page));
}

async fn document(request: HttpRequest) -> HttpResponse {
    tagged(&request, HttpResponse::Ok().content_type(ContentType::json()), SPEC)
}

async fn part(service: Shared, name: web::Path<String>, request: HttpRequest) -> Answer<HttpResponse> {
    if !spec_parts::names().any(|known| known == *name) {
        let detail =
            format!("There is no spec {}. {}", quote(&name), suggest(&name, Vec::from_iter(spec_parts::names())));
        return Err(Problem::new(Code::NotFound, detail));
    }
    let parts = PARTS.get_or_try_init(|| service.aside(|| spec_parts::split(SPEC))).await?;
    Ok(tagged(&request, HttpResponse::Ok().content_type(ContentType::json()), parts[name.as_str()].as_str()))
}

async fn page(name: web::Path<String>, request: HttpRequest) -> Answer<HttpResponse> {
    let Some(Ok(Some(file))) = file_name(&name).map(|name| utoipa_swagger_ui::serve(name, Arc::clone(&PAGE))) else {
        return not_found().await;
    };
    let mut response = HttpResponse::Ok();
    response.content_type(file.content_type).insert_header((header::CONTENT_SECURITY_POLICY, POLICY));
    Ok(tagged(&request, &mut response, file.bytes))
}

/// A relative address, so that it works behind a proxy's prefix.
async fn to_page() -> HttpResponse {
    HttpResponse::Found().insert_header((header::LOCATION, "docs/")).finish()
}
