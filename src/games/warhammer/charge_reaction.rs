//! A whole charge: the target's reaction, and then the charge roll.

use std::sync::Arc;

use serde_json::{Value, json};

use super::amount::Amount;
use super::charge::{Charge, Quarry, Run};
use super::charge_test::{CHARGER_AFTER, MOVED, SUCCESS};
use super::damage::Harm;
use super::edition::Edition;
use super::leadership::MoraleResult;
use super::panic;
use super::reaction::{Declared, Reaction};
use super::reaction_input::ChargeReactionInput;
use super::refusal::Refusal;
use super::roll::{Keep, Roll};
use super::shooting::Volley;
use super::unit::Unit;
use crate::engine::{Column, Dice, Entry, Field, Flow, Log, Procedure, Reading, Step, d};
use crate::games::definition::Definition;
use crate::games::inches::Inches;
use crate::games::side::Side;
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::input::Findings;
use crate::words::count;

const COUNTER_CHARGE: Amount = Amount::d3(1);

const PASSED: Field<bool> = Field::scalar("passed", "Whether an advanced reaction passes its test.").optional();
const WOUNDS: Field<i32> = Field::scalar("wounds", "The Wounds that the charger loses to shots.");
const CASUALTIES: Field<i32> = Field::scalar("casualties", "The charger's models that are shot down.");
const PANICKED: Field<bool> =
    Field::scalar("charger_panicked", "Whether the shots panic the charger, and end its charge.");
const DEFENDER_MOVED: Field<Inches> = Field::scalar("defender_moved", "The inches that it flees or counter charges.");
const CAUGHT: Field<bool> = Field::scalar("caught", "Whether the defender is caught as it flees, and so destroyed.");
const COMBAT: Field<bool> = Field::scalar("combat", "Whether a clash follows.");
const DEFENDER_AFTER: Field<Unit> =
    Field::object("defender_after", "The clash's `defender`, with what its reaction gave it.");

pub struct ChargeReaction {
    pub charge: Charge,
    pub declared: Declared,
    pub volley: Option<Volley>,
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Course {
    passed: bool,
    /// The result of the charger's panic test, or `wiped_out`.
    shaken: MoraleResult,
    defender_moved: i32,
    run: Run,
}

impl Course {
    fn is_stopped(self) -> bool {
        !matches!(self.shaken, MoraleResult::NoTest | MoraleResult::Holds)
    }
}

impl Definition for ChargeReaction {
    type Charts = Edition;
    type Input = ChargeReactionInput;

    const NAME: &str = "charge-reaction";
    const SUMMARY: &str = "A unit reacts to a charge, and the charger then rolls to reach it";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        PASSED.column,
        WOUNDS.column,
        CASUALTIES.column,
        PANICKED.column,
        DEFENDER_MOVED.column,
        SUCCESS.column,
        MOVED.column,
        CAUGHT.column,
        COMBAT.column,
        CHARGER_AFTER.column,
        DEFENDER_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("charger"), Side::opposing("defender")];
    const HEADLINE: &[&str] = &["success", "caught", "passed", "casualties"];

    fn example() -> Value {
        json!({
            "reaction": "stand_and_shoot",
            "distance": 10,
            "charger": {"models": 8, "movement": 7, "toughness": 3, "wounds": 1, "leadership": 7, "armour": "light"},
            "defender": {"models": 10, "width": 10, "ballistic_skill": 4, "missile_weapon": {"range": 24, "strength": 3}},
        })
    }

    fn check(input: &mut ChargeReactionInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        Some(input.check(edition, findings))
    }
}

