//! Bodies as people and programs write them, and the errors for those that cannot be read.

use serde_json::{Value, json};

use crate::support::{CLASH, Server, assert_holds, clash, items, with};

const MORALE: &str = "/v1/rulesets/clash-of-armor/morale-check";

#[test]
fn other_spellings_give_the_same_record() {
    let server = Server::start();
    let plain = r#"{"input": {"morale_level": 7, "damage": 2, "status": "broken", "engaged": true}, "seed": "42"}"#;
    let expected = server.send("POST", MORALE, &[("content-type", "application/json")], plain.as_bytes()).ok();
    let utf16: Vec<u8> = [0xFEFF].into_iter().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let bodies: [Vec<u8>; 4] = [
        format!("\u{feff}{plain}\r\n").into(),
        utf16.clone(),
        r#"{" Input": {"Morale Level": " 7 ", "DAMAGE": 2.0, "status": " Broken", "engaged": "Yes"}, "Seed": 42}"#.into(),
        r#"{"input": {"moraleLevel": "7.0", "damage": "+2", "status": "broken", "engaged": 1, "fatigue": "-", "hits": null}, "seed": "42", "dice": null}"#.into(),
    ];
    for body in bodies {
        assert_eq!(server.send("POST", MORALE, &[], &body).ok(), expected);
    }
    // A shell that appends a line break to a UTF-16 file writes half a character.
    let appended = [&utf16[..], b"\n"].concat();
    assert_eq!(server.send("POST", MORALE, &[], &appended).ok(), expected);
    let latin =
        server.send("POST", MORALE, &[], b"{\"input\": {},\n\"label\": \"Fl\xfcgel\"}").problem(400, "malformed_json");
    assert_eq!(latin["detail"], "The body is not UTF-8 text at line 2. Send it as UTF-8.");
    let form = [("content-type", "application/x-www-form-urlencoded")];
    assert_eq!(server.send("POST", "/v1/rulesets/Clash-Of-Armor/morale_check", &form, plain.as_bytes()).ok(), expected);
    let charge = server.roll("conquest-1/charge-test", &json!({"charger": {"march": 5}, "distance": "7.5\""}), &[1]);
    assert_eq!(charge["input"]["distance"], 7.5);
}

