//! ETags, for the answers that seldom change.

use std::hash::BuildHasher;

use actix_web::body::MessageBody;
use actix_web::http::StatusCode;
use actix_web::http::header::{CacheControl, CacheDirective, ETag, EntityTag, IfNoneMatch};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, HttpResponseBuilder};
use rustc_hash::FxBuildHasher;

/// `body` with its tag, or a 304 if the caller has it already. A browser must ask each time, since the files of a page
/// must all be of one version.
pub fn tagged(
    request: &HttpRequest,
    response: &mut HttpResponseBuilder,
    body: impl MessageBody + AsRef<[u8]> + 'static,
) -> HttpResponse {
    // No caller writes these bodies, so a fast hash will do.
    let tag = format!("{:016x}", FxBuildHasher.hash_one(body.as_ref()));
    with_tag(request, response, tag, body)
}

/// The same, with a tag that no other body of the service has.
pub fn with_tag(
    request: &HttpRequest,
    response: &mut HttpResponseBuilder,
    tag: String,
    body: impl MessageBody + 'static,
) -> HttpResponse {
    let tag = EntityTag::new_strong(tag);
    let is_known = request.get_header::<IfNoneMatch>().is_some_and(|known| match known {
        IfNoneMatch::Any => true,
        IfNoneMatch::Items(tags) => tags.iter().any(|known| known.weak_eq(&tag)),
    });
    response.insert_header(ETag(tag)).insert_header(CacheControl(vec![CacheDirective::NoCache]));
    if is_known { response.status(StatusCode::NOT_MODIFIED).finish() } else { response.body(body) }
}