impl ChargeReaction {
    fn declare(&self, dice: &mut Dice) -> Step<bool> {
        let Declared { unit, reaction, .. } = &self.declared;
        // Editions agree on every distance but this one.
        if reaction.shoots(true)
            && self.charge.distance.0 == f64::from(self.charge.movement)
            && !self.declared.is_quick()
        {
            dice.relies_on("stand_and_shoot_at_movement");
        }
        if !self.refusals.is_empty() {
            return Ok(false);
        }
        let passed = self.declared.command(dice)?;
        dice.tell(|| Entry::new("reaction", unit.side, format!("The defender {}", reaction.words(passed))))?;
        Ok(passed)
    }

    fn shoot<'r, 'a>(&self, shoots: bool, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Harm> {
        let charger = &self.charge.unit;
        match self.volley.as_ref().filter(|_| shoots) {
            Some(volley) => volley.fire(flow).tell(|harm| harm.entry(charger)),
            None => flow.map(|()| Harm::before(charger)),
        }
    }

    /// What its losses do to the charger.
    fn shake(&self, harm: Harm, dice: &mut Dice) -> Step<MoraleResult> {
        let charger = &self.charge.unit;
        let (edition, slain, models) = (&charger.edition, harm.slain(charger), charger.block().models);
        if harm != Harm::before(charger) {
            dice.relies_on("shooting_wounds_score");
        }
        if slain == 0 {
            return Ok(MoraleResult::NoTest);
        } else if slain == models {
            return Ok(MoraleResult::WipedOut);
        }
        let due = edition.shots_panic_charger && edition.heavy_casualties.is_exceeded(slain, models);
        if !due || !panic::exemptions(&charger.profile).is_empty() {
            return Ok(MoraleResult::NoTest);
        }
        dice.tell(|| {
            Entry::new("panic", charger.side, format!("It has lost {slain} of {models} models, enough to test"))
        })?;
        panic::panic(charger, &charger.profile.wounded(harm.lost()), dice)
    }

    fn flees(&self, course: &Course) -> bool {
        self.refusals.is_empty() && self.declared.reaction.flees(course.passed)
    }

    fn counters(&self) -> bool {
        self.refusals.is_empty() && self.declared.reaction == Reaction::CounterCharge
    }

    fn move_defender(&self, course: &Course, dice: &mut Dice) -> Step<i32> {
        let unit = &self.declared.unit;
        if self.counters() {
            let die = d(6, |face| Reading::new("rolled", 0).with(COUNTER_CHARGE.read(face) + COUNTER_CHARGE.plus));
            let text = || format!("It advances {COUNTER_CHARGE}{}", COUNTER_CHARGE.note());
            let inches = dice.one(&die, || Entry::new("counter_charge", unit.side, text()))?.value;
            dice.conclude(|_| format!("{inches}\""));
            return Ok(inches);
        }
        if !self.flees(course) {
            return Ok(0);
        }
        let keep = if self.declared.reaction == Reaction::FireAndFlee { Keep::Higher } else { Keep::Sum };
        Roll::to_move(unit, keep).inches(dice, || Entry::new("flee", unit.side, "It flees"))
    }

    /// A counter charge stops at the charger.
    fn defender_moved(&self, course: &Course) -> Inches {
        let rolled = f64::from(course.defender_moved);
        Inches(if self.counters() { rolled.min(self.charge.distance.0) } else { rolled })
    }

    fn charge(&self, course: &Course, dice: &mut Dice) -> Step<Run> {
        match course.defender_moved {
            _ if course.is_stopped() || !self.refusals.is_empty() => Ok(Run::default()),
            inches if self.flees(course) => self.charge.roll(Quarry::Fled(inches), dice),
            inches if self.counters() => self.charge.roll(Quarry::Advanced(inches), dice),
            _ => self.charge.roll(Quarry::Stands, dice),
        }
    }

    fn charger_after(&self, course: &Course, harm: Harm) -> Unit {
        let before = &self.charge.unit.profile;
        let now = if self.volley.is_some() { before.wounded(harm.lost()) } else { before.clone() };
        let now = match course.shaken {
            _ if !self.refusals.is_empty() => return now,
            MoraleResult::NoTest | MoraleResult::WipedOut => now,
            tested => panic::after_panic(now, tested),
        };
        if self.flees(course) { now.disengaged() } else { course.run.after(&now) }
    }

    fn defender_after(&self, course: &Course, harm: Harm) -> Unit {
        let Declared { unit, reaction, .. } = &self.declared;
        // A unit that was out of combat brings nothing to this one from an earlier charge or reaction.
        let engaged = unit.profile.in_combat || !self.refusals.is_empty();
        let before = if engaged { unit.profile.clone() } else { unit.profile.disengaged() };
        let now = Unit { counter_charged: before.counter_charged || self.counters(), ..before };
        let scored = harm.scored(&self.charge.unit);
        match (self.flees(course), course.run.reached) {
            (true, true) => now.destroyed(),
            (true, false) => now.fled(),
            (false, false) => now,
            (false, true) if self.counters() => now.charged_home(self.defender_moved(course)),
            (false, true) => Unit {
                in_combat: true,
                stance: reaction.stance(course.passed).or(now.stance),
                shooting_wounds: Some(scored)
                    .filter(|&n| n > 0 && unit.edition.shooting_wounds_score)
                    .or(now.shooting_wounds),
                ..now
            },
        }
    }

    fn summary(&self, course: &Course, slain: i32) -> String {
        let end = match (course.run.reached, self.flees(course)) {
            _ if !self.refusals.is_empty() => return refusal(&self.refusals),
            _ if course.shaken == MoraleResult::WipedOut => "the charger is wiped out".into(),
            _ if course.is_stopped() => "the charger panics".into(),
            (true, true) => "it is caught and destroyed".into(),
            (true, false) => "the charge succeeds".into(),
            (false, _) => format!("the charger falls short and moves {}", course.run.moved),
        };
        let reaction = self.declared.reaction;
        let slain = reaction.shoots(course.passed).then(|| format!(", slaying {}", count(slain, "model")));
        format!("The defender {}{}; {end}", reaction.words(course.passed), slain.unwrap_or_default())
    }
}

impl Procedure for ChargeReaction {
    fn run(&self, flow: Flow<()>) {
        let (charger, shot) = (&self.charge.unit, Log::new());
        let tested = self.refusals.is_empty() && self.declared.reaction.is_advanced();
        judge(flow, self.declared.unit.side, &self.refusals)
            .step(|(), dice| self.declare(dice))
            .report(PASSED, |&passed| tested.then_some(passed))
            .call(
                |&passed| self.declared.reaction.shoots(passed),
                |&shoots, flow| self.shoot(shoots, flow),
                |&passed, &harm| (passed, harm),
            )
            .report(WOUNDS, |(_, harm)| harm.scored(charger))
            .report(CASUALTIES, |(_, harm)| harm.slain(charger))
            .step(|&(passed, harm), dice| {
                dice.log(&shot, || harm);
                Ok(Course { passed, shaken: self.shake(harm, dice)?, ..Course::default() })
            })
            .report(PANICKED, |course| course.is_stopped() && course.shaken != MoraleResult::WipedOut)
            .step(|course, dice| Ok(Course { defender_moved: self.move_defender(course, dice)?, ..*course }))
            .report(DEFENDER_MOVED, |course| self.defender_moved(course))
            .step(|course, dice| Ok(Course { run: self.charge(course, dice)?, ..*course }))
            .report(SUCCESS, |course| course.run.reached)
            .report(MOVED, |course| course.run.moved)
            .report(CAUGHT, |course| course.run.reached && self.flees(course))
            .report(COMBAT, |course| course.run.reached && !self.flees(course))
            .show(CHARGER_AFTER, |course| self.charger_after(course, shot.entries()[0]))
            .show(DEFENDER_AFTER, |course| self.defender_after(course, shot.entries()[0]))
            .summarise(|course, outcome| self.summary(course, outcome.get(CASUALTIES)));
    }
}
