//! Works out a fight's combat result from its losses, and tells it.

use super::combat::{ATTACKER, DEFENDER};
use super::combat_result::{CombatResult, Standing};
use super::fight::{AllLost, Fight};
use super::losses::Losses;
use super::score::total;
use crate::engine::{Dice, Entry, Step};
use crate::games::warhammer::combat::morale::{Defeat, Remaining};
use crate::games::warhammer::terms::Stance;

impl Fight<'_> {
    /// The solver calls this millions of times, so it keeps the part that depends only on the casualties, which is all
    /// but the points for Wounds.
    pub(super) fn combat_result(&self, losses: &[Losses; 2]) -> CombatResult {
        let lost = self.all_lost(losses);
        let rest = *self.memo.results.borrow_mut().entry(lost).or_insert_with(|| self.result_but_for_wounds(&lost));
        rest.plus([DEFENDER, ATTACKER].map(|struck| losses[struck].scored()))
    }

    fn result_but_for_wounds(&self, lost: &AllLost) -> CombatResult {
        let (combat, sides) = (self.combat, [ATTACKER, DEFENDER]);
        let standing = |place: usize| {
            let party = &combat.parties[place];
            let defeat = Defeat {
                footing: party.break_test.test.reads(self.footing(place, lost)),
                lost: if self.exact[party.side] { lost[place] } else { Default::default() },
                ..self.remaining(place, lost).defeat(0, &party.unit.edition)
            };
            Standing { defeat, wiped_out: party.unit.models(lost[place]) == 0 }
        };
        let has_musician = |side| self.living(side, lost).any(|place| combat.unit(place).profile.musician);
        let standings = (0..combat.parties.len()).map(standing).collect();
        CombatResult {
            scores: sides.map(|side| total(&self.points(side, lost)) as i16),
            standings: self.memo.standings.borrow_mut().insert_full(standings).0 as u32,
            wiped_out: sides.map(|side| self.living(side, lost).next().is_none()),
            musicians: i8::from(has_musician(ATTACKER)) - i8::from(has_musician(DEFENDER)),
            is_outflanked: (0..combat.parties.len()).any(|place| self.is_outflanked(place, lost)),
        }
    }

    pub(super) fn standing(&self, standings: u32, place: usize) -> Standing {
        self.memo.standings.borrow()[standings as usize][place]
    }

    /// Unit Strength is that of a whole side, but each unit needs more ranks than any enemy to be steadfast.
    fn remaining(&self, loser: usize, lost: &AllLost) -> Remaining {
        let (combat, side) = (self.combat, self.combat.parties[loser].side);
        if combat.unit(loser).edition.giving_ground.is_some() {
            return Remaining { loser: self.unit_strength(side, lost), winner: self.unit_strength(1 - side, lost) };
        }
        let ranks = |place: usize| Remaining::of(combat.unit(place), lost[place]);
        Remaining { loser: ranks(loser), winner: combat.places(1 - side).map(ranks).max().unwrap_or(0) }
    }

    fn side_name(&self, side: usize) -> &'static str {
        self.combat.unit(self.combat.contacts[0].units[side]).side
    }

    /// Breaks a tie by musician, and writes the result in the trail. Only a roll has `lost`.
    pub(super) fn settle(
        &self,
        mut result: CombatResult,
        lost: Option<AllLost>,
        dice: &mut Dice,
    ) -> Step<CombatResult> {
        let units = || self.combat.parties.iter().map(|party| &party.unit);
        if result.is_outflanked {
            dice.relies_on("disrupting_ranks");
        }
        if units().any(|unit| unit.profile.high_ground) {
            dice.relies_on("high_ground_needs_charge");
        }
        if let Some(side) = result.tie_breaker() {
            let bonus = self.combat.unit(0).edition.musician_tie_break;
            result.scores[side] += bonus as i16;
            dice.relies_on("musician_tie_break");
            let text = || format!("The scores are tied, so the only musician adds {bonus}");
            dice.tell(|| Entry::new("musician", self.side_name(side), text()))?;
        }
        dice.tell(|| Entry::new("result", self.side_name(result.loser().unwrap_or(ATTACKER)), self.verdict(&result)))?;
        if let Some((loser, lost)) = result.loser().filter(|&loser| !result.wiped_out[loser]).zip(lost) {
            for unit in units().filter(|unit| unit.has_stance(Stance::SquareFailed)) {
                let text = || format!("The {} failed to form square, so it has no ranks for steadfast", unit.title);
                dice.tell(|| Entry::new("square", unit.side, text()))?;
            }
            for place in self.living(loser, &lost) {
                dice.tell(|| self.remaining(place, &lost).entry(self.combat.unit(place)))?;
            }
        }
        Ok(result)
    }

    fn verdict(&self, result: &CombatResult) -> String {
        match result.loser() {
            None if result.wiped_out[ATTACKER] => "Both sides are wiped out".into(),
            None => "The round is a draw, with no break test".into(),
            Some(loser) if result.wiped_out[loser] => {
                format!("The {} is wiped out, and so loses", self.side_name(loser))
            }
            Some(loser) => format!("The {} loses by {}", self.side_name(loser), result.lost_by()),
        }
    }
}
