//! Regiments as army builders store them.

use serde_json::{Value, json};

use super::{army_list, clash};
use crate::rules::support::checks::{assert_near, number};
use crate::rules::support::{CLASH, Reply, Umpire, assert_holds, notices, with};

fn as_attacker(umpire: &Umpire, attacker: Value) -> Reply {
    let mut input = clash(json!({}));
    input["attacker"] = attacker;
    umpire.ask(CLASH, json!({"input": input, "seed": "x", "strict": true}))
}

#[test]
fn three_public_layouts_give_one_regiment() {
    let umpire = Umpire::new();
    let layouts = [
        json!({
            "name": "Steel Legion", "faction": "Hundred Kingdoms", "type": "infantry", "regimentClass": "heavy", "stands": 3, "points": 210, "veteranUpgrade": 10,
            "characteristics": {"march": 5, "volley": 1, "clash": 3, "attacks": 2, "wounds": 4, "resolve": 3, "defense": 3, "evasion": 0},
            "specialRules": [{"name": "Cleave (2)", "description": "Wrong text"}, {"name": "Oblivious"}, {"name": "Oblivious"}],
            "numericSpecialRules": {"cleave": 9}, "drawEvents": [],
        }),
        json!({
            "name": "Steel Legion", "type": "Infantry", "cls": null, "stands": "3", "slot": "Restricted", "commandModels": [],
            "stats": {"M": null, "V": "-", "C": 3, "A": 2.0, "W": 4, "R": 3, "D": 3, "E": "–"},
            "specialRules": [{"name": "Cleave", "x": 1}, {"name": "Cleave", "raw": "Cleave (2)", "x": 2, "plus": false}, {"name": "Oblivious", "raw": "Oblivious"}],
        }),
        json!({
            "stands": 5, "currentStands": 3, "clash": 3, "attacks": 2, "health": 4, "morale": 3, "defense": 3, "cleave": 2, "hardened": 0,
            "smite": false, "oblivious": true, "extraAttacks": 0, "rerolls": {"ones": false},
        }),
    ];
    let records = layouts.map(|layout| as_attacker(&umpire, layout).ok());
    for record in &records {
        let regiment = json!({"stands": 3, "clash": 3, "attacks": 2, "wounds": 4, "resolve": 3, "defence": 3, "evasion": 0, "special_rules": ["Cleave (2)", "Oblivious"]});
        assert_holds(&record["input"]["attacker"], regiment);
        assert_eq!(record["trail"], records[0]["trail"]);
        assert!(notices(record, "not_applied").is_empty());
        assert_eq!(as_attacker(&umpire, record["input"]["attacker"].clone()).ok()["input"], record["input"]);
    }
    assert_holds(
        &records[0]["outcome"]["attacker_after"],
        json!({"class": "heavy", "extras": {"faction": "Hundred Kingdoms", "points": 210}}),
    );
}

#[test]
fn rules_are_read_in_every_spelling() {
    let umpire = Umpire::new();
    let spellings = [
        (json!(" cleave 1,CLEAVE(2) , Cleave (+1)"), json!(["Cleave (2)", "Cleave (+1)"])),
        (
            json!(["counter attack", "Quicksilver Strikes", "Deadshot", "Wedge"]),
            json!(["Counter-Attack", "Quicksilver Strike", "Deadshots", "Wedge!"]),
        ),
        (
            json!(["Armour Piercing 1", "Opportunist", "Bodyguard", "Support"]),
            json!(["Armor Piercing (1)", "Opportunists", "Bodyguards", "Support (2)"]),
        ),
        (json!("Priest (Variable), vanguard (4), Hold"), json!(["Priest (Variable)", "Vanguard (4)", "Hold!"])),
        (
            json!("Barrage (4) [14”, Armor Piercing (2), Deadly Shot], Shield"),
            json!(["Barrage (4) (14\", Armor Piercing (2), Deadly Shot)", "Shield"]),
        ),
        (json!(["Barrage 2 (24 in, Armour Piercing 1)"]), json!(["Barrage (2) (24\", Armor Piercing (1))"])),
        (
            json!("Barrage (3) (16″), barrage(3)(16˝), Barrage 3 [16''], Barrage (+1)"),
            json!(["Barrage (3) (16\")", "Barrage (+1)"]),
        ),
        (
            json!([{"name": "Barrage", "x": 3, "range": 16, "sub": [{"name": "Armor Piercing", "x": 1, "plus": true}, "Sureshot"]}]),
            json!(["Barrage (3) (16\", Armor Piercing (+1), Sureshot)"]),
        ),
        (json!(["Impact (Variable)", {"name": "Cleave", "param": "2"}]), json!(["Impact (Variable)", "Cleave (2)"])),
        (
            json!([{"name": "Barrage", "raw": "Barrage (3)", "x": 3, "range": 16, "sub": ["Deadly Shot"]}, "Sundering Charge"]),
            json!(["Barrage (3) (16\", Deadly Shot)", "Wedge!"]),
        ),
        (json!("-"), json!([])),
    ];
    for (written, canonical) in spellings {
        let record =
            as_attacker(&umpire, json!({"stands": 1, "clash": 1, "attacks": 1, "Special Rules": written})).ok();
        assert_eq!(record["input"]["attacker"]["special_rules"], canonical);
    }
}

