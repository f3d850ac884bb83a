//! Who may call /v1, and how often.

use std::net::Ipv4Addr;
use std::time::Instant;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;
use actix_web::{Error, HttpRequest, web};
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use super::rate::{Limiter, Origin};
use crate::answer::{Answer, Code, Problem};
use crate::platform::caller::Caller;
use crate::platform::settings::Settings;

pub struct Guard {
    /// Hashed, so that a comparison takes the same time for a key of any length.
    keys: Vec<[u8; 32]>,
    limiter: Option<Limiter>,
    proxies: Vec<IpNet>,
}

impl Guard {
    pub fn new(settings: &Settings) -> Self {
        Self {
            keys: settings.api_keys.iter().map(|key| Sha256::digest(key).into()).collect(),
            limiter: settings.rate_limit.map(Limiter::new),
            proxies: settings.trusted_proxies.clone(),
        }
    }

    fn admit(&self, request: &HttpRequest) -> Answer<Caller> {
        let origin = if self.keys.is_empty() { self.address(request) } else { self.key(request)? };
        let account = self.limiter.as_ref().map(|limiter| limiter.admit(origin, Instant::now())).transpose()?;
        let name = match origin {
            Origin::Key(place) => hex::encode(&self.keys[place][..16]),
            Origin::Address(address) => address.to_string(),
        };
        Ok(Caller { name: name.into(), has_a_key: !self.keys.is_empty(), account })
    }

    fn key(&self, request: &HttpRequest) -> Answer<Origin> {
        let refuse = |detail: &str| Err(Problem::new(Code::Unauthorized, detail));
        let header = request.headers().get(header::AUTHORIZATION);
        let credentials = header.and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, key)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return refuse("This service needs a key. Send `Authorization: Bearer KEY`.");
        };
        let (given, mut known, mut place) = (Sha256::digest(key.trim()), Choice::from(0), 0_u64);
        for (key, index) in self.keys.iter().zip(0..) {
            let is_it = key.ct_eq(&given);
            place.conditional_assign(&index, is_it);
            known |= is_it;
        }
        if known.into() {
            Ok(Origin::Key(place as usize))
        } else {
            refuse("This key is not one of the service's. Ask its operator for one.")
        }
    }

    fn address(&self, request: &HttpRequest) -> Origin {
        let peer = request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
        // A caller could otherwise hide the proxy's part of the header behind one byte that is not text.
        let headers = request.headers().get_all(header::X_FORWARDED_FOR);
        let forwarded: Vec<_> = headers.map(|value| String::from_utf8_lossy(value.as_bytes())).collect();
        Origin::at(peer, forwarded.iter().map(AsRef::as_ref), &self.proxies)
    }
}

/// A refusal is an answer and not an error, so that CORS and the metrics see it like any other.
pub async fn guard(
    guard: web::Data<Guard>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    Ok(match guard.admit(request.request()) {
        Ok(caller) => caller.scope(next.call(request)).await?.map_into_left_body(),
        Err(problem) => request.error_response(problem).map_into_right_body(),
    })
}
