//! Rolls what the notation asks for.

use serde::Serialize;
use utoipa::ToSchema;

use super::notation::{Keep, Kind, Roll, Span, Term, Test};
use crate::engine::{Column, Dice, Die, Entry, Field, Flow, Procedure, Reading, Reroll, Step, Tally, Target, d};
use crate::words::{capital, count, list, series};

pub const SIDE: &str = "player";
const TOTAL: Field<i32> = Field::scalar("total", "The sum. A roll that tests each die has none.").optional();
const SUCCESSES: Field<i32> =
    Field::scalar("successes", "The dice that pass. For a test of the total, 1 or 0.").optional();
const MISFIRE: Field<bool> =
    Field::scalar("misfire", "Whether an artillery die shows a misfire, which adds 0.").optional();
const SCATTER: Field<ScatterFace> = Field::scalar("scatter", "What the scatter die shows.").optional();
const DIRECTION: Field<i32> =
    Field::scalar("direction", "Where its arrow points, as an hour on a clock. A hit has a small arrow too.")
        .optional();
pub const OUTCOME: &[Column] = &[TOTAL.column, SUCCESSES.column, MISFIRE.column, SCATTER.column, DIRECTION.column];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ScatterFace {
    Hit,
    Arrow,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Rolled {
    total: Option<i32>,
    successes: Option<i32>,
    misfire: Option<bool>,
    scatter: Option<(ScatterFace, i32)>,
}

/// A pool's sum. Single values are held only while a later die may still push them out.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Sum {
    total: i32,
    misfire: bool,
    keep: Option<Keep>,
    /// In rising order.
    kept: Vec<i32>,
}

/// A die's value is `None` for a misfire.
impl Tally<Option<i32>> for Sum {
    fn add(mut self, die: &Reading<Option<i32>>) -> Self {
        let Some(value) = die.value else { return Self { misfire: true, ..self } };
        self.total += value;
        if let Some(keep) = self.keep {
            self.kept.insert(self.kept.partition_point(|&kept| kept < value), value);
            if self.kept.len() > keep.count {
                self.total -= self.kept.remove(if keep.highest { 0 } else { keep.count });
            }
        }
        self
    }
}

impl Procedure for Roll {
    fn run(&self, flow: Flow<()>) {
        let rolled = self.terms.iter().fold(flow.map(|()| Rolled::default()), |flow, term| {
            flow.step(|&before, dice| match (&self.test, term.die) {
                (Some(Test::EachDie(needed)), Kind::Sided(sides)) => {
                    Ok(Rolled { successes: Some(term.test_each(sides, needed, dice)?), ..before })
                }
                _ => term.add_to(before, dice),
            })
        });
        rolled
            .step(|&rolled, dice| self.finish(rolled, dice))
            .report(TOTAL, |rolled| rolled.total)
            .report(SUCCESSES, |rolled| rolled.successes)
            .report(MISFIRE, |rolled| rolled.misfire)
            .report(SCATTER, |rolled| rolled.scatter.map(|(face, _)| face))
            .report(DIRECTION, |rolled| rolled.scatter.map(|(_, hour)| hour))
            .summarise(|rolled, _| self.summary(rolled));
    }
}

impl Roll {
    fn finish(&self, rolled: Rolled, dice: &mut Dice) -> Step<Rolled> {
        let Some(sum) = rolled.total.or((self.plus != 0).then_some(0)) else { return Ok(rolled) };
        let total = sum + self.plus;
        if matches!(&self.test, Some(Test::Total(needed)) if !needed.contains(&total)) && self.terms.len() == 1 {
            dice.fail_together();
        }
        if self.plus != 0 {
            let sign = if self.plus < 0 { "less" } else { "plus" };
            dice.tell(|| Entry::new("total", SIDE, format!("{sum} {sign} {} makes {total}", self.plus.abs())))?;
        }
        let successes = match &self.test {
            Some(Test::Total(needed)) => Some(needed.contains(&total).into()),
            _ => None,
        };
        Ok(Rolled { total: Some(total), successes, ..rolled })
    }

    fn summary(&self, rolled: &Rolled) -> String {
        let scatter = rolled.scatter.map(|(face, hour)| match face {
            ScatterFace::Hit => "a hit".into(),
            ScatterFace::Arrow => format!("an arrow to {hour} o'clock"),
        });
        let is_jammed = rolled.misfire == Some(true);
        let total = rolled.total.filter(|&total| total != 0 || !is_jammed).map(|total| format!("total {total}"));
        let test = self.test.as_ref().zip(rolled.successes).map(|(test, successes)| match test {
            Test::EachDie(needed) => format!("{} on {}", count(successes, "success"), words(needed)),
            Test::Total(needed) => format!("{} on {}", if successes > 0 { "a pass" } else { "a fail" }, words(needed)),
        });
        let parts = [scatter, is_jammed.then(|| "a misfire".into()), total, test];
        format!("{}: {}", self.notation(), list(parts.into_iter().flatten()))
    }

    /// The roll as it was understood, without its test.
    fn notation(&self) -> String {
        let terms = self.terms.iter().map(|term| (term.factor, term.notation()));
        let all = terms.chain((self.plus != 0).then(|| (self.plus, self.plus.abs().to_string())));
        let signed: String = all.map(|(sign, text)| format!(" {} {text}", if sign < 0 { '-' } else { '+' })).collect();
        signed.trim_start_matches([' ', '+']).into()
    }
}

