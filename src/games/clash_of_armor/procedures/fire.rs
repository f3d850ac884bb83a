//! One stand fires at one stand.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Entry, Field, Flow, Procedure, Target};
use crate::games::clash_of_armor::charts::Charts;
use crate::games::clash_of_armor::combat::{Armour, Firepower, Penetration};
use crate::games::clash_of_armor::input::ArmourException;
use crate::games::{Definition, Side};
use crate::input::{Findings, NoticeCode};
use crate::words::{count, spaced};

const SIDE: &str = "attacker";
const EFFECT: Field<i32> = Field::scalar("effect", "The number from the Fire Results Table.");
const FINAL_CASUALTY_VALUE: Field<i32> = Field::scalar("final_casualty_value", "The casualty value after modifiers.");
const POTENTIAL_HITS: Field<i32> = Field::scalar("potential_hits", "The effect over the final casualty value.");
const HITS: Field<i32> = Field::scalar("hits", "The hits that score.");
const SUPPRESSED: Field<bool> = Field::scalar("suppressed", "Whether suppression fire succeeded.");
const FINAL_PENETRATION: Field<i32> = Field::scalar("final_penetration", "Anti-armour fire only.").optional();

#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct FireInput {
    #[schema(default = "anti_personnel")]
    mode: FireMode,
    /// At this range.
    #[schema(minimum = 0, maximum = 100)]
    fire_value: i32,
    #[schema(minimum = 0, maximum = 100)]
    casualty_value: i32,
    #[schema(default = false)]
    target_moving: bool,
    /// For smoke and the like.
    #[schema(minimum = -100, maximum = 100, default = 0)]
    casualty_modifier: i32,
    /// At this range. Anti-armour fire needs it, and both armour values.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    penetration: Option<i32>,
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    front_armour: Option<i32>,
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    side_armour: Option<i32>,
    #[schema(default = "front")]
    aspect: Aspect,
    #[schema(max_items = 10)]
    #[serde(default)]
    armour_exceptions: Vec<ArmourException>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
enum FireMode {
    AntiPersonnel,
    Suppression,
    AntiArmour,
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Aspect {
    Front,
    FrontQuarter,
    Side,
}

pub struct Fire {
    input: FireInput,
    charts: Arc<Charts>,
    firepower: Firepower,
    casualty: Target,
    /// For anti-armour fire: the final penetration, and the armour that it must get through.
    armour: Option<(i32, Armour)>,
}

impl Definition for Fire {
    type Charts = Charts;
    type Input = FireInput;

    const NAME: &str = "fire";
    const SUMMARY: &str = "One stand fires at another: anti-personnel, suppression or anti-armour";
    const OUTCOME: &[Column] = &[
        FINAL_CASUALTY_VALUE.column,
        FINAL_PENETRATION.column,
        EFFECT.column,
        POTENTIAL_HITS.column,
        SUPPRESSED.column,
        HITS.column,
    ];
    const SIDES: &[Side] = &[Side::acting("attacker").without_unit()];
    const HEADLINE: &[&str] = &["hits", "effect"];

    fn example() -> Value {
        json!({
            "mode": "anti_armour", "fire_value": 9, "casualty_value": 6, "penetration": 13, "front_armour": 14,
            "side_armour": 6, "aspect": "front_quarter", "armour_exceptions": [{"roll": 7, "armour": 9}],
        })
    }

