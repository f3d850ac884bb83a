//! What the case files leave out of Clash of Armor: refusals, modifiers, charts and the units handed on.

use serde_json::{Value, json};

use crate::rules::support::{Umpire, assert_holds, notices, with};

fn outcome(umpire: &Umpire, resolution: &str, input: Value, dice: &[u8]) -> Value {
    umpire.roll(&format!("clash-of-armor/{resolution}"), &input, dice)["outcome"].clone()
}

fn activation(patch: Value) -> Value {
    with(json!({"element": {"activation_level": 6}, "action": "move"}), patch)
}

#[test]
fn a_forbidden_activation_lists_every_reason_in_order_and_rolls_nothing() {
    let umpire = Umpire::new();
    let spent = json!({"activation_level": 4, "actions_taken": ["move", "move", "fire"], "broken": true, "failed_own_initiative": true, "suppressed": true});
    let cases = [
        (
            json!({"coordinated_with": [spent], "action": "fire_barrage"}),
            json!(["max_actions", "broken", "initiative_lost", "needs_order", "no_plot"]),
        ),
        (
            json!({"element": spent, "action": "opportunity_fire", "order": {"bonus": 1, "span": 0}}),
            json!(["max_actions", "broken", "suppressed", "no_span"]),
        ),
        (json!({"action": "opportunity_fire", "barrage": {"template": "barrage"}}), json!(["no_plot"])),
        (json!({"element": {"status": "broken"}, "action": "return_fire"}), json!(["broken"])),
    ];
    for (patch, reasons) in cases {
        let refused = json!({"allowed": false, "reasons": reasons, "acts": false, "attempts": 0, "target": null});
        assert_holds(&outcome(&umpire, "activation-roll", activation(patch), &[]), refused);
    }
}

#[test]
fn activation_modifiers_and_fatigue() {
    let umpire = Umpire::new();
    let running = json!({"action": "fire_barrage", "barrage": {"template": "barrage"}, "order": {"bonus": 0, "span": 3, "max_attempts": 3}});
    let cases = [
        (
            json!({"element": {"suppressed": true}}),
            vec![5],
            json!({"target": 4, "element_after": {"failed_own_initiative": true}}),
        ),
        (
            json!({"action": "return_fire", "bystander": {"distance": 17.9, "other_formation": true}}),
            vec![5],
            json!({"target": 5, "fire_timing": "simultaneous"}),
        ),
        (
            json!({"action": "opportunity_fire", "element": {"failed_own_initiative": true}}),
            vec![9],
            json!({"target": 8, "initiative_lost": false}),
        ),
        (
            json!({"action": "fire_barrage", "barrage": {"target_visible": true}}),
            vec![7],
            json!({"allowed": true, "acts": false}),
        ),
        (running.clone(), vec![9], json!({"automatic": true, "attempts": 1, "span_spent": 1})),
        (
            with(running, json!({"barrage": {"adjust": true}})),
            vec![9, 9, 9],
            json!({"automatic": false, "acts": false, "span_spent": 3}),
        ),
        (
            // Two fatigue from the first attempt make the second one harder.
            json!({"element": {"actions_taken": ["move"]}, "order": {"bonus": 1, "span": 2, "max_attempts": 5}}),
            vec![10, 3],
            json!({"target": 3, "fatigue_gained": 3, "element_after": {"fatigue": 3, "actions_taken": ["move", "move"]}}),
        ),
        (
            json!({"coordinated_with": [{"activation_level": 8, "actions_taken": ["move"]}], "order": {"bonus": 3, "span": 1}}),
            vec![1],
            json!({"target": 5, "fatigue_gained": 1, "partner_fatigue_gained": [2], "coordinated_with_after": [{"fatigue": 2}]}),
        ),
    ];
    for (patch, dice, expected) in cases {
        assert_holds(&outcome(&umpire, "activation-roll", activation(patch), &dice), expected);
    }
}

