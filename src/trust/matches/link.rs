//! The hash chain that fixes a match's dice before it starts. Stored logs depend on it, so it never changes.

use sha2::{Digest, Sha256};

/// The number of the secret link, and so of the last turn.
pub const LAST_TURN: u32 = 2000;

#[derive(Clone, Copy, PartialEq)]
pub struct Link([u8; 32]);

impl Link {
    pub fn draw() -> Self {
        Self(rand::random())
    }

    pub fn read(hex: &str) -> Option<Self> {
        hex::decode(hex).ok()?.try_into().ok().map(Self)
    }

    pub fn hex(self) -> String {
        hex::encode(self.0)
    }

    /// The link that is `steps` nearer to the commitment.
    pub fn back(self, steps: u32) -> Self {
        (0..steps).fold(self, |link, _| Self(Sha256::digest(link.0).into()))
    }

    /// The player does not know the link, and the service did not know the nonce, so neither chose this.
    pub fn seed(self, nonce: &str) -> String {
        hex::encode(Sha256::new().chain_update(self.0).chain_update(nonce).finalize())
    }
}
