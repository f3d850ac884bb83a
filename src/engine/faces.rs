//! Where faces come from: a seed, or the caller's own dice.

use rand::rngs::ChaCha20Rng;
use rand::{Rng, RngExt, SeedableRng};
use sha2::{Digest, Sha256};

pub enum Faces<'a> {
    Seeded(Box<ChaCha20Rng>),
    Supplied(std::slice::Iter<'a, u8>),
}

impl<'a> Faces<'a> {
    /// Stored records depend on this mapping from seed to faces, so it never changes.
    pub fn seeded(seed: &str) -> Self {
        Self::Seeded(Box::new(ChaCha20Rng::from_seed(Sha256::digest(seed).into())))
    }

    pub fn supplied(faces: &'a [u8]) -> Self {
        Self::Supplied(faces.iter())
    }

    /// The next face, or `None` when the caller's dice have run out. A supplied face may exceed `sides`.
    pub fn next(&mut self, sides: u8) -> Option<u8> {
        match self {
            Self::Seeded(stream) => std::iter::repeat_with(|| stream.next_u32()).find_map(|word| face(word, sides)),
            Self::Supplied(faces) => faces.next().copied(),
        }
    }
}

/// The top few words are skipped: they would favour the low faces.
fn face(word: u32, sides: u8) -> Option<u8> {
    let sides = u32::from(sides);
    let uneven = sides.wrapping_neg() % sides; // 2³² mod `sides`
    (word <= u32::MAX - uneven).then_some((word % sides) as u8 + 1)
}

/// 128 unpredictable bits, in hex.
pub fn draw_seed() -> String {
    hex::encode(rand::rng().random::<[u8; 16]>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_give_the_known_faces() {
        let cases: Vec<serde_json::Value> = serde_json::from_str(include_str!("../../tests/cases/seeds.json")).unwrap();
        assert_eq!(cases.len(), 5);
        for case in cases {
            let mut faces = Faces::seeded(case["seed"].as_str().unwrap());
            for known in case["faces"].as_array().unwrap() {
                assert_eq!(faces.next(case["sides"].as_u64().unwrap() as u8).unwrap(), *known, "{case}");
            }
        }
    }

    #[test]
    fn only_the_uneven_words_are_skipped() {
        assert_eq!(face(u32::MAX - 4, 6), Some(6));
        assert_eq!(face(u32::MAX - 3, 6), None);
        assert_eq!(face(u32::MAX, 8), Some(8));
    }
}
