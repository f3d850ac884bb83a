//! The characteristic test, and the procedures that are one such test: the tactical roll, disengagement and morale.

use serde_json::{Value, json};

use super::{Route, assert_chance, notes};
use crate::rules::support::{Umpire, assert_holds, with};

fn fear(courage: i32, fear: i32) -> Value {
    json!({"fighter": {"courage": courage}, "enemies": [{"fear": fear}]})
}

#[test]
fn a_one_always_fails_and_a_six_is_rolled_on_only_while_the_total_is_short() {
    let umpire = Umpire::new();
    let morale = Route::new(&umpire, "morale-check");
    let cases: [(_, &[u8], _); 7] = [
        (fear(3, 7), &[4], json!({"total": 7, "passed": true})),
        (fear(3, 7), &[3], json!({"total": 6, "passed": false})),
        (fear(9, 2), &[1], json!({"total": null, "passed": false})),
        (fear(3, 9), &[6], json!({"total": 9, "passed": true})),
        (fear(3, 10), &[6, 1], json!({"total": null, "passed": false})),
        (fear(3, 10), &[6, 2], json!({"total": 11, "passed": true})),
        (fear(0, 20), &[6, 6, 6, 2], json!({"total": 20, "passed": true})),
    ];
    for (input, dice, outcome) in cases {
        assert_holds(&morale.outcome(&input, dice), outcome);
    }
}

#[test]
fn the_odds_of_one_die() {
    let umpire = Umpire::new();
    let morale = Route::new(&umpire, "morale-check");
    let in_216 =
        [(-1, 180), (2, 180), (3, 144), (4, 108), (5, 72), (6, 36), (7, 30), (8, 30), (9, 24), (12, 6), (13, 5)];
    for (gap, ways) in in_216 {
        assert_chance(&morale.odds(&fear(3, 3 + gap))["passed"], true, f64::from(ways) / 216.0);
    }
}

#[test]
fn an_outright_failure_has_no_total_to_lower_the_mean() {
    let umpire = Umpire::new();
    let disengage = Route::new(&umpire, "disengage");
    let input = leaving(json!({}));
    assert_holds(&disengage.outcome(&input, &[1]), json!({"total": null, "disengaged": false}));
    let total = &disengage.odds(&input)["total"];
    assert_chance(total, Value::Null, 1.0 / 6.0);
    assert!((total["mean"].as_f64().unwrap() - 7.0).abs() < 1e-10, "{total}");
}

fn tactical(patch: Value) -> Value {
    with(json!({"side_a": {"discipline": 4}, "side_b": {"discipline": 3}}), patch)
}

#[test]
fn the_tactical_roll_goes_to_the_higher_total_and_ties_are_rolled_again() {
    let umpire = Umpire::new();
    let roll = Route::new(&umpire, "activation-roll");
    let cases: [(_, &[u8], _); 7] = [
        (
            json!({}),
            &[2, 4],
            json!({"winner": "side_b", "plays_first": "side_b", "side_a_total": 6, "side_b_total": 7}),
        ),
        (json!({}), &[3, 4, 1, 1, 5, 2], json!({"winner": "side_a", "side_a_total": 9})),
        (json!({"side_a": {"discipline": 20}}), &[1, 2], json!({"winner": "side_b", "side_a_total": null})),
        (json!({}), &[6, 1, 2], json!({"winner": "side_b", "side_a_total": null})),
        (json!({}), &[6, 6, 2], json!({"side_a_total": 16})),
        (json!({"side_a": {"tactics": {"sixes_rolled_on": 0}}}), &[6, 2], json!({"side_a_total": 10})),
        (json!({"plays_second_if_winner": ["side_a"]}), &[5, 2], json!({"winner": "side_a", "plays_first": "side_b"})),
    ];
    for (patch, dice, outcome) in cases {
        assert_holds(&roll.outcome(&tactical(patch), dice), outcome);
    }
    let plain = tactical(json!({}));
    assert!(notes(&roll.record(&plain, &[6, 6, 2]), "stand_in", "sixes_rolled_on"));
    let further = roll.under(json!({"sixes_rolled_on": 2})).record(&plain, &[6, 6, 3, 2]);
    assert_eq!(further["outcome"]["side_a_total"], 19);
    assert!(!notes(&further, "stand_in", "sixes_rolled_on") && notes(&further, "unconfirmed", "tactical_roll"));
    roll.assert_reasons(&tactical(json!({"side_b": {"wound": "killed"}})), &["killed"]);

    // With no 6 rolled on and 1 more DIS, side A wins 15 + 5 of the 36 pairs, and loses 6 + 5.
    assert_chance(&roll.under(json!({"sixes_rolled_on": 0})).odds(&plain)["winner"], "side_a", 20.0 / 31.0);
}