impl Term {
    fn test_each(&self, sides: u8, needed: &Span, dice: &mut Dice) -> Step<i32> {
        let die = d(sides, |face| Reading::test(needed.contains(&face), "success", "fail"));
        let die = die.reroll(|face| self.again(face, !needed.contains(&face)));
        let successes = dice.pool(&die, self.count, 0, || {
            let text = format!("{}, needing {}", self.notation(), words(needed));
            Entry { target: target(needed), ..Entry::new("roll", SIDE, text) }
        })?;
        dice.conclude(|_| count(successes, "success"));
        Ok(successes)
    }

    fn again(&self, face: i32, has_failed: bool) -> Option<Reroll<'static>> {
        let is_named = self.rerolls.iter().any(|faces| faces.contains(&face));
        (is_named || (has_failed && self.rerolls_failures)).then_some(Reroll::Each("the roll's re-rolls"))
    }

    /// Nothing says whether a high sum is good, so its dice have no successes and add nothing to a match's luck.
    fn add_to(&self, before: Rolled, dice: &mut Dice) -> Step<Rolled> {
        let (start, entry) = (Sum { keep: self.keep, ..Sum::default() }, |text| Entry::new("roll", SIDE, text));
        let worth = |word, value| Reading::new(word, 0).with(Some(value));
        let sum = match self.die {
            Kind::Scatter => return Ok(Rolled { scatter: Some(scatter(dice)?), ..before }),
            Kind::Sided(sides) => {
                let die = d(sides, |face| worth("rolled", face)).reroll(|face| self.again(face, false));
                dice.pool(&die, self.count, start, || entry(self.notation()))?
            }
            Kind::D66 => {
                let tens = d(6, |face| worth("tens", 10 * face));
                let tens = dice.pool(&tens, 1, start, || entry("d66, its first die as the tens".into()))?;
                dice.conclude(|_| tens.total.to_string());
                dice.pool(&d(6, |face| worth("units", face)), 1, tens, || entry("With its second as the units".into()))?
            }
            Kind::Artillery => {
                let die =
                    d(
                        6,
                        |face| {
                            if face < 6 { worth("rolled", 2 * face) } else { Reading::failure("misfire").with(None) }
                        },
                    );
                let text =
                    || format!("{}, on which 1 to 5 count double and a 6 is a misfire", capital(&self.notation()));
                dice.pool(&die, self.count, start, || entry(text()))?
            }
        };
        if self.keep.is_some() {
            dice.drop_all_but(&sum.kept);
        }
        let value = sum.total * self.factor;
        dice.conclude(|_| if sum.misfire { "a misfire".into() } else { value.to_string() });
        let misfire = (self.die == Kind::Artillery).then_some(sum.misfire).max(before.misfire);
        Ok(Rolled { total: Some(before.total.unwrap_or(0) + value), misfire, ..before })
    }

    fn notation(&self) -> String {
        let dice = match (self.die, self.count) {
            (Kind::Sided(sides), count) => format!("{count}d{sides}"),
            (Kind::D66, _) => "d66".into(),
            (Kind::Scatter, _) => "scatter".into(),
            (Kind::Artillery, 1) => "artillery".into(),
            (Kind::Artillery, count) => format!("{count} artillery dice"),
        };
        let rerolls: Vec<String> =
            self.rerolls.iter().map(words).chain(self.rerolls_failures.then(|| "failures".into())).collect();
        let end = |keep: Keep| if keep.highest { "highest" } else { "lowest" };
        let options = [
            (!rerolls.is_empty()).then(|| format!("re-rolling {}", series(&rerolls))),
            self.keep.map(|keep| format!("keeping the {} {}", end(keep), keep.count)),
        ];
        let options = list(options.into_iter().flatten());
        let options = if options.is_empty() { options } else { format!(" ({options})") };
        let factor = if self.factor.abs() == 1 { String::new() } else { format!(" × {}", self.factor.abs()) };
        format!("{dice}{options}{factor}")
    }
}

/// A real scatter die points anywhere. Twelve directions are as many as a player can follow on the table.
fn scatter(dice: &mut Dice) -> Step<(ScatterFace, i32)> {
    let die = d(6, |face| {
        if face > 4 {
            Reading::new("hit", 0).with(ScatterFace::Hit)
        } else {
            Reading::new("arrow", 0).with(ScatterFace::Arrow)
        }
    });
    let face = dice.one(&die, || Entry::new("scatter", SIDE, "The scatter die, on which a 5 or a 6 is a hit"))?;
    dice.conclude(|_| face.word.into());
    let text = "Its direction on a d12, with 12 o'clock straight ahead of the player";
    let hour =
        dice.one(&d(12, |face| Reading::new("direction", 0).with(face)), || Entry::new("direction", SIDE, text))?;
    dice.conclude(|_| format!("{} o'clock", hour.value));
    Ok((face.value, hour.value))
}

/// `None` for an exact face, which a trail's target cannot say.
fn target(needed: &Span) -> Option<Target> {
    match (*needed.start(), *needed.end()) {
        (least, i32::MAX) => Some(Target::at_least("target", least)),
        (i32::MIN, most) => Some(Target::at_most("target", most)),
        _ => None,
    }
}

fn words(span: &Span) -> String {
    target(span).map_or_else(|| format!("each {}", span.start()), |target| target.need().to_string())
}
