//! A table of matchups is the odds of each single request, with each notice and fault where it belongs.

use serde_json::{Value, json};

use crate::rules::support::checks::{assert_near, number};
use crate::rules::support::{Folder, Offer, Umpire, assert_holds, file, items, melee, notices, with};

const CLASH: &str = "conquest-2026/clash/matchups";
const SPEARS: &str = "3 stands C2 A4 W4 R2 D1";
const GUARD: &str = "3 stands C3 A5 W5 R4 D3, Cleave 1";

fn table(route: &str, body: Value) -> Value {
    Umpire::new().ask(route, body).ok()
}

/// The fields of the input that hold the acting unit and the opposing one.
fn opponents(offer: &Offer) -> Option<[&str; 2]> {
    let sides = items(&offer.described["sides"]);
    let unit = |role| sides.iter().filter(|side| side["role"] == role).find_map(|side| side["unit"].as_str());
    Some([unit("acting")?, unit("opposing")?])
}

fn assert_is_the_single_request(route: &str, table: &Value, [row, column]: [usize; 2], single: Value) {
    let (cell, single) = (&table["cells"][row][column], Umpire::new().ask(&format!("{route}/odds"), single).json);
    let at = format!("{route} {row} {column}");
    assert_eq!(cell["error"]["code"], single["code"], "{at}: {cell}");
    for part in ["odds", "events", "estimate", "forbidden"] {
        assert_eq!(cell[part], single[part], "{at}");
    }
    for (field, odds) in single["odds"].as_object().into_iter().flatten() {
        let names =
            items(&odds["distribution"]).iter().filter_map(|row| Some((row["value"].as_str()?, row["p"].clone())));
        let names = Some(names.collect::<Value>()).filter(|names| *names != json!({}));
        assert_eq!(cell["means"][field], names.unwrap_or(odds["mean"].clone()), "{at} {field}");
    }
    let places = [table, &table["attackers"][row], &table["defenders"][column], cell];
    let told: Vec<_> = places.iter().filter_map(|place| place["notices"].as_array()).flatten().collect();
    for notice in single["notices"].as_array().into_iter().flatten() {
        // The table has one notice for all the rules that are unconfirmed in any cell.
        let names = |rule| told.iter().any(|told| told["rules"].as_array().is_some_and(|rules| rules.contains(rule)));
        let is_named = notice["rules"].as_array().is_some_and(|rules| rules.iter().all(names));
        assert!(told.contains(&notice) || is_named, "{at} lacks {notice}");
    }
}

#[test]
fn each_cell_of_each_resolution_is_its_single_request() {
    let mut games = Vec::new();
    for offer in Umpire::new().catalogue() {
        let route = format!("{}/matchups", offer.route());
        let Some(fields) = opponents(&offer) else {
            let body = json!({"attackers": [{}], "defenders": [{}]});
            Umpire::new().ask(&route, body).problem(404, "unknown_resolution");
            continue;
        };
        let example = &offer.described["example"]["input"];
        let units: Vec<_> = fields.iter().filter_map(|&field| example.get(field)).collect();
        let input = with(example.clone(), json!({fields[0]: null, fields[1]: null}));
        let reply = Umpire::new()
            .ask(&route, json!({"attackers": units, "defenders": units, "input": input, "distributions": true}));
        let answer = reply.ok();
        for (row, column) in (0..units.len()).flat_map(|row| (0..units.len()).map(move |column| (row, column))) {
            let mut input = input.clone();
            (input[fields[0]], input[fields[1]]) = (units[row].clone(), units[column].clone());
            // The table takes one stand for a list of one, where a request does not.
            if units[row].is_array() == units[0].is_array()
                && units[column].is_array() == units[units.len() - 1].is_array()
            {
                assert_is_the_single_request(&offer.route(), &answer, [row, column], json!({"input": input}));
            }
        }
        games.push(offer.game().to_owned());
    }
    games.sort();
    games.dedup();
    assert_eq!(games.len(), 6, "{games:?}");
}

