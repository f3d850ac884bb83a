//! The service's signatures: its keys, the receipts that they sign, and digests that any language can compute.

mod canonical;
mod jws;
mod keys;
mod objection;

pub use canonical::{difference, digest};
pub use jws::Refusal;
pub use keys::{Jwks, Keys, PublicKeys, Signer};
pub use objection::Objection;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::answer::Record;
use crate::input::{Notice, NoticeCode};

const TYPE: &str = "umpire-receipt+jwt";
/// A record's fields that no signature or digest covers. Both are made from the rest.
const UNCOVERED: [&str; 2] = ["receipt", "discord"];

#[derive(Serialize)]
struct Payload<'a> {
    iat: u64,
    record: &'a Record,
}

impl Keys {
    /// Gives the record its receipt. `now` is in seconds since 1970.
    pub fn attest(&self, record: &mut Record, now: u64) {
        record.notices.extend(self.notice());
        record.receipt = Some(self.signer.sign(TYPE, &Payload { iat: now, record }));
    }

    /// The key that signs, if it outlasts this run.
    pub fn lasting(&self) -> Option<&Signer> {
        Some(&self.signer).filter(|_| !self.temporary)
    }

    /// Goes with each signature of a key that lasts one run.
    pub fn notice(&self) -> Option<Notice> {
        let detail = "The signing key lasts only until this instance stops. To check the signature later, save \
                      /.well-known/jwks.json now. The operator can set UMPIRE_SIGNING_KEY_FILE.";
        self.temporary.then(|| Notice::new(NoticeCode::TemporaryKey, detail))
    }
}

impl PublicKeys {
    /// The record that a receipt vouches for.
    pub fn attested(&self, receipt: &str) -> Result<Value, Refusal> {
        let mut payload: Map<String, Value> = self.check(TYPE, receipt)?;
        payload.remove("record").ok_or(Refusal::Malformed)
    }
}

/// A record as its receipt and its match's chain see it.
pub fn covered(mut record: Value) -> Value {
    if let Some(fields) = record.as_object_mut() {
        fields.retain(|field, _| !UNCOVERED.contains(&field.as_str()));
    }
    record
}
