//! The fighting of a clash: order, attacks, hits, wounds and saves.

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD, entry, needed, refused, skirmish, soldier, table};
use crate::rules::support::{Umpire, assert_holds, notices, with};

fn wounds(n: i32) -> Value {
    json!({"wounds_on_defender": n})
}

fn units(attacker: Value, defender: Value) -> Value {
    json!({"attacker": attacker, "defender": defender})
}

fn rules(rules: &[&str]) -> Value {
    json!({"special_rules": rules})
}

#[test]
fn the_charts_give_the_rolls_to_hit_and_to_wound() {
    let umpire = Umpire::new();
    for (own, enemy, eighth, old) in
        [(4, 3, 3, 3), (3, 4, 4, 4), (3, 3, 4, 4), (6, 3, 3, 3), (7, 3, 3, 2), (3, 6, 4, 4), (3, 7, 5, 5)]
    {
        let input = skirmish(units(json!({"weapon_skill": own}), json!({"weapon_skill": enemy})));
        let found = [EIGHTH, OLD_WORLD].map(|ruleset| needed(&umpire, ruleset, &input, &[])["target"]["value"].take());
        assert_eq!(found, [eighth, old], "{own} against {enemy}");
    }
    for (strength, toughness, need) in [(3, 3, 4), (4, 3, 3), (5, 3, 2), (9, 3, 2), (3, 4, 5), (3, 5, 6), (3, 8, 6)] {
        let input = skirmish(units(json!({"strength": strength}), json!({"toughness": toughness})));
        for ruleset in [EIGHTH, OLD_WORLD] {
            assert_eq!(needed(&umpire, ruleset, &input, &[4])["target"]["value"], need);
        }
    }
    let rock = units(rules(&["Poison"]), json!({"toughness": 9}));
    let modified = |by: i32| json!({"attacker": {"to_hit_modifier": by, "special_rules": ["Poison"]}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "clash",
            &skirmish(json!({})),
            &[(modified(5), &[1], wounds(0)), (modified(-3), &[6, 3], wounds(0))],
        );
    }
    table(EIGHTH, "clash", &skirmish(rock.clone()), &[(json!({}), &[4, 6], wounds(1)), (json!({}), &[6], wounds(1))]);
    table(OLD_WORLD, "clash", &skirmish(rock), &[(json!({}), &[4], wounds(0)), (json!({}), &[6], wounds(0))]);
}

#[test]
fn the_quicker_side_strikes_first_and_equals_strike_together() {
    let input = skirmish(json!({"defender": {"models": 1, "attacks": 1}}));
    let slain =
        |attacker: i32, defender: i32| json!({"attacker_casualties": attacker, "defender_casualties": defender});
    let charged = |inches: f64, enemy: i32| {
        units(json!({"charged": true, "charge_distance": inches}), json!({"initiative": enemy}))
    };
    let both = json!({"winner": "draw", "result": "wiped_out", "attacker_casualties": 1, "defender_casualties": 1});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "clash",
            &input,
            &[
                (json!({}), &[4, 4], slain(0, 1)),
                (json!({"defender": {"initiative": 5}}), &[4, 4], slain(1, 0)),
                (json!({"defender": {"initiative": 4}}), &[4, 4, 4, 4], both.clone()),
                (json!({"defender": {"models": 0}}), &[], refused("destroyed")),
                (json!({"defender": {"fleeing": true}}), &[], refused("fleeing")),
            ],
        );
    }
    let (first, last) = ("Always Strikes First", "Always Strikes Last");
    table(
        EIGHTH,
        "clash",
        &input,
        &[
            (charged(9.0, 5), &[4, 4], slain(1, 0)),
            (units(rules(&[first]), rules(&[first])), &[1, 4, 4], slain(1, 0)),
            (units(rules(&[first]), json!({"initiative": 5})), &[1, 1], slain(0, 0)),
            (units(rules(&[first, last]), json!({})), &[1, 4, 4], slain(1, 0)),
            (units(rules(&[first, last]), json!({"initiative": 5})), &[4, 4], slain(1, 0)),
        ],
    );
    let into = |facing: &str, patch: Value| with(patch, json!({"facing": facing}));
    table(
        OLD_WORLD,
        "clash",
        &input,
        &[
            (charged(1.9, 5), &[4, 4, 4, 4], slain(1, 1)),
            (charged(9.0, 7), &[4, 4, 4, 4], slain(1, 1)),
            (into("flank", charged(9.0, 7)), &[4, 4], slain(0, 1)),
            (into("rear", charged(9.0, 8)), &[4, 4, 4, 4], slain(1, 1)),
            (with(charged(9.0, 10), json!({"attacker": rules(&["Strike First"])})), &[4, 4, 4, 4], slain(1, 1)),
            (units(rules(&["Strike First", "Strike Last"]), json!({"initiative": 4})), &[4, 4, 4, 4], slain(1, 1)),
        ],
    );
}

