//! Whether a charge reaches a target that stands still.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Flow, Procedure};
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::games::warhammer::combat::{CHARGER_AFTER, Charge, ChargeMove, MOVED, Refusal, SUCCESS, TargetMove};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::unit::Unit;
use crate::games::{Definition, Inches, Side};
use crate::input::Findings;

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ChargeTestInput {
    /// Needs `movement`.
    charger: Unit,
    /// Inches to the target. A fraction is not rounded.
    #[schema(value_type = f64, minimum = 0, maximum = 1000)]
    distance: Inches,
    #[schema(default = false)]
    difficult_terrain: bool,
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
    const OUTCOME: &[Column] =
        &[ALLOWED.column, reasons::<Refusal>().column, SUCCESS.column, MOVED.column, CHARGER_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("charger")];
    const HEADLINE: &[&str] = &["success"];

    fn example() -> Value {
        json!({"charger": {"movement": 7, "swiftstride": true}, "distance": 14.5})
    }

    fn check(input: &mut ChargeTestInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let charger = input.charger.check("charger", "/input/charger", edition, findings);
        let charge = Charge::new(charger, input.distance, input.difficult_terrain, findings);
        Some(Self { refusals: charge.refusals(), charge })
    }
}

impl Procedure for ChargeTest {
    fn run(&self, flow: Flow<()>) {
        let (allowed, charger) = (self.refusals.is_empty(), &self.charge.unit);
        judge(flow, charger.side, &self.refusals)
            .step(
                |(), dice| if allowed { self.charge.roll(TargetMove::Stands, dice) } else { Ok(ChargeMove::default()) },
            )
            .report(SUCCESS, |charge| charge.reached)
            .report(MOVED, |charge| charge.moved)
            .show(
                CHARGER_AFTER,
                |charge| if allowed { charge.after(&charger.profile) } else { charger.profile.clone() },
            )
            .summarise(|charge, _| match charge.reached {
                _ if !allowed => refusal(&self.refusals),
                true => format!("The charge succeeds: it moves {}", charge.moved),
                false => format!("The charge fails: it moves {}", charge.moved),
            });
    }
}
