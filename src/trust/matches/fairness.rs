//! Whether a turn's dice were fixed by its match's commitment and its player's nonce.

use super::link::Link;
use crate::answer::{Source, Turn};
use crate::trust::receipts::Objection;

/// It keeps the last good turn, so that in a log each link is hashed once and not all the way back.
#[derive(Default)]
pub struct Fairness {
    last: Option<(String, u32, Link)>,
}

impl Fairness {
    pub fn check(&mut self, turn: &Turn, source: Source, seed: Option<&str>) -> Result<(), Objection> {
        let Some(link) = Link::read(&turn.link).filter(|&link| self.is_in_the_chain(link, turn)) else {
            let detail = format!("This is not link {} of the chain that the commitment fixes.", turn.turn);
            return Err(Objection::mismatch("/match/link", detail));
        };
        self.last = Some((turn.commitment.clone(), turn.turn, link));
        match source {
            Source::Supplied => Ok(()),
            Source::Match if seed == Some(&link.seed(&turn.nonce)) => Ok(()),
            Source::Match => Err(Objection::mismatch("/seed", "The link and the nonce give another seed.")),
            Source::Random | Source::Seed => {
                Err(Objection::mismatch("/source", "A turn of a match has no such source."))
            }
        }
    }

    fn is_in_the_chain(&self, link: Link, turn: &Turn) -> bool {
        match &self.last {
            Some((commitment, earlier, known)) if *commitment == turn.commitment && *earlier <= turn.turn => {
                link.back(turn.turn - earlier) == *known
            }
            _ => link.back(turn.turn).hex() == turn.commitment,
        }
    }
}