/// With `contact`, how many of the attacker's stands are engaged depends on the defender.
#[test]
fn a_unit_is_checked_again_where_its_enemy_changes_it() {
    let (attacker, defenders) = ("6 stands C3 A2", ["2 stands W4 R3 D2", "8 stands W4 R3 D2"]);
    let input = json!({"facing": "flank", "contact": {"attacker_frontage": 6, "defender_frontage": 2}});
    let answer =
        table(CLASH, json!({"attackers": [attacker], "defenders": defenders, "input": input, "distributions": true}));
    assert!(number(&answer["cells"][0][0]["means"]["strikes"]) < number(&answer["cells"][0][1]["means"]["strikes"]));
    for (column, defender) in defenders.iter().enumerate() {
        let input = with(input.clone(), json!({"attacker": attacker, "defender": defender}));
        assert_is_the_single_request("conquest-2026/clash", &answer, [0, column], json!({"input": input}));
    }
}

/// The first cell runs out of work in the middle of tables that the second one needs.
#[test]
fn a_cell_that_is_too_much_work_leaves_the_next_one_whole() {
    let [large, small] = [8, 1].map(|tanks| melee(tanks)["input"]["attackers"].take());
    let input = json!({"kind": "vehicle_melee"});
    let body = json!({"attackers": [large, small], "defenders": [large], "input": input, "distributions": true});
    let answer = table("clash-of-armor/clash/matchups", body);
    assert_eq!(answer["cells"][0][0]["error"]["code"], "too_much_work");
    let input = with(input, json!({"attackers": small, "defenders": large}));
    assert_is_the_single_request("clash-of-armor/clash", &answer, [1, 0], json!({"input": input}));
}

#[test]
fn a_script_whose_two_sides_have_units_has_matchups() {
    let (folder, script) = (Folder::new(), file("tests/stored/rulesets/ambush.toml"));
    let script = script.replace("inputs.column", "inputs.raiders.fields.name = { type = \"text\" }\ninputs.column");
    folder.write("ambush", &script.replace("input.column", "input.raiders.name = \"Ours\"\ninput.column"));
    let body = json!({"attackers": [{"name": "Ours"}], "defenders": [{"nerve": 2}, {"nerve": 5}]});
    let answer = Umpire::with(&folder).ask("ambush/spring/matchups", body).ok();
    assert_near(number(&answer["cells"][0][0]["means"]["flees"]), 4.0 / 6.0);
    assert_near(number(&answer["cells"][0][1]["means"]["flees"]), 1.0 / 6.0);
}

#[test]
fn house_rules_events_and_estimates_work_as_for_one_request() {
    let slayer = json!({"rules": {"Slayer": {"effects": [{"add": {"attacks": 2}}]}}});
    let events = json!({"both": "broken and hits < 9", "if": {"event": "destroyed", "given": "broken"}});
    let (more, units) = (json!({"house_rules": slayer, "events": events}), [SPEARS.into(), format!("{GUARD}, Slayer")]);
    let answer =
        table(CLASH, with(json!({"attackers": units, "defenders": units, "distributions": true}), more.clone()));
    assert_eq!(answer["cells"][1][0]["means"]["strikes"], 21.0);
    let single = with(json!({"input": {"attacker": units[1], "defender": units[0]}}), more);
    assert_is_the_single_request("conquest-2026/clash", &answer, [1, 0], single);

    let units = [SPEARS, "60 stands C3 A5 W5 R4 D3, 20 engaged"];
    let body = json!({"attackers": units[1..], "defenders": units, "input": {"rounds": 10}, "distributions": true});
    let refused = table("conquest-2026/engagement/matchups", body.clone());
    assert_holds(&refused["cells"][0], json!([{"means": {"allowed": 1.0}}, {"error": {"code": "too_much_work"}}]));
    let sampled = table("conquest-2026/engagement/matchups", with(body, json!({"estimate": true})));
    assert_eq!(sampled["cells"][0][0], refused["cells"][0][0]);
    assert!(number(&sampled["cells"][0][1]["estimate"]["margin"]) < 0.2, "{}", sampled["cells"][0][1]["estimate"]);
}

#[test]
fn a_units_notices_stand_once_with_that_unit_even_in_a_table_of_one_cell() {
    for (route, unit) in [
        (CLASH, SPEARS),
        ("old-world/clash/matchups", "10 Spearmen, 5 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7"),
        ("40k-11/clash/matchups", "5x T4 Sv3+ W2, A2 WS3+ S4 AP0 D1"),
        ("age-of-sigmar-4/clash/matchups", "5x Health2 Sv4+, A2 Hit3+ Wnd3+ D1"),
    ] {
        let answer = table(route, json!({"attackers": [unit], "defenders": [format!("{unit}, Juggling")]}));
        let places = [&answer, &answer["attackers"][0], &answer["defenders"][0]];
        assert_eq!(places.map(|place| notices(place, "unknown_rule").len()), [0, 0, 1], "{route}");
        assert_eq!(answer.to_string().matches("unknown_rule").count(), 1, "{route}");
    }
}

