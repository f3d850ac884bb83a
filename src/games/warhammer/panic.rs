//! Panic and rally tests.

use super::checked::Checked;
use super::leadership::{MoraleResult, Purpose, Test};
use super::refusal::Refusal;
use super::unit::Unit;
use crate::engine::{Dice, Entry, Step};
use crate::games::verdict::among;

/// The models that a unit has, and those that it began with. One that does not say is at full strength.
fn strength(unit: &Unit) -> (i32, i32) {
    let models = unit.models.or(unit.starting_models).unwrap_or(1);
    (models, unit.starting_models.unwrap_or(models))
}

fn strength_words(unit: &Unit) -> String {
    match strength(unit) {
        (models, start) if models == start => "At full strength".into(),
        (models, start) => format!("With {models} of its {start} models left"),
    }
}

/// Why the unit takes no panic test, whatever the cause.
pub fn exemptions(unit: &Unit) -> Vec<Refusal> {
    among([
        (unit.fleeing, Refusal::Fleeing),
        (unit.in_combat, Refusal::InCombat),
        (unit.tested_for_panic, Refusal::AlreadyTested),
    ])
}

/// `now` is the unit after the losses that caused the test.
pub fn panic(unit: &Checked, now: &Unit, dice: &mut Dice) -> Step<MoraleResult> {
    if Test::new(unit, Purpose::Panic).take("panic_test", "The panic test", dice)? {
        return Ok(MoraleResult::Holds);
    }
    let Some(share) = unit.edition.panic_falls_back else { return Ok(MoraleResult::Flees) };
    let (models, start) = strength(now);
    let falls_back = share.is_exceeded(models, start);
    dice.tell(|| {
        let does = if falls_back { "enough to fall back" } else { "too few to fall back" };
        Entry::new("panic", unit.side, format!("{}, it has {does}", strength_words(now)))
    })?;
    Ok(if falls_back { MoraleResult::FallsBack } else { MoraleResult::Flees })
}

pub fn after_panic(unit: Unit, result: MoraleResult) -> Unit {
    let unit = Unit { tested_for_panic: true, ..unit };
    if result == MoraleResult::Flees { unit.fled() } else { unit }
}

pub fn rally(unit: &Checked, dice: &mut Dice) -> Step<MoraleResult> {
    let (edition, (models, start)) = (&unit.edition, strength(&unit.profile));
    let depleted = edition.rally_penalty.is_some_and(|share| share.is_undercut(models, start));
    let test = Test::new(unit, Purpose::Rally)
        .plus("for its losses", -i32::from(depleted))
        .plus("musician", if unit.profile.musician { edition.rally_musician } else { 0 });
    let mut target = test.target();
    if edition.rally_on_double_one.is_undercut(models, start) {
        target = target.no_higher_than(2, "as so few rally only on a double 1");
    }
    let subject = format!("{}, the rally test", strength_words(&unit.profile));
    let passed = test.take_against(&target, "rally_test", &subject, dice)?;
    Ok(if passed { MoraleResult::Rallies } else { MoraleResult::Flees })
}
