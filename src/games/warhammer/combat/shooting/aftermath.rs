//! What shots or a spell leave of their target, and the outcome fields that report it.

use crate::engine::{Column, Dice, Field, Flow, State, Step};
use crate::games::POINTS_LOST;
use crate::games::warhammer::combat::morale::PanicTest;
use crate::games::warhammer::combat::wounds::Loss;
use crate::games::warhammer::terms::{Cause, MoraleResult};
use crate::games::warhammer::unit::{CheckedUnit, Unit};
use crate::input::Findings;
use crate::words::count;

const WOUNDS: Field<i32> = Field::scalar("wounds", "The Wounds that the target loses, with any that it then regains.");
const CASUALTIES: Field<i32> = Field::scalar("casualties", "Its models that are slain.");
const PANICKED: Field<bool> = Field::scalar("panicked", "Whether it takes a panic test, and fails.");
const RESULT: Field<MoraleResult> = Field::scalar("result", "What becomes of it. `pursuit` rolls how far it flees.");
pub const AFTERMATH: [Column; 5] =
    [WOUNDS.column, CASUALTIES.column, POINTS_LOST.column, PANICKED.column, RESULT.column];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Harm {
    loss: Loss,
    result: MoraleResult,
}

pub struct Victim {
    pub unit: CheckedUnit,
    panic: Option<PanicTest>,
    /// Whether any Wound calls for a panic test.
    is_forced: bool,
}

impl Victim {
    /// A unit that cannot be hit needs no Leadership.
    pub fn new(unit: CheckedUnit, can_be_hit: bool, is_forced: bool, findings: &mut Findings) -> Self {
        // A lone model is either unharmed or gone, as far as heavy casualties go.
        let can_panic = can_be_hit && (is_forced || unit.models(unit.now.lost) > 1);
        Self {
            panic: can_panic.then(|| PanicTest::new(&unit, Some(Cause::HeavyCasualties), findings)),
            unit,
            is_forced,
        }
    }

    /// Removes the casualties, and takes any panic test.
    pub fn suffer(&self, loss: Loss, dice: &mut Dice) -> Step<Harm> {
        let (unit, lost) = (&self.unit, loss.of(&self.unit));
        if loss == Loss::before(unit) {
            return Ok(Harm { loss, result: MoraleResult::NoTest });
        }
        dice.tell(|| loss.entry(unit))?;
        let result = match &self.panic {
            Some(test) => test.for_casualties(unit, lost, self.is_forced, dice)?,
            None if unit.models(lost) == 0 => MoraleResult::WipedOut,
            None => MoraleResult::NoTest,
        };
        Ok(Harm { loss, result })
    }

    /// Reports the fields of [`AFTERMATH`].
    pub fn report<'r, 'a, S: State>(&self, flow: Flow<'r, 'a, S>, harm: impl Fn(&S) -> Harm) -> Flow<'r, 'a, S> {
        flow.report(WOUNDS, |state| harm(state).loss.scored(&self.unit))
            .report(CASUALTIES, |state| harm(state).loss.slain(&self.unit))
            .report(POINTS_LOST, |state| self.unit.points_lost(harm(state).loss.of(&self.unit)))
            .report(PANICKED, |state| matches!(harm(state).result, MoraleResult::FallsBack | MoraleResult::Flees))
            .report(RESULT, |state| harm(state).result)
    }

    pub fn after(&self, Harm { loss, result }: Harm) -> Unit {
        let unit = &self.unit;
        let now = if loss == Loss::before(unit) { unit.now } else { unit.now.wounded(loss.of(unit)) };
        unit.after(PanicTest::after(unit, now, result))
    }

    /// "3 Wounds, 3 models slain; it flees".
    pub fn summary(&self, Harm { loss, result }: Harm) -> String {
        let end = match result {
            MoraleResult::NoTest => "",
            MoraleResult::WipedOut => "; it is wiped out",
            MoraleResult::FallsBack => "; it panics and falls back",
            MoraleResult::Flees => "; it panics and flees",
            _ => "; it passes its panic test",
        };
        format!("{}, {} slain{end}", count(loss.scored(&self.unit), "Wound"), count(loss.slain(&self.unit), "model"))
    }
}