#[test]
fn cards_alternate_until_one_side_runs_out() {
    let umpire = Umpire::new();
    let roll = Route::new(&umpire, "activation-roll");
    let order = |a, b| roll.outcome(&tactical(json!({"cards": {"side_a": a, "side_b": b}})), &[2, 5]);
    assert_eq!(order(3, 1)["card_order"], json!(["side_b", "side_a", "side_a", "side_a"]));
    assert_holds(&order(1, 0), json!({"winner": "side_b", "plays_first": "side_a", "card_order": ["side_a"]}));
}

#[test]
fn the_tactical_roll_clears_what_lasts_a_round() {
    let umpire = Umpire::new();
    let marked = json!({"wound": "stunned", "this_round": {"charge_penalty": true, "rally_tried": true}});
    let lasting = json!({"wound": "light", "routed": true, "fear_overcome": 5, "enemies_in_contact": 2});
    let input = tactical(json!({"side_a": marked, "others": [marked, lasting]}));
    let fresh = json!({"wound": "none", "this_round": null});
    assert_holds(
        &Route::new(&umpire, "activation-roll").outcome(&input, &[2, 5]),
        json!({"side_a_total": 6, "side_a_after": fresh, "others_after": [fresh, lasting]}),
    );
}

fn leaving(patch: Value) -> Value {
    let fighter = json!({"initiative": 3, "strength": 6, "size": "large"});
    with(json!({"fighter": fighter, "enemies": [{"size": "medium", "enemies_in_contact": 2}]}), patch)
}

#[test]
fn disengaging_is_harder_for_each_enemy_and_failure_brings_a_defence_counter() {
    let umpire = Umpire::new();
    let disengage = Route::new(&umpire, "disengage");
    let two = json!([{"size": "medium"}, {"size": "small"}, {"wound": "killed"}]);
    let hampered = json!({"wound": "serious", "routed": true});
    let free = json!({"enemies_in_contact": 0, "this_round": {"disengaged": true}});
    let held = json!({"enemies_in_contact": 2, "this_round": {"defence_counter": true}});
    let cases = [
        (
            json!({}),
            4,
            json!({"difficulty": 6, "total": 7, "fighter_after": free, "enemies_after": [{"enemies_in_contact": 1}]}),
        ),
        (
            json!({"enemies": two}),
            4,
            json!({"difficulty": 8, "disengaged": false, "defence_counter": true, "fighter_after": held}),
        ),
        (json!({"enemies": two, "test": "strength", "fighter": hampered}), 2, json!({"total": 8, "disengaged": true})),
        (json!({"fighter": hampered}), 5, json!({"total": 5, "disengaged": false})),
    ];
    for (patch, die, outcome) in cases {
        assert_holds(&disengage.outcome(&leaving(patch), &[die]), outcome);
    }
    let house = json!({"disengage_difficulty": {"base": 2, "per_enemy": 1}, "wounds_lower_initiative": false, "rout_penalty": 2});
    let outcome = disengage.under(house).outcome(&leaving(json!({"fighter": hampered})), &[2]);
    assert_holds(&outcome, json!({"difficulty": 3, "total": 3, "disengaged": true}));
}

