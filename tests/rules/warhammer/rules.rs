//! The rules that both editions start with, each with dice that give another result without it.

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD, charge, skirmish};
use crate::rules::support::{Umpire, holds};

/// The ruleset, the resolution, where the rule is listed, the rule, the input, the dice and the outcome.
type Case = (&'static str, &'static str, &'static str, &'static str, Value, Vec<u8>, Value);

fn in_a_clash() -> Vec<Case> {
    let (a, d) = ("/attacker", "/defender");
    let wounds = |n: i32| json!({"wounds_on_defender": n});
    let quick = json!({"defender": {"models": 1, "attacks": 1, "initiative": 5}});
    let slain_first = json!({"defender_casualties": 1, "attacker_casualties": 0});
    let charged = json!({"attacker": {"attacks": 0, "charged": true, "charge_distance": 3}});
    let (armoured, large) = (json!({"defender": {"armour": "heavy"}}), json!({"defender": {"wounds": 3}}));
    let troll = json!({"defender": {"wounds": 3, "armour": "heavy", "special_rules": ["Regeneration (4+)"]}});
    let mut cases = vec![
        (EIGHTH, a, "Always Strikes First", quick.clone(), vec![4, 4], slain_first.clone()),
        (EIGHTH, a, "Always Strikes First", json!({}), vec![1, 4, 4], wounds(1)),
        (EIGHTH, d, "Always Strikes Last", quick.clone(), vec![4, 4], slain_first.clone()),
        (OLD_WORLD, a, "Strike First", quick.clone(), vec![4, 4], slain_first.clone()),
        (OLD_WORLD, d, "Strike Last", quick, vec![4, 4], slain_first),
        (OLD_WORLD, a, "Fight in Extra Rank", json!({"attacker": {"models": 2, "width": 1}}), vec![4; 4], wounds(2)),
        (EIGHTH, a, "Poisoned Attacks", json!({}), vec![6], wounds(1)),
        (OLD_WORLD, a, "Poisoned Attacks", json!({}), vec![6, 2], wounds(1)),
        (EIGHTH, a, "Armour Piercing", armoured.clone(), vec![4, 4, 5], wounds(1)),
        (OLD_WORLD, a, "Armour Bane (1)", armoured, vec![4, 6, 5], wounds(1)),
        (EIGHTH, a, "Flaming Attacks", json!({"defender": {"special_rules": ["Regeneration"]}}), vec![4, 4], wounds(1)),
        (EIGHTH, d, "Regeneration", json!({}), vec![4, 4, 4], wounds(0)),
        (
            OLD_WORLD,
            d,
            "Regeneration (5+)",
            json!({}),
            vec![4, 4, 5],
            json!({"wounds_on_defender": 1, "defender_casualties": 0}),
        ),
        (EIGHTH, d, "Frenzy", json!({"defender": {"models": 1, "shield": true}}), vec![4, 4, 1], wounds(1)),
        (
            OLD_WORLD,
            a,
            "Close Order",
            json!({"attacker": {"models": 10, "width": 10, "attacks": 0}}),
            vec![],
            json!({"attacker_score": 2}),
        ),
    ];
    for ruleset in [EIGHTH, OLD_WORLD] {
        cases.extend([
            (ruleset, a, "Impact Hits (D3+1)", charged.clone(), vec![3, 4, 4, 1], wounds(2)),
            (ruleset, a, "Impact Hits (2)", charged.clone(), vec![4, 4], wounds(2)),
            (ruleset, a, "Hatred", json!({"first_round": true}), vec![1, 4, 4], wounds(1)),
            (
                ruleset,
                a,
                "Killing Blow",
                troll.clone(),
                vec![4, 6],
                json!({"wounds_on_defender": 3, "defender_casualties": 1}),
            ),
            (ruleset, a, "Multiple Wounds (D3)", large.clone(), vec![4, 4, 3], wounds(2)),
            (ruleset, a, "Multiple Wounds (2)", large.clone(), vec![4, 4], wounds(2)),
            (ruleset, d, "Ward Save (5+)", json!({"attacker": {"strength": 9}}), vec![4, 4, 5], wounds(0)),
        ]);
    }
    let whole =
        |(ruleset, at, rule, patch, dice, outcome)| (ruleset, "clash", at, rule, skirmish(patch), dice, outcome);
    cases.into_iter().map(whole).collect()
}