/// The attacks of a unit of 40 with 2 Attacks each, after an enemy has slain some of it.
fn attacks(umpire: &Umpire, ruleset: &str, unit: &Value, facing: &str, slain: usize) -> Value {
    let defender = with(json!({"models": 40, "width": 8, "attacks": 2, "initiative": 1}), unit.clone());
    let attacker = json!({"attacks": slain, "initiative": 10});
    let input = skirmish(with(units(attacker, defender), json!({"facing": facing})));
    needed(umpire, ruleset, &input, &vec![4; 2 * slain])["count"].take()
}

#[test]
fn eighth_edition_ranks_support_and_step_up() {
    let umpire = Umpire::new();
    let ogres = |width: i32| json!({"troop_type": "monstrous_infantry", "width": width, "attacks": 4});
    let rows = [
        (json!({}), "front", 0, 24),
        (json!({}), "front", 20, 24),
        (json!({"models": 12}), "front", 3, 17),
        (json!({"models": 12}), "front", 7, 10),
        (json!({"width": 10}), "front", 0, 40),
        (json!({"width": 10, "weapon": "spear"}), "front", 0, 50),
        (json!({"weapon": "spear", "charged": true}), "front", 0, 24),
        (json!({"weapon": "spear", "troop_type": "cavalry"}), "front", 0, 24),
        (json!({"in_contact": 5}), "front", 0, 15),
        (json!({"extra_attacks": 1}), "front", 0, 25),
        (ogres(5), "front", 0, 35),
        (ogres(6), "front", 0, 60),
        (json!({}), "flank", 0, 10),
        (json!({}), "rear", 0, 16),
    ];
    for (unit, facing, slain, expected) in rows {
        assert_eq!(attacks(&umpire, EIGHTH, &unit, facing, slain), expected, "{unit} {facing} {slain}");
    }
}

#[test]
fn old_world_casualties_thin_the_fighting_rank_from_its_ends() {
    let umpire = Umpire::new();
    let narrow = json!({"in_contact": 5});
    let rows = [
        (json!({}), "front", 0, 24),
        (narrow.clone(), "front", 0, 21),
        (narrow.clone(), "front", 3, 18),
        (narrow.clone(), "front", 4, 16),
        (narrow, "front", 10, 6),
        (json!({"width": 10}), "front", 0, 30),
        (json!({"width": 6}), "front", 0, 12),
        (json!({"charged": true, "charge_distance": 1, "weapon": "spear"}), "front", 0, 16),
        (json!({"weapon": "spear"}), "front", 0, 32),
        (json!({"weapon": "spear", "special_rules": ["Fight in Extra Rank"]}), "front", 0, 32),
        (json!({"troop_type": "heavy_infantry"}), "front", 0, 24),
        (json!({"troop_type": "heavy_cavalry"}), "front", 0, 16),
        (json!({"weapon": "spear"}), "flank", 0, 15),
        (json!({"troop_type": "heavy_cavalry"}), "flank", 0, 10),
    ];
    for (unit, facing, slain, expected) in rows {
        assert_eq!(attacks(&umpire, OLD_WORLD, &unit, facing, slain), expected, "{unit} {facing} {slain}");
    }
}

