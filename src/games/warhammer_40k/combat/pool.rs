//! The rolls that a pool of like attacks makes together: its Attacks, its hits, its wounds and their saves.

use super::allocation::{DEVASTATING, SPENDS, kind_that_fails};
use super::saves::NO_SAVE;
use super::strike::{Singles, Strike};
use super::totals::{Tallies, Total};
use super::volley::Volley;
use crate::engine::{Dice, Die, Entry, Flow, Hits, Reading, Tally, d};
use crate::games::Amount;
use crate::games::warhammer_40k::unit::{Checked, Roll};
use crate::words::{capital, count, list};

/// The places in [`Counts`]. The kinds of hit of a countdown come first, and the five totals up to critical wounds last.
const TO_HIT: usize = 10;
const SUSTAINED: usize = 11;
const TO_WOUND: usize = 12;
const TO_SAVE: usize = 13;
const REROLLED: usize = 14;
const TOTALS: usize = 15;
const COUNTED: [Total; 5] = [Total::Attacks, Total::Hits, Total::CriticalHits, Total::Wounds, Total::CriticalWounds];

/// The dice that a pool has still to roll, and what its rolls have come to. It is also what one die adds to those.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Counts([i16; TOTALS + COUNTED.len()]);

impl Counts {
    fn at(&self, place: usize) -> i32 {
        self.0[place].into()
    }

    fn with(mut self, place: usize, count: i32) -> Self {
        self.0[place] = count.min(i16::MAX.into()) as i16;
        self
    }

    /// The dice that wait at `place`, and the rest.
    fn take(&self, place: usize) -> (i32, Self) {
        (self.at(place), self.with(place, 0))
    }

    fn plus(mut self, more: &Self) -> Self {
        self.0.iter_mut().zip(more.0).for_each(|(count, more)| *count = count.saturating_add(more));
        self
    }
}

impl Tally<Counts> for Counts {
    fn add(self, die: &Reading<Counts>) -> Self {
        self.plus(&die.value)
    }

    fn spend_reroll(self) -> Self {
        self.with(REROLLED, 1)
    }
}

/// The last roll of a pool that a pass needs. The solver leaves out all that only later rolls read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd)]
pub enum Stage {
    Attacks,
    Hits,
    Wounds,
    Saves,
}

/// How a pool's saves are rolled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Saving {
    /// Each when its wound is allocated.
    Each,
    /// All at once. `needs` has the bit of each number that a living group needs, and `front` is the current group.
    Together { needs: u8, front: usize },
}

pub struct Rolls<'p> {
    pub volleys: &'p [Volley],
    pub strike: &'p Strike,
    pub sides: (&'static str, &'p Checked),
    pub tallies: &'p Tallies,
    pub last: Stage,
    pub saving: Saving,
    /// The shared single re-rolls that earlier pools have used.
    pub spent: Singles,
}