#[test]
fn fire_against_armour() {
    let umpire = Umpire::new();
    let shot = json!({"mode": "Anti-Armor", "fire_value": 5, "casualty_value": 8, "penetration": 10, "front_armor": 9, "side_armor": 7});
    let quarter = json!({"aspect": "front_quarter", "armour_exceptions": [{"roll": 3, "armour": 8}]});
    let hits = |patch, dice: &[u8]| outcome(&umpire, "fire", with(shot.clone(), patch), dice)["hits"].clone();
    assert_eq!(hits(json!({}), &[1]), 2);
    assert_eq!(hits(quarter.clone(), &[1, 6, 5, 3]), 1, "the side is pierced; the weak spot is still too thick");
    assert_eq!(hits(with(quarter, json!({"penetration": 13})), &[1]), 2);
    assert_eq!(hits(json!({"aspect": "side", "penetration": 6}), &[2, 9]), 0);
    assert_eq!(
        hits(json!({"casualty_modifier": -9, "target_moving": true}), &[10]),
        1,
        "the casualty value is at least 1"
    );
}

#[test]
fn units_come_back_as_they_now_stand() {
    let umpire = Umpire::new();
    let tank = |hits| json!({"fire_value": 5, "penetration": 9, "casualty_value": 8, "front_armour": 9, "side_armour": 6, "hits": hits});
    let melee = json!({"kind": "vehicle_melee", "max_rounds": 2, "attackers": [tank(2), tank(0)], "defenders": [tank(0), tank(0)]});
    // In round two the one attacker left is the first in play, so it fires at defender 0 and draws all the fire.
    let after =
        json!({"result": "undecided", "attackers_after": [{"hits": 2}], "defenders_after": [{"hits": 2}, {"hits": 1}]});
    assert_holds(&outcome(&umpire, "clash", melee, &[9, 2, 2, 9, 1, 2, 2]), after);

    let assault = json!({"attackers": [{}, {"hits": 9}], "defenders": [{"combat_value": 50}]});
    let after = json!({"columns": ["1:3"], "attacker_hits": 4, "attackers_after": [{"hits": 2}, {"hits": 11}]});
    assert_holds(&outcome(&umpire, "clash", assault, &[6]), after);
    assert_holds(
        &outcome(&umpire, "clash", json!({"attackers": [{}], "defenders": [{}, {}]}), &[1]),
        json!({"results": ["defender_routs"], "defenders_after": [{}]}),
    );

    let overrun = json!({"attackers": [{"armament": "gun", "movement_spent": 99}], "defenders": [{"casualty_value": 6, "hits": 1}]});
    assert_holds(
        &outcome(&umpire, "overrun", overrun, &[1]),
        json!({"defenders_after": [{"hits": 4, "suppressed": true}]}),
    );

    let retreat = outcome(
        &umpire,
        "morale-check",
        json!({"name": "B Coy", "morale_level": 5, "hits": 1, "voluntary_retreat": true}),
        &[1],
    );
    assert_holds(&retreat, json!({"result": "broken", "element_after": {"broken": true, "fatigue": 1}}));
    let rallied = outcome(&umpire, "rally", json!({"elements": [retreat["element_after"]], "same_area": false}), &[5]);
    let recovered = outcome(&umpire, "recovery", rallied["elements_after"][0].clone(), &[9]);
    assert_holds(
        &recovered["element_after"],
        json!({"name": "B Coy", "broken": false, "fatigue": 0, "permanent_hits": 1}),
    );
    let routed = outcome(&umpire, "morale-check", recovered["element_after"].clone(), &[9]);
    assert_holds(
        &outcome(&umpire, "formation-morale", json!({"elements": [routed["element_after"]]}), &[]),
        json!({"result": "routed"}),
    );
}

#[test]
fn the_trail_counts_units_as_people_do() {
    let input = json!({"elements": vec![json!({"morale_level": 5}); 23]});
    let trail = Umpire::new().roll("clash-of-armor/rally", &input, &[1; 23])["trail"].take();
    let places = [0, 1, 2, 3, 10, 12, 20, 22].map(|index| trail[index]["text"].as_str().unwrap().split(' ').nth(1));
    assert_eq!(places, ["1st", "2nd", "3rd", "4th", "11th", "13th", "21st", "23rd"].map(Some));
}

