//! How shots are taken, and their roll to hit.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{Dice, Entry, Flow, Step, Target};
use crate::games::Inches;
use crate::games::rules::Changes;
use crate::games::warhammer::combat::wounds::{HitsOrWounds, ToHit};
use crate::games::warhammer::terms::{Facing, Stat};
use crate::games::warhammer::unit::CheckedUnit;

/// A shot that needs this or more cannot hit.
const CANNOT_HIT_FROM: i32 = 10;

/// `partial` is `soft`, and `full` is `hard`.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cover {
    None,
    Soft,
    Hard,
    Partial,
    Full,
}

/// The target's models under a template, or in a cannonball's path, if the shot does not misfire.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
pub struct Template {
    /// Those that are hit for certain, but for the one under the hole.
    #[schema(minimum = 0, maximum = 200, default = 0)]
    pub under: i32,
    /// Those partly under it, each hit on a 4 or more.
    #[schema(minimum = 0, maximum = 200, default = 0)]
    pub partly_under: i32,
    /// Whether one is under the hole.
    #[schema(default = false)]
    pub centre: bool,
    /// Whether the Artillery die is already rolled, so that the service rolls no misfire.
    #[schema(default = false)]
    pub scattered: bool,
}

#[derive(Clone, Copy)]
pub struct Aim {
    pub distance: Inches,
    pub cover: Cover,
    /// The target's side that the shooters are in.
    pub facing: Facing,
    /// The models that shoot, if the caller says.
    pub shooters: Option<i32>,
    /// Whether they take Multiple Shots, if the caller says.
    pub multiple_shots: Option<bool>,
    pub template: Option<Template>,
    pub stands_and_shoots: bool,
    /// Whether the unit waits for close range.
    pub waits: bool,
}

/// The rolls by which one shooter's shots hit.
pub struct Marksmanship {
    side: &'static str,
    needed: Target,
    /// The rolls that a shot must pass in turn. With none, it cannot hit.
    rolls: Vec<ToHit>,
    /// The re-roll of each miss that a very high Ballistic Skill gives.
    second: Option<ToHit>,
}

impl Aim {
    /// All that makes a shot harder, with a base of 0.
    pub fn penalties(&self, unit: &CheckedUnit, changes: &Changes, long_range: bool, multiple: bool) -> Target {
        let (edition, none) = (&unit.edition, Target::at_least("", 0));
        if changes.has(Stat::IgnoresModifiers) {
            return none;
        }
        let unless = |applies: bool, stat: Stat, penalty: i32| if applies && !changes.has(stat) { penalty } else { 0 };
        let cover = match self.cover {
            Cover::None => 0,
            Cover::Soft | Cover::Partial => 1,
            Cover::Hard | Cover::Full => 2,
        };
        let long = if self.stands_and_shoots { edition.long_range_penalty } else { edition.shooting.long_range };
        let mut penalties = none
            .plus(
                "stand and shoot",
                unless(self.stands_and_shoots, Stat::IgnoresStandAndShoot, edition.stand_and_shoot_penalty),
            )
            .plus("long range", unless(long_range, Stat::IgnoresLongRange, long))
            .plus("cover", unless(true, Stat::IgnoresCover, cover))
            .plus("Multiple Shots", unless(multiple, Stat::IgnoresMultipleShots, edition.shooting.multiple_shots))
            .plus("modifier", -unit.profile.to_hit_modifier.unwrap_or(0));
        if unit.profile.moved && !self.stands_and_shoots {
            penalties = changes.modify(Stat::MovingPenalty, 1, penalties.plus("moving", edition.shooting.moving));
        }
        changes.modify(Stat::ToHitModifier, -1, penalties)
    }
}

impl Marksmanship {
    pub fn new(unit: &CheckedUnit, skill: &Target, penalties: &Target, changes: &Changes) -> Self {
        let (side, expert) = (unit.side, unit.edition.second_shot_from.is_some_and(|from| skill.value >= from));
        let needed = Target::at_least("base", 7)
            .less(skill)
            .plus("as skill gives 2 at best", if expert { (skill.value - 5).max(0) } else { 0 })
            .more(penalties);
        let rolls = match needed.value {
            CANNOT_HIT_FROM.. => Vec::new(),
            over @ 7.. => vec![
                ToHit {
                    note: ", each hit to be confirmed".into(),
                    poisoned: false,
                    ..ToHit::new(side, "shot", needed.clone().plus("left for a second roll", 6 - over), changes)
                },
                ToHit {
                    step: "to_hit_again",
                    ..ToHit::new(side, "shot", Target::at_least("second roll", over - 3), &Changes::default())
                },
            ],
            _ => vec![ToHit::new(side, "shot", needed.clone(), changes)],
        };
        // No die is re-rolled twice, so a miss that a rule has re-rolled has no second shot.
        let second = (expert && !changes.has(Stat::RerollMisses)).then(|| {
            let needed = Target::at_least("re-roll for high skill", 12).less(skill);
            ToHit { step: "second_shot", rerolls: Default::default(), ..ToHit::new(side, "miss", needed, changes) }
        });
        Self { side, needed, rolls, second }
    }

    /// The chance that a shot hits, without any re-roll.
    pub fn chance(&self) -> f64 {
        let chances = self.rolls.iter().map(|roll| f64::from(7 - roll.target.value) / 6.0);
        chances.reduce(|a, b| a * b).unwrap_or(0.0)
    }

    pub fn roll<'r, 'a>(&self, shots: i32, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, HitsOrWounds> {
        let mut hits = flow.step(|(), dice| self.can_hit(shots, dice));
        for roll in &self.rolls {
            hits = hits.step(|hits, dice| roll.roll(hits.plain, dice));
        }
        let Some(second) = &self.second else { return hits };
        hits.step(|hits, dice| {
            dice.relies_on("second_shot_from");
            Ok(hits.plus(second.roll(shots - hits.plain - hits.sixes, dice)?))
        })
    }

    fn can_hit(&self, shots: i32, dice: &mut Dice) -> Step<HitsOrWounds> {
        if self.rolls.is_empty() {
            dice.tell(|| Entry::against("to_hit", self.side, "No shot can hit, as each would need", &self.needed))?;
            return Ok(HitsOrWounds::NONE);
        }
        Ok(HitsOrWounds::plain(shots))
    }
}