#[test]
fn what_forbids_disengaging() {
    let umpire = Umpire::new();
    let disengage = Route::new(&umpire, "disengage");
    let marked = |mark: Value| json!({"fighter": {"this_round": mark}});
    let cases = [
        (marked(json!({"charged_or_engaged": true})), "charged_or_engaged"),
        (marked(json!({"defence_counter": true})), "already_tried"),
        (marked(json!({"moved_in": true})), "already_moved"),
        (marked(json!({"actions": ["mystic"]})), "already_activated"),
        (json!({"free_edge": false}), "no_free_edge"),
        (json!({"test": "strength", "enemies": [{"size": "small"}, {"size": "large"}]}), "not_largest"),
        (json!({"enemies": [{"wound": "killed"}]}), "not_engaged"),
        (json!({"fighter": {"wound": "killed"}}), "killed"),
    ];
    for (patch, reason) in cases {
        disengage.assert_reasons(&leaving(patch), &[reason]);
    }
    disengage.send(&leaving(json!({"fighter": {"enemies_in_contact": 2}})), &[]).refused("/input/enemies", "List");
    disengage
        .send(&leaving(json!({"test": "strength", "enemies": [{}]})), &[])
        .refused("/input/enemies/0/size", "size");
}

#[test]
fn fear_is_tested_once_against_the_highest_and_failure_is_a_rout() {
    let umpire = Umpire::new();
    let morale = Route::new(&umpire, "morale-check");
    let enemies = json!([{"fear": 4}, {"fear": 7}, {}, {"fear": 12, "wound": "killed"}]);
    let input = |fighter: Value| json!({"fighter": fighter, "enemies": enemies, "moving_in": true});
    let passed = morale.outcome(&input(json!({"courage": 3, "wound": "critical"})), &[4]);
    assert_holds(
        &passed,
        json!({"difficulty": 7, "routed": false, "moves_in": true, "fighter_after": {"fear_overcome": 7}}),
    );
    let failed = morale.outcome(&input(json!({"courage": 3, "fear_overcome": 6})), &[3]);
    assert_holds(
        &failed,
        json!({"routed": true, "moves_in": false, "fighter_after": {"routed": true, "fear_overcome": 6}}),
    );
    assert_holds(&morale.outcome(&input(json!({"fear": 5})), &[2]), json!({"total": 7, "passed": true}));
    for unafraid in [passed["fighter_after"].clone(), json!({"fear": 7})] {
        assert_holds(&morale.outcome(&input(unafraid), &[]), json!({"tested": false, "moves_in": true}));
    }
    morale.assert_reasons(&input(failed["fighter_after"].clone()), &["already_moved", "routed"]);
    assert!(notes(&morale.record(&input(json!({"fear": 5, "courage": 9})), &[2]), "not_applied", "courage"));
    morale.send(&input(json!({})), &[]).refused("/input/fighter/courage", "courage");
    morale.send(&json!({"fighter": {"courage": 3}}), &[]).refused("/input/enemies", "rally");
}

#[test]
fn only_a_fighter_that_could_move_in_tests_to_do_so_and_never_against_the_dead() {
    let umpire = Umpire::new();
    let morale = Route::new(&umpire, "morale-check");
    let cases = [
        (json!({"fighter": {"enemies_in_contact": 1}}), "must_disengage"),
        (json!({"fighter": {"this_round": {"moved_in": true}}}), "already_moved"),
        (json!({"enemies": [{"fear": 7, "wound": "killed"}]}), "killed"),
    ];
    for (patch, reason) in cases {
        morale.assert_reasons(&with(with(fear(3, 7), json!({"moving_in": true})), patch), &[reason]);
    }
}

#[test]
fn a_routed_fighter_may_try_to_rally_once_a_round() {
    let umpire = Umpire::new();
    let morale = Route::new(&umpire, "morale-check");
    let rally = |fighter: &Value| json!({"kind": "rally", "fighter": fighter});
    let routed = rally(&json!({"courage": 2, "routed": true}));
    assert_holds(&morale.outcome(&routed, &[4]), json!({"difficulty": 6, "fighter_after": {"routed": false}}));
    let failed = morale.outcome(&routed, &[3]);
    assert_eq!(failed["routed"], true);
    morale.assert_reasons(&rally(&failed["fighter_after"]), &["already_tried"]);
    morale.assert_reasons(&rally(&json!({"courage": 2})), &["not_routed"]);
    assert_eq!(morale.under(json!({"rally_difficulty": 5})).outcome(&routed, &[3])["routed"], false);
}
