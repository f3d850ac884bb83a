//! Leadership, break, panic and rally tests.

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD, Row, refused, table};
use crate::rules::support::{Umpire, assert_holds, notices, with};

fn result(result: &str) -> Value {
    json!({"result": result})
}

#[track_caller]
fn tests(ruleset: &str, test: &str, rows: &[Row]) {
    table(ruleset, "morale-check", &json!({"test": test, "leadership": 7}), rows);
}

#[test]
fn a_test_uses_the_best_leadership_in_range() {
    let general = |more: Value| json!({"general": with(json!({"leadership": 9}), more)});
    for ruleset in [EIGHTH, OLD_WORLD] {
        tests(
            ruleset,
            "leadership",
            &[
                (json!({}), &[3, 4], json!({"passed": true, "result": "passes"})),
                (json!({}), &[4, 4], json!({"passed": false, "result": "fails"})),
                (json!({"leadership": 0}), &[1, 1], result("passes")),
                (json!({"leadership_modifier": 5}), &[5, 5], result("passes")),
                (json!({"leadership_modifier": 5}), &[5, 6], result("fails")),
                (json!({"champion_leadership": 8}), &[4, 4], result("passes")),
                (general(json!({"leadership": 5})), &[3, 4], result("passes")),
                (general(json!({"distance": 12})), &[4, 5], result("passes")),
                (general(json!({"distance": 12.5})), &[4, 5], result("fails")),
                (general(json!({"distance": 18, "large_target": true})), &[4, 5], result("passes")),
                (general(json!({"distance": 19, "large_target": true})), &[4, 5], result("fails")),
                (general(json!({"fleeing": true})), &[4, 5], result("fails")),
            ],
        );
    }
}

#[test]
fn only_the_old_world_always_fails_a_double_six() {
    let umpire = Umpire::new();
    let body = json!({"input": {"leadership": 10, "leadership_modifier": 2}, "house_rules": {"highest_leadership": 12}, "dice": [6, 6]});
    for (ruleset, passed) in [(EIGHTH, true), (OLD_WORLD, false)] {
        assert_eq!(umpire.ask(&format!("{ruleset}/morale-check"), body.clone()).ok()["outcome"]["passed"], passed);
    }
}

#[test]
fn a_battle_standard_and_cold_blood_help_in_the_tests_that_the_edition_names() {
    let (standard, cold) = (json!({"battle_standard": true}), json!({"cold_blooded": true}));
    tests(
        EIGHTH,
        "leadership",
        &[
            (standard.clone(), &[6, 6, 1, 2], result("passes")),
            (standard.clone(), &[6, 6, 6, 6], result("fails")),
            (json!({"battle_standard_bearer": {"distance": 12}}), &[6, 6, 1, 2], result("passes")),
            (json!({"battle_standard_bearer": {"distance": 13}}), &[6, 6], result("fails")),
            (json!({"battle_standard_bearer": {"fleeing": true}}), &[6, 6], result("fails")),
            (json!({"carries_battle_standard": true}), &[6, 6, 1, 2], result("passes")),
            (cold.clone(), &[6, 3, 4], result("passes")),
        ],
    );
    tests(
        OLD_WORLD,
        "leadership",
        &[
            (standard.clone(), &[6, 6], result("fails")),
            (cold.clone(), &[6, 3], result("fails")),
            (json!({"cold_blooded": true, "cause": "fear"}), &[6, 3, 4], result("passes")),
            (json!({"cold_blooded": true, "cause": "terror"}), &[6, 3, 4], result("passes")),
        ],
    );
    tests(
        OLD_WORLD,
        "panic",
        &[(standard.clone(), &[6, 6, 1, 2], result("holds")), (cold.clone(), &[6, 3, 4], result("holds"))],
    );
    tests(OLD_WORLD, "rally", &[(standard, &[6, 6, 1, 2], result("rallies")), (cold, &[6, 3], result("flees"))]);
}

#[test]
fn a_rerolled_test_shows_all_its_dice_rerolled() {
    let (umpire, route) = (Umpire::new(), "warhammer-8/morale-check");
    let input = json!({"leadership": 7, "battle_standard": true, "cold_blooded": true});
    let (old, because) = (json!({"result": "rerolled", "reroll_of": null}), "battle standard");
    let new = |of: i32, result: &str| json!({"reroll_of": of, "because": because, "result": result});
    let dice = json!([old, old, old, new(0, "pass"), new(1, "dropped"), new(2, "pass")]);
    let test = &umpire.roll(route, &input, &[4, 4, 5, 2, 6, 5])["trail"][0];
    assert_holds(test, json!({"dice": dice, "successes": 1, "target": {"value": 7}}));
    assert!((test["expected"].as_f64().unwrap() - (1.0 - (42.0_f64 / 216.0).powi(2))).abs() < 1e-9);

    let short = umpire.ask(route, json!({"input": input, "dice": [4, 4, 5, 2]})).problem(422, "more_dice_needed");
    assert_holds(&short["needed"], json!({"count": 2, "sides": 6, "because": because}));
}

