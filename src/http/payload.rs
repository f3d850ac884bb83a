//! A request's body, read within its limits of size, time and memory.

use actix_web::web::{BytesMut, Data};
use actix_web::{FromRequest, HttpRequest, dev};
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;

use super::memory::{Limits, Reserved};
use crate::answer::{Answer, Code, Problem};
use crate::service::ListBody;

const LARGEST_BODY: usize = 64 * 1024;
pub const LARGEST_LIST_BODY: usize = 4 * 1024 * 1024;
/// Real records that fill the largest body weigh about 85 MiB.
const HEAVIEST: usize = 100 << 20;
/// A body stands in memory about this many times: as parsed, as understood and as answered.
const COPIES: usize = 3;
const TOO_LIGHT_TO_COUNT: usize = 1 << 20;

/// The content type is not looked at: curl and many bots send none, or the wrong one.
pub struct Sent<const LIMIT: usize = LARGEST_BODY> {
    pub bytes: BytesMut,
    reserved: Vec<Reserved>,
}

impl<const LIMIT: usize> FromRequest for Sent<LIMIT> {
    type Error = Box<Problem>;
    type Future = LocalBoxFuture<'static, Answer<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut dev::Payload) -> Self::Future {
        let limits = Data::clone(request.app_data::<Data<Limits>>().expect("the app has its limits"));
        let mut sent = Self { bytes: BytesMut::new(), reserved: Vec::new() };
        let payload = payload.take();
        Box::pin(async move {
            tokio::time::timeout(limits.client_timeout, sent.fill(payload, &limits)).await.map_err(|_| {
                let seconds = limits.client_timeout.as_secs();
                Problem::at(Code::TooSlow, "", format!("The body took over {seconds} s to arrive. Send it again."))
            })??;
            let weight = weight(&sent.bytes);
            if weight > HEAVIEST {
                return Err(Problem::at(Code::TooLarge, "", "The body has too many small parts. Send less at once."));
            }
            if weight * COPIES > TOO_LIGHT_TO_COUNT {
                sent.reserved.push(limits.trees.wait_for(weight * COPIES).await?);
            }
            Ok(sent)
        })
    }
}

impl<const LIMIT: usize> Sent<LIMIT> {
    async fn fill(&mut self, mut payload: dev::Payload, limits: &Limits) -> Answer<()> {
        while let Some(chunk) = payload.next().await {
            let chunk =
                chunk.map_err(|_| Problem::at(Code::MalformedJson, "", "The body was cut short. Send it again."))?;
            if self.bytes.len() + chunk.len() > LIMIT {
                let detail = format!("This route takes a body of up to {} KiB. Send less.", LIMIT / 1024);
                return Err(Problem::at(Code::TooLarge, "", detail));
            }
            // Memory is reserved as bytes arrive, so that a large Content-Length alone takes none.
            while (self.reserved.len() + 1) * LARGEST_BODY < self.bytes.len() + chunk.len() {
                self.reserved.push(limits.buffers.take(LARGEST_BODY)?);
            }
            self.bytes.extend_from_slice(&chunk);
        }
        Ok(())
    }
}

impl ListBody for Sent<LARGEST_LIST_BODY> {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// Estimates the memory that this JSON takes once parsed, which for `[{"a":0},…]` is 80 times its length. A receipt
/// hides its brackets in base64, so the estimate is never less than 20 times the length.
fn weight(json: &[u8]) -> usize {
    let count = |mark| memchr::memchr_iter(mark, json).count();
    (80 * count(b',') + 560 * (count(b'{') + count(b'['))).max(20 * json.len())
}
