//! A reaction that a unit has declared: whether it is allowed, its command test, and the move that it makes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::charge_roll::Charge;
use crate::engine::{Dice, Entry, Reading, Step, Target, d};
use crate::games::Amount;
use crate::games::rules::Changes;
use crate::games::verdict::among;
use crate::games::warhammer::combat::morale::{Footing, LeadershipTest};
use crate::games::warhammer::combat::{Refusal, TwoDice};
use crate::games::warhammer::edition::Keep;
use crate::games::warhammer::terms::{During, Facing, Purpose, Reaction, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Occasion};
use crate::input::Findings;
use crate::words::count;

const STEP: &str = "command_test";
const COUNTER_CHARGE: Amount = Amount::d3(1);

/// Who gives the order for an advanced reaction.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Champion,
    General,
}

/// A reaction as a unit declares it.
pub struct DeclaredReaction {
    pub unit: CheckedUnit,
    pub reaction: Reaction,
    pub command: Command,
    pub facing: Facing,
    pub sees_charger: bool,
    /// Its changes as the target of this charge.
    pub changes: Changes,
    /// Those as it flees from it.
    pub flight: Changes,
    /// Those in its command test.
    test: Changes,
}

impl DeclaredReaction {
    pub fn new(
        unit: CheckedUnit,
        (reaction, command): (Reaction, Command),
        (facing, sees_charger): (Facing, bool),
        charger: &CheckedUnit,
        findings: &mut Findings,
    ) -> Self {
        let mut during = |during, test| {
            unit.view().changes(Some(charger.view()), Occasion { test, ..Occasion::new(during) }, findings)
        };
        let (changes, flight) = (during(During::Charge, None), during(During::Flight, None));
        let test =
            if reaction.is_advanced() { during(During::Tests, Some(Purpose::Leadership)) } else { Changes::default() };
        Self { unit, reaction, command, facing, sees_charger, changes, flight, test }
    }

    /// `shots` are the changes to the unit's shots, if it has a missile weapon.
    pub fn refusals(&self, charge: &Charge, shots: Option<&Changes>) -> Vec<Refusal> {
        use Reaction::*;
        let (unit, own, reaction) = (&self.unit, &self.unit.profile, self.reaction);
        if !unit.edition.reactions.contains(&reaction) {
            return vec![Refusal::NotInRuleset];
        }
        let is = |one: Reaction| reaction == one;
        let (shoots, movement) = (reaction.shoots(true), f64::from(charge.movement.value));
        let within = charge.distance.0 < movement;
        let too_near = within || (charge.distance.0 == movement && !unit.edition.stand_and_shoot_at_movement);
        let tested = self.is_tested();
        among([
            (own.is_destroyed(), Refusal::Destroyed),
            (own.fleeing && !is(Flee), Refusal::MustFlee),
            ((own.in_combat || charge.random.is_some()) && !own.fleeing && !is(Hold), Refusal::MustHold),
            (reaction.flees(true) && !own.fleeing && self.changes.has(Stat::CannotFlee), Refusal::CannotFlee),
            (shoots && shots.is_none(), Refusal::NoMissileWeapon),
            (shoots && !self.sees_charger, Refusal::NoSight),
            (shoots && too_near && !shots.is_some_and(|shots| shots.has(Stat::QuickShot)), Refusal::TooClose),
            ((is(CounterCharge) || is(FireAndFlee)) && within, Refusal::TooClose),
            (is(FireAndFlee) && !self.changes.has(Stat::FireAndFlee), Refusal::LacksRule),
            (is(CounterCharge) && !self.changes.has(Stat::CounterCharge), Refusal::LacksRule),
            (is(CounterCharge) && !charge.unit.troop_type.may_be_counter_charged(), Refusal::WrongCharger),
            (is(CounterCharge) && self.facing != Facing::Front, Refusal::NotFront),
            (is(CounterCharge) && own.counter_charged, Refusal::AlreadyCounterCharged),
            (reaction.stance(true).is_some() && !unit.troop_type.is_infantry(), Refusal::NotInfantry),
            (is(Brace) && !unit.carries_shield(), Refusal::NoShields),
            (is(AtTheReady) && !self.changes.has(Stat::Spear), Refusal::NoSpears),
            (is(FireAndFade) && !self.changes.has(Stat::FastCavalry), Refusal::NotFastCavalry),
            (tested && self.champion_leadership().is_none(), Refusal::NoChampion),
            (self.asks_general() && own.general.as_ref().is_none_or(|general| general.fleeing), Refusal::NoGeneral),
        ])
    }

