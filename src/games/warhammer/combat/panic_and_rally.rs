//! Panic and rally tests.

use super::leadership_test::LeadershipTest;
use super::loss::Loss;
use super::refusal::Refusal;
use crate::engine::{Dice, Entry, Step};
use crate::games::verdict::among;
use crate::games::warhammer::terms::{MoraleResult, Purpose};
use crate::games::warhammer::unit::{CheckedUnit, Unit};

/// The models that a unit has, and those that it began with. One that does not say is at full strength.
fn models_left(unit: &Unit) -> (i32, i32) {
    let models = unit.models.or(unit.starting_models).unwrap_or(1);
    (models, unit.starting_models.unwrap_or(models))
}

fn models_left_words(unit: &Unit) -> String {
    match models_left(unit) {
        (models, start) if models == start => "At full strength".into(),
        (models, start) => format!("With {models} of its {start} models left"),
    }
}

/// Why the unit takes no panic test, whatever the cause.
pub fn panic_exemptions(unit: &Unit) -> Vec<Refusal> {
    among([
        (unit.fleeing, Refusal::Fleeing),
        (unit.in_combat, Refusal::InCombat),
        (unit.tested_for_panic, Refusal::AlreadyTested),
    ])
}

/// `now` is the unit after the losses that caused the test.
pub fn panic_test(unit: &CheckedUnit, now: &Unit, dice: &mut Dice) -> Step<MoraleResult> {
    if LeadershipTest::new(unit, Purpose::Panic).take("panic_test", "The panic test", dice)? {
        return Ok(MoraleResult::Holds);
    }
    let Some(share) = unit.edition.panic_falls_back else { return Ok(MoraleResult::Flees) };
    let (models, start) = models_left(now);
    let falls_back = share.is_exceeded(models, start);
    dice.tell(|| {
        let does = if falls_back { "enough to fall back" } else { "too few to fall back" };
        Entry::new("panic", unit.side, format!("{}, it has {does}", models_left_words(now)))
    })?;
    Ok(if falls_back { MoraleResult::FallsBack } else { MoraleResult::Flees })
}

/// The panic test, if one is due, of a charger that has been shot at.
pub fn shot_charger_test(charger: &CheckedUnit, loss: Loss, dice: &mut Dice) -> Step<MoraleResult> {
    let (edition, slain, models) = (&charger.edition, loss.slain(charger), charger.formation().models);
    if loss != Loss::before(charger) {
        dice.relies_on("shooting_wounds_score");
    }
    if slain == 0 {
        return Ok(MoraleResult::NoTest);
    } else if slain == models {
        return Ok(MoraleResult::WipedOut);
    }
    let due = edition.shots_panic_charger && edition.heavy_casualties.is_exceeded(slain, models);
    if !due || !panic_exemptions(&charger.profile).is_empty() {
        return Ok(MoraleResult::NoTest);
    }
    dice.tell(|| Entry::new("panic", charger.side, format!("It has lost {slain} of {models} models, enough to test")))?;
    panic_test(charger, &charger.profile.wounded(loss.lost()), dice)
}

pub fn after_panic(unit: Unit, result: MoraleResult) -> Unit {
    let unit = Unit { tested_for_panic: true, ..unit };
    if result == MoraleResult::Flees { unit.fled() } else { unit }
}

pub fn rally_test(unit: &CheckedUnit, dice: &mut Dice) -> Step<MoraleResult> {
    let (edition, (models, start)) = (&unit.edition, models_left(&unit.profile));
    let depleted = edition.rally_penalty.is_some_and(|share| share.is_undercut(models, start));
    let test = LeadershipTest::new(unit, Purpose::Rally)
        .plus("for its losses", -i32::from(depleted))
        .plus("musician", if unit.profile.musician { edition.rally_musician } else { 0 });
    let mut target = test.target();
    if edition.rally_on_double_one.is_undercut(models, start) {
        target = target.no_higher_than(2, "as so few rally only on a double 1");
    }
    let subject = format!("{}, the rally test", models_left_words(&unit.profile));
    let passed = test.take_against(&target, "rally_test", &subject, dice)?;
    Ok(if passed { MoraleResult::Rallies } else { MoraleResult::Flees })
}
