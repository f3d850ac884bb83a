//! Panic and rally tests.

use super::leadership_test::{Footing, LeadershipTest};
use crate::engine::{Dice, Entry, Step};
use crate::games::verdict::among;
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::terms::{Cause, MoraleResult, Purpose};
use crate::games::warhammer::unit::{CheckedUnit, Condition, Lost, Status};
use crate::input::Findings;

/// The models that a unit has after `lost`, and those that it began with. One that does not say is at full strength.
fn models_left(unit: &CheckedUnit, lost: Lost) -> (i32, i32) {
    let start = unit.profile.starting_models.unwrap_or(unit.sent_models()) + unit.characters.len() as i32;
    (if unit.profile.models.is_some() { unit.models(lost) } else { start }, start)
}

fn models_left_words(unit: &CheckedUnit, lost: Lost) -> String {
    match models_left(unit, lost) {
        (models, start) if models == start => "At full strength".into(),
        (models, start) => format!("With {models} of its {start} models left"),
    }
}

/// Why the unit takes no panic test, whatever the cause.
pub fn panic_exemptions(unit: &CheckedUnit) -> Vec<Refusal> {
    let Status { fleeing, in_combat, tested_for_panic, .. } = unit.now.status;
    among([(fleeing, Refusal::Fleeing), (in_combat, Refusal::InCombat), (tested_for_panic, Refusal::AlreadyTested)])
}

pub struct PanicTest(LeadershipTest);

impl PanicTest {
    pub fn new(unit: &CheckedUnit, cause: Option<Cause>, findings: &mut Findings) -> Self {
        unit.need_leadership(findings);
        Self(LeadershipTest::new(unit, (Purpose::Panic, cause), &[], findings))
    }

    /// `lost` includes the losses that caused the test.
    pub fn take(&self, unit: &CheckedUnit, lost: Lost, dice: &mut Dice) -> Step<MoraleResult> {
        if self.0.take(Footing::of(unit, lost), "panic_test", "The panic test", dice)? {
            return Ok(MoraleResult::Holds);
        }
        let Some(share) = unit.edition.panic_falls_back else { return Ok(MoraleResult::Flees) };
        let (models, start) = models_left(unit, lost);
        let falls_back = share.is_exceeded(models, start);
        dice.tell(|| {
            let does = if falls_back { "enough to fall back" } else { "too few to fall back" };
            Entry::new("panic", unit.side, format!("{}, it has {does}", models_left_words(unit, lost)))
        })?;
        Ok(if falls_back { MoraleResult::FallsBack } else { MoraleResult::Flees })
    }

    /// The test, if one is due, of a unit that shots or a spell have left with `lost`. With `forced`, any Wound will do.
    pub fn for_casualties(&self, unit: &CheckedUnit, lost: Lost, forced: bool, dice: &mut Dice) -> Step<MoraleResult> {
        let (models, left) = (unit.models(unit.now.lost), unit.models(lost));
        let is_heavy = left < models && unit.edition.heavy_casualties.is_exceeded(models - left, models);
        if left == 0 {
            return Ok(MoraleResult::WipedOut);
        }
        if !(is_heavy || (forced && lost != unit.now.lost)) || !panic_exemptions(unit).is_empty() {
            return Ok(MoraleResult::NoTest);
        }
        let why = if is_heavy { "enough to test" } else { "and this weapon always calls for a test" };
        dice.tell(|| {
            Entry::new("panic", unit.side, format!("It has lost {} of {models} models, {why}", models - left))
        })?;
        self.take(unit, lost, dice)
    }

    pub fn after(unit: &CheckedUnit, now: Condition, result: MoraleResult) -> Condition {
        let tested = now.with(|status| Status { tested_for_panic: true, ..status });
        match result {
            MoraleResult::NoTest => now,
            MoraleResult::WipedOut => unit.destroyed(now),
            MoraleResult::Flees => unit.fled(tested),
            _ => tested,
        }
    }
}

pub fn rally_test(unit: &CheckedUnit, test: &LeadershipTest, dice: &mut Dice) -> Step<MoraleResult> {
    let (edition, (models, start)) = (&unit.edition, models_left(unit, unit.now.lost));
    let depleted = edition.rally_penalty.is_some_and(|share| share.is_undercut(models, start));
    let test = test
        .clone()
        .plus("for its losses", -i32::from(depleted))
        .plus("musician", if unit.profile.musician { edition.rally_musician } else { 0 });
    // A fleeing unit has no ranks.
    let mut target = test.target(Footing::default());
    if edition.rally_on_double_one.is_undercut(models, start) {
        target = target.no_higher_than(2, "as so few rally only on a double 1");
    }
    let subject = format!("{}, the rally test", models_left_words(unit, unit.now.lost));
    let passed = test.take_against(&target, "rally_test", &subject, dice)?;
    Ok(if passed { MoraleResult::Rallies } else { MoraleResult::Flees })
}
