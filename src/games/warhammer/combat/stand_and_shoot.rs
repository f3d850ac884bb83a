//! The shots of a unit that stands and shoots.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::hits::{HitKind, HitStats, HitsOrWounds};
use super::loss::Loss;
use super::to_hit::ToHit;
use super::wounding::Wounding;
use crate::engine::{Dice, Entry, Flow, Step, Target};
use crate::games::Inches;
use crate::games::warhammer::terms::Rule;
use crate::games::warhammer::unit::{CheckedUnit, MissileWeapon};
use crate::input::Findings;
use crate::words::count;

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

/// How the shots are taken.
pub struct Aim {
    pub distance: Inches,
    pub cover: Cover,
    /// The models that shoot, if the caller says.
    pub shooters: Option<i32>,
    /// Whether the unit waits for close range.
    pub waits: bool,
}

pub struct Volley {
    side: &'static str,
    shooters: i32,
    /// The ranks that the shooters were counted from, unless the caller gave them.
    ranks: Option<i32>,
    shots_each: i32,
    needed: Target,
    /// The rolls that a shot must pass in turn. With none, it cannot hit.
    rolls: Vec<ToHit>,
    /// The re-roll of each miss that a very high Ballistic Skill gives.
    second: Option<ToHit>,
    wounding: Wounding,
    /// The Wounds that the target has already lost.
    lost: i32,
}

impl Volley {
    pub fn new(
        unit: &CheckedUnit,
        weapon: &MissileWeapon,
        aim: &Aim,
        enemy: &CheckedUnit,
        findings: &mut Findings,
    ) -> Self {
        unit.need(&[("ballistic_skill", unit.profile.ballistic_skill)], findings);
        enemy.need_target_profile(findings);
        if unit.edition.shots_panic_charger {
            enemy.need_leadership(findings);
        }
        let (edition, side, skill) = (&unit.edition, unit.side, unit.profile.ballistic_skill.unwrap_or(0));
        let expert = edition.second_shot_from.is_some_and(|from| skill >= from);
        let long = aim.distance.0 * 2.0 > weapon.range.into() && !aim.waits;
        let cover = match aim.cover {
            Cover::None => 0,
            Cover::Soft | Cover::Partial => 1,
            Cover::Hard | Cover::Full => 2,
        };
        let needed = Target::at_least("base", 7)
            .plus("Ballistic Skill", -skill)
            .plus("as skill gives 2 at best", if expert { (skill - 5).max(0) } else { 0 })
            .plus("stand and shoot", edition.stand_and_shoot_penalty)
            .plus("long range", if long { edition.long_range_penalty } else { 0 })
            .plus("cover", cover)
            .plus("modifier", -unit.profile.to_hit_modifier.unwrap_or(0));
        let poisoned = unit.missile_rules.has(Rule::PoisonedAttacks);
        let rolls = match needed.value {
            CANNOT_HIT_FROM.. => Vec::new(),
            over @ 7.. => vec![
                ToHit {
                    note: ", each hit to be confirmed".into(),
                    ..ToHit::new(side, "shot", needed.clone().plus("left for a second roll", 6 - over), false)
                },
                ToHit {
                    step: "to_hit_again",
                    ..ToHit::new(side, "shot", Target::at_least("second roll", over - 3), false)
                },
            ],
            _ => vec![ToHit::new(side, "shot", needed.clone(), poisoned)],
        };
        let second = expert.then(|| {
            let needed = Target::at_least("re-roll for high skill", 12).plus("Ballistic Skill", -skill);
            ToHit { step: "second_shot", ..ToHit::new(side, "miss", needed, poisoned) }
        });
        let formation = unit.formation();
        let in_ranks = (0..edition.shooting_ranks).map(|rank| formation.rank(rank)).sum();
        let stats = HitStats { side, strength: weapon.strength, ap: weapon.ap, rules: &unit.missile_rules };
        Self {
            side,
            shooters: aim.shooters.unwrap_or(in_ranks),
            ranks: aim.shooters.is_none().then_some(edition.shooting_ranks),
            shots_each: weapon.shots,
            needed,
            rolls,
            second,
            wounding: Wounding::new(&stats, HitKind::Shots, enemy),
            lost: enemy.wounds_taken(),
        }
    }

    pub fn fire<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Loss> {
        let shots = self.shooters * self.shots_each;
        let mut hits = flow.step(|(), dice| self.aim(shots, dice));
        for roll in &self.rolls {
            hits = hits.step(|hits, dice| roll.roll(hits.plain, dice));
        }
        if let Some(second) = &self.second {
            hits = hits.step(|hits, dice| {
                dice.relies_on("second_shot_from");
                Ok(hits.plus(second.roll(shots - hits.plain - hits.sixes, dice)?))
            });
        }
        self.wounding.damage.deal(self.wounding.unsaved(hits), shots, self.lost)
    }

    /// Writes the number of shots in the trail, and gives those that can hit.
    fn aim(&self, shots: i32, dice: &mut Dice) -> Step<HitsOrWounds> {
        if self.ranks.is_some() {
            dice.relies_on("shooting_ranks");
        }
        dice.tell(|| {
            let ranks = self.ranks.map(|ranks| format!(" (up to {})", count(ranks, "rank"))).unwrap_or_default();
            let text =
                format!("{}{ranks} × {} = {}", count(self.shooters, "model"), self.shots_each, count(shots, "shot"));
            Entry::new("shots", self.side, text)
        })?;
        if self.rolls.is_empty() {
            dice.tell(|| Entry::against("to_hit", self.side, "No shot can hit, as each would need", &self.needed))?;
            return Ok(HitsOrWounds::NONE);
        }
        Ok(HitsOrWounds::plain(shots))
    }
}