#[test]
fn every_profile_of_a_real_army_list_is_read_whole() {
    let umpire = Umpire::new();
    let mut shots = Vec::new();
    for profile in army_list() {
        let input = json!({"attacker": with(profile, json!({"stands": 3})), "defender": clash(json!({}))["defender"]});
        let record = umpire.ask("conquest-2025/volley", json!({"input": input, "strict": true})).ok();
        shots.push(record["outcome"]["strikes"].clone());
        assert_eq!(umpire.verify(&[record])["valid"], true);
    }
    assert_eq!(shots, [0, 0, 0, 0, 9, 0, 0, 21, 10, 13, 0, 16, 0]);
}

#[test]
fn what_a_barrage_cannot_use_is_noticed() {
    let umpire = Umpire::new();
    for (rules, noticed) in [
        ("Barrage 2 (9\", Cleave 1)", "Cleave does nothing"),
        ("Barrage 2 (9\"), Barrage 3 (12\")", "counts once"),
        ("Barrage 2 (9\"), Barrage 3", "counts once"),
    ] {
        let record = as_attacker(&umpire, json!({"stands": 1, "clash": 1, "attacks": 1, "special_rules": rules})).ok();
        assert!(notices(&record, "not_applied").concat().contains(noticed), "{record}");
    }
}

#[test]
fn a_flood_of_unknown_rules_is_refused() {
    let barrage = format!("Barrage (1) ({})", vec!["x"; 101].join(","));
    let input = clash(json!({"attacker": {"special_rules": [barrage]}}));
    Umpire::new().ask(CLASH, json!({"input": input})).refused("/input/attacker/special_rules/0", "100 unknown");
}

#[test]
fn faults_point_to_where_the_caller_wrote_them() {
    let umpire = Umpire::new();
    let faults = [
        (json!({"stats": {"R": 99}}), "/stats/R", "from 0 to 10"),
        (json!({"characteristics": {"Clash": 2}}), "/characteristics/Clash", "twice"),
        (json!({"Engaged Stands": 2}), "/Engaged Stands", "has 1 stand."),
        (json!({"specialRules": ["Fury, Shield", {"name": "Flury"}]}), "/specialRules/1", "`Flurry`"),
        (json!({"specialRules": [{"title": "Fury"}]}), "/specialRules/0", "text"),
        (json!({"specialRules": [{"name": "Cleave", "rating": 2}]}), "/specialRules/0", "text"),
        (json!({"specialRules": [{"name": "Cleave (1)", "x": 3}]}), "/specialRules/0", "text"),
        (json!({"specialRules": "Vanguard (4) Cleave (2)"}), "/specialRules", "not known"),
        (json!({"cleave": -1}), "/cleave", "from 0 to 100"),
        (json!({"special_rules": ["Cleave -1"]}), "/special_rules/0", "from 0 to 100"),
        (json!({"special_rules": ["Shield (2)"]}), "/special_rules/0", "takes no number"),
        (json!({"special_rules": "Cleave (1, Shield"}), "/special_rules", "no partner"),
        (json!({"special_rules": ["Barrage (2) (12\", Sureshoot)"]}), "/special_rules/0", "`Sureshot`"),
        (json!({"special_rules": ["Barrage (2) (12\", 14\")"]}), "/special_rules/0", "Write it as `Barrage (3)"),
        (json!({"special_rules": ["Cleave (Variable)"]}), "/special_rules/0", "from 0 to 100"),
        (json!({"special_rules": ["x".repeat(301)]}), "/special_rules/0", "300 characters"),
        (json!({"special_rules": "Fly,".repeat(101)}), "/special_rules", "up to 100"),
        (json!({"active_rules": ["blessed"]}), "/active_rules", "lacks Blessed"),
        (json!({"wounds": 1, "wounds_taken": 4}), "/wounds_taken", "holds 4"),
        (json!({"stands": 0}), "/stands", "1 stand or more"),
        (json!({"clash": "-"}), "/clash", "reads `clash`"),
    ];
    for (patch, at, cure) in faults {
        let attacker = with(json!({"stands": 1, "clash": 1, "attacks": 1}), patch);
        as_attacker(&umpire, attacker).refused(&format!("/input/attacker{at}"), cure);
    }
}

