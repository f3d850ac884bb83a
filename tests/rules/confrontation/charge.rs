//! Reach, Force and the fear that contact brings.

use serde_json::{Value, json};

use super::{Route, assert_chance, notes, texts};
use crate::rules::support::{Umpire, assert_holds, with};

fn fighter(patch: Value) -> Value {
    with(json!({"movement": 10, "size": "medium", "courage": 3}), patch)
}

/// One charger and one target.
fn charge(charger: Value, target: Value, declared: Value) -> Value {
    json!({"chargers": [fighter(charger)], "targets": [fighter(target)], "moves": [with(json!({"distance": 20}), declared)]})
}

#[test]
fn contact_is_made_within_twice_the_movement_or_once_after_disengaging() {
    let umpire = Umpire::new();
    let route = Route::new(&umpire, "charge-test");
    let disengaged = json!({"this_round": {"disengaged": true}});
    let cases = [
        (json!({}), json!({}), 20, "contact"),
        (json!({}), json!({"distance": 20.1}), 20, "falls_short"),
        (json!({}), json!({"kind": "engagement", "in_sight": false}), 20, "contact"),
        (disengaged.clone(), json!({"kind": "engagement", "distance": 10}), 10, "contact"),
        (disengaged, json!({"kind": "engagement", "distance": 11}), 10, "falls_short"),
    ];
    for (charger, declared, reach, result) in cases {
        let outcome = route.outcome(&charge(charger, json!({}), declared), &[]);
        let touching = json!([{"enemies_in_contact": i32::from(result == "contact")}]);
        let results = json!([{"reach": reach, "result": result}]);
        assert_holds(&outcome, json!({"results": results, "chargers_after": touching, "targets_after": touching}));
    }
}

#[test]
fn what_forbids_a_charge() {
    let umpire = Umpire::new();
    let route = Route::new(&umpire, "charge-test");
    let cases = [
        (json!({}), json!({"in_sight": false}), "not_in_sight"),
        (json!({"enemies_in_contact": 1}), json!({}), "engaged"),
        (json!({"enemies_in_contact": 1}), json!({"kind": "engagement"}), "must_disengage"),
        (json!({"routed": true}), json!({}), "routed"),
        (json!({"this_round": {"moved_in": true}}), json!({}), "already_moved"),
        (json!({"this_round": {"actions": ["walk"]}}), json!({}), "not_declared"),
        (json!({"wound": "killed"}), json!({}), "killed"),
    ];
    for (charger, declared, reason) in cases {
        route.assert_reasons(&charge(charger, json!({}), declared), &[reason]);
    }
    let blind = charge(json!({}), json!({}), json!({"kind": "engagement", "in_sight": false}));
    route.under(json!({"engagement_needs_sight": true})).assert_reasons(&blind, &["not_in_sight"]);

    let aimed = |targets: Value| route.send(&charge(json!({}), json!({}), json!({"targets": targets})), &[]);
    aimed(json!([1])).refused("/input/moves/0/targets/0", "no target 1");
    aimed(json!([0, 0])).refused("/input/moves/0/targets/1", "twice");
    route.send(&with(blind, json!({"chargers": [{}, {}]})), &[]).refused("/input/moves", "2 moves");
}

#[test]
fn only_a_greater_force_gives_the_penalty() {
    let umpire = Umpire::new();
    let route = Route::new(&umpire, "charge-test");
    for (size, force) in [("small", 1), ("medium", 1), ("large", 2), ("enormous", 3), ("colossal", 4), ("gigantic", 5)]
    {
        for (own, penalised) in [(force - 1, 1), (force, 0)] {
            let outcome = route.outcome(&charge(json!({"size": size}), json!({"force": own}), json!({})), &[]);
            assert_eq!(outcome["targets_penalised"], penalised, "{size} against {own}");
            assert_eq!(outcome["targets_after"][0]["this_round"]["charge_penalty"] == true, penalised == 1);
        }
    }
    let equal = charge(json!({}), json!({"size": "small"}), json!({}));
    assert!(notes(&route.record(&equal, &[]), "unconfirmed", "charge_penalty_at_equal_force"));
    for house in [json!({"charge_penalty_at_equal_force": true}), json!({"force_chart": {"small": 0}})] {
        assert_eq!(route.under(house).outcome(&equal, &[])["targets_penalised"], 1);
    }
    let engagement = charge(json!({"size": "gigantic"}), json!({}), json!({"kind": "engagement"}));
    let marks = json!({"charged_or_engaged": true, "charge_penalty": null});
    assert_holds(&route.outcome(&engagement, &[])["targets_after"], json!([{"this_round": marks}]));
}

