//! Bodies, in and out.

use actix_web::HttpResponse;
use actix_web::body::MessageBody;
use actix_web::http::header::ContentType;
use actix_web::web::{Bytes, Payload};

use crate::problem::{Answer, Code, Problem};

pub const LARGEST_BODY: usize = 64 * 1024;
pub const LARGEST_LIST_BODY: usize = 4 * 1024 * 1024;

/// The content type is not looked at: curl and many bots send none, or the wrong one.
pub async fn read(payload: Payload, limit: usize) -> Answer<Bytes> {
    match payload.to_bytes_limited(limit).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) => Err(Problem::at(Code::MalformedJson, "", "The body was cut short. Send it again.")),
        Err(_) => Err(Problem::at(
            Code::TooLarge,
            "",
            format!("This route takes a body of up to {} KiB. Send less.", limit / 1024),
        )),
    }
}

pub fn json(body: impl MessageBody + 'static) -> HttpResponse {
    HttpResponse::Ok().content_type(ContentType::json()).body(body)
}
