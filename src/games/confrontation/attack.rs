//! One attack: its roll, the defence against it, and its damage.

use serde::Serialize;
use utoipa::ToSchema;

use super::blow::{Blow, Injury};
use super::characteristic_test::{Goal, Test, Total};
use super::charts::Charts;
use super::combatant::{Combatant, Side};
use super::wounds::{Location, Wound};
use crate::engine::{Dice, Entry, Flow, Log, Step};
use crate::words::count;

/// All that one attack reads of the combat's state. The solver works each out once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Footing {
    pub striker_wound: Wound,
    pub target_wound: Wound,
    pub defence_dice: u8,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct AttackRecord {
    /// The side that made it.
    pub side: Side,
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
    pub footing: Footing,
    pub charts: &'a Charts,
}

impl Attack<'_> {
    /// Gives the target's wound afterwards.
    pub fn resolve<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, log: &Log<AttackRecord>) -> Flow<'r, 'a, Wound> {
        let Self { striker, target, footing, charts } = *self;
        let blow = Blow {
            side: striker.side.name(),
            striker: &striker.who,
            strength: striker.strength.with_wound(footing.striker_wound),
            target: &target.who,
            resilience: target.resilience,
            wound: footing.target_wound,
        };
        flow.step(|(), dice| self.strike(dice)).step(|&total, dice| self.defend(total, dice)).step(|&result, dice| {
            let injury = if result == AttackResult::Hit { blow.roll(charts, dice)? } else { Injury::default() };
            let (Injury { location, damage, wound }, side) = (injury, striker.side);
            let (fighter, target) = (striker.index, target.index);
            dice.log(log, || AttackRecord { side, fighter, target, result, location, damage, wound });
            let now = footing.target_wound.and(wound);
            if now == Wound::Killed {
                dice.relies_on("wounds_apply_at_once");
            }
            Ok(now)
        })
    }

    fn strike(&self, dice: &mut Dice) -> Step<Total> {
        let Self { striker, target, footing, .. } = *self;
        if footing.striker_wound != striker.fighter.wound {
            dice.relies_on("wounds_apply_at_once");
        }
        if footing.defence_dice > 0 {
            dice.relies_on("defence_declared_first");
            if target.fighter.tactics.dice_per_defence.is_none() {
                dice.relies_on("dice_per_defence");
            }
        }
        dice.tell(|| {
            let defence = match footing.defence_dice {
                0 => "has no defence die".into(),
                committed => format!("commits {} to defence", count(committed.into(), "die")),
            };
            let text = format!("{} attacks {}, who {defence}", striker.who, target.who);
            Entry::new("declare_attack", striker.side.name(), text)
        })?;
        let rating = striker.attack.with_wound(footing.striker_wound);
        Test { step: "attack", side: striker.side.name(), who: &striker.who, rating, dice: 1, goal: striker.goal }
            .roll(dice)
    }

    fn defend(&self, attack: Total, dice: &mut Dice) -> Step<AttackResult> {
        let Self { target, footing, charts, .. } = *self;
        let side = target.side.name();
        let Some(attack) = attack else {
            let spent = if footing.defence_dice > 0 { ", and the defence is spent unrolled" } else { "" };
            dice.tell(|| Entry::new("miss", self.striker.side.name(), format!("The attack misses{spent}")))?;
            return Ok(AttackResult::Missed);
        };
        if footing.defence_dice == 0 {
            return Ok(AttackResult::Hit);
        }
        if footing.target_wound != target.fighter.wound {
            dice.relies_on("wounds_apply_at_once");
        }
        if !charts.tie_parries {
            dice.tell(|| {
                Entry::new("no_tie", side, format!("A tie does not parry, so the defence must beat {attack}"))
            })?;
        }
        let rating = target.defence.with_wound(footing.target_wound);
        let goal = Goal::Difficulty(attack + i32::from(!charts.tie_parries));
        let test = Test { step: "defence", side, who: &target.who, rating, dice: footing.defence_dice.into(), goal };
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
