//! Problems as HTTP answers, and routes that give one for a wrong method.

use std::fmt;

use actix_web::http::{Method, StatusCode, header};
use actix_web::{FromRequest, Handler, HttpResponse, Resource, Responder, ResponseError, Route, guard, web};

use crate::answer::{Answer, Code, Problem};

pub const PROBLEM_JSON: &str = "application/problem+json";

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl ResponseError for Box<Problem> {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.code {
            Code::RateLimited | Code::Unavailable => response.insert_header((header::RETRY_AFTER, self.wait)),
            Code::Unauthorized => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            _ => &mut response,
        };
        response.content_type(PROBLEM_JSON).json(self)
    }
}

pub async fn not_found() -> Answer<HttpResponse> {
    Err(Problem::new(Code::NotFound, "There is no such route. /openapi.json lists them, and /docs shows them."))
}

/// A route that takes one method. GET brings HEAD with it.
pub fn route<F, Args>(method: Method, path: &str, handler: F) -> Resource
where
    F: Handler<Args>,
    Args: FromRequest + 'static,
    F::Output: Responder + 'static,
{
    let allowed = if method == Method::GET { "GET, HEAD" } else { "POST" };
    resource(path, allowed).route(by(method).to(handler))
}

/// A route that takes both GET and POST.
pub fn routes<G, GetArgs, P, PostArgs>(path: &str, get: G, post: P) -> Resource
where
    G: Handler<GetArgs, Output: Responder + 'static>,
    P: Handler<PostArgs, Output: Responder + 'static>,
    GetArgs: FromRequest + 'static,
    PostArgs: FromRequest + 'static,
{
    resource(path, "GET, HEAD, POST").route(by(Method::GET).to(get)).route(by(Method::POST).to(post))
}

fn by(method: Method) -> Route {
    let also = if method == Method::GET { Method::HEAD } else { method.clone() };
    web::route().guard(guard::Any(guard::Method(method)).or(guard::Method(also)))
}

fn resource(path: &str, allowed: &'static str) -> Resource {
    let wrong_method = move || async move {
        let mut response =
            Problem::new(Code::MethodNotAllowed, format!("This route takes {allowed}.")).error_response();
        response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static(allowed));
        response
    };
    web::resource(path).default_service(web::to(wrong_method))
}
