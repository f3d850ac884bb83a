//! Regiments as army builders store them.

use serde_json::{Value, json};

use super::{army_list, clash};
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
        (json!({"Engaged Stands": 2}), "/Engaged Stands", "1 stands"),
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