    /// The best Leadership among its champion and its characters.
    fn champion_leadership(&self) -> Option<i32> {
        let unit = &self.unit;
        let characters = unit.characters.iter().map(|one| one.model.values.leadership);
        characters
            .chain([unit.profile.champion_leadership, unit.model.champion().and_then(|part| part.values.leadership)])
            .flatten()
            .max()
    }

    /// The rule by which it passes with no roll.
    fn automatic(&self) -> Option<&str> {
        self.changes.rule(self.reaction.exemption()?)
    }

    fn is_tested(&self) -> bool {
        self.reaction.is_advanced() && self.automatic().is_none()
    }

    pub fn asks_general(&self) -> bool {
        self.is_tested() && self.command == Command::General
    }

    /// Takes the command test of an advanced reaction. A reaction that needs no test passes.
    pub fn command(&self, dice: &mut Dice) -> Step<bool> {
        let (unit, own) = (&self.unit, &self.unit.profile);
        if !self.reaction.is_advanced() {
            return Ok(true);
        }
        dice.relies_on(self.reaction.basis());
        if let Some(rule) = self.automatic() {
            dice.tell(|| Entry::new(STEP, unit.side, format!("It has the rule {rule}, and passes with no roll")))?;
            return Ok(true);
        }
        dice.relies_on("command_rulings");
        let Some(general) = own.general.as_ref().filter(|_| self.asks_general()) else {
            let leadership = Target::at_most("champion's Leadership", self.champion_leadership().unwrap_or(0));
            return LeadershipTest::unaided(unit, leadership).take(
                Footing::default(),
                STEP,
                "The champion's command, which nothing helps,",
                dice,
            );
        };
        let test = LeadershipTest::unaided(unit, Target::at_most("general's Leadership", general.leadership)).aided(
            unit,
            Purpose::Leadership,
            self.test.clone(),
        );
        let ranks = unit.formation().complete_ranks(&unit.troops);
        let target =
            test.target_less(Footing::default(), "for complete ranks", ranks * unit.edition.command_rank_penalty);
        test.take_against(&target, STEP, &format!("The general's command to {}", count(ranks, "complete rank")), dice)
    }

    /// Rolls the inches that the unit counter charges or flees. `reaction` is the one that it makes in the end, and
    /// `passed` is the result of `command`.
    pub fn roll_move(&self, reaction: Reaction, passed: bool, dice: &mut Dice) -> Step<i32> {
        let unit = &self.unit;
        if reaction == Reaction::CounterCharge {
            let die = d(6, |face| Reading::new("rolled", 0).with(COUNTER_CHARGE.read(face) + COUNTER_CHARGE.plus));
            let text = || format!("It advances {COUNTER_CHARGE}{}", COUNTER_CHARGE.note());
            let inches = dice.one(&die, || Entry::new("counter_charge", unit.side, text()))?.value;
            dice.conclude(|_| format!("{inches}\""));
            return Ok(inches);
        }
        if !reaction.flees(passed) {
            return Ok(0);
        }
        let keep = if reaction == Reaction::FireAndFlee { Keep::Higher } else { Keep::Sum };
        TwoDice::to_move(unit, &self.flight, keep).inches(dice, || Entry::new("flee", unit.side, "It flees"))
    }
}