#[test]
fn a_notice_of_a_pair_goes_to_the_row_the_column_or_the_cell_that_it_holds_for() {
    let blessed = format!("{SPEARS}, Barrage 2 (12\"), V2, using Blessed");
    let units = [format!("{SPEARS}, Barrage 2 (12\"), V2"), blessed];
    let answer = table(
        "conquest-2025/volley/matchups",
        json!({"attackers": units, "defenders": units, "input": {"distance": 6}}),
    );
    let told = |place: &Value| place.get("notices").map_or(0, |_| notices(place, "not_applied").len());
    let places =
        [&answer, &answer["attackers"][0], &answer["attackers"][1], &answer["defenders"][0], &answer["defenders"][1]];
    assert_eq!(places.map(told), [0, 0, 1, 0, 1], "{answer}");

    let units = [format!("{SPEARS}, Enlightened"), format!("{SPEARS}, Fearsome")];
    let answer = table("conquest-2026/clash/matchups", json!({"attackers": units, "defenders": units}));
    assert_eq!(
        [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[row, column]| told(&answer["cells"][row][column])),
        [0, 0, 1, 0],
        "{answer}"
    );
}

#[test]
fn a_bad_unit_spoils_only_its_row_or_column_and_its_fault_points_to_it() {
    let attackers = json!([SPEARS, {"name": "Slip", "stands": 3, "clahs": 2}, {"Stands": 2, "C": 2, "A": 4, "Engaged Stands": 5}, 7]);
    let defenders = json!([GUARD, "3 stands W4 R2", "3 stands W4 R2"]);
    let answer = table(CLASH, json!({"attackers": attackers, "defenders": defenders}));
    let at = |row: &Value| -> Value {
        items(row).iter().map(|cell| cell["error"]["errors"][0]["pointer"].clone()).collect()
    };
    let pointers: Value = items(&answer["cells"]).iter().map(at).collect();
    let row = |pointer| json!([pointer, pointer, pointer]);
    let first = json!([null, "/defenders/1", "/defenders/2"]);
    assert_eq!(
        pointers,
        json!([first, row("/attackers/1/clahs"), row("/attackers/2/Engaged Stands"), row("/attackers/3")])
    );
    assert_eq!(answer["attackers"][1]["name"], "Slip");

    let strict = table(
        CLASH,
        json!({"attackers": [SPEARS, format!("{SPEARS}, Juggling")], "defenders": [GUARD, SPEARS], "strict": true}),
    );
    assert_eq!(
        [at(&strict["cells"][0]), at(&strict["cells"][1])],
        [json!([null, null]), json!(["/attackers/1", "/attackers/1"])]
    );
}

#[test]
fn the_input_is_laid_over_each_unit_and_its_own_faults_refuse_the_request() {
    let ask = |route, more| Umpire::new().ask(route, with(json!({"attackers": [SPEARS], "defenders": [GUARD]}), more));
    let hits = |more| number(&ask(CLASH, more).ok()["cells"][0][0]["means"]["hits"]);
    assert_near(hits(json!({})), 12.0 * 2.0 / 6.0);
    assert_near(hits(json!({"input": {"Attacker": {"Inspired": "yes"}}})), 12.0 * 3.0 / 6.0);

    ask(CLASH, json!({"input": {"attacker": {"inspired": 7}}})).refused("/input/attacker/inspired", "true or false");
    ask(CLASH, json!({"input": {"facng": "rear"}})).refused("/input/facng", "`facing`");
    ask(CLASH, json!({"fields": ["hit"]})).refused("/fields/0", "`hits`");
    ask(CLASH, json!({"attackers": vec![SPEARS; 65]})).refused("/attackers", "1 to 64");
    ask(CLASH, json!({"defenders": []})).refused("/defenders", "1 to 64");
    let contact = json!({"attacker_frontage": 3, "defender_frontage": 3});
    let input = json!({"contact": contact, "other_targets": [{"defender": GUARD, "engaged_stands": 1}]});
    ask(CLASH, json!({"input": input})).refused("/input/contact", "`engaged_stands`");
    let known = ask("conquest-2026/decay/matchups", json!({})).problem(404, "unknown_resolution")["known"].take();
    assert!(items(&known).contains(&json!("clash")) && !items(&known).contains(&json!("decay")));
}