fn in_a_reaction() -> Vec<Case> {
    let (passed, shot) = (json!({"passed": true}), json!({"casualties": 1}));
    let tries = |reaction: &str, defender: Value| json!({"reaction": reaction, "defender": defender});
    let riders = json!({"special_rules": ["Fast Cavalry"]});
    let cases = [
        (EIGHTH, "Quick to Fire", json!({"distance": 2}), vec![5, 4, 1, 1], shot.clone()),
        (OLD_WORLD, "Quick Shot", json!({"distance": 2}), vec![5, 4, 1, 1], shot.clone()),
        (
            OLD_WORLD,
            "Counter Charge",
            json!({"reaction": "counter_charge", "charger": {"troop_type": "monster"}}),
            vec![6, 1, 1],
            json!({"defender_moved": 4}),
        ),
        (OLD_WORLD, "Fire & Flee", tries("fire_and_flee", json!({})), vec![5, 4, 6, 6, 1, 1], shot),
        (EIGHTH, "Fast Cavalry", tries("fire_and_fade", json!({"champion_leadership": 7})), vec![1; 7], passed.clone()),
        (EIGHTH, "Elven", tries("fire_and_fade", riders.clone()), vec![1; 5], passed.clone()),
        (EIGHTH, "Fire and Fade", tries("fire_and_fade", riders), vec![1; 5], passed.clone()),
        (EIGHTH, "Whites of Their Eyes", tries("whites_of_their_eyes", json!({})), vec![1; 3], passed.clone()),
        (EIGHTH, "Brace!", tries("brace", json!({"shield": true})), vec![6, 6], passed.clone()),
        (EIGHTH, "At the Ready!", tries("at_the_ready", json!({"weapon": "spear"})), vec![6, 6], passed.clone()),
        (EIGHTH, "Form Square!", tries("form_square", json!({})), vec![6, 6], passed),
    ];
    cases
        .map(|(ruleset, rule, patch, dice, outcome)| {
            (ruleset, "charge-reaction", "/defender", rule, charge(patch), dice, outcome)
        })
        .into()
}

fn elsewhere() -> Vec<Case> {
    let (beaten, result) = (json!({"leadership": 7, "lost_by": 4}), |result: &str| json!({"result": result}));
    let (far, reached) = (json!({"charger": {"movement": 4}, "distance": 10}), json!({"success": true}));
    vec![
        (EIGHTH, "morale-check", "", "Stubborn", beaten.clone(), vec![3, 4], result("holds")),
        (OLD_WORLD, "morale-check", "", "Stubborn", beaten.clone(), vec![], result("falls_back")),
        (EIGHTH, "morale-check", "", "Unbreakable", beaten.clone(), vec![], result("holds")),
        (OLD_WORLD, "morale-check", "", "Unbreakable", beaten.clone(), vec![], result("gives_ground")),
        (EIGHTH, "morale-check", "", "Cold-blooded", beaten, vec![6, 1, 2], result("holds")),
        (EIGHTH, "charge-test", "/charger", "Swiftstride", far.clone(), vec![1, 3, 3], reached.clone()),
        (OLD_WORLD, "charge-test", "/charger", "Swiftstride", far, vec![1, 3, 3], reached),
    ]
}

fn cases() -> Vec<Case> {
    [in_a_clash(), in_a_reaction(), elsewhere()].concat()
}

#[test]
fn each_rule_changes_the_result() {
    let umpire = Umpire::new();
    for (ruleset, resolution, at, rule, mut input, dice, outcome) in cases() {
        let roll =
            |input: &Value| umpire.ask(&format!("{ruleset}/{resolution}"), json!({"input": input, "dice": dice})).json;
        assert!(!holds(&roll(&input)["outcome"], &outcome), "{rule} is not needed in {ruleset}");
        let rules = &mut input.pointer_mut(at).unwrap()["special_rules"];
        *rules = rules.as_array().into_iter().flatten().cloned().chain([rule.into()]).collect();
        let record = roll(&input);
        assert!(holds(&record["outcome"], &outcome), "{rule} in {ruleset}: {record}");
    }
}
