//! What may follow a roll.

use serde_json::Value;

use crate::games::Next;

pub fn after(resolution: &str, input: &Value, outcome: &Value) -> Vec<Next> {
    let is_in_play = |side: &str| outcome[format!("{side}_after")]["destroyed"] != true;
    if !is_in_play("attacker") || !is_in_play("defender") {
        return Vec::new();
    }
    let onward = |label, resolution| Next::onward(label, resolution).keeping("facing", input);
    let mut next = match resolution {
        "impact" | "overrun" => vec![onward("Clash", "clash")],
        "clash" | "trample" => vec![Next::back("Strike back", "clash"), onward("Next round", "clash").in_a_new_round()],
        "engagement" => vec![onward("Next round", "engagement").keeping("strike_back", input).in_a_new_round()],
        _ => return Vec::new(),
    };
    if outcome["defender_after"]["broken"] == true {
        next.push(
            Next::new("Rally", "rally", &[("regiment", "defender"), ("enemy", "attacker")]).with("in_combat", true),
        );
    }
    next
}
