//! Special rules that a club or a caller writes as data.

use serde_json::{Value, json};

use crate::rules::support::{Folder, Reply, Umpire, clash, extending, items, notices, with};

const GAMES: [&str; 4] = ["old-world", "warhammer-8", "conquest-1", "conquest-2026"];

/// A clash in which an attacker with `rules` strikes first.
fn input(ruleset: &str, rules: Value) -> Value {
    let attacker = json!({"attacker": rules});
    if ruleset.contains("conquest") {
        return clash(attacker);
    }
    let man = json!({
        "models": 1, "weapon_skill": 3, "strength": 3, "toughness": 3, "wounds": 1, "initiative": 4, "attacks": 1,
        "leadership": 7,
    });
    with(json!({"attacker": man, "defender": "1 Man, WS3 S3 T3 W9 I3 A0 Ld7"}), attacker)
}

fn ask(ruleset: &str, unit: Value, rules: Value) -> Reply {
    let body = json!({"input": input(ruleset, unit), "house_rules": {"rules": rules}, "dice": []});
    Umpire::new().ask(&format!("{ruleset}/clash"), body)
}

/// How many dice the first roll to hit takes.
#[track_caller]
fn strikes(reply: Reply) -> i64 {
    reply.problem(422, "more_dice_needed")["needed"]["count"].as_i64().unwrap()
}

#[test]
fn a_request_adds_a_rule_with_a_condition_an_x_and_a_grant() {
    let rules = json!({
        "Blood Oath": {"effects": [{"when": "active", "grants": ["Wild Swings (2)"]}]},
        "Wild Swings": {"takes": "number", "effects": [{"add": {"attacks": "x"}}]},
        "Second Blade": {"effects": [{"add": {"attacks": 1.0}}]},
    });
    for ruleset in GAMES {
        let of = |unit: Value| strikes(ask(ruleset, unit, rules.clone()));
        let plain = of(json!({}));
        assert_eq!(of(json!({"special_rules": ["Blood Oath"]})), plain, "{ruleset}");
        assert_eq!(
            of(json!({"special_rules": ["Blood Oath"], "active_rules": ["blood oath"]})),
            plain + 2,
            "{ruleset}"
        );
        assert_eq!(of(json!({"special_rules": ["Second Blades"]})), plain + 1, "{ruleset}");
        assert_eq!(of(json!({"special_rules": ["Wild Swings ３"]})), plain + 3, "{ruleset}");
    }
}

#[test]
fn a_clubs_file_adds_a_rule_that_the_catalogue_and_the_trail_name() {
    for parent in GAMES {
        let folder = Folder::new();
        let rule = "[parameters.rules.\"Blood Oath\"]\nhelp = \"One more.\"\neffects = [{ add = { attacks = 1 } }]\n";
        folder.write("club", &format!("{}\n{rule}", extending("club", parent, "")));
        let umpire = Umpire::with(&folder);
        let catalogue = umpire.describe("club")["special_rules"].take();
        assert!(items(&catalogue).iter().any(|row| row["name"] == "Blood Oath" && row["status"] == "applied"));
        let body =
            json!({"input": input(parent, json!({"special_rules": ["Blood Oath"]})), "seed": "oath", "strict": true});
        assert!(umpire.ask("club/clash", body).ok()["trail"].to_string().contains("Blood Oath"), "{parent}");
    }
}

#[test]
fn a_mistake_in_a_rule_is_refused_with_its_place_and_its_cure() {
    let at = "/house_rules/rules/Oath/effects";
    for ruleset in GAMES {
        let refuse = |effect: Value, place: &str, cure: &str| {
            ask(ruleset, json!({}), json!({"Oath": {"effects": [effect]}})).refused(&format!("{at}{place}"), cure);
        };
        refuse(json!({"add": {"atacks": 1}}), "/0/add/atacks", "`attacks`");
        refuse(json!({"when": "chargd", "add": {"attacks": 1}}), "/0/when", "charged");
        refuse(json!({"grants": ["Qwerty"]}), "/0/grants/0", "Add a row");
        refuse(json!({"grants": ["Oath"]}), "", "cycle");
        refuse(json!({"add": {"attacks": "x"}}), "/0", "takes");
    }
}

#[test]
fn the_catalogues_status_is_true_for_each_edition() {
    let umpire = Umpire::new();
    for (ruleset, name, status) in [
        ("old-world", "Always Strikes First", "not_applied"),
        ("warhammer-8", "Always Strikes First", "applied"),
        ("warhammer-8", "Counter Charge", "not_applied"),
        ("warhammer-8", "Fight in Extra Rank", "applied"),
        ("old-world", "Loner", "no_effect"),
    ] {
        let rules = umpire.describe(ruleset)["special_rules"].take();
        assert_eq!(
            items(&rules).iter().find(|row| row["name"] == name).unwrap()["status"],
            status,
            "{ruleset}: {name}"
        );
        let body = json!({"input": input(ruleset, json!({"special_rules": [name]}))});
        let said = notices(&umpire.ask(&format!("{ruleset}/clash"), body).ok(), "not_applied");
        assert_eq!(said.len(), usize::from(status == "not_applied"), "{ruleset}: {name}");
    }
}
