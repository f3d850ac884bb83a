//! Known odds, and the largest rounds that must fit a request's budget.

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD, soldier};
use crate::rules::support::checks::{check_odds, number};
use crate::rules::support::{Umpire, with};

#[test]
fn the_odds_match_the_known_cases() {
    crate::rules::cases::run("odds-warhammer", 16);
}

#[test]
fn leadership_tests_match_avians_table() {
    crate::rules::cases::run("published-warhammer", 36);
}

fn horde(patch: Value) -> Value {
    let profile = json!({
        "models": 40, "width": 10, "weapon_skill": 4, "strength": 4, "toughness": 4, "initiative": 4, "attacks": 3,
        "armour": "heavy", "shield": true, "battle_standard": true, "musician": true, "unbreakable": false,
    });
    with(soldier(profile), patch)
}

fn hordes_fit_the_budget(ruleset: &str) {
    let umpire = Umpire::new();
    let all =
        ["Poisoned Attacks", "Killing Blow", "Hatred", "Ward Save (5+)", "Regeneration (4+)", "Multiple Wounds (D3)"];
    let units = [
        json!({"attacks": 2}),
        json!({"special_rules": all, "weapon": "spear"}),
        json!({"special_rules": all, "weapon": "spear", "wounds": 3}),
        json!({"special_rules": all, "troop_type": "monstrous_infantry", "wounds": 3}),
    ];
    for (unit, initiative) in units.iter().flat_map(|unit| [(unit, 4), (unit, 5)]) {
        let attacker = with(horde(unit.clone()), json!({"initiative": initiative}));
        let input = json!({"attacker": attacker, "defender": horde(unit.clone()), "first_round": true});
        let answer = umpire.ask(&format!("{ruleset}/clash/odds"), json!({"input": input})).ok();
        check_odds(&answer);
        let [own, enemy] = ["attacker_score", "defender_score"].map(|field| number(&answer["odds"][field]["mean"]));
        assert!(
            if initiative == 4 { (own - enemy).abs() < 1e-9 } else { own > enemy - 1e-9 },
            "{own} to {enemy} for {unit}"
        );
    }
}

#[test]
fn two_eighth_edition_hordes_get_exact_odds() {
    hordes_fit_the_budget(EIGHTH);
}

#[test]
fn two_old_world_hordes_get_exact_odds() {
    hordes_fit_the_budget(OLD_WORLD);
}

#[test]
fn unarmoured_hordes_that_regenerate_get_exact_odds() {
    let umpire = Umpire::new();
    let troll = |more: &[&str]| {
        let rules = [&["Regeneration (4+)", "Multiple Wounds (D3)"], more].concat();
        horde(json!({"wounds": 3, "weapon": "spear", "armour": null, "shield": false, "special_rules": rules}))
    };
    let deadly = troll(&["Poisoned Attacks", "Killing Blow", "Hatred"]);
    let charge = json!({"charged": true, "charge_distance": 3, "initiative": 1});
    // Its spears give the defender 1 more Initiative, so both strike at 4.
    let charged = with(troll(&[]), json!({"initiative": 3}));
    for (attacker, defender) in [(deadly.clone(), deadly), (with(troll(&["Impact Hits (D6+1)"]), charge), charged)] {
        let input = json!({"attacker": attacker, "defender": defender, "first_round": true});
        check_odds(&umpire.ask("old-world/clash/odds", json!({"input": input})).ok());
    }
}

#[test]
fn mounted_eighth_edition_hordes_get_exact_odds() {
    let rules = ["Poisoned Attacks", "Killing Blow", "Hatred", "Multiple Wounds (D6)", "Impact Hits (D6+1)"];
    let mount = json!({"weapon_skill": 3, "strength": 4, "initiative": 3, "attacks": 2});
    let unit = horde(json!({
        "wounds": 3, "weapon": "spear", "armour": null, "shield": false, "ward_save": 4, "special_rules": rules,
        "split_profiles": [mount],
    }));
    let input = json!({"attacker": with(unit.clone(), json!({"charged": true, "initiative": 3})), "defender": unit});
    check_odds(&Umpire::new().ask("warhammer-8/clash/odds", json!({"input": input})).ok());
}

#[test]
fn a_second_blow_takes_no_more_wounds_than_a_regenerating_unit_has_left() {
    let hero = json!({"attacks": 3, "initiative": 5, "special_rules": ["Killing Blow", "Impact Hits (2)"]});
    let attacker = soldier(with(hero, json!({"charged": true, "charge_distance": 3})));
    let defender = soldier(json!({"models": 2, "width": 2, "wounds": 2, "special_rules": ["Regeneration (6+)"]}));
    let body = json!({"input": {"attacker": attacker, "defender": defender}});
    let odds = Umpire::new().ask("old-world/clash/odds", body).ok();
    // From a separate exact model.
    assert!((number(&odds["odds"]["wounds_on_defender"]["mean"]) - 2.167_506_805_788).abs() < 1e-9);
}

#[test]
fn a_hordes_mean_wounds_are_those_worked_out_by_hand() {
    let umpire = Umpire::new();
    let attacker = horde(json!({"special_rules": ["Poisoned Attacks", "Killing Blow", "Hatred"]}));
    let defender = horde(json!({"models": 100, "ward_save": 5, "attacks": 0}));
    let input = json!({"attacker": attacker, "defender": defender, "first_round": true});
    // With re-rolls, a half of the attacks are plain hits and a quarter are poisoned. A sixth of wound rolls kill.
    let eighth = 50.0 * ((0.5 / 3.0 + 0.25) * (4.0 / 6.0) + 0.5 / 6.0) * (2.0 / 3.0);
    let old = 40.0 * ((0.5 / 3.0 + 0.25 * 4.0 / 6.0) * (2.0 / 6.0) + 0.75 / 6.0) * (2.0 / 3.0);
    for (ruleset, mean) in [(EIGHTH, eighth), (OLD_WORLD, old)] {
        let odds = &umpire.ask(&format!("{ruleset}/clash/odds"), json!({"input": input})).ok()["odds"];
        assert!((number(&odds["wounds_on_defender"]["mean"]) - mean).abs() < 1e-9, "{ruleset}");
    }
}