#[test]
fn mounts_strike_for_themselves_and_impact_hits_need_a_charge() {
    let horse = json!({"count": 2, "weapon_skill": 4, "strength": 5, "initiative": 1, "attacks": 1});
    let riders = json!({"attacker": {"split_profiles": [horse], "special_rules": ["Hatred"]}, "first_round": true});
    let impact = |charged: bool, inches: f64| json!({"attacker": {"attacks": 0, "charged": charged, "charge_distance": inches, "special_rules": ["Impact Hits (1)", "Poison"]}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "clash",
            &skirmish(json!({})),
            &[
                (impact(true, 3.0), &[3], wounds(0)),
                (impact(false, 3.0), &[], wounds(0)),
                (json!({"attacker": rules(&["Hatred"])}), &[1], wounds(0)),
            ],
        );
    }
    // Only in The Old World do the mounts share the rider's Hatred.
    table(EIGHTH, "clash", &skirmish(json!({})), &[(riders.clone(), &[1, 1, 3, 2, 2], wounds(1))]);
    table(OLD_WORLD, "clash", &skirmish(json!({})), &[(riders, &[1, 1, 3, 2, 3, 2, 2], wounds(2))]);
    table(
        EIGHTH,
        "clash",
        &skirmish(impact(true, 2.5)),
        &[(json!({}), &[4], wounds(1)), (json!({"defender": {"shield": true}}), &[4, 1], wounds(1))],
    );
    table(OLD_WORLD, "clash", &skirmish(impact(true, 2.5)), &[(json!({}), &[], wounds(0))]);
    let short = Umpire::new().roll("old-world/clash", &skirmish(impact(true, 2.5)), &[]);
    assert_eq!(entry(&short, "attacker", "impact")["text"], "No impact hits, as it charged less than 3\"");
}

#[test]
fn armour_wards_and_parries_save_as_each_edition_says() {
    let umpire = Umpire::new();
    let next = |ruleset: &str, input: &Value, dice: &[u8]| {
        let needed = umpire
            .ask(&format!("{ruleset}/clash"), json!({"input": skirmish(input.clone()), "dice": dice}))
            .json["needed"]
            .take();
        needed["target"]["value"].as_i64().unwrap_or(0)
    };
    let (heavy, none) = (json!({"armour": "heavy"}), json!({}));
    let kitted = json!({"armour": "heavy", "shield": true});
    // The attacker, the defender, and in each edition the armour save and the next one. 0 is none.
    let rows = [
        (none.clone(), json!({"armour": "light"}), [6, 0], [6, 0]),
        (none.clone(), json!({"shield": true, "weapon": "spear"}), [6, 0], [6, 0]),
        (none.clone(), kitted.clone(), [4, 6], [3, 0]),
        (none.clone(), with(kitted.clone(), json!({"troop_type": "monstrous_cavalry"})), [4, 0], [4, 0]),
        (none.clone(), json!({"armour_save": 3, "shield": true, "ward_save": 5}), [3, 5], [3, 5]),
        (json!({"strength": 4}), heavy.clone(), [6, 0], [5, 0]),
        (json!({"strength": 5}), heavy.clone(), [0, 0], [5, 0]),
        (json!({"ap": -1}), heavy.clone(), [5, 0], [6, 0]),
        (none.clone(), json!({"armour_save": 1}), [2, 0], [2, 0]),
        (json!({"strength": 5, "ap": 2}), json!({"armour_save": 1}), [3, 0], [4, 0]),
        (none.clone(), json!({"armour": "light", "ward_save": 6, "special_rules": ["Ward Save (4+)"]}), [6, 4], [6, 4]),
        (
            none.clone(),
            json!({"armour": "light", "ward_save": 5, "special_rules": ["Regeneration (4+)"]}),
            [6, 4],
            [6, 5],
        ),
        (rules(&["Armour Bane (2)"]), heavy, [5, 0], [5, 0]),
    ];
    for (attacker, defender, eighth, old) in rows {
        let input = units(attacker, defender);
        let saves = |ruleset| [next(ruleset, &input, &[4, 4]), next(ruleset, &input, &[4, 4, 1])];
        assert_eq!((saves(EIGHTH), saves(OLD_WORLD)), (eighth, old), "{input}");
    }
    assert_eq!(next(EIGHTH, &json!({"defender": kitted, "facing": "rear"}), &[4, 4, 1]), 0);
    let both = json!({"defender": {"ward_save": 5, "special_rules": ["Regeneration (4+)"]}});
    assert_eq!([next(EIGHTH, &both, &[4, 4, 1]), next(OLD_WORLD, &both, &[4, 4, 1])], [0, 4]);
}

