//! One attack: its roll, the defence against it, and its damage.

use serde::Serialize;
use utoipa::ToSchema;

use super::characteristic_test::{Goal, Test, Total};
use super::combatant::{CombatSide, Combatant};
use super::damage_roll::{DamageResult, DamageRoll};
use crate::engine::{Dice, Entry, Flow, Log, Step};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::fighter::Wound;
use crate::games::confrontation::wound_chart::Location;
use crate::words::count;

/// The part of the combat's state that one attack depends on. The solver works out each value only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AttackState {
    pub striker_wound: Wound,
    pub target_wound: Wound,
    pub defence_dice: u8,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct AttackRecord {
    /// The side that made it.
    pub side: CombatSide,
    /// The striker's place in its side's list.
    fighter: usize,
    /// The target's place in the other list.
    pub target: usize,
    result: AttackResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    damage: Option<i32>,
    /// The wound that this attack gave.
    pub wound: Wound,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum AttackResult {
    Missed,
    Parried,
    Hit,
}

pub struct Attack<'a> {
    pub striker: &'a Combatant,
    pub target: &'a Combatant,
    pub state: AttackState,
    pub charts: &'a Charts,
}

impl Attack<'_> {
    /// Gives the target's wound afterwards.
    pub fn resolve<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, log: &Log<AttackRecord>) -> Flow<'r, 'a, Wound> {
        let Self { striker, target, state, charts } = *self;
        let damage_roll = DamageRoll {
            side: striker.side.name(),
            striker: &striker.who,
            strength: striker.strength.with_wound(state.striker_wound),
            target: &target.who,
            resilience: target.resilience,
            wound: state.target_wound,
        };
        flow.step(|(), dice| self.strike(dice)).step(|&total, dice| self.defend(total, dice)).step(|&result, dice| {
            let rolled =
                if result == AttackResult::Hit { damage_roll.roll(charts, dice)? } else { DamageResult::default() };
            let (DamageResult { location, damage, wound }, side) = (rolled, striker.side);
            let (fighter, target) = (striker.index, target.index);
            dice.log(log, || AttackRecord { side, fighter, target, result, location, damage, wound });
            let now = state.target_wound.and(wound);
            if now == Wound::Killed {
                dice.relies_on("wounds_apply_at_once");
            }
            Ok(now)
        })
    }

    fn strike(&self, dice: &mut Dice) -> Step<Total> {
        let Self { striker, target, state, .. } = *self;
        if state.striker_wound != striker.fighter.wound {
            dice.relies_on("wounds_apply_at_once");
        }
        if state.defence_dice > 0 {
            dice.relies_on("defence_declared_first");
            if target.fighter.tactics.dice_per_defence.is_none() {
                dice.relies_on("dice_per_defence");
            }
        }
        dice.tell(|| {
            let defence = match state.defence_dice {
                0 => "has no defence die".into(),
                committed => format!("commits {} to defence", count(committed.into(), "die")),
            };
            let text = format!("{} attacks {}, who {defence}", striker.who, target.who);
            Entry::new("declare_attack", striker.side.name(), text)
        })?;
        let characteristic = striker.attack.with_wound(state.striker_wound);
        Test {
            step: "attack",
            side: striker.side.name(),
            who: &striker.who,
            characteristic,
            dice: 1,
            goal: striker.goal,
        }
        .roll(dice)
    }

    fn defend(&self, attack: Total, dice: &mut Dice) -> Step<AttackResult> {
        let Self { target, state, charts, .. } = *self;
        let side = target.side.name();
        let Some(attack) = attack else {
            let spent = if state.defence_dice > 0 { ", and the defence is spent unrolled" } else { "" };
            dice.tell(|| Entry::new("miss", self.striker.side.name(), format!("The attack misses{spent}")))?;
            return Ok(AttackResult::Missed);
        };
        if state.defence_dice == 0 {
            return Ok(AttackResult::Hit);
        }
        if state.target_wound != target.fighter.wound {
            dice.relies_on("wounds_apply_at_once");
        }
        if !charts.tie_parries {
            dice.tell(|| {
                Entry::new("no_tie", side, format!("A tie does not parry, so the defence must beat {attack}"))
            })?;
        }
        let characteristic = target.defence.with_wound(state.target_wound);
        let goal = Goal::Difficulty(attack + i32::from(!charts.tie_parries));
        let test =
            Test { step: "defence", side, who: &target.who, characteristic, dice: state.defence_dice.into(), goal };
        let total = test.roll(dice)?;
        if total == Some(attack) {
            dice.relies_on("tie_parries");
        }
        if !test.passes(total) {
            return Ok(AttackResult::Hit);
        }
        dice.tell(|| Entry::new("parry", side, format!("{} parries", target.who)))?;
        Ok(AttackResult::Parried)
    }
}