#[test]
fn an_eighth_edition_break_test_counts_the_gap_unless_the_unit_is_steadfast() {
    let against = |models: i32, width: i32| json!({"lost_by": 7, "models": 30, "width": 6, "enemies": [{"models": 12, "width": 5}, {"models": models, "width": width}]});
    let fled = json!({"passed": false, "result": "breaks", "unit_after": {"fleeing": true, "in_combat": null}});
    tests(
        EIGHTH,
        "break",
        &[
            (json!({"lost_by": 2}), &[2, 3], json!({"passed": true, "result": "holds"})),
            (json!({"lost_by": 2, "in_combat": true}), &[3, 3], fled),
            (json!({"lost_by": 0}), &[], json!({"reasons": ["draw"], "result": "no_test", "passed": null})),
            (json!({"leadership": 5, "lost_by": 10}), &[1, 1], result("holds")),
            (json!({"leadership": 5, "lost_by": 10}), &[1, 2], result("breaks")),
            (against(1, 1), &[3, 4], result("holds")),
            (against(1, 1), &[4, 4], result("breaks")),
            (against(28, 6), &[3, 4], result("holds")),
            (against(29, 6), &[3, 4], result("breaks")),
            (against(40, 4), &[3, 4], result("holds")),
            (json!({"lost_by": 7, "steadfast": true, "disrupted": true}), &[3, 4], result("holds")),
        ],
    );
    let record =
        Umpire::new().roll("warhammer-8/morale-check", &with(against(1, 1), json!({"leadership": 7})), &[3, 4]);
    assert_eq!(record["trail"][0]["text"], "5 ranks against 2: steadfast");
    assert_eq!(record["trail"][1]["target"]["value"], 7);
}

#[test]
fn an_old_world_break_test_has_three_results() {
    let input = json!({"leadership": 7, "lost_by": 3});
    let outnumbered = |enemy: i32| json!({"unit_strength": 10, "enemy_unit_strength": enemy});
    let standard = |choice: Value| json!({"battle_standard": true, "break_reroll": choice});
    table(
        OLD_WORLD,
        "morale-check",
        &input,
        &[
            (json!({}), &[1, 3], json!({"result": "gives_ground", "passed": true})),
            (json!({}), &[3, 4], json!({"result": "falls_back", "passed": true, "unit_after": {"fleeing": null}})),
            (json!({}), &[4, 4], json!({"result": "breaks", "passed": false})),
            (json!({"lost_by": 9}), &[1, 1], result("gives_ground")),
            (json!({"steadfast": true}), &[3, 4], result("falls_back")),
            (outnumbered(20), &[3, 4], result("falls_back")),
            (outnumbered(21), &[3, 4], result("breaks")),
            (outnumbered(21), &[1, 3], result("gives_ground")),
            (
                json!({"stubborn": true, "unit_strength": 1, "enemy_unit_strength": 9}),
                &[],
                json!({"result": "falls_back", "unit_after": {"stubborn_used": true}}),
            ),
            (json!({"stubborn": true, "stubborn_used": true}), &[4, 4], result("breaks")),
            (json!({"stubborn": true, "declines_stubborn": true}), &[1, 3], result("gives_ground")),
            (standard(Value::Null), &[3, 4], result("falls_back")),
            (standard(Value::Null), &[4, 4, 3, 4], result("falls_back")),
            (standard("falls_back".into()), &[3, 4, 6, 6], result("breaks")),
            (standard("never".into()), &[4, 4], result("breaks")),
        ],
    );
}