    fn check(input: &mut FireInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let firepower = Firepower::check(input.fire_value, &charts.fire_results_table, "/input/fire_value", findings);
        let mut armour = None;
        if input.mode == FireMode::AntiArmour {
            let values = [
                (input.penetration, "penetration"),
                (input.front_armour, "front_armour"),
                (input.side_armour, "side_armour"),
            ];
            let [penetration, front, side] = values.map(|(value, field)| findings.need(value, "/input", field));
            let (penetration, front, side, chart) = (penetration?, front?, side?, charts.quarter_chart);
            armour = Some(match input.aspect {
                Aspect::Front => (penetration, Armour::One("front", front)),
                Aspect::Side => (penetration, Armour::One("side", side)),
                Aspect::FrontQuarter => {
                    (penetration * chart.penetration_percent / 100, Armour::Quarter { front, side, chart })
                }
            });
        } else if input.penetration.or(input.front_armour).or(input.side_armour).is_some() {
            findings.notice(NoticeCode::NotApplied, "Penetration and armour count only with `mode: anti_armour`.");
        }
        let casualty = Target::at_least("casualty value", input.casualty_value)
            .plus("modifier", input.casualty_modifier)
            .plus("moving", -i32::from(input.target_moving))
            .no_lower_than(1, "as it is at least 1");
        Some(Self { input: input.clone(), charts: Arc::clone(charts), firepower: firepower?, casualty, armour })
    }
}

impl Fire {
    fn suppresses(&self) -> bool {
        self.input.mode == FireMode::Suppression
    }

    /// Hits before any armour.
    fn hits(&self, effect: i32) -> i32 {
        if self.suppresses() {
            self.charts.suppression_chart.hits(effect, self.casualty.value)
        } else {
            effect / self.casualty.value
        }
    }

    fn suppressed(&self, effect: i32) -> bool {
        self.suppresses() && effect >= self.charts.suppression_chart.threshold(self.casualty.value)
    }

    fn hits_entry(&self, effect: i32) -> Entry {
        let (casualty, chart) = (self.casualty.value, &self.charts.suppression_chart);
        let hits = count(self.hits(effect), if self.armour.is_some() { "potential hit" } else { "hit" });
        let mut text = if self.suppresses() {
            let (least, each) = (chart.threshold(casualty), chart.effect_for_a_hit(casualty));
            let state = if self.suppressed(effect) { "suppressed" } else { "not suppressed" };
            format!(
                "Effect {effect} against {casualty} ({}); {least} suppresses and each {each} is a hit: {state}, {hits}",
                self.casualty.working()
            )
        } else {
            format!("Effect {effect} ÷ {casualty} ({}): {hits}", self.casualty.working())
        };
        if let (Some((cut, Armour::Quarter { chart, .. })), Some(full)) = (self.armour, self.input.penetration) {
            text += &format!(". The front quarter cuts penetration {full} to {}%: {cut}", chart.penetration_percent);
        }
        Entry::new("hits", SIDE, text)
    }
}

impl Procedure for Fire {
    fn run(&self, flow: Flow<()>) {
        let describe = || format!("Fire value {}, {} fire", self.input.fire_value, spaced(self.input.mode));
        let mut hits = flow
            .report(FINAL_CASUALTY_VALUE, |()| self.casualty.value)
            .report(FINAL_PENETRATION, |()| self.armour.map(|(penetration, _)| penetration))
            .step(|(), dice| {
                if self.suppresses() {
                    dice.relies_on("suppression_chart");
                }
                if let Some((_, Armour::Quarter { .. })) = self.armour {
                    dice.relies_on("quarter_chart");
                }
                self.firepower.roll(SIDE, |effect| self.hits(effect), describe, dice)
            })
            .tell(|&effect| self.hits_entry(effect))
            .report(EFFECT, |&effect| effect)
            .report(POTENTIAL_HITS, |effect| effect / self.casualty.value)
            .report(SUPPRESSED, |&effect| self.suppressed(effect))
            .map(|&effect| self.hits(effect));
        if let Some((value, plate)) = self.armour {
            hits = Penetration { side: SIDE, value, plate, exceptions: &self.input.armour_exceptions }.resolve(hits);
        }
        hits.report(HITS, |&hits| hits).summarise(|&hits, outcome| {
            let suppressed = if outcome.get(SUPPRESSED) { ", suppressed" } else { "" };
            format!("Effect {}: {}{suppressed}", outcome.get(EFFECT), count(hits, "hit"))
        });
    }
}