#[test]
fn the_force_of_all_who_reach_a_target_this_round_adds_up() {
    let umpire = Umpire::new();
    let route = Route::new(&umpire, "charge-test");
    let one = fighter(json!({}));
    for (second, penalised) in [(json!({}), 1), (json!({"distance": 21}), 0), (json!({"kind": "engagement"}), 0)] {
        let moves = json!([{"distance": 5}, with(json!({"distance": 5}), second)]);
        let outcome = route.outcome(&json!({"chargers": [one, one], "targets": [one], "moves": moves}), &[]);
        assert_eq!(outcome["targets_penalised"], penalised);
    }
    let first = route.outcome(&charge(json!({}), json!({}), json!({})), &[]);
    let second = route.outcome(&charge(json!({}), first["targets_after"][0].clone(), json!({})), &[]);
    assert_holds(&second, json!({"targets_penalised": 1, "targets_after": [{"enemies_in_contact": 2}]}));
}

#[test]
fn one_model_charges_several_only_where_the_caller_allows_it() {
    let umpire = Umpire::new();
    let route = Route::new(&umpire, "charge-test");
    let input = |allowed: bool| {
        let moves = json!([{"distance": 8, "targets": [0, 1], "several_targets_allowed": allowed}]);
        json!({"chargers": [fighter(json!({"size": "large"}))], "targets": [{"size": "medium"}, {"size": "large"}], "moves": moves})
    };
    route.assert_reasons(&input(false), &["several_targets"]);
    let record = route.record(&input(true), &[]);
    let targets = json!([{"this_round": {"charge_penalty": true}}, {"this_round": {"charge_penalty": null}}]);
    assert_holds(&record["outcome"], json!({"chargers_after": [{"enemies_in_contact": 2}], "targets_after": targets}));
    assert!(notes(&record, "stand_in", "several_targets_add_force"));
    assert_eq!(
        route.under(json!({"several_targets_add_force": true})).outcome(&input(true), &[])["targets_penalised"],
        0
    );
}

#[test]
fn a_frightened_charger_does_not_move_and_a_frightened_target_routs() {
    let umpire = Umpire::new();
    let route = Route::new(&umpire, "charge-test");
    let dread = json!({"fear": 7, "courage": null});
    let at_dread = charge(json!({}), dread.clone(), json!({}));
    assert_holds(&route.outcome(&at_dread, &[4]), json!({"contact": true, "chargers_after": [{"fear_overcome": 7}]}));
    let stopped = json!([{"routed": true, "enemies_in_contact": 0}]);
    assert_holds(
        &route.outcome(&at_dread, &[3]),
        json!({"results": [{"result": "routed"}], "chargers_after": stopped}),
    );
    let by_dread = charge(dread.clone(), json!({}), json!({"kind": "engagement"}));
    assert_holds(&route.outcome(&by_dread, &[3]), json!({"contact": true, "targets_after": [{"routed": true}]}));
    assert_eq!(route.outcome(&by_dread, &[4])["targets_after"][0]["fear_overcome"], 7);
    assert_eq!(route.outcome(&charge(dread.clone(), json!({}), json!({"distance": 30})), &[])["targets_routed"], 0);
    let short = route.record(&charge(json!({}), dread.clone(), json!({"distance": 30})), &[]);
    assert!(texts(&short, "no_fear_test")[0].ends_with("it falls short") && notes(&short, "unconfirmed", "fear"));

    // Each charger passes on a 4 or more, and the penalty takes both.
    let one = fighter(json!({}));
    let pair =
        json!({"chargers": [one, one], "targets": [fighter(dread)], "moves": [{"distance": 1}, {"distance": 1}]});
    let odds = route.odds(&pair);
    assert_chance(&odds["contact"], true, 0.75);
    assert_chance(&odds["targets_penalised"], 1, 0.25);
}

#[test]
fn a_target_that_no_move_names_has_a_notice() {
    let umpire = Umpire::new();
    let one = fighter(json!({}));
    let input = json!({"chargers": [one, one], "targets": [one, one], "moves": [{"distance": 1}, {"distance": 2}]});
    let record = Route::new(&umpire, "charge-test").record(&input, &[]);
    assert!(notes(&record, "not_applied", "2nd target") && !notes(&record, "not_applied", "1st target"));
}
