//! Who may call /v1.

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;
use actix_web::{Error, web};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::problem::{Answer, Code, Problem};
use crate::settings::Settings;

pub struct Guard {
    /// Hashed, so that a comparison takes the same time for a key of any length.
    keys: Vec<[u8; 32]>,
}

impl Guard {
    pub fn new(settings: &Settings) -> Self {
        Self { keys: settings.api_keys.iter().map(|key| Sha256::digest(key).into()).collect() }
    }

    fn admit(&self, request: &ServiceRequest) -> Answer<()> {
        if self.keys.is_empty() {
            return Ok(());
        }
        let credentials =
            request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, key)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(Problem::new(
                Code::Unauthorized,
                "This service needs a key. Send `Authorization: Bearer KEY`.",
            ));
        };
        let given = Sha256::digest(key.trim());
        let known = self.keys.iter().fold(subtle::Choice::from(0), |known, key| known | key.ct_eq(&given));
        let refusal =
            || Problem::new(Code::Unauthorized, "This key is not one of the service's. Ask its operator for one.");
        bool::from(known).then_some(()).ok_or_else(refusal)
    }
}

/// A refusal is an answer and not an error, so that CORS and the metrics see it like any other.
pub async fn guard(
    guard: web::Data<Guard>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    Ok(match guard.admit(&request) {
        Ok(()) => next.call(request).await?.map_into_left_body(),
        Err(problem) => request.error_response(problem).map_into_right_body(),
    })
}
