//! A regiment at the start of the next round, so that a caller need not know what lasts and what does not.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Entry, Flow, Procedure};
use crate::games::conquest::combat::BROKEN;
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{REGIMENT_AFTER, REGIMENT_LAYOUTS, Regiment};
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout};

#[derive(Deserialize, Serialize, ToSchema)]
pub struct NewRoundInput {
    /// As the last round left it.
    regiment: Regiment,
}

pub struct NewRound(Regiment);

impl Definition for NewRound {
    type Charts = Edition;
    type Input = NewRoundInput;

    const NAME: &str = "new-round";
    const SUMMARY: &str = "A regiment begins a new round, without what lasted only for the last";
    const OUTCOME: &[Column] = &[BROKEN.column, REGIMENT_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("regiment")];
    const HEADLINE: &[&str] = &["broken"];
    const LAYOUTS: &[Layout] = REGIMENT_LAYOUTS;

    fn example() -> Value {
        json!({"regiment": {"stands": 4, "stands_at_round_start": 6, "wounds_taken": 1, "inspired": true, "charged": true}})
    }

    fn check(input: &mut NewRoundInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        Some(Self(input.regiment.check("/input/regiment", edition, findings).begin_a_round(edition)))
    }
}

impl Procedure for NewRound {
    fn run(&self, flow: Flow<()>) {
        let state = match self.0 {
            Regiment { destroyed: true, .. } => "It is destroyed",
            Regiment { broken: true, .. } => "It is still broken",
            _ => "It is not broken",
        };
        let text = format!("A new round: its flags and active rules are cleared. {state}");
        flow.tell(|()| Entry::new("new_round", "regiment", text.clone()))
            .report(BROKEN, |()| self.0.broken)
            .show(REGIMENT_AFTER, |()| self.0.clone())
            .summarise(|(), _| text.clone());
    }
}