#[test]
fn a_panic_test_needs_a_cause() {
    let left = |models: i32, start: i32| json!({"models": models, "models_at_phase_start": start});
    let friend = |cause: &str, away: f64| json!({"cause": cause, "friend_distance": away, "friend_unit_strength": 5});
    let tested = json!({"result": "holds", "unit_after": {"tested_for_panic": true}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        tests(
            ruleset,
            "panic",
            &[
                (left(17, 21), &[], refused("light_casualties")),
                (left(15, 21), &[3, 4], tested.clone()),
                (friend("friend_destroyed", 6.0), &[3, 4], result("holds")),
                (friend("friend_broke", 6.5), &[], refused("friend_too_far")),
                (json!({"cause": "fled_through"}), &[3, 4], result("holds")),
                (json!({"tested_for_panic": true}), &[], refused("already_tested")),
                (json!({"fleeing": true}), &[], refused("fleeing")),
                (json!({"in_combat": true}), &[], refused("in_combat")),
            ],
        );
    }
    tests(
        EIGHTH,
        "panic",
        &[
            (left(15, 20), &[4, 4], json!({"result": "flees", "unit_after": {"fleeing": true}})),
            (friend("friend_fell_back", 1.0), &[], refused("not_in_ruleset")),
            (json!({"friend_unit_strength": 4}), &[3, 4], result("holds")),
        ],
    );
    tests(
        OLD_WORLD,
        "panic",
        &[
            (left(15, 20), &[], refused("light_casualties")),
            (friend("friend_fell_back", 1.0), &[3, 4], result("holds")),
            (json!({"friend_unit_strength": 4}), &[], refused("friend_too_small")),
            (json!({"models": 11, "starting_models": 20}), &[4, 4], json!({"result": "falls_back", "passed": false})),
            (json!({"models": 10, "starting_models": 20}), &[4, 4], result("flees")),
        ],
    );
}

#[test]
fn losses_make_a_rally_harder_and_a_musician_easier() {
    let left = |models: i32| json!({"models": models, "starting_models": 20, "fleeing": true});
    let (rallies, flees) = (
        json!({"result": "rallies", "unit_after": {"fleeing": null}}),
        json!({"result": "flees", "unit_after": {"fleeing": true}}),
    );
    for ruleset in [EIGHTH, OLD_WORLD] {
        tests(
            ruleset,
            "rally",
            &[
                (left(10), &[3, 4], rallies.clone()),
                (left(4), &[1, 1], rallies.clone()),
                (left(4), &[1, 2], flees.clone()),
                (json!({"musician": true}), &[4, 4], rallies.clone()),
                (json!({"musician": true, "leadership": 10}), &[5, 6], flees.clone()),
            ],
        );
    }
    tests(EIGHTH, "rally", &[(left(5), &[1, 2], flees.clone()), (left(6), &[3, 4], rallies.clone())]);
    tests(OLD_WORLD, "rally", &[(left(5), &[3, 3], rallies), (left(9), &[3, 4], flees)]);
}

#[test]
fn input_that_does_nothing_has_a_notice_and_input_that_cannot_be_is_refused() {
    let umpire = Umpire::new();
    let ask = |ruleset: &str, input: Value| {
        umpire.ask(&format!("{ruleset}/morale-check"), json!({"input": with(json!({"leadership": 7}), input)}))
    };
    let idle = [
        (OLD_WORLD, json!({"lost_by": 1, "steadfast": true}), "steadfast"),
        (EIGHTH, json!({"lost_by": 1, "unit_strength": 5}), "unit_strength"),
        (OLD_WORLD, json!({"lost_by": 1, "unit_strength": 5}), "enemy_unit_strength"),
        (EIGHTH, json!({"test": "rally", "lost_by": 1}), "lost_by"),
        (EIGHTH, json!({"ap": -1}), "ap"),
        (EIGHTH, json!({"special_rules": ["Close Order"]}), "Close Order"),
        (EIGHTH, json!({"special_rules": ["Skirmishers"]}), "Skirmishers"),
    ];
    for (ruleset, input, field) in idle {
        assert!(notices(&ask(ruleset, input).ok(), "not_applied")[0].contains(field), "{field}");
    }
    assert!(notices(&ask(EIGHTH, json!({"special_rules": ["Stuborn"]})).ok(), "unknown_rule")[0].contains("Stubborn"));
    ask(EIGHTH, json!({"wounds_taken": 1})).refused("/input/wounds", "Give it a value");
    ask(EIGHTH, json!({"models": 0, "wounds": 2, "wounds_taken": 1})).refused("/input/wounds_taken", "Leave it out");
    ask(EIGHTH, json!({"test": "break"})).refused("/input/lost_by", "Give it a value");
    ask(EIGHTH, json!({"models": 5, "starting_models": 4})).refused("/input/starting_models", "at least `models`");
    ask(EIGHTH, json!({"troop_type": "heavy infantry"})).refused("/input/troop_type", "monstrous_infantry");
    ask(OLD_WORLD, json!({"stance": "braced"})).refused("/input/stance", "Leave it out");
    ask(OLD_WORLD, json!({"special_rules": ["Regeneration"]})).refused("/input/special_rules/0", "(5+)");
    ask(EIGHTH, json!({"special_rules": ["Impact Hits (D8)"]})).refused("/input/special_rules/0", "2D6+1");

    let spelt = json!({"special_rules": ["impact hits d6 + 1", "POISON", "regeneration", "Ward 5+", "cold blooded"]});
    let canonical = ["Impact Hits (D6+1)", "Poisoned Attacks", "Regeneration (4+)", "Ward Save (5+)", "Cold-blooded"];
    assert_eq!(ask(EIGHTH, spelt).ok()["input"]["special_rules"], json!(canonical));
}
