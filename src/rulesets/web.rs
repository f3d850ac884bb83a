//! Documents below an HTTP address. Only the operator names the address; a request chooses no more than an id.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error};

use super::text::{LARGEST_DOCUMENT, decode, too_large};

pub const TOO_SLOW: &str = "the source did not answer in time";
pub const FORBIDDEN: &str = "the source answered 403";
const NOT_TRUSTED: &str = "the source's TLS failed, as it does if its certificate is not trusted";

pub struct Web {
    /// Without its user and password, which are in `authorization`.
    base: String,
    authorization: Option<String>,
    agent: Agent,
}

impl Web {
    pub fn new(base: &str, timeout: Duration) -> Self {
        let trusted =
            if base.starts_with("https:") { rustls_native_certs::load_native_certs().certs } else { Vec::new() };
        let roots = RootCerts::from(trusted.iter().map(|root| Certificate::from_der(root).to_owned()));
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with only a C compiler")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider.into());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .http_status_as_error(false)
            // Fetches are a TTL apart, by when a kept connection may have been closed.
            .max_idle_connections(0)
            .user_agent(concat!("umpire/", env!("CARGO_PKG_VERSION")));
        // ureq would send them as the address spells them, in which a `@` or a `/` is percent-encoded.
        let uri = base.parse::<Uri>().ok();
        let user = uri.as_ref().and_then(|uri| uri.authority()?.as_str().rsplit_once('@')).map(|(user, _)| user);
        let pair = user.map(|user| if user.contains(':') { user.into() } else { format!("{user}:") });
        let authorization =
            pair.map(|pair| format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair)))));
        let base = user.map_or(base.into(), |user| base.replacen(&format!("{user}@"), "", 1));
        Self { base: base.trim_end_matches('/').into(), authorization, agent: config.build().into() }
    }

    /// `None` only where the server says that there is no such file.
    pub fn get(&self, file: &str) -> Result<Option<String>, String> {
        let request = self.agent.get(format!("{}/{file}", self.base));
        let request = self.authorization.iter().fold(request, |request, value| request.header("authorization", value));
        let mut response = request.call().map_err(why)?;
        match response.status().as_u16() {
            200 => {
                let body = response.body_mut().with_config().limit(LARGEST_DOCUMENT as u64 + 1);
                decode(body.read_to_vec().map_err(why)?).map(Some)
            }
            403 => Err(FORBIDDEN.into()),
            404 | 410 => Ok(None),
            status @ 300..=399 => Err(format!("the source answered {status}, and redirects are not followed")),
            status => Err(format!("the source answered {status}")),
        }
    }
}

/// Callers read this, so it leaves out whatever might show the address.
fn why(error: Error) -> String {
    match error {
        Error::BodyExceedsLimit(_) => too_large(),
        Error::Timeout(_) => TOO_SLOW.into(),
        Error::Io(error) if error.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => NOT_TRUSTED.into(),
        Error::Rustls(_) | Error::Tls(_) => NOT_TRUSTED.into(),
        Error::Io(error) => format!("the source cannot be reached ({})", error.kind()),
        Error::Protocol(_) => "the source's answer is not HTTP".into(),
        _ => "the source cannot be reached".into(),
    }
}