#[test]
fn a_battle_table_and_a_catalogue_give_one_regiment() {
    let umpire = Umpire::new();
    let layouts = [
        json!({
            "name": "Reed Guard", "kind": "reg", "type": "Infantry", "cls": "Medium", "stands": "3 stands of 4 models", "pts": 140, "extra": 40,
            "stats": {"M": 5, "V": 1, "C": 2, "A": 1, "W": 1, "R": 3, "D": 2, "E": 0}, "list_date": "1 May 2026",
            "rules": ["Cleave (1)"], "draw": [], "cmd": {"leader": true, "bearer": false},
        }),
        json!({
            "name": "Reed Guard", "kind": "Regiment", "stands": 3, "specialRules": ["Cleave  1", "Leader"],
            "characteristics": {"Type": "Infantry", "Class": "Medium", "C": "2", "A": "1", "W": "1", "R": "3", "D": "2", "Stands": "5", "Models on Stand": "4"},
        }),
    ];
    for layout in layouts {
        let regiment = json!({"stands": 3, "models_per_stand": 4, "class": "medium", "clash": 2, "special_rules": ["Cleave (1)", "Leader"]});
        assert_holds(&as_attacker(&umpire, layout).ok()["input"]["attacker"], regiment);
    }
    let hero = json!({"kind": "char", "type": "Infantry", "cls": "", "stands": 1, "stats": {"C": 3, "A": 5}});
    assert_holds(
        &as_attacker(&umpire, hero).ok(),
        json!({"input": {"attacker": {"class": "character"}}, "outcome": {"strikes": 5}}),
    );
}

#[test]
fn a_builders_own_key_is_carried_and_a_slip_for_one_of_ours_is_refused() {
    let umpire = Umpire::new();
    let with_key = |key: &str, value: Value| with(json!({"stands": 1, "clash": 1, "attacks": 1}), json!({key: value}));
    for key in [
        "warbandId",
        "role",
        "extra",
        "factionId",
        "spells",
        "veteranUpgrade",
        "cannotBeWarlord",
        "oncePerArmy",
        "note",
        "notes",
        "cost",
        "actions",
        "options",
        "slot",
        "isModularStand",
        "pointsPerAdditionalStand",
        "id",
    ] {
        let record = as_attacker(&umpire, with_key(key, json!(2))).ok();
        assert_eq!(record["input"]["attacker"]["extras"], json!({key: 2}));
    }
    for key in [
        "evasoin",
        "cleve",
        "sheild",
        "isBroken",
        "numStands",
        "defnce",
        "def",
        "atk",
        "Wound",
        "reslove",
        "engaged",
        "inspird",
        "specialRule",
        "T",
        "facing",
    ] {
        as_attacker(&umpire, with_key(key, json!(2))).refused(&format!("/input/attacker/{key}"), "no field");
    }
    as_attacker(&umpire, with_key("stats", json!({"Dodge": 2}))).refused("/input/attacker/stats/Dodge", "no field");
    let rules =
        |key, value| as_attacker(&umpire, with_key(key, value)).ok()["input"]["attacker"]["special_rules"].take();
    assert_eq!([rules("flurry", json!(true)), rules("support", json!(3))], [json!(["Flurry"]), json!(["Support (3)"])]);
}

#[test]
fn a_draw_event_acts_only_in_a_round_in_which_it_is_used() {
    let umpire = Umpire::new();
    let ask = |active: Value, route: &str| {
        let attacker = json!({"stands": 1, "clash": 3, "attacks": 6, "march": 5, "drawEvents": [{"name": "Cleave (+1) and Linebreaker"}], "active_rules": active});
        let defender = json!({"stands": 9, "wounds": 4, "resolve": null, "defence": 3, "special_rules": "Shield"});
        let input = if route == "clash" {
            json!({"attacker": attacker, "defender": defender})
        } else {
            json!({"charger": attacker, "distance": 8})
        };
        umpire.ask(&format!("conquest-2025/{route}/odds"), json!({"input": input})).ok()
    };
    let unused = ask(json!([]), "clash");
    assert_near(number(&unused["odds"]["wounds"]["mean"]), 3.0 * 2.0 / 6.0);
    assert!(notices(&unused, "not_applied").concat().contains("is a draw event"));
    assert!(notices(&ask(json!([]), "charge-test"), "not_applied").is_empty());
    for name in ["Linebreaker", "Cleave (+1) and Linebreaker", "Memories of Old"] {
        let used = ask(json!([name]), "clash");
        assert_near(number(&used["odds"]["wounds"]["mean"]), 3.0 * 4.0 / 6.0);
        assert!(notices(&used, "not_applied").is_empty());
    }
}

#[test]
fn each_edition_has_examples_that_suit_it() {
    let umpire = Umpire::new();
    let example = |edition| {
        let offer = umpire.catalogue().into_iter().find(|offer| offer.route() == format!("conquest-{edition}/clash"));
        offer.unwrap().described["example"].clone()
    };
    let (first, latest) = (example(1), example(2026));
    assert_eq!([&first, &latest].map(|example| example["input"]["attacker"]["attacks"].clone()), [1, 4]);
    let doubts = |body| notices(&umpire.ask(CLASH, body).ok(), "unconfirmed").concat();
    assert!(!doubts(first).contains("later edition") && doubts(latest).contains("later edition"));
}
