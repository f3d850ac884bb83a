//! The playground. Its files are in the binary, so it needs no network.

use actix_web::http::{Method, header};
use actix_web::{HttpRequest, HttpResponse, web};
use rust_embed::Embed;

use super::errors::{not_found, route};
use super::etag::tagged;
use crate::answer::Answer;

/// Even text that reached the page as HTML could run nothing and load nothing.
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const TYPES: [(&str, &str); 6] = [
    (".json", "application/json"),
    (".ros", "application/xml"),
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

#[derive(Embed)]
#[folder = "playground"]
struct Files;

pub fn mount(app: &mut web::ServiceConfig) {
    let named = |name: web::Path<String>, request| serve(name.into_inner(), request);
    app.service(route(Method::GET, "/", |request| serve("index.html".into(), request)));
    app.service(route(Method::GET, "/armies", |request| serve("armies.html".into(), request)));
    // The page asks for its match itself, since that may take a key.
    app.service(route(Method::GET, "/matches/{id}", |request| serve("match.html".into(), request)));
    app.service(route(Method::GET, "/playground/{file}", named));
}

/// `name`, unless it is a path: a debug build reads embedded files from the disk.
pub(super) fn file_name(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.contains(['/', '\\']))
}

async fn serve(name: String, request: HttpRequest) -> Answer<HttpResponse> {
    let kind = TYPES.into_iter().find(|(ending, _)| name.ends_with(ending));
    let (Some((_, kind)), Some(file)) =
        (kind, file_name(&name).filter(|name| *name != "tsconfig.json").and_then(Files::get))
    else {
        return not_found().await;
    };
    let mut response = HttpResponse::Ok();
    response.content_type(kind).insert_header((header::CONTENT_SECURITY_POLICY, POLICY));
    Ok(tagged(&request, &mut response, file.data))
}