#[test]
fn wounds_fill_one_model_before_the_next() {
    let input = skirmish(units(json!({"attacks": 2}), json!({"wounds": 3})));
    let left = |scored: i32, models: i32, taken: Value| json!({"wounds_on_defender": scored, "defender_after": {"models": models, "starting_models": 3, "wounds_taken": taken}});
    let (killer, double) = (rules(&["Killing Blow"]), rules(&["Multiple Wounds (2)"]));
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "clash",
            &input,
            &[
                (json!({"defender": {"wounds_taken": 2}}), &[4; 4], left(2, 2, 1.into())),
                (json!({"attacker": double}), &[4; 4], left(3, 2, Value::Null)),
                (json!({"attacker": rules(&["Multiple Wounds (D6)"])}), &[4, 4, 4, 4, 6, 1], left(4, 2, 1.into())),
                (units(killer.clone(), json!({"wounds_taken": 1})), &[4, 4, 4, 6], left(3, 2, 1.into())),
                (units(killer.clone(), json!({"ward_save": 5})), &[4, 1, 6, 5], wounds(0)),
                (units(killer.clone(), json!({"troop_type": "monster"})), &[4, 1, 6], wounds(1)),
                (
                    json!({"defender": {"models": 1, "wounds": 1}}),
                    &[4; 4],
                    json!({"wounds_on_defender": 1, "result": "wiped_out"}),
                ),
            ],
        );
    }
    let against = |kind: &str| units(killer.clone(), json!({"troop_type": kind}));
    table(
        EIGHTH,
        "clash",
        &input,
        &[
            (against("war_beast"), &[4, 1, 6], wounds(3)),
            (against("monstrous_infantry"), &[4, 1, 6], wounds(1)),
            (json!({"attacker": rules(&["Killing Blow", "Poison"])}), &[6, 1], wounds(1)),
        ],
    );
    // The first wound costs 2, of which 1 is regained, so the model can lose both of the second's.
    let troll = units(double, rules(&["Regeneration (5+)"]));
    table(
        OLD_WORLD,
        "clash",
        &input,
        &[(against("war_beast"), &[4, 1, 6], wounds(3)), (troll, &[4, 4, 4, 4, 5, 1, 1, 1], left(4, 2, Value::Null))],
    );
}

#[test]
fn a_house_rule_brings_back_poison_as_it_was_before_the_errata() {
    let body = json!({"input": skirmish(json!({"attacker": rules(&["Poison"])})), "house_rules": {"poison_bonus": null}, "dice": [6]});
    assert_holds(&Umpire::new().ask("old-world/clash", body).ok()["outcome"], wounds(1));
}

#[test]
fn a_clash_says_what_it_lacks() {
    let umpire = Umpire::new();
    let ask = |patch: Value| umpire.ask("old-world/clash", json!({"input": skirmish(patch)}));
    ask(json!({"defender": {"width": null}})).refused("/input/defender/width", "Give it a value");
    ask(json!({"attacker": {"initiative": "-"}})).refused("/input/attacker/initiative", "Give it a value");
    ask(json!({"attacker": {"charged": true}})).refused("/input/attacker/charge_distance", "Give it a value");
    ask(json!({"attacker": {"wounds_taken": 1}})).refused("/input/attacker/wounds_taken", "slain");
    ask(json!({"challenge": skirmish(json!({}))})).refused("/input/challenge/defender/models", "Give 1");
    let stale = skirmish(json!({"defender": {"stance": "braced"}, "first_round": false}));
    umpire.ask("warhammer-8/clash", json!({"input": stale})).refused("/input/first_round", "stance");
}

#[test]
fn a_clash_says_what_it_does_not_read() {
    let bearer = soldier(json!({"carries_battle_standard": true}));
    let rows = [
        (json!({"attacker": {"charge_distance": 5}}), "charge_distance"),
        (json!({"challenge": {"attacker": bearer, "defender": soldier(json!({}))}}), "carries_battle_standard"),
    ];
    for (patch, field) in rows {
        let record = Umpire::new().ask("old-world/clash", json!({"input": skirmish(patch)})).ok();
        assert!(notices(&record, "not_applied")[0].contains(field), "{record}");
    }
}

#[test]
fn an_old_world_killing_blow_slays_any_infantry_or_cavalry() {
    for (troop_type, lost) in
        [("monstrous_infantry", 3), ("monstrous_cavalry", 3), ("light_chariot", 1), ("monster", 1)]
    {
        let input = skirmish(units(rules(&["Killing Blow"]), json!({"troop_type": troop_type, "wounds": 3})));
        table(OLD_WORLD, "clash", &input, &[(json!({}), &[4, 6], wounds(lost))]);
    }
}
