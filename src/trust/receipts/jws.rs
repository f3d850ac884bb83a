//! Compact JSON Web Signatures (RFC 7515) with Ed25519 (RFC 8037).

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ed25519_dalek::{Signature, Signer as _};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Objection, PublicKeys, Signer};
use crate::words::quote;

pub(super) const ALGORITHM: &str = "EdDSA";

#[derive(Deserialize, Serialize)]
struct Header {
    alg: String,
    kid: String,
    /// Keeps a receipt from passing as a match's head, and a head as a receipt.
    typ: String,
}

/// Why a signature proves nothing.
pub enum Refusal {
    Malformed,
    UnknownKey(String),
    Forged,
}

impl Refusal {
    /// `what` is the field that holds the signature.
    pub fn objection(self, what: &str) -> Objection {
        let code = if matches!(self, Self::UnknownKey(_)) { "unknown_key" } else { "bad_signature" };
        let detail = match self {
            Self::Malformed => format!("This is not a {what} as the service writes one. Give it whole and unchanged."),
            Self::UnknownKey(id) => format!(
                "The {what} is signed with the key {}, which is not among those known. Use the JWKS of the service \
                 that signed it.",
                quote(&id)
            ),
            Self::Forged => format!("The {what} does not fit its signature, so it was changed or forged."),
        };
        Objection::new(code, &format!("/{what}"), detail)
    }
}

impl Signer {
    pub fn sign(&self, kind: &str, payload: &impl Serialize) -> String {
        let header = Header { alg: ALGORITHM.into(), kid: self.id.clone(), typ: kind.into() };
        let message = format!("{}.{}", encode(&header), encode(payload));
        let signature = BASE64.encode(self.key.sign(message.as_bytes()).to_bytes());
        format!("{message}.{signature}")
    }
}

impl PublicKeys {
    /// The payload of a JWS of this kind. It is not parsed until its signature holds.
    pub fn check<T: DeserializeOwned>(&self, kind: &str, jws: &str) -> Result<T, Refusal> {
        let parts = || {
            let (message, signature) = jws.trim().rsplit_once('.')?;
            let (header, payload) = message.split_once('.')?;
            let header = decode::<Header>(header).filter(|header| header.alg == ALGORITHM && header.typ == kind)?;
            Some((header.kid, message, payload, Signature::from_slice(&BASE64.decode(signature).ok()?).ok()?))
        };
        let (id, message, payload, signature) = parts().ok_or(Refusal::Malformed)?;
        let key = self.get(&id).ok_or(Refusal::UnknownKey(id))?;
        key.verify_strict(message.as_bytes(), &signature).map_err(|_| Refusal::Forged)?;
        decode(payload).ok_or(Refusal::Malformed)
    }
}

fn encode(value: &impl Serialize) -> String {
    BASE64.encode(serde_json::to_vec(value).expect("a payload can be written as JSON"))
}

fn decode<T: DeserializeOwned>(part: &str) -> Option<T> {
    serde_json::from_slice(&BASE64.decode(part).ok()?).ok()
}
