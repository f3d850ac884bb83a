//! A damage roll by itself, as after a shot or a spell.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Field, Flow, Procedure};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::combat::{Characteristic, DamageResult, DamageRoll, REASONS, Refusal, Verdict};
use crate::games::confrontation::fighter::{FIGHTER_LAYOUT, Fighter, Wound};
use crate::games::confrontation::wound_chart::Location;
use crate::games::verdict::ALLOWED;
use crate::games::{ATTACKER_AND_DEFENDER, Definition, POINTS_LOST, Side};
use crate::input::{Findings, Layout};

const LOCATION: Field<Location> = Field::scalar("location", "Where it lands, unless a double 6 kills.").optional();
const DAMAGE: Field<i32> = Field::scalar("damage", "The higher die + STR − RES.").optional();
const WOUND: Field<Wound> = Field::scalar("wound", "The wound that this roll gives.");
const DEFENDER_WOUND: Field<Wound> = Field::scalar("defender_wound", "Its wound now, with the one that it had.");
const KILLED: Field<bool> = Field::scalar("killed", "Whether the defender is now dead.");
const DEFENDER_AFTER: Field<Fighter> = Field::object("defender_after", "The defender as it now stands.");

#[derive(Deserialize, Serialize, ToSchema)]
pub struct DamageInput {
    /// It needs `strength`. For a shot or a spell, give that one's Strength.
    attacker: Fighter,
    /// It needs `resilience`.
    defender: Fighter,
}

pub struct Damage {
    names: [String; 2],
    strength: Characteristic,
    resilience: i32,
    defender: Fighter,
    charts: Arc<Charts>,
    verdict: Verdict,
}

impl Definition for Damage {
    type Charts = Charts;
    type Input = DamageInput;

    const NAME: &str = "damage";
    const SUMMARY: &str = "One damage roll, and the wound that it leaves";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        REASONS,
        LOCATION.column,
        DAMAGE.column,
        WOUND.column,
        DEFENDER_WOUND.column,
        KILLED.column,
        POINTS_LOST.column,
        DEFENDER_AFTER.column,
    ];
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["wound", "defender_wound", "killed"];
    const LAYOUTS: &[Layout] = &[FIGHTER_LAYOUT];

    fn example() -> Value {
        json!({
            "attacker": {"name": "Ogre", "strength": 9},
            "defender": {"name": "Guard", "resilience": 6, "wound": "light"},
        })
    }

    fn check(input: &mut DamageInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let DamageInput { attacker, defender } = &*input;
        let strength = findings.need(attacker.strength, "/input/attacker", "strength");
        let resilience = findings.need(defender.resilience, "/input/defender", "resilience");
        let mut verdict = Verdict::default();
        verdict.refuse_if(!attacker.is_alive() || !defender.is_alive(), Refusal::Killed);
        Some(Self {
            names: [attacker.called("Attacker"), defender.called("Defender")],
            strength: Characteristic::plain("STR", strength?).with_wound(attacker.wound),
            resilience: resilience?,
            defender: defender.clone(),
            charts: Arc::clone(charts),
            verdict,
        })
    }
}

impl Procedure for Damage {
    fn run(&self, flow: Flow<()>) {
        let ([striker, target], wound) = (&self.names, self.defender.wound);
        let (strength, resilience) = (self.strength, self.resilience);
        let damage_roll = DamageRoll { side: "attacker", striker, strength, target, resilience, wound };
        let now = |rolled: &DamageResult| wound.and(rolled.wound);
        self.verdict
            .judge(flow, "attacker")
            .step(|(), dice| {
                if self.verdict.allows() { damage_roll.roll(&self.charts, dice) } else { Ok(DamageResult::default()) }
            })
            .report(LOCATION, |rolled| rolled.location)
            .report(DAMAGE, |rolled| rolled.damage)
            .report(WOUND, |rolled| rolled.wound)
            .report(DEFENDER_WOUND, now)
            .report(KILLED, |rolled| now(rolled) == Wound::Killed)
            .report(POINTS_LOST, |rolled| self.defender.points_lost(now(rolled)))
            .show(DEFENDER_AFTER, |rolled| self.defender.with_wound(now(rolled)))
            .summarise(|rolled, _| self.verdict.summary(|| format!("{target}: {}", now(rolled).words())));
    }
}
