//! A whole fight.

use serde_json::{Value, json};

use super::printed::lancers;
use super::{EIGHTH, OLD_WORLD, odds, soldier, table};
use crate::rules::support::checks::{chance, check_odds};
use crate::rules::support::{Umpire, items};

#[test]
fn a_charge_leads_to_a_round_a_break_test_and_a_pursuit() {
    let attacker = soldier(json!({"movement": 4, "standard_bearer": true}));
    let defender = soldier(json!({"attacks": 0, "unbreakable": false}));
    let input = json!({"attacker": attacker, "defender": defender, "distance": 8, "rounds": 1});
    let fate =
        |fate: &str| json!({"charge_success": true, "rounds_fought": 1, "winner": "attacker", "defender_fate": fate});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "engagement",
            &input,
            &[
                (json!({}), &[1, 2], json!({"charge_success": false, "rounds_fought": 0, "winner": "draw"})),
                (json!({}), &[4, 4, 4, 4], fate("destroyed")),
                (json!({}), &[4, 4, 1, 6, 6, 3, 3, 2, 2], fate("fleeing")),
                (json!({}), &[4, 4, 1, 6, 6, 3, 3, 3, 3], fate("destroyed")),
            ],
        );
    }
}

#[test]
fn a_lance_counts_only_in_the_round_of_its_charge() {
    let rider =
        soldier(json!({"troop_type": "heavy_cavalry", "equipment": ["Lance"], "charged": true, "charge_distance": 3}));
    let input = json!({"attacker": rider, "defender": soldier(json!({"attacks": 0, "wounds": 5})), "rounds": 2});
    let after = json!({"rounds_fought": 2, "defender_after": {"wounds_taken": 1}});
    table(OLD_WORLD, "engagement", &input, &[(json!({}), &[4, 2, 4, 3], after)]);
}

#[test]
fn one_round_between_units_that_never_run_has_a_clashs_casualties() {
    let unit = soldier(json!({"models": 10, "width": 5}));
    for ruleset in [EIGHTH, OLD_WORLD] {
        let clash = odds(ruleset, "clash", json!({"attacker": unit, "defender": unit}));
        let whole = odds(ruleset, "engagement", json!({"attacker": unit, "defender": unit, "rounds": 1}));
        for row in items(&clash["defender_casualties"]["distribution"]) {
            let of = |odds: &Value| chance(&odds["defender_casualties"], &row["value"]);
            assert!((of(&whole) - of(&clash)).abs() < 1e-9, "{ruleset}: {row}");
        }
    }
}

#[test]
fn three_rounds_between_usual_units_fit_the_budget() {
    let spears = "20 Spearmen, 5 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, thrusting spears, light armour, Horde";
    let input = json!({"attacker": lancers(), "defender": spears, "distance": 11, "rounds": 3});
    check_odds(&Umpire::new().ask("old-world/engagement/odds", json!({"input": input})).ok());
}

#[test]
fn a_pursuer_that_catches_its_enemy_tests_for_fear_again_and_hates_no_more() {
    let attacker = soldier(json!({"standard_bearer": true, "special_rules": ["Hatred"]}));
    let defender = soldier(json!({
        "troop_type": "light_cavalry", "attacks": 0, "unbreakable": false, "special_rules": ["Fear", "Stubborn"],
    }));
    let input = json!({"attacker": attacker, "defender": defender, "first_round": true, "rounds": 2});
    // Round 1: Fear, a miss and its re-roll, the fall back and the pursuit. Round 2: Fear, a miss and the break test.
    let dice = [1, 1, 1, 1, 1, 1, 6, 6, 1, 1, 1, 1, 1];
    table(OLD_WORLD, "engagement", &input, &[(json!({}), &dice, json!({"rounds_fought": 2}))]);
}
