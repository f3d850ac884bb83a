//! The twenty charge systems, and putting real charts in the place of stand-ins.

mod fire;
mod summaries;
mod wording;

use serde_json::{Value, json};

use crate::rules::support::{Folder, Umpire, assert_holds, file, items, notices};

const RULINGS: [&str; 2] = ["max_rounds", "support_limited_to_contact"];

#[test]
fn known_examples_and_odds() {
    crate::rules::cases::run("examples-scripted", 67);
    crate::rules::cases::run("odds-scripted", 12);
}

#[test]
fn each_system_gives_the_basis_of_every_step_and_refusal() {
    let offers = Umpire::new().whole_catalogue();
    let scripts: Vec<_> = offers.iter().filter(|offer| offer.game() == "scripted").collect();
    assert_eq!(scripts.len(), 21);
    for offer in scripts {
        let written: Value = toml::from_str(&file(&format!("rulesets/charges/{}.toml", offer.ruleset))).unwrap();
        let rules = ["step", "refusal"].into_iter().filter_map(|part| written["resolution"][0][part].as_array());
        for name in rules.flatten().map(|rule| rule["name"].as_str().or(rule["reason"].as_str()).unwrap()) {
            assert!(offer.document["basis"][name].is_string(), "{}: {name}", offer.ruleset);
        }
        let page = file("docs/games/charges.md");
        let row =
            page.lines().find(|line| line.starts_with('|') && line.contains(&format!("`{}`", offer.ruleset))).unwrap();
        assert!(stand_ins(&offer.document).all(|name| row.contains(name)), "{row}");
    }
}

fn stand_ins(document: &Value) -> impl Iterator<Item = &String> {
    document["basis"].as_object().unwrap().iter().filter(|(_, basis)| *basis == "stand-in").map(|(name, _)| name)
}

#[test]
fn every_stand_in_chart_of_every_game_can_be_replaced_and_then_gives_no_notice() {
    let folder = Folder::new();
    let umpire = Umpire::with(&folder);
    let mut silenced = 0;
    for offer in Umpire::new().whole_catalogue() {
        let mut own = json!({});
        for name in stand_ins(&offer.document) {
            // The rest are rulings, a player's choices, and one limit that a request sets for itself.
            match offer.document["parameters"].get(name) {
                Some(chart) => own[name] = chart.clone(),
                None => {
                    let is_a_ruling = name.ends_with("_rulings") || RULINGS.contains(&name.as_str());
                    assert!(is_a_ruling || name.starts_with("choice_of_"), "{name} is no parameter")
                }
            }
        }
        let id = format!("own-{}", offer.ruleset);
        let document = json!({"id": id, "title": "Ours", "version": "1", "extends": offer.ruleset, "parameters": own});
        folder.write(&id, &toml::to_string(&document).unwrap());
        let noticed = |ruleset: &str, house_rules: &Value| {
            let body = json!({"input": offer.described["example"]["input"], "house_rules": house_rules});
            let answer = umpire.ask(&format!("{ruleset}/{}/odds", offer.resolution), body).ok();
            let named =
                |notice: &&String| own.as_object().unwrap().keys().any(|name| notice.contains(&format!("\"{name}\"")));
            notices(&answer, "stand_in").iter().filter(named).count()
        };
        silenced += noticed(&offer.ruleset, &Value::Null);
        assert_eq!([noticed(&id, &Value::Null), noticed(&offer.ruleset, &own)], [0, 0], "{}", offer.route());
    }
    assert!(silenced > 20, "{silenced}");
}

#[test]
fn a_stand_in_gives_its_notice_only_where_it_decides() {
    let umpire = Umpire::new();
    let attack = |input| notices(&umpire.roll("wards-approach/charge-test", &input, &[]), "stand_in").concat();
    assert!(attack(json!({"order": "tired_attack"})).contains("gait_lengths"));
    assert!(!attack(json!({"order": "tired_attack", "steady_gait": 4})).contains("gait_lengths"));
    assert_eq!(attack(json!({"order": "regular_approach"})), "");
}

#[test]
fn a_chart_with_a_gap_or_an_overlap_is_refused() {
    let umpire = Umpire::new();
    let row = |bounds: Value| crate::rules::support::with(json!({"range": "long"}), bounds);
    let ask = |rows: Value| {
        let chart = json!({"volley_chart": {"c": items(&rows).iter().cloned().map(row).collect::<Value>()}});
        let body = json!({"input": {"charger_morale": 7, "target_morale": 7}, "house_rules": chart});
        umpire.ask("charge-and-volley/charge-test", body)
    };
    let faults = [
        (json!([{"to": 4}, {"from": 6}]), 1, "leaves a gap after the one before, which ends at 4. Start it from 5"),
        (json!([{"to": 4}, {"from": 4}]), 1, "overlaps"),
        (json!([{"to": 4}, {"to": 9}]), 1, "overlaps"),
        (json!([{"from": 1, "to": 4}, {"from": 5}]), 0, "gap below 1"),
        (json!([{"to": 4}, {"on": 5}]), 1, "gap above 5"),
        (json!([{"to": 4}, {"from": 5}, {"from": 9}]), 1, "Only the last row"),
        (json!([{"to": 4}, {"from": 5, "to": 3}, {"from": 4}]), 1, "Swap them"),
        (json!([{"on": 4, "to": 4}, {"from": 5}]), 0, "either `on`"),
    ];
    for (rows, index, cure) in faults {
        ask(rows).refused(&format!("/house_rules/volley_chart/c/{index}"), cure);
    }
    ask(json!([{"to": 4}, {"from": 5, "range": "point blank"}]))
        .refused("/house_rules/volley_chart/c/1/range", "close");
    ask(json!([{"to": 4}, {"on": 5}, {"from": 6}])).ok();

    let card = |last| {
        let rows = json!([{"from": 1, "to": last, "charge_distance": 7.5, "drift": 0, "disarray": 0, "momentum": 0}]);
        let input = json!({"distance": 15, "charger_andreia": 7, "target_andreia": 7});
        umpire.ask(
            "hoplite-epidromos/charge-test",
            json!({"input": input, "dice": [1, 8, 6], "house_rules": {"epidromos_chart": rows}}),
        )
    };
    card(5).refused("/house_rules/epidromos_chart/0", "gap above 5");
    assert_holds(&card(6).ok()["outcome"], json!({"charge_distance": 7.5, "result": "target_routs"}));
}

#[test]
fn input_is_read_as_for_any_game() {
    let umpire = Umpire::new();
    let input = json!({"Distance": "9\"", "charger type": "Gallopers", "target_shaken": "yes", "normal_move": null});
    assert_holds(
        &umpire.roll("pike-and-shot-charge/charge-test", &input, &[])["input"],
        json!({"distance": 9, "charger_type": "galloper", "target_shaken": true, "normal_move": 6}),
    );
    let ask = |route: &str, input| umpire.ask(route, json!({"input": input}));
    ask("kriegsspiel-1824/charge-test", json!({"distance": "9\""})).refused("/input/distance", "a number from 0");
    let too_many = json!({"vehicles": 2, "vehicles_lost_to_fire": 3, "attacker_cohesion": 9, "defender_cohesion": 9});
    ask("armour-overrun/overrun", too_many)
        .refused("/input/vehicles_lost_to_fire", "no more than there are `vehicles`");
    let twins = json!({"allowance": 3, "targets": [{"id": "a", "distance": 1}, {"id": "a", "distance": 2}]});
    ask("closest-target-charge/charge-test", twins).refused("/input/targets", "unique");
}