#[test]
fn fields_for_a_whole_side_replace_a_units_own_and_leave_the_rest() {
    let spearmen = json!({"models": 10, "width": 5, "troop_type": "Regular infantry", "special_rules": "Poisoned Attacks",
        "profiles": [{"M": 4, "WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}]});
    let regiment =
        json!({"stands": 3, "C": 2, "A": 4, "W": 4, "R": 2, "D": 2, "special_rules": ["Cleave 2", "Shield"]});
    for (route, unit, fields) in [
        ("conquest-2026/clash", &regiment, json!({})),
        ("conquest-2026/clash", &regiment, json!({"inspired": true})),
        ("conquest-2026/clash", &regiment, json!({"special_rules": "Deadly Blades"})),
        ("old-world/clash", &spearmen, json!({"special_rules": []})),
        ("old-world/clash", &spearmen, json!({"charged": true, "charge_distance": 5})),
    ] {
        let body =
            json!({"attackers": [unit], "defenders": [unit], "input": {"attacker": fields}, "distributions": true});
        let single = json!({"input": {"attacker": with(unit.clone(), fields), "defender": unit}});
        assert_is_the_single_request(route, &table(&format!("{route}/matchups"), body), [0, 0], single);
    }
    let body = json!({"attackers": [SPEARS, "9 stands C2 A4"], "defenders": [GUARD], "input": {"attacker": {"Engaged Stands": 9}}});
    let cells = table(CLASH, body)["cells"].take();
    assert_holds(
        &cells,
        json!([[{"error": {"errors": [{"pointer": "/input/attacker/Engaged Stands"}]}}], [{"means": {"strikes": 36.0}}]]),
    );
}

#[test]
fn what_would_be_copied_into_every_cell_is_capped() {
    let ask = |more| Umpire::new().ask(CLASH, with(json!({"attackers": [SPEARS], "defenders": vec![GUARD; 64]}), more));
    ask(json!({"input": {"attacker": {"meta": {"x": vec![0; 2000]}}}})).refused("/input/attacker", "2 KiB");
    let large = json!({"stands": 1, "meta": {"x": "x".repeat(70_000)}});
    ask(json!({"input": {"other_targets": [{"defender": large, "engaged_stands": 1}]}})).refused("/input", "64 KiB");
    assert_eq!(
        ask(json!({"attackers": [large]})).ok()["cells"][0][63]["error"]["errors"][0]["pointer"],
        "/attackers/0"
    );
    let body = json!({"attackers": vec![json!({"k".repeat(60_000): 1}); 4], "defenders": vec!["1x T4 W1"; 64]});
    let refused = Umpire::new().ask("40k-11/clash/matchups", body).problem(413, "too_large");
    assert!(refused["detail"].as_str().unwrap().contains("/attackers/2/kkk") && refused.to_string().len() < 10_000);
}

#[test]
fn one_stand_is_a_list_of_one() {
    let side = melee(1)["input"]["attackers"].take();
    let bad = with(side[0].clone(), json!({"kind": "dragon"}));
    let answer =
        table("clash-of-armor/clash/matchups", json!({"attackers": [side, side[0], bad], "defenders": [side]}));
    assert!(answer["cells"][0][0]["means"].is_object() && answer["cells"][0] == answer["cells"][1], "{answer}");
    assert_eq!(answer["cells"][2][0]["error"]["errors"][0]["pointer"], "/attackers/2/kind");
}

#[test]
fn an_answer_past_its_size_is_refused() {
    let body = json!({"attackers": vec!["20 stands C3 A9 W5 R2 D1"; 64], "defenders": vec![GUARD; 64]});
    assert_eq!(items(&table(CLASH, body.clone())["cells"][63]).len(), 64);
    let refused = Umpire::new().ask(CLASH, with(body, json!({"distributions": true}))).problem(413, "too_large");
    assert!(refused["detail"].as_str().unwrap().contains("`distributions`"));
}
