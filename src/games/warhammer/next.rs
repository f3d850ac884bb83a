//! What may follow a roll.

use serde_json::Value;

use crate::games::Next;

pub fn after(resolution: &str, input: &Value, outcome: &Value) -> Vec<Next> {
    let result = outcome["result"].as_str().unwrap_or_default();
    let retreats = matches!(result, "breaks" | "flees" | "falls_back" | "gives_ground");
    let retreat = |unit| {
        let label = if matches!(result, "breaks" | "flees") { "Flee" } else { "Fall back" };
        vec![Next::new(label, "pursuit", &[("loser", unit)]).with("result", result)]
    };
    match resolution {
        "charge-reaction" if outcome["combat"] == true => {
            vec![
                Next::new("Fight", "clash", &[("attacker", "charger"), ("defender", "defender")])
                    .keeping("facing", input),
            ]
        }
        // With several units a side, the table decides who pursues whom.
        "clash" if input["attacker"].is_object() && input["defender"].is_object() => {
            let (winner, loser) =
                if outcome["winner"] == "defender" { ("defender", "attacker") } else { ("attacker", "defender") };
            let pursue =
                |label| Next::new(label, "pursuit", &[("winner", winner), ("loser", loser)]).with("result", result);
            let overrun = |label| Next::new(label, "overrun", &[("unit", winner)]).with("wiped_out_enemy", true);
            match result {
                "gives_ground" => vec![pursue("Follow up"), pursue("Restrain").with("restrain", true)],
                _ if retreats => vec![pursue("Pursue"), pursue("Restrain").with("restrain", true)],
                "wiped_out" => vec![overrun("Overrun"), overrun("Restrain").with("restrain", true)],
                _ => {
                    let again = Next::onward("Fight on", "clash").keeping("facing", input);
                    vec![again.with("challenge", outcome["challenge_after"].clone())]
                }
            }
        }
        "pursuit" if outcome["caught"] == true && outcome["destroyed"] == false => {
            vec![Next::new("Fight on", "clash", &[("attacker", "winner"), ("defender", "loser")])]
        }
        "shoot" if retreats => retreat("defender"),
        "spell" if retreats => retreat("target"),
        "morale-check" if retreats => retreat(""),
        _ => Vec::new(),
    }
}