#[test]
fn each_fault_names_its_place_and_its_cure() {
    let server = Server::start();
    let faults = [
        (json!({"input": {"attacker": {"clash": 2.5}}}), "/input/attacker/clash", "whole number from 0 to 10"),
        (json!({"input": {"attacker": {"clash": "3+"}}}), "/input/attacker/clash", "whole number"),
        (json!({"input": {"attacker": {"atacks": 2}}}), "/input/attacker/atacks", "Did you mean `attacks`?"),
        (json!({"input": {"a/b~": 2}}), "/input/a~1b~0", "Use one of: attacker"),
        (json!({"input": {"defender": {"defense": 2}}}), "/input/defender/defense", "twice"),
        (json!({"input": {"defender": {"resolve": null}}}), "/input/defender/resolve", "reads `resolve`"),
        (json!({"input": {"facing": "side"}}), "/input/facing", "front, flank, rear"),
        (json!({"input": null}), "/input", "required"),
        (json!({"input": [1]}), "/input", "an object"),
        (json!({"seed": "x", "dice": [1]}), "/dice", "Keep one"),
        (json!({"seed": 1.5}), "/seed", "text"),
        (json!({"dice": [6, 7]}), "/dice/1", "from 1 to 6"),
        (json!({"dice": [0]}), "/dice/0", "from 1"),
        (json!({"dice": [6, 6, 1, 1]}), "/dice/2", "Remove the 2"),
        (json!({"label": "é".repeat(201)}), "/label", "up to 200"),
        (json!({"include": ["lucky"]}), "/include/0", "`luck`"),
        (json!({"fields": ["hits"]}), "/fields", "for odds"),
    ];
    for (patch, at, cure) in faults {
        server.ask(CLASH, with(json!({"input": clash(json!({}))}), patch)).refused(at, cure);
    }
    let odds = |more| server.ask("conquest-1/clash/odds", with(json!({"input": clash(json!({}))}), more));
    odds(json!({"seed": "x"})).refused("/seed", "for a roll");
    odds(json!({"fields": ["hits", "wound"]})).refused("/fields/1", "`wounds`");
    server
        .send("POST", MORALE, &[], br#"{"input": {"morale_level": 7, "morale_level": 7}}"#)
        .refused("/input/morale_level", "twice");
    // A large object is searched in another way.
    let keys: Vec<String> = (0..50).chain([7]).map(|key| format!(r#""k{key}": 0"#)).collect();
    let large = format!(r#"{{"input": {{"meta": {{{}}}}}}}"#, keys.join(", "));
    server.send("POST", MORALE, &[], large.as_bytes()).refused("/input/meta/k7", "twice");

    let several = clash(json!({"attacker": {"clash": -1}, "defender": {"wounds": 0, "evasoin": 1}}));
    assert_eq!(items(&server.ask(CLASH, json!({"input": several})).problem(422, "invalid_input")["errors"]).len(), 3);
}

#[test]
fn a_label_comes_back_untouched() {
    let label = format!(" <b>-\n\"{}", "é".repeat(193));
    let body = json!({"input": clash(json!({})), "label": label});
    let server = Server::start();
    assert_eq!(server.ask(CLASH, body.clone()).ok()["label"], label);
    assert_eq!(server.ask("conquest-1/clash/odds", body).ok()["label"], label);
}

#[test]
fn too_few_dice_say_what_to_roll_next() {
    let server = Server::start();
    let input = clash(json!({"attacker": {"attacks": 3, "special_rules": ["Flurry"]}}));
    let needed =
        |dice: &[u8]| server.ask(CLASH, json!({"input": input, "dice": dice})).problem(422, "more_dice_needed");
    let first = json!({"needed": {"count": 3, "sides": 6, "step": "to_hit", "target": {"value": 3}}, "trail": [{"step": "strikes"}]});
    assert_holds(&needed(&[]), first);
    assert_holds(
        &needed(&[4]),
        json!({"needed": {"count": 2}, "trail": [{}, {"dice": [{"face": 4, "result": "rerolled"}]}]}),
    );
    assert_holds(&needed(&[4, 1, 5])["needed"], json!({"count": 2, "step": "to_hit", "because": "Flurry"}));
    assert_holds(&needed(&[4, 1, 5, 2, 6])["needed"], json!({"count": 2, "step": "defence", "side": "defender"}));
}

#[test]
fn bodies_that_are_not_json_or_too_large_and_routes_that_do_not_exist() {
    let server = Server::start();
    let deep = "[".repeat(10_000);
    for body in [&b""[..], b"{", b"{} x", b"{'a': 1}", b"\xff\xfe{", b"\"\xff\"", deep.as_bytes()] {
        server.send("POST", MORALE, &[], body).problem(400, "malformed_json");
    }
    let padded = |size: usize| {
        let mut body = br#"{"input": {"morale_level": 7}}"#.to_vec();
        body.resize(size, b' ');
        server.send("POST", MORALE, &[], &body)
    };
    padded(64 * 1024).ok();
    padded(64 * 1024 + 1).problem(413, "too_large");

    let listed: Value =
        items(&server.get("/v1/rulesets").ok()["rulesets"]).iter().map(|one| one["id"].clone()).collect();
    let no_edition = server.ask("conquest/clash", json!({})).problem(404, "unknown_ruleset");
    assert_eq!(no_edition["known"], listed);
    assert!(no_edition["detail"].as_str().unwrap().contains("Did you mean `conquest-2026`?"), "{no_edition}");
    assert_eq!(server.ask("conquest-1/pursuit", json!({})).problem(404, "unknown_resolution")["known"][0], "clash");
    server.get("/v2").problem(404, "not_found");
    let wrong = server.get(MORALE);
    assert_eq!(wrong.header("allow"), "POST");
    wrong.problem(405, "method_not_allowed");
}

#[test]
fn a_unit_is_read_by_itself_whatever_it_lacks() {
    let server = Server::start();
    let read = |ruleset, unit: Value| server.post("/v1/units", &json!({"ruleset": ruleset, "unit": unit}));
    let lacking = read("conquest-2026", json!("3 stands C3, Cleeve 2")).ok();
    let misspelt = json!({"code": "unknown_rule", "written": "Cleeve 2", "suggestion": "Cleave"});
    crate::support::assert_holds(
        &lacking,
        json!({"unit": {"clash": 3, "engaged_stands": null}, "summary": "3 stands", "errors": [], "notices": [misspelt]}),
    );
    let contradictory = read("conquest-2026", json!({"stands": 1, "engaged_stands": 2})).ok();
    assert_eq!(contradictory["errors"][0]["pointer"], "/unit/engaged_stands");
    assert_eq!(read("clash-of-armor", json!({"casualty_value": 4})).ok()["unit"]["casualty_value"], 4);
    read("old-world", json!({"models": "many"})).refused("/unit/models", "whole number");
    read("little-wars", json!({})).refused("/ruleset", "in a roll");
}
