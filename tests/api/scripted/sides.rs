//! A script's own sides and headline fields.

use serde_json::{Value, json};

use crate::support::{Folder, Server, assert_holds, file, run};
use crate::trust::Game;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/rulesets");

fn ambush() -> String {
    file("tests/stored/rulesets/ambush.toml")
}

fn without_declarations(text: &str) -> String {
    text.lines()
        .filter(|line| !line.starts_with("sides") && !line.starts_with("headline"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first turn of a match, and the ruleset's description.
fn play(text: &str) -> (Value, Value) {
    let folder = Folder::new();
    folder.write("ambush", text);
    let server = Server::with(&[("UMPIRE_RULESETS", folder.path())]);
    let ticket = Game::with(&server, json!({"ruleset": "ambush"})).request(1, json!({}))["match"].take();
    let record = server.ask("ambush/spring", json!({"input": {"column": {"nerve": 3}}, "match": ticket})).ok();
    (record, server.get("/v1/rulesets/ambush").ok())
}

#[test]
fn a_declared_side_gets_its_own_luck_and_changes_no_digest() {
    let (record, described) = play(&ambush());
    assert_eq!(record["match"]["sides"], json!({"raiders": "North", "victim": "South"}));
    let sides =
        json!([{"name": "raiders", "role": "acting"}, {"name": "victim", "role": "opposing", "unit": "column"}]);
    assert_holds(&described["resolutions"]["spring"], json!({"sides": sides, "headline": ["flees"]}));

    let (undeclared, _) = play(&without_declarations(&ambush()));
    assert_eq!(undeclared["ruleset"], record["ruleset"]);
    assert_eq!(undeclared["match"]["sides"], json!({"raiders": "North", "victim": "North"}));
    let (by_its_name, _) = play(&without_declarations(&ambush()).replace("victim", "target"));
    assert_eq!(by_its_name["match"]["sides"], json!({"raiders": "North", "target": "South"}));
}

#[test]
fn the_headline_field_leads_a_discord_message() {
    let server = Server::with(&[("UMPIRE_RULESETS", STORED)]);
    let odds =
        server.ask("ambush/spring/odds", json!({"input": {"column": {"nerve": 3}}, "include": ["discord"]})).ok();
    assert_eq!(odds["discord"]["content"], "**Flees: 50%**");
}

#[test]
fn a_wrong_declaration_names_its_place_and_its_cure() {
    let cases = [
        ("name = \"victim\"", "name = \"victims\"", "/sides: The side `victim` is used, but is not listed"),
        ("name = \"victim\"", "name = \"raiders\"", "/sides/1/name: This side is listed twice"),
        ("\"opposing\"", "\"oposing\"", "Did you mean `opposing`?"),
        (
            "unit = \"column\"",
            "unit = \"colum\"",
            "/sides/1/unit: There is no input with `fields` called \"colum\". Did",
        ),
        ("[\"flees\"]", "[\"flee\"]", "/headline/0: There is no outcome field with odds called \"flee\". Did"),
    ];
    for (right, wrong, expected) in cases {
        let folder = Folder::new();
        let (report, _) = run(&["check", &folder.save("ambush.toml", ambush().replace(right, wrong))], "").failed();
        assert!(report.contains(expected), "{report}");
    }
}
