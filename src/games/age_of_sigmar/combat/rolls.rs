//! The dice of one weapon profile: its Attacks, hits, wounds, saves and Damage.
//!
//! A roll takes all the attacks through each step together, as players do. No attack depends on another, but for a
//! single re-roll, so the solver takes one attack through the same steps and adds up as many as there are.

use super::crit::{HitRoll, Scored};
use super::strike::{Singles, Strike};
use super::totals::{TOTALS, Tallies, Total};
use crate::engine::{Countdown, Dice, Die, Entry, Flow, Reading, Step, Tally, d};
use crate::games::age_of_sigmar::unit::Crit;
use crate::words::{capital, count};

/// The totals up to the damage pool, in their order.
type Counts = [i32; Total::Warded as usize];

/// What a pool has come to, and whether its single re-roll is left.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pool<T>(T, bool);

impl Tally<Scored> for Pool<Scored> {
    fn add(self, Reading { value: more, .. }: &Reading<Scored>) -> Self {
        let Self(so_far, single) = self;
        let scored = Scored {
            hits: so_far.hits + more.hits,
            criticals: so_far.criticals + more.criticals,
            to_wound: so_far.to_wound + more.to_wound,
            automatic: so_far.automatic + more.automatic,
            mortal: so_far.mortal + more.mortal,
        };
        Self(scored, single)
    }

    fn spend_reroll(self) -> Self {
        Self(self.0, false)
    }
}

impl Tally<()> for Pool<i32> {
    fn add(self, die: &Reading) -> Self {
        Self(self.0 + die.successes, self.1)
    }

    fn spend_reroll(self) -> Self {
        Self(self.0, false)
    }
}

/// One attack, and what it adds to a total.
struct OneAttack<'s>(&'s Strike, Total, &'s Tallies);

impl Countdown for OneAttack<'_> {
    type State = Singles;
    type Key = Singles;
    type Result = (Singles, i32);

    fn key(&self, _: usize, singles: &Singles) -> Singles {
        *singles
    }

    fn roll(&self, singles: &Singles, dice: &mut Dice) -> Step<(Singles, i32)> {
        let (singles, counts) = self.0.sequence(1, *singles, self.1, dice)?;
        add(counts, self.2, dice);
        Ok((singles, counts[self.1 as usize]))
    }

    fn land(&self, _: &Singles, _: &Singles, result: &(Singles, i32)) -> (Singles, i32) {
        *result
    }
}

fn add(counts: Counts, tallies: &Tallies, dice: &mut Dice) {
    for ((total, _), count) in TOTALS.iter().zip(counts) {
        tallies.add(*total, count, dice);
    }
}

