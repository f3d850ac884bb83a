//! A reaction that a unit has declared: whether it is allowed, its command test, and the move that it makes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::charge_roll::Charge;
use super::leadership_test::LeadershipTest;
use super::refusal::Refusal;
use super::two_dice::TwoDice;
use crate::engine::{Dice, Entry, Reading, Step, Target, d};
use crate::games::verdict::among;
use crate::games::warhammer::edition::Keep;
use crate::games::warhammer::terms::{Purpose, Reaction, Rule};
use crate::games::warhammer::unit::{Amount, CheckedUnit, Facing, Weapon};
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
}

impl DeclaredReaction {
    pub fn refusals(&self, charge: &Charge) -> Vec<Refusal> {
        use Reaction::*;
        let (unit, own, reaction) = (&self.unit, &self.unit.profile, self.reaction);
        if !unit.edition.reactions.contains(&reaction) {
            return vec![Refusal::NotInRuleset];
        }
        let is = |one: Reaction| reaction == one;
        let (shoots, movement) = (reaction.shoots(true), f64::from(charge.movement));
        let within = charge.distance.0 < movement;
        let too_near = within || (charge.distance.0 == movement && !unit.edition.stand_and_shoot_at_movement);
        let tested = self.is_tested();
        among([
            (own.is_destroyed(), Refusal::Destroyed),
            (own.fleeing && !is(Flee), Refusal::MustFlee),
            (own.in_combat && !own.fleeing && !is(Hold), Refusal::MustHold),
            (shoots && own.missile_weapon.is_none(), Refusal::NoMissileWeapon),
            (shoots && !self.sees_charger, Refusal::NoSight),
            (shoots && too_near && !self.is_quick(), Refusal::TooClose),
            ((is(CounterCharge) || is(FireAndFlee)) && within, Refusal::TooClose),
            (is(FireAndFlee) && !unit.rules.has(Rule::FireAndFlee), Refusal::LacksRule),
            (is(CounterCharge) && !unit.rules.has(Rule::CounterCharge), Refusal::LacksRule),
            (is(CounterCharge) && !charge.unit.troop_type.may_be_counter_charged(), Refusal::WrongCharger),
            (is(CounterCharge) && self.facing != Facing::Front, Refusal::NotFront),
            (is(CounterCharge) && own.counter_charged, Refusal::AlreadyCounterCharged),
            (reaction.stance(true).is_some() && !unit.troop_type.is_infantry(), Refusal::NotInfantry),
            (is(Brace) && !own.shield, Refusal::NoShields),
            (is(AtTheReady) && unit.weapon() != Weapon::Spear, Refusal::NoSpears),
            (is(FireAndFade) && !unit.rules.has(Rule::FastCavalry), Refusal::NotFastCavalry),
            (tested && own.champion_leadership.is_none(), Refusal::NoChampion),
            (self.asks_general() && own.general.as_ref().is_none_or(|general| general.fleeing), Refusal::NoGeneral),
        ])
    }

    /// Whether it may shoot however near the charger is.
    pub fn is_quick(&self) -> bool {
        [Rule::QuickToFire, Rule::QuickShot].into_iter().any(|rule| self.unit.missile_rules.has(rule))
    }

    /// The rule by which it passes with no roll.
    fn automatic(&self) -> Option<Rule> {
        let elven = (self.reaction == Reaction::FireAndFade).then_some(Rule::Elven);
        self.reaction.exempting_rule().into_iter().chain(elven).find(|&rule| self.unit.rules.has(rule))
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
            dice.tell(|| {
                Entry::new(STEP, unit.side, format!("It has the rule {}, and passes with no roll", rule.name()))
            })?;
            return Ok(true);
        }
        dice.relies_on("command_rulings");
        let Some(general) = own.general.as_ref().filter(|_| self.asks_general()) else {
            let leadership = Target::at_most("champion's Leadership", own.champion_leadership.unwrap_or(0));
            return LeadershipTest::unaided(unit, leadership).take(
                STEP,
                "The champion's command, which nothing helps,",
                dice,
            );
        };
        let test = LeadershipTest::aided(
            unit,
            Purpose::Leadership,
            Target::at_most("general's Leadership", general.leadership),
        );
        let ranks = unit.formation().complete_ranks(&unit.troops);
        let target = test.target_less("for complete ranks", ranks * unit.edition.command_rank_penalty);
        test.take_against(&target, STEP, &format!("The general's command to {}", count(ranks, "complete rank")), dice)
    }

    /// Rolls the inches that the unit counter charges or flees. `passed` is the result of `command`.
    pub fn roll_move(&self, passed: bool, dice: &mut Dice) -> Step<i32> {
        let unit = &self.unit;
        if self.reaction == Reaction::CounterCharge {
            let die = d(6, |face| Reading::new("rolled", 0).with(COUNTER_CHARGE.read(face) + COUNTER_CHARGE.plus));
            let text = || format!("It advances {COUNTER_CHARGE}{}", COUNTER_CHARGE.note());
            let inches = dice.one(&die, || Entry::new("counter_charge", unit.side, text()))?.value;
            dice.conclude(|_| format!("{inches}\""));
            return Ok(inches);
        }
        if !self.reaction.flees(passed) {
            return Ok(0);
        }
        let keep = if self.reaction == Reaction::FireAndFlee { Keep::Higher } else { Keep::Sum };
        TwoDice::to_move(unit, keep).inches(dice, || Entry::new("flee", unit.side, "It flees"))
    }
}
