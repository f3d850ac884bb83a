//! The OpenAPI document and the page that shows it. The page's files are in the binary, so it needs no network.

use std::sync::{Arc, LazyLock};

use actix_web::http::Method;
use actix_web::http::header::{self, ContentType};
use actix_web::{HttpRequest, HttpResponse, web};
use utoipa_swagger_ui::Config;

use super::errors::{not_found, route};
use super::etag::tagged;
use super::playground::file_name;
use crate::answer::Answer;

/// Making it runs every example, which an instance need not spend time and memory on. A test keeps the file current.
const SPEC: &str = include_str!("../../openapi/openapi.json");
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
/// By default the page sends the document's address to an online validator.
static PAGE: LazyLock<Arc<Config>> = LazyLock::new(|| {
    let page = Config::from("../openapi.json").validator_url("none").use_base_layout().try_it_out_enabled(true);
    // Drawing every operation and schema at once would hold the browser for many seconds.
    Arc::new(page.doc_expansion("none").default_models_expand_depth(-1))
});

pub fn mount(app: &mut web::ServiceConfig) {
    app.service(route(Method::GET, "/openapi.json", document))
        .service(route(Method::GET, "/docs/{file:.*}", page))
        .service(route(Method::GET, "/docs", to_page));
}

async fn document(request: HttpRequest) -> HttpResponse {
    tagged(&request, HttpResponse::Ok().content_type(ContentType::json()), SPEC)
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