impl Strike {
    /// Gives what these weapons add to `total`.
    pub fn resolve<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, total: Total, tallies: &Tallies) -> Flow<'r, 'a, i32> {
        if !flow.is_exact() {
            return flow.step(|(), dice| {
                let (_, counts) = self.sequence(self.attacks(dice)?, self.singles, Total::Damage, dice)?;
                add(counts, tallies, dice);
                Ok(counts[total as usize])
            });
        }
        if total == Total::Attacks {
            return flow.step(|(), dice| self.attacks(dice));
        }
        if total == Total::MortalDamage && self.crit != Some(Crit::Mortal) {
            return flow.map(|()| 0);
        }
        let one_kind = |attacks: i32| std::array::from_fn(|kind| if kind == 0 { attacks as i16 } else { 0 });
        flow.map(|()| (self.singles, 0))
            .allocate(
                |_| (),
                |(), flow| flow.step(|(), dice| Ok((one_kind(self.attacks(dice)?), 0))),
                |()| OneAttack(self, total, tallies),
            )
            .map(|&(_, sum)| sum)
    }

    fn attacks(&self, dice: &mut Dice) -> Step<i32> {
        self.bearers.iter().try_fold(0, |sum, (weapons, attacks)| {
            let subject = || format!("{} × {weapons}", capital(&self.title));
            Ok(sum
                + attacks.roll(*weapons, ("attacks", self.sides[0]), subject, |total| count(total, "attack"), dice)?)
        })
    }

    /// Takes `attacks` through the sequence, as far as the step that gives `last`.
    fn sequence(&self, attacks: i32, singles: Singles, last: Total, dice: &mut Dice) -> Step<(Singles, Counts)> {
        let Pool(scored, hit_single) = self.hits(attacks, singles[0], dice)?;
        let reaching = |step: Total, count: i32| if last >= step { count } else { 0 };
        let Pool(rolled, wound_single) = self.wounds(reaching(Total::Wounds, scored.to_wound), singles[1], dice)?;
        let wounds = rolled + scored.automatic;
        let failed = self.saves(reaching(Total::FailedSaves, wounds), dice)?;
        let mut damage = |step, times, noun, kind| {
            let (subject, result) = (|| count(times, noun), |total| format!("{total} {kind} to the pool"));
            self.damage.roll(times, (step, self.sides[0]), subject, result, dice)
        };
        let mortal =
            damage("mortal_damage", reaching(Total::MortalDamage, scored.mortal), "critical hit", "mortal damage")?;
        let pool = mortal + damage("damage", reaching(Total::Damage, failed), "unsaved wound", "damage")?;
        Ok(([hit_single, wound_single], [attacks, scored.hits, scored.criticals, wounds, failed, mortal, pool]))
    }

    fn hits(&self, attacks: i32, single: bool, dice: &mut Dice) -> Step<Pool<Scored>> {
        let roll = HitRoll { test: &self.hit, crit: self.crit };
        let read = |face| {
            let scored = roll.read(face);
            let word = match (scored.hits + scored.mortal, scored.criticals) {
                (0, _) => "miss",
                (_, 0) => "hit",
                _ => "critical_hit",
            };
            Reading { failed: scored.hits + scored.mortal == 0, ..Reading::new(word, scored.hits) }.with(scored)
        };
        let describe = || {
            let mut entry = self.hit.entry("to_hit", self.sides[0], count(attacks, "attack") + ", hitting on", single);
            entry.text.extend(self.crit.map(|crit| format!(", with {crit}")));
            entry
        };
        let die = d(6, read).reroll(|face| roll.again(face, single));
        let pool = dice.pool(&die, attacks, Pool(Scored::default(), single), describe)?;
        let Scored { hits, criticals, automatic, mortal, .. } = pool.0;
        dice.conclude(|_| match self.crit {
            Some(Crit::TwoHits) if criticals > 0 => format!("{}, with each critical hit as two", count(hits, "hit")),
            _ if automatic > 0 => format!("{}, and {automatic} of them will wound with no roll", count(hits, "hit")),
            _ if mortal > 0 => format!("{}, with {} for mortal damage", count(hits, "hit"), count(mortal, "critical")),
            _ => count(hits, "hit"),
        });
        Ok(pool)
    }

    fn wounds(&self, hits: i32, single: bool, dice: &mut Dice) -> Step<Pool<i32>> {
        let die = d(6, |face| Reading::test(self.wound.passes(face), "wound", "fail"))
            .reroll(|face| self.wound.again(face, single));
        let describe = || self.wound.entry("to_wound", self.sides[0], count(hits, "hit") + ", wounding on", single);
        let pool = dice.pool(&die, hits, Pool(0, single), describe)?;
        dice.conclude(|wounds| count(wounds, "wound"));
        Ok(pool)
    }

    /// Gives how many fail.
    fn saves(&self, wounds: i32, dice: &mut Dice) -> Step<i32> {
        let side = self.sides[1];
        let Some(save) = self.save.as_ref().filter(|save| save.passes(6)) else {
            if wounds > 0 {
                let why =
                    || self.save.as_ref().map_or("the unit has none".into(), |save| save.target.working().to_string());
                dice.tell(|| {
                    Entry::new(
                        "save",
                        side,
                        format!("No save is possible against {} ({})", count(wounds, "wound"), why()),
                    )
                })?;
            }
            return Ok(wounds);
        };
        let die = d(6, |face| Reading::test(save.passes(face), "saved", "unsaved"));
        let saved =
            dice.pool(&die, wounds, 0, || save.entry("save", side, count(wounds, "wound") + ", saved on", false))?;
        dice.conclude(|saved| format!("{saved} saved, {} failed", wounds - saved));
        Ok(wounds - saved)
    }
}
