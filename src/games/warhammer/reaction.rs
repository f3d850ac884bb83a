//! The reactions to a charge: who may make each, and how an advanced one is commanded.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::charge::Charge;
use super::checked::Checked;
use super::kit::Weapon;
use super::leadership::{Purpose, Test};
use super::refusal::Refusal;
use super::rule_table::Rule;
use super::troops::Facing;
use crate::engine::{Dice, Entry, Step, Target};
use crate::games::verdict::among;
use crate::words::count;

const STEP: &str = "command_test";

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reaction {
    Hold,
    StandAndShoot,
    Flee,
    CounterCharge,
    FireAndFlee,
    WhitesOfTheirEyes,
    Brace,
    AtTheReady,
    FormSquare,
    FireAndFade,
}

/// Who gives the order for an advanced reaction.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Champion,
    General,
}

/// What a reaction leaves for the clash. A square lasts until the combat ends, and the rest for one round.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Braced,
    BraceFailed,
    AtTheReady,
    ReadyFailed,
    Square,
    SquareFailed,
}

impl Stance {
    pub fn reaction(self) -> Reaction {
        match self {
            Self::Braced | Self::BraceFailed => Reaction::Brace,
            Self::AtTheReady | Self::ReadyFailed => Reaction::AtTheReady,
            Self::Square | Self::SquareFailed => Reaction::FormSquare,
        }
    }

    pub fn basis(self) -> &'static str {
        self.reaction().basis()
    }
}

impl Reaction {
    /// Its name in a ruleset's `basis`.
    pub fn basis(self) -> &'static str {
        match self {
            Self::WhitesOfTheirEyes => "whites_of_their_eyes_rulings",
            Self::Brace => "brace_rulings",
            Self::AtTheReady => "at_the_ready_rulings",
            Self::FormSquare => "form_square_rulings",
            Self::FireAndFade => "fire_and_fade_rulings",
            standard => standard.into(),
        }
    }

    /// The special rule by which an advanced reaction needs no test. A standard one has none.
    fn drill(self) -> Option<Rule> {
        match self {
            Self::WhitesOfTheirEyes => Some(Rule::WhitesOfTheirEyes),
            Self::Brace => Some(Rule::Brace),
            Self::AtTheReady => Some(Rule::AtTheReady),
            Self::FormSquare => Some(Rule::FormSquare),
            Self::FireAndFade => Some(Rule::FireAndFade),
            _ => None,
        }
    }

    pub fn is_advanced(self) -> bool {
        self.drill().is_some()
    }

    /// `passed` is true for a reaction that has no test.
    pub fn shoots(self, passed: bool) -> bool {
        matches!(self, Self::StandAndShoot | Self::FireAndFlee | Self::FireAndFade)
            || (self == Self::WhitesOfTheirEyes && passed)
    }

    pub fn flees(self, passed: bool) -> bool {
        matches!(self, Self::Flee | Self::FireAndFlee) || (self == Self::FireAndFade && passed)
    }

    pub fn stance(self, passed: bool) -> Option<Stance> {
        let (pass, fail) = match self {
            Self::Brace => (Stance::Braced, Stance::BraceFailed),
            Self::AtTheReady => (Stance::AtTheReady, Stance::ReadyFailed),
            Self::FormSquare => (Stance::Square, Stance::SquareFailed),
            _ => return None,
        };
        Some(if passed { pass } else { fail })
    }

    /// What the unit does, to follow "the defender".
    pub fn words(self, passed: bool) -> &'static str {
        match (self, passed) {
            (Self::Hold, _) => "holds",
            (Self::StandAndShoot, _) => "stands and shoots",
            (Self::Flee, _) => "flees",
            (Self::CounterCharge, _) => "counter charges",
            (Self::FireAndFlee, _) => "fires and flees",
            (Self::WhitesOfTheirEyes, true) => "waits and shoots at close range",
            (Self::WhitesOfTheirEyes, false) => "waits too long, and holds without shooting",
            (Self::Brace, true) => "braces",
            (Self::Brace, false) => "fails to brace, which will spoil its own attacks",
            (Self::AtTheReady, true) => "has its spears at the ready",
            (Self::AtTheReady, false) => "fails to ready its spears, which will add no rank",
            (Self::FormSquare, true) => "forms square",
            (Self::FormSquare, false) => "fails to form square, and will have no ranks for steadfast",
            (Self::FireAndFade, true) => "fires and fades",
            (Self::FireAndFade, false) => "shoots but may not flee",
        }
    }
}

/// A reaction as a unit declares it.
pub struct Declared {
    pub unit: Checked,
    pub reaction: Reaction,
    pub command: Command,
    pub facing: Facing,
    pub sees_charger: bool,
}

impl Declared {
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
            (is(CounterCharge) && !charge.unit.kind.may_be_counter_charged(), Refusal::WrongCharger),
            (is(CounterCharge) && self.facing != Facing::Front, Refusal::NotFront),
            (is(CounterCharge) && own.counter_charged, Refusal::AlreadyCounterCharged),
            (reaction.stance(true).is_some() && !unit.kind.is_infantry(), Refusal::NotInfantry),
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
        self.reaction.drill().into_iter().chain(elven).find(|&rule| self.unit.rules.has(rule))
    }

    fn is_tested(&self) -> bool {
        self.reaction.is_advanced() && self.automatic().is_none()
    }

    pub fn asks_general(&self) -> bool {
        self.is_tested() && self.command == Command::General
    }

    /// Whether the unit obeys.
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
            return Test::bare(unit, leadership).take(STEP, "The champion's command, which nothing helps,", dice);
        };
        let test = Test::helped(unit, Purpose::Leadership, Target::at_most("general's Leadership", general.leadership));
        let ranks = unit.block().complete_ranks(&unit.troops);
        let target = test.target_less("for complete ranks", ranks * unit.edition.command_rank_penalty);
        test.take_against(&target, STEP, &format!("The general's command to {}", count(ranks, "complete rank")), dice)
    }
}
