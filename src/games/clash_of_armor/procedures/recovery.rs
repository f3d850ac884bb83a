//! After a successful recovery activation: an element sheds fatigue, and perhaps a hit.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target, d};
use crate::games::clash_of_armor::charts::{Charts, RecoveryChart};
use crate::games::clash_of_armor::input::{ELEMENT_AFTER, Element, ElementRefusal, SIDE};
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::games::{Definition, Side};
use crate::input::Findings;

const MOST_FATIGUE_REMOVED: i32 = 3;

const RESULT: Field<RecoveryResult> = Field::scalar("result", "What became of its hits.");
const FATIGUE_REMOVED: Field<i32> = Field::scalar("fatigue_removed", "Up to 3.");
const FATIGUE: Field<i32> = Field::scalar("fatigue", "Its fatigue now.");
const HITS: Field<i32> = Field::scalar("hits", "Its hits now.");
const PERMANENT_HITS: Field<i32> = Field::scalar("permanent_hits", "How many of those are permanent.");

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum RecoveryResult {
    HitRemoved,
    HitPermanent,
    NoChange,
}

impl RecoveryResult {
    fn words(self) -> &'static str {
        match self {
            Self::HitRemoved => "one hit is removed",
            Self::HitPermanent => "one hit becomes permanent",
            Self::NoChange => "no hit is removed",
        }
    }
}

pub struct Recovery {
    element: Element,
    target: Target,
    chart: RecoveryChart,
}

impl Definition for Recovery {
    type Charts = Charts;
    type Input = Element;

    const NAME: &str = "recovery";
    const SUMMARY: &str = "An element sheds fatigue, and rolls to shed a hit";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<ElementRefusal>().column,
        RESULT.column,
        FATIGUE_REMOVED.column,
        FATIGUE.column,
        HITS.column,
        PERMANENT_HITS.column,
        ELEMENT_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("element").without_unit()];
    const HEADLINE: &[&str] = &["result"];

    fn example() -> Value {
        json!({"morale_level": 5, "fatigue": 4, "hits": 2})
    }

    fn check(element: &mut Element, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let target = Target::at_most("morale level", element.need_morale("/input", findings)?);
        Some(Self { element: element.clone(), target, chart: charts.recovery_chart })
    }
}

impl Recovery {
    fn fatigue_removed(&self) -> i32 {
        if self.element.is_eliminated() { 0 } else { self.element.fatigue.min(MOST_FATIGUE_REMOVED) }
    }

    fn roll(&self, dice: &mut Dice) -> Step<RecoveryResult> {
        let Element { engaged, hits, permanent_hits, .. } = self.element;
        if engaged || hits == permanent_hits {
            let why = if engaged { "it is engaged" } else { "it has no hit that can be removed" };
            dice.tell(|| Entry::new("recovery", SIDE, format!("It makes no roll, as {why}")))?;
            return Ok(RecoveryResult::NoChange);
        }
        let permanent_from = (self.target.value + self.chart.permanent_margin).min(self.chart.permanent_face);
        let die = d(10, |face| {
            let result = match face {
                _ if self.target.passes(face) => RecoveryResult::HitRemoved,
                _ if face >= permanent_from => RecoveryResult::HitPermanent,
                _ => RecoveryResult::NoChange,
            };
            Reading::judged(result.into(), result == RecoveryResult::HitRemoved).with(result)
        });
        let subject = || format!("A failure of {permanent_from} or more makes a hit permanent. One is removed on");
        let result = dice.one(&die, || Entry::against("recovery", SIDE, subject(), &self.target))?.value;
        dice.conclude_die(|_| format!("so {}", result.words()));
        if result != RecoveryResult::HitRemoved {
            dice.relies_on("recovery_chart");
        }
        Ok(result)
    }

    fn after(&self, result: RecoveryResult) -> Element {
        Element {
            fatigue: self.element.fatigue - self.fatigue_removed(),
            hits: self.element.hits - i32::from(result == RecoveryResult::HitRemoved),
            permanent_hits: self.element.permanent_hits + i32::from(result == RecoveryResult::HitPermanent),
            ..self.element.clone()
        }
    }
}

impl Procedure for Recovery {
    fn run(&self, flow: Flow<()>) {
        let shed = || match self.element.fatigue {
            0 => "The element has no fatigue to shed".into(),
            fatigue => format!("The element sheds {} of its {fatigue} fatigue", self.fatigue_removed()),
        };
        let refusals = self.element.refusals();
        judge(flow, SIDE, &refusals)
            .step(|(), dice| {
                if !refusals.is_empty() {
                    return Ok(RecoveryResult::NoChange);
                }
                dice.tell(|| {
                    Entry::new("fatigue", SIDE, format!("{}. Up to {MOST_FATIGUE_REMOVED} goes with no die", shed()))
                })?;
                self.roll(dice)
            })
            .report(RESULT, |&result| result)
            .report(FATIGUE_REMOVED, |_| self.fatigue_removed())
            .report(FATIGUE, |&result| self.after(result).fatigue)
            .report(HITS, |&result| self.after(result).hits)
            .report(PERMANENT_HITS, |&result| self.after(result).permanent_hits)
            .show(ELEMENT_AFTER, |&result| self.after(result))
            .summarise(|&result, _| {
                if refusals.is_empty() { format!("{}, and {}", shed(), result.words()) } else { refusal(&refusals) }
            });
    }
}