impl Rolls<'_> {
    /// Gives the hits to allocate, and what the pool adds to the total that the solver keeps.
    pub fn roll<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, (Hits, i32)> {
        let mut flow = self.attacks(flow);
        if self.last >= Stage::Hits {
            flow = self.hits(flow);
        }
        if self.last >= Stage::Wounds {
            flow = self.wounds(flow);
        }
        if self.last >= Stage::Saves {
            flow = self.saves(flow);
        }
        flow.step(|counts, dice| {
            let sum =
                COUNTED.iter().map(|&total| self.tallies.add(total, counts.at(TOTALS + total as usize), dice)).sum();
            Ok((std::array::from_fn(|kind| counts.0[kind]), sum))
        })
    }

    /// What a die adds: `next` are dice for a later `stage`, and `totals` count towards the outcome.
    fn adding(&self, next: &[(Stage, usize, i32)], totals: &[(Total, i32)]) -> Counts {
        let next = next.iter().filter(|(stage, ..)| *stage <= self.last).map(|&(_, place, count)| (place, count));
        let totals = totals.iter().map(|&(total, count)| (TOTALS + total as usize, self.tallies.kept(total, count)));
        next.chain(totals).fold(Counts::default(), |counts, (place, count)| counts.with(place, count))
    }

    fn has_single(&self, roll: Roll) -> bool {
        self.strike.own_singles.and(self.strike.shared_singles.without(self.spent)).has(roll)
    }

    /// Records that the roll just made has used a shared single re-roll, if it has.
    fn note_single<'r, 'a>(&self, flow: Flow<'r, 'a, Counts>, roll: Roll) -> Flow<'r, 'a, Counts> {
        let Some(&(kind, _)) = SPENDS.iter().find(|(_, spent)| *spent == roll && self.has_single(roll)) else {
            return flow;
        };
        let is_shared = i32::from(!self.strike.own_singles.has(roll));
        flow.map(|counts| counts.with(kind, counts.at(REROLLED) * is_shared).with(REROLLED, 0))
    }

    fn attacks<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Counts> {
        let (side, attacks) =
            (self.sides.0, |count| self.adding(&[(Stage::Hits, TO_HIT, count)], &[(Total::Attacks, count)]));
        let flow = flow.tell(|()| {
            let workings: Vec<_> = self
                .volleys
                .iter()
                .map(|volley| volley.working.as_str())
                .chain(self.strike.changed.iter().map(String::as_str))
                .collect();
            Entry::new("attacks", side, capital(&workings.join("; ")))
        });
        let flow = flow.map(|()| attacks(self.volleys.iter().map(|volley| volley.fixed).sum()));
        self.volleys.iter().flat_map(|volley| &volley.rolled).fold(flow, |flow, rolled| {
            let (each, value) = (rolled.each, |face| (rolled.each.read(face) + rolled.each.plus).max(1));
            if each.dice > 1 {
                let entry =
                    || Entry::new("attack_dice", side, format!("{each} for {}, and at least 1", rolled.purpose));
                let roll = |counts: &Counts, dice: &mut Dice| {
                    Ok(counts.plus(&attacks(
                        Amount { plus: 0, ..each }.roll(1, "attacks", dice, entry)?.saturating_add(each.plus).max(1),
                    )))
                };
                return (0..rolled.rolls).fold(flow, |flow, _| flow.step(roll));
            }
            flow.pour(
                &d(6, |face| Reading::new("attacks", value(face)).with(attacks(value(face)))),
                |&counts| (rolled.rolls, counts),
                |_| {
                    Entry::new(
                        "attack_dice",
                        side,
                        format!("{} × {each} for {}{}", rolled.rolls, rolled.purpose, each.note()),
                    )
                },
                |_, total| count(total, "attack"),
            )
        })
    }

    fn hits<'r, 'a>(&self, flow: Flow<'r, 'a, Counts>) -> Flow<'r, 'a, Counts> {
        let (side, strike) = (self.sides.0, self.strike);
        let hits = |count| self.adding(&[(Stage::Wounds, TO_WOUND, count)], &[(Total::Hits, count)]);
        let Some(test) = &strike.hit else {
            let flow = flow.tell(|counts| {
                Entry::new("to_hit", side, format!("No hit roll: {}", count(counts.at(TO_HIT), "automatic hit")))
            });
            return flow.map(|counts| counts.take(TO_HIT).1.plus(&hits(counts.at(TO_HIT))));
        };
        let (sustained, lethal, single) =
            (strike.sustained.unwrap_or_default(), i32::from(strike.lethal), self.has_single(Roll::Hit));
        let critical = self.adding(
            &[
                (Stage::Hits, SUSTAINED, sustained.dice),
                (Stage::Wounds, TO_WOUND, 1 - lethal + sustained.plus),
                (Stage::Saves, TO_SAVE, lethal),
            ],
            &[(Total::Hits, 1 + sustained.plus), (Total::CriticalHits, 1), (Total::Wounds, lethal)],
        );
        let read = |face| match face {
            face if !test.passes(face) => Reading::failure("miss").with(Counts::default()),
            face if test.is_critical(face) => Reading::new("critical_hit", 1 + sustained.plus).with(critical),
            _ => Reading::new("hit", 1).with(hits(1)),
        };
        let describe = |counts: &Counts| {
            let mut entry = test.entry("to_hit", side, count(counts.at(TO_HIT), "attack") + ", hitting on", single);
            entry.text.extend(strike.sustained.map(|hits| format!(", each critical adding {hits} (Sustained Hits)")));
            entry.text.extend(strike.lethal.then_some(", each critical wounding with no roll (Lethal Hits)"));
            entry
        };
        let die = d(6, read).reroll(|face| test.again(face, single));
        let flow = self.note_single(
            flow.pour(&die, |counts| counts.take(TO_HIT), describe, |_, hits| count(hits, "hit")),
            Roll::Hit,
        );
        if sustained.dice == 0 {
            return flow;
        }
        let each = Amount { dice: 1, plus: 0, ..sustained };
        flow.pour(
            &d(6, |face| Reading::new("hits", each.read(face)).with(hits(each.read(face)))),
            |counts| counts.take(SUSTAINED),
            |counts| {
                Entry::new(
                    "sustained_hits",
                    side,
                    format!("Sustained Hits adds {} × {each}{}", counts.at(SUSTAINED), each.note()),
                )
            },
            |_, hits| count(hits, "more hit"),
        )
    }

    fn wounds<'r, 'a>(&self, flow: Flow<'r, 'a, Counts>) -> Flow<'r, 'a, Counts> {
        let (test, devastating, single) = (&self.strike.wound, self.strike.devastating, self.has_single(Roll::Wound));
        let wound = |place, critical| {
            self.adding(&[(Stage::Saves, place, 1)], &[(Total::Wounds, 1), (Total::CriticalWounds, critical)])
        };
        let read = |face| match face {
            face if !test.passes(face) => Reading::failure("fail").with(Counts::default()),
            face if test.is_critical(face) => {
                Reading::new("critical_wound", 1).with(wound(if devastating { DEVASTATING } else { TO_SAVE }, 1))
            }
            _ => Reading::new("wound", 1).with(wound(TO_SAVE, 0)),
        };
        let describe = |counts: &Counts| {
            let mut entry =
                test.entry("to_wound", self.sides.0, count(counts.at(TO_WOUND), "hit") + ", wounding on", single);
            entry.text.extend(devastating.then_some(", each critical allowing no save (Devastating Wounds)"));
            entry
        };
        let conclude = |counts: &Counts, wounds| match counts.at(TO_SAVE) {
            0 => count(wounds, "wound"),
            lethal => format!("{}, and {lethal} from Lethal Hits", count(wounds, "wound")),
        };
        let die = d(6, read).reroll(|face| test.again(face, single));
        self.note_single(flow.pour(&die, |counts| counts.take(TO_WOUND), describe, conclude), Roll::Wound)
    }

    fn saves<'r, 'a>(&self, flow: Flow<'r, 'a, Counts>) -> Flow<'r, 'a, Counts> {
        let unrolled = |counts: &Counts| counts.take(TO_SAVE).1.with(0, counts.at(TO_SAVE));
        let Saving::Together { needs, front } = self.saving else { return flow.map(unrolled) };
        let (target, test, single) = (self.sides.1, &self.strike.saves[front], self.has_single(Roll::Save));
        let needs = move || (2..=NO_SAVE).filter(move |need| needs & 1 << need != 0);
        if needs().eq([NO_SAVE]) {
            let text = |counts: &Counts| {
                format!(
                    "No save is possible against {} ({})",
                    count(counts.at(TO_SAVE), "wound"),
                    test.target.working()
                )
            };
            let flow = flow.visit(|counts, dice| {
                if counts.at(TO_SAVE) > 0 {
                    dice.tell(|| Entry::new("save", target.side, text(counts)))
                } else {
                    Ok(())
                }
            });
            return flow.map(unrolled);
        }
        let read = |face| {
            let failing =
                needs().find(|&need| face < need).map(|need| Counts::default().with(kind_that_fails(need), 1));
            let word = match failing {
                None => "saved",
                Some(_) if needs().all(|need| face < need) => "unsaved",
                Some(_) => "saves_some",
            };
            Reading::judged(word, test.passes(face)).with(failing.unwrap_or_default())
        };
        let describe = |counts: &Counts| {
            let mut entry = test.entry("save", target.side, count(counts.at(TO_SAVE), "wound") + ", saved on", single);
            let others =
                target.order.iter().filter(|&&group| self.strike.saves[group].target.value != test.target.value);
            let others = list(
                others
                    .map(|&group| format!("{} needs {}", target.groups[group].title, self.strike.saves[group].target)),
            );
            entry.text.extend(
                (needs().count() > 1)
                    .then(|| format!(". The lowest dice land first, and once it is the current group {others}")),
            );
            entry
        };
        let conclude = |counts: &Counts, saves| {
            let whose =
                if needs().count() > 1 { format!(" for {}", target.groups[front].title) } else { String::new() };
            format!("{saves} saved{whose}, {} failed", counts.at(TO_SAVE) - saves)
        };
        let die = d(6, read).reroll(|face| test.again(face, single));
        self.note_single(flow.pour(&die, |counts| counts.take(TO_SAVE), describe, conclude), Roll::Save)
    }
}
