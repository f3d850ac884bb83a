//! `umpire roll` and `umpire odds`, with no server.

use serde_json::{Value, json};

use crate::support::{Folder, Server, run};

#[test]
fn json_from_a_file_or_standard_input_is_the_services_answer() {
    let (server, folder) = (Server::start(), Folder::new());
    let input = crate::support::clash(json!({}));
    let path = folder.save("request.json", json!({"input": input, "seed": "x"}));
    let printed = |arguments: &[&str], stdin: &str| serde_json::from_str::<Value>(&run(arguments, stdin).ok()).unwrap();
    let record = server.ask("conquest-2026/clash", json!({"input": input, "seed": "x"})).ok();
    assert_eq!(printed(&["roll", "conquest-2026", "clash", &path, "--json"], ""), record);
    assert_eq!(printed(&["roll", "conquest-2026", "clash", "--json", "--seed", "x"], &input.to_string()), record);
    let odds = server.ask("conquest-2026/clash/odds", json!({"input": input, "fields": ["hits", "broken"]})).ok();
    assert_eq!(
        printed(&["odds", "conquest-2026", "clash", "-", "--json", "--fields", "hits,broken"], &input.to_string()),
        odds
    );
}

#[test]
fn text_shows_the_dice_the_odds_and_the_notices() {
    let roll = run(&["roll", "base-width-cavalry", "charge-test", "--example", "--dice", "2,6,3,4"], "").ok();
    assert!(roll.contains("[2* 6 3 4]") && roll.contains("fight_faces  [4,6,3]"), "{roll}");
    let odds = run(&["odds", "acw-charge-home-4-4", "charge-test"], r#"{"pool": 20}"#).ok();
    let rows =
        ["allowed: always true", "successes (mean 10.00)", "10   17.62%  ███████\n", "and 4 more", "Notice (stand_in)"];
    assert!(rows.iter().all(|row| odds.contains(row)), "{odds}");
    let odds = run(&["odds", "confrontation-3", "clash"], r#"{"attackers": [{}, {}], "defenders": [{}, {}]}"#).ok();
    assert!(odds.starts_with("Not allowed: a melee of several against several"), "{odds}");
}

#[test]
fn errors_name_the_place_and_the_cure_and_never_steer_the_terminal() {
    let cases: [(&[&str], &str, &str); 7] = [
        (&["roll", "litle-wars", "charge-test"], "{}", "Did you mean `little-wars`?"),
        (&["roll", "gone.toml", "fire"], "{}", "gone.toml: There is no such file"),
        (&["odds", "line-charge", "charge"], "{}", "Use one of: charge-test"),
        (&["roll", "line-charge", "charge-test", "gone.json"], "", "gone.json"),
        (&["roll", "line-charge", "charge-test"], r#"{"in_line": true, "in_line": false}"#, "/in_line"),
        (&["roll", "line-charge", "charge-test", "--dice", ""], "{}", "Roll 1 more d6 for `charge`"),
        (&["roll", "line-charge", "charge-test"], r#"{"\u001b[2J": 1}"#, "/input/\\u001b[2J"),
    ];
    for (arguments, input, cure) in cases {
        let (out, error) = run(arguments, input).failed();
        assert!(out.is_empty() && error.contains(cure) && !error.contains('\u{1b}'), "{error}");
    }
}

#[test]
fn text_shows_events_and_says_when_it_is_an_estimate() {
    let input = crate::support::clash(json!({})).to_string();
    let odds = run(&["odds", "conquest-1", "clash", "--event", "wounds == 2", "--given", "hits == 2"], &input).ok();
    assert!(odds.contains("\nwounds == 2, given hits == 2: 44.44%\n") && !odds.contains("estimate"), "{odds}");
    let heavy = crate::support::melee(8).to_string();
    let odds = run(&["odds", "clash-of-armor", "clash", "--estimate", "--event", "allowed"], &heavy).ok();
    let rows = ["allowed: in every sample true", "allowed: 100.00%, give or take ", "An estimate from "];
    assert!(rows.iter().all(|row| odds.contains(row)), "{odds}");
}

#[test]
fn a_callers_text_neither_starts_a_line_nor_turns_one_round() {
    let forged = "x\nFORGED\u{202e}\u{1b}[2J\rFORGED\u{2028}";
    let fighter = serde_json::json!({"name": forged, "discipline": 4});
    let input = serde_json::json!({"side_a": fighter, "side_b": fighter}).to_string();
    let folder = crate::support::Folder::new();
    folder.extend("club", "clash-of-armor", &format!("{} = 1", serde_json::json!(forged)));
    let shown = [
        run(&["roll", "confrontation-3", "activation-roll", "--seed", forged], &input).ended(0),
        run(&["odds", "confrontation-3", "activation-roll"], &serde_json::json!({forged: 1}).to_string()).failed(),
        run(&["check", folder.path()], "").failed(),
        run(&["roll", &format!("{}/club.toml", folder.path()), "dice", "--example"], "").failed(),
    ];
    for (out, error) in shown {
        let text = out + &error;
        assert!(
            text.contains("FORGED")
                && !text.contains("\nFORGED")
                && !text.contains(['\u{202e}', '\u{1b}', '\r', '\u{2028}']),
            "{text}"
        );
    }
}
