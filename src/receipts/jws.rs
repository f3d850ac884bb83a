//! Compact JSON Web Signatures (RFC 7515) with Ed25519 (RFC 8037).

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ed25519_dalek::{Signature, Signer as _};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{PublicKeys, Signer};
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
    pub fn code(&self) -> &'static str {
        if matches!(self, Self::UnknownKey(_)) { "unknown_key" } else { "bad_signature" }
    }

    /// `what` is the field that holds the signature.
    pub fn detail(&self, what: &str) -> String {
        match self {
            Self::Malformed => format!("This is not a {what} as the service writes one. Give it whole and unchanged."),
            Self::UnknownKey(id) => format!(
                "The {what} is signed with the key {}, which is not among those known. Use the JWKS of the service \
                 that signed it.",
                quote(id)
            ),
            Self::Forged => format!("The {what} does not fit its signature, so it was changed or forged."),
        }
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

/// A JWS that is taken apart, but not yet checked.
pub struct Signed<'a> {
    header: Header,
    message: &'a str,
    payload: &'a str,
    signature: Signature,
}

impl<'a> Signed<'a> {
    pub fn read(text: &'a str) -> Result<Self, Refusal> {
        let parts = || {
            let (message, signature) = text.trim().rsplit_once('.')?;
            let (header, payload) = message.split_once('.')?;
            let signature = Signature::from_slice(&BASE64.decode(signature).ok()?).ok()?;
            Some(Self { header: decode(header).ok()?, message, payload, signature })
        };
        parts().ok_or(Refusal::Malformed)
    }

    pub fn check<T: DeserializeOwned>(self, kind: &str, keys: &PublicKeys) -> Result<T, Refusal> {
        if self.header.alg != ALGORITHM || self.header.typ != kind {
            return Err(Refusal::Malformed);
        }
        let key = keys.get(&self.header.kid).ok_or_else(|| Refusal::UnknownKey(self.header.kid.clone()))?;
        key.verify_strict(self.message.as_bytes(), &self.signature).map_err(|_| Refusal::Forged)?;
        self.unchecked()
    }

    pub(super) fn unchecked<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        decode(self.payload)
    }
}

fn encode(value: &impl Serialize) -> String {
    BASE64.encode(serde_json::to_vec(value).expect("a payload can be written as JSON"))
}

fn decode<T: DeserializeOwned>(part: &str) -> Result<T, Refusal> {
    BASE64.decode(part).ok().and_then(|json| serde_json::from_slice(&json).ok()).ok_or(Refusal::Malformed)
}
