//! Ed25519 keys as JSON Web Keys. No message here quotes a file, since it may hold a secret.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ed25519_dalek::{SigningKey, VerifyingKey};
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::jws::ALGORITHM;
use crate::input::parse;
use crate::platform::settings::Settings;

/// The key that signs, and all those whose signatures count.
#[derive(Clone)]
pub struct Keys {
    pub signer: Signer,
    pub public: PublicKeys,
    pub(super) temporary: bool,
}

#[derive(Clone)]
pub struct Signer {
    pub(super) key: SigningKey,
    pub(super) id: String,
}

/// Each with its thumbprint.
#[derive(Clone, Default)]
pub struct PublicKeys(Vec<(String, VerifyingKey)>);

/// The key that signs comes first. The rest are retired, or still to come.
#[derive(Serialize, ToSchema)]
pub struct Jwks {
    keys: Vec<Jwk>,
}

#[derive(Serialize, ToSchema)]
struct Jwk {
    kty: &'static str,
    crv: &'static str,
    x: String,
    /// The key's thumbprint (RFC 7638).
    kid: String,
    alg: &'static str,
    #[serde(rename = "use")]
    purpose: &'static str,
}

impl Keys {
    /// Reads the files that the settings name. With no signing key, it draws one for this run.
    pub fn load(settings: &Settings) -> Result<Self, String> {
        let signer = settings.signing_key.read(Signer::read)?;
        let (temporary, signer) = (signer.is_none(), signer.unwrap_or_else(Signer::generate));
        let mut public = PublicKeys(vec![(signer.id.clone(), signer.key.verifying_key())]);
        public.extend(settings.verify_keys.read(PublicKeys::read)?.unwrap_or_default());
        Ok(Self { signer, public, temporary })
    }
}

impl Signer {
    pub fn generate() -> Self {
        Self::from_secret(&rand::random())
    }

    fn from_secret(secret: &[u8; 32]) -> Self {
        let key = SigningKey::from_bytes(secret);
        Self { id: Jwk::of(&key.verifying_key()).kid, key }
    }

    pub fn read(file: &[u8]) -> Result<Self, String> {
        let cure = "Make one with `umpire keygen`.";
        let jwk: Value = parse(file).map_err(|_| format!("this is not JSON, so it is no private JWK. {cure}"))?.value;
        let (Some(secret), Some(public)) = (bytes(&jwk, "d"), public_key(&jwk)) else {
            return Err(format!("this is not one private Ed25519 JWK, with `x` and `d`. {cure}"));
        };
        let signer = Self::from_secret(&secret);
        if signer.key.verifying_key() != public {
            return Err("its `x` does not belong to its `d`, so the file is damaged. Restore it.".into());
        }
        Ok(signer)
    }

    /// The text of a key file.
    pub fn private_jwk(&self) -> String {
        let mut jwk = json!(Jwk::of(&self.key.verifying_key()));
        jwk["d"] = BASE64.encode(self.key.to_bytes()).into();
        format!("{jwk:#}\n")
    }
}

impl PublicKeys {
    /// Reads a JWKS or one JWK. Of a private key it keeps the public half.
    pub fn read(file: &[u8]) -> Result<Self, String> {
        let cure = "Save /.well-known/jwks.json, or make one with `umpire jwks`.";
        let set: Value = parse(file).map_err(|_| format!("this is not JSON, so it is no JWKS. {cure}"))?.value;
        let keys = set["keys"].as_array().map_or(std::slice::from_ref(&set), Vec::as_slice).iter();
        let keys = keys.zip(1..).map(|(jwk, number)| {
            let key = public_key(jwk).ok_or_else(|| format!("key {number} is not an Ed25519 JWK. {cure}"))?;
            Ok((Jwk::of(&key).kid, key))
        });
        keys.collect::<Result<_, String>>().map(Self)
    }

    pub fn extend(&mut self, others: Self) {
        for (id, key) in others.0 {
            if self.get(&id).is_none() {
                self.0.push((id, key));
            }
        }
    }

    pub(super) fn get(&self, id: &str) -> Option<&VerifyingKey> {
        self.0.iter().find(|(known, _)| known == id).map(|(_, key)| key)
    }

    pub fn jwks(&self) -> Jwks {
        Jwks { keys: self.0.iter().map(|(_, key)| Jwk::of(key)).collect() }
    }
}

impl Jwk {
    fn of(key: &VerifyingKey) -> Self {
        let (kty, crv, x) = ("OKP", "Ed25519", BASE64.encode(key.as_bytes()));
        let kid = BASE64.encode(Sha256::digest(json!({"crv": crv, "kty": kty, "x": x}).to_string()));
        Self { kty, crv, x, kid, alg: ALGORITHM, purpose: "sig" }
    }
}

fn bytes(jwk: &Value, field: &str) -> Option<[u8; 32]> {
    BASE64.decode(jwk[field].as_str()?).ok()?.try_into().ok()
}

fn public_key(jwk: &Value) -> Option<VerifyingKey> {
    let x = bytes(jwk, "x").filter(|_| jwk["kty"] == "OKP" && jwk["crv"] == "Ed25519")?;
    VerifyingKey::from_bytes(&x).ok().filter(|key| !key.is_weak())
}
