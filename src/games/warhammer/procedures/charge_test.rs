//! Whether a charge reaches a target that stands still.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Flow, Procedure};
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::combat::charges::{AFRAID, CHARGER_AFTER, Charge, ChargeMove, MOVED, SUCCESS, TargetMove};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::unit::{LAYOUTS, Unit};
use crate::games::{Definition, Inches, Side};
use crate::input::{Findings, Layout};

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ChargeTestInput {
    /// Needs `movement`.
    charger: Unit,
    /// Inches to the target. A fraction is not rounded.
    #[schema(value_type = f64, minimum = 0, maximum = 1000)]
    distance: Inches,
    #[schema(default = false)]
    difficult_terrain: bool,
    /// Only its rules and its Unit Strength are read, for Fear.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Unit>,
}

pub struct ChargeTest {
    charge: Charge,
    refusals: Vec<Refusal>,
}

impl Definition for ChargeTest {
    type Charts = Edition;
    type Input = ChargeTestInput;

    const NAME: &str = "charge-test";
    const SUMMARY: &str = "A unit rolls to reach its target";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        AFRAID.column,
        SUCCESS.column,
        MOVED.column,
        CHARGER_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("charger")];
    const HEADLINE: &[&str] = &["success"];
    const LAYOUTS: &[Layout] = &LAYOUTS;

    fn example() -> Value {
        json!({"charger": {"movement": 7, "swiftstride": true}, "distance": 14.5})
    }

    fn check(input: &mut ChargeTestInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let charger = input.charger.check("charger", "/input/charger", edition, findings);
        let target = input.target.as_mut().map(|target| target.check("charger", "/input/target", edition, findings));
        let charge = Charge::new(charger, target.as_ref(), input.distance, input.difficult_terrain, findings);
        Some(Self { refusals: charge.refusals(), charge })
    }
}

impl Procedure for ChargeTest {
    fn run(&self, flow: Flow<()>) {
        let (allowed, charger) = (self.refusals.is_empty(), &self.charge.unit);
        judge(flow, charger.side, &self.refusals)
            .step(|(), dice| Ok(allowed && self.charge.is_afraid(dice)?))
            .report(AFRAID, |&afraid| self.charge.tests_for_fear().then_some(afraid))
            .step(|&afraid, dice| {
                if allowed && !afraid { self.charge.roll(TargetMove::Stands, dice) } else { Ok(ChargeMove::default()) }
            })
            .report(SUCCESS, |charge| charge.reached)
            .report(MOVED, |charge| charge.moved)
            .show(CHARGER_AFTER, |charge| {
                charger.after(if allowed { charge.after(charger, charger.now) } else { charger.now })
            })
            .summarise(|charge, _| match charge.reached {
                _ if !allowed => refusal(&self.refusals),
                true => format!("The charge succeeds: it moves {}", charge.moved),
                false => format!("The charge fails: it moves {}", charge.moved),
            });
    }
}
