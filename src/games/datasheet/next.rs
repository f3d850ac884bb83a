//! What may follow a fight.

use serde_json::Value;

use crate::games::Next;

pub fn after_a_fight(resolution: &str, input: &Value, outcome: &Value) -> Vec<Next> {
    if resolution != "clash" || outcome["destroyed"] == true || outcome["attacker_destroyed"] == true {
        return Vec::new();
    }
    let back = (input["strikes_back"] != true).then(|| Next::back("Strike back", "clash"));
    let again = Next::onward("Next round", "clash").keeping("strikes_back", input).in_a_new_round();
    back.into_iter().chain([again]).collect()
}