#[test]
fn values_that_the_procedure_would_misread_are_reported() {
    let umpire = Umpire::new();
    let tank = json!({"fire_value": 5, "penetration": 9, "casualty_value": 8, "front_armour": 9, "side_armour": 6});
    for (resolution, input) in [("fire", tank.clone()), ("clash", json!({"attackers": [tank], "defenders": [tank]}))] {
        assert_eq!(
            notices(&umpire.roll(&format!("clash-of-armor/{resolution}"), &input, &[1]), "not_applied").len(),
            1
        );
    }
    let steady = json!({"input": {"elements": [{"morale_level": 5, "status": "good"}]}});
    umpire.ask("clash-of-armor/rally", steady).refused("/input/elements/0/status", "Only a broken");
}

#[test]
fn a_stand_in_is_named_until_it_is_replaced() {
    let umpire = Umpire::new();
    let ask = |resolution: &str, input: &Value, die: u8, house_rules: Value| {
        umpire.ask(
            &format!("clash-of-armor/{resolution}"),
            json!({"input": input, "dice": [die], "house_rules": house_rules}),
        )
    };
    let stand_ins = |record: Value| notices(&record, "stand_in").len();
    let (morale, fire) = (json!({"morale_level": 5}), json!({"fire_value": 5, "casualty_value": 2}));
    assert_eq!(stand_ins(ask("morale-check", &morale, 5, json!({})).ok()), 0);
    assert_eq!(stand_ins(ask("morale-check", &morale, 7, json!({})).ok()), 1);
    assert_holds(
        &ask("morale-check", &morale, 7, json!({"Rout Margin": "2"})).ok(),
        json!({"outcome": {"result": "routed"}, "notices": []}),
    );

    let table = json!({"fire_results_table": {"rows": [{"fire_value": 5, "effects": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]}]}});
    assert_eq!(
        stand_ins(ask("fire", &fire, 3, json!({"fire_results_table": {"divisor": 4}})).ok()),
        1,
        "half a chart is still a stand-in"
    );
    assert_holds(&ask("fire", &fire, 3, table.clone()).ok(), json!({"outcome": {"effect": 7}, "notices": []}));
    ask("fire", &with(fire.clone(), json!({"fire_value": 6})), 3, table).refused("/input/fire_value", "no row for 6");
    assert_eq!(stand_ins(umpire.ask("clash-of-armor/fire/odds", json!({"input": fire})).ok()), 1);

    let together = activation(json!({"coordinated_with": [{"activation_level": 6}], "order": {"bonus": 3, "span": 1}}));
    assert_eq!(notices(&ask("activation-roll", &together, 5, json!({})).ok(), "unconfirmed").len(), 1);
    assert_eq!(
        ask("activation-roll", &together, 5, json!({"coordinated_adds_leader_bonus": true})).ok()["outcome"]["target"],
        9
    );

    let column = |attack| json!({"attack": attack, "defence": 1, "results": vec!["defender_routs"; 10]});
    let faults = [
        (json!({"rout_margin": 0}), "/rout_margin", "from 1"),
        (json!({"rout_margin": null}), "/rout_margin", "required"),
        (json!({"route_margin": null}), "/route_margin", "`rout_margin`"),
        (json!({"close_assault_chart": [column(2), column(1)]}), "/close_assault_chart", "rising odds"),
        (
            json!({"close_assault_chart": [with(column(1), json!({"results": ["defender_routs"]}))]}),
            "/close_assault_chart/0/results",
            "10 items",
        ),
        (
            json!({"fire_results_table": {"rows": [{"fire_value": 1, "effects": vec![-1; 10]}]}}),
            "/fire_results_table/rows/0/effects/0",
            "from 0",
        ),
    ];
    for (house_rules, at, cure) in faults {
        ask("morale-check", &morale, 7, house_rules).refused(&format!("/house_rules{at}"), cure);
    }
}

#[test]
fn known_odds_and_examples() {
    crate::rules::cases::run("odds-clash-of-armor", 16);
    crate::rules::cases::run("examples-clash-of-armor", 29);
}
