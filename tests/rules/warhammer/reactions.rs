//! The advanced reactions, each followed into the clash by copying the units.

use serde_json::{Value, json};

use super::{EIGHTH, charge, entry, needed, refused, soldier, table};
use crate::rules::support::{Umpire, assert_holds, items, notices, with};

const PASS: [u8; 2] = [3, 4];
const FAIL: [u8; 2] = [4, 4];

/// The input of the clash that follows a charge at 15 spearmen, five wide, who test with `test`.
fn clash_after(umpire: &Umpire, reaction: &str, test: [u8; 2], patch: Value) -> Value {
    let spearmen = json!({"models": 15, "width": 5, "weapon": "spear", "shield": true, "champion_leadership": 7});
    let charger = soldier(json!({"models": 3, "width": 3, "movement": 8, "initiative": 4}));
    let input =
        with(json!({"charger": charger, "defender": soldier(spearmen), "distance": 10, "reaction": reaction}), patch);
    let outcome = &umpire.roll("warhammer-8/charge-reaction", &input, &[test, [6, 6]].concat())["outcome"];
    assert_holds(outcome, json!({"passed": test == PASS, "combat": true}));
    json!({"attacker": outcome["charger_after"], "defender": outcome["defender_after"], "facing": input["facing"]})
}

#[test]
fn a_champion_commands_unaided_and_a_general_across_the_ranks() {
    let defender = json!({
        "models": 17, "width": 5, "leadership": 10, "champion_leadership": 6, "general": {"leadership": 9, "distance": 40},
    });
    let input = charge(json!({"reaction": "form_square", "defender": defender}));
    let general = |defender: Value| json!({"command": "general", "defender": defender});
    let helped = json!({"battle_standard": true, "cold_blooded": true, "leadership_modifier": 1});
    let (pass, fail) = (json!({"passed": true}), json!({"passed": false}));
    table(
        EIGHTH,
        "charge-reaction",
        &input,
        &[
            (json!({}), &[3, 3, 6, 6], json!({"passed": true, "defender_after": {"stance": "square"}})),
            (json!({}), &[3, 3, 1, 1], json!({"combat": false, "defender_after": {"stance": null}})),
            (
                json!({"defender": with(helped.clone(), json!({"general": {"distance": 1}}))}),
                &[3, 4, 6, 6],
                fail.clone(),
            ),
            (general(json!({})), &[3, 3, 6, 6], pass.clone()),
            (general(json!({})), &[3, 4, 6, 6], fail.clone()),
            (general(helped), &[4, 4, 4, 6, 3, 4, 6, 6], pass.clone()),
            (general(json!({"width": 4})), &[4, 5, 6, 6], pass.clone()),
            (general(json!({"width": 4, "troop_type": "monstrous_infantry"})), &[3, 3, 6, 6], fail),
            (general(json!({"models": 100})), &[1, 1, 6, 6], pass),
            (general(json!({"general": {"fleeing": true}})), &[], refused("no_general")),
            (general(json!({"general": null})), &[], refused("no_general")),
            (general(json!({"champion_leadership": null})), &[], refused("no_champion")),
        ],
    );
}

#[test]
fn each_reaction_is_for_certain_troops() {
    let input = charge(json!({"defender": {"champion_leadership": 7}}));
    let tries = |reaction: &str, defender: Value| json!({"reaction": reaction, "defender": defender});
    table(
        EIGHTH,
        "charge-reaction",
        &input,
        &[
            (tries("whites_of_their_eyes", json!({"missile_weapon": null})), &[], refused("no_missile_weapon")),
            (json!({"reaction": "whites_of_their_eyes", "distance": 6}), &[], refused("too_close")),
            (tries("brace", json!({})), &[], refused("no_shields")),
            (tries("brace", json!({"shield": true, "troop_type": "cavalry"})), &[], refused("not_infantry")),
            (tries("at_the_ready", json!({})), &[], refused("no_spears")),
            (tries("at_the_ready", json!({"weapon": "spear", "troop_type": "cavalry"})), &[], refused("not_infantry")),
            (tries("form_square", json!({"troop_type": "war_beast"})), &[], refused("not_infantry")),
            (tries("form_square", json!({"fleeing": true})), &[], refused("must_flee")),
            (tries("form_square", json!({"in_combat": true})), &[], refused("must_hold")),
            (tries("fire_and_fade", json!({"special_rules": ["Elven"]})), &[], refused("not_fast_cavalry")),
            (tries("form_square", json!({"special_rules": ["Elven"]})), &[4, 4, 6, 6], json!({"passed": false})),
        ],
    );
}

#[test]
fn waiting_for_the_whites_of_their_eyes_is_close_range_or_nothing() {
    let defender = json!({"champion_leadership": 7, "missile_weapon": {"range": 12}});
    table(
        EIGHTH,
        "charge-reaction",
        &charge(json!({"reaction": "whites_of_their_eyes", "defender": defender})),
        &[
            (json!({}), &[3, 4, 5, 4, 6, 6], json!({"passed": true, "casualties": 1})),
            (json!({}), &[3, 4, 4, 6, 6], json!({"passed": true, "casualties": 0})),
            (json!({"reaction": "stand_and_shoot"}), &[5, 6, 6], json!({"casualties": 0})),
            (json!({}), &[4, 4, 6, 6], json!({"passed": false, "casualties": 0, "combat": true})),
        ],
    );
}

#[test]
fn fast_cavalry_shoot_either_way_and_fade_on_a_pass() {
    let defender = json!({"champion_leadership": 7, "troop_type": "cavalry", "special_rules": ["Fast Cavalry"]});
    table(
        EIGHTH,
        "charge-reaction",
        &charge(json!({"reaction": "fire_and_fade", "defender": defender})),
        &[
            (
                json!({}),
                &[3, 4, 5, 4, 5, 4, 6, 6],
                json!({"casualties": 1, "defender_moved": 9, "caught": false, "combat": false}),
            ),
            (
                json!({}),
                &[4, 4, 5, 4, 6, 6],
                json!({"passed": false, "casualties": 1, "defender_moved": 0, "combat": true}),
            ),
            (
                json!({"charger": {"models": 4}}),
                &[3, 4, 5, 4, 6, 6, 2, 3],
                json!({"charger_panicked": true, "defender_moved": 5}),
            ),
        ],
    );
}

#[test]
fn three_chariots_charge_a_braced_unit() {
    let umpire = Umpire::new();
    let wolves = json!({"name": "wolves", "weapon_skill": 3, "strength": 3, "initiative": 4, "attacks": 1});
    let chariots = json!({"charger": {"troop_type": "chariot", "special_rules": ["Impact Hits (D6+1)"], "split_profiles": [wolves]}});
    let clash = |test, hits: usize| {
        let dice = [vec![1, 2, 3], vec![1; hits + 3 + 3 + 15]].concat();
        umpire.roll("warhammer-8/clash", &clash_after(&umpire, "brace", test, chariots.clone()), &dice)
    };
    let needs = |record: &Value| -> Vec<Value> {
        let rolls = items(&record["trail"]).iter().filter(|entry| entry["step"] == "to_hit");
        rolls.map(|entry| entry["target"]["value"].clone()).collect()
    };
    let (braced, failed) = (clash(PASS, 6), clash(FAIL, 9));
    assert_eq!(
        (needs(&braced), needs(&failed)),
        (vec![json!(5), json!(5), json!(4)], vec![json!(4), json!(4), json!(5)])
    );
    assert!(notices(&braced, "stand_in")[0].contains("brace_rulings"));

    let next =
        json!({"attacker": braced["outcome"]["attacker_after"], "defender": braced["outcome"]["defender_after"]});
    assert_holds(&needed(&umpire, EIGHTH, &next, &[]), json!({"step": "to_hit", "target": {"value": 4}}));
}

#[test]
fn knights_charge_five_ready_spears() {
    let umpire = Umpire::new();
    let ready = clash_after(
        &umpire,
        "at_the_ready",
        PASS,
        json!({"charger": {"armour_save": 2}, "defender": {"toughness": 4}}),
    );
    let strength = json!([{"source": "Toughness", "value": 3}, {"source": "Strength", "value": -3}]);
    let hits =
        json!({"side": "defender", "step": "to_wound", "count": 5, "target": {"value": 4, "modifiers": strength}});
    assert_holds(&needed(&umpire, EIGHTH, &ready, &[]), hits);
    let record = umpire.roll("warhammer-8/clash", &ready, &[vec![4, 1, 1, 1, 1, 1], vec![1; 2 + 15]].concat());
    assert_holds(&record["outcome"], json!({"attacker_casualties": 1, "defender_score": 3}));

    let tough = with(ready.clone(), json!({"attacker": {"toughness": 5}}));
    assert_holds(
        &needed(&umpire, EIGHTH, &tough, &[4, 1, 1, 1, 1]),
        json!({"step": "armour_save", "target": {"value": 4}}),
    );
    let own = json!({"input": ready, "dice": [], "house_rules": {"ready_strength": "defender"}});
    assert_eq!(umpire.ask("warhammer-8/clash", own).json["needed"]["target"]["value"], 3);

    let unready = clash_after(&umpire, "at_the_ready", FAIL, json!({}));
    assert_holds(
        &needed(&umpire, EIGHTH, &unready, &[1, 1, 1]),
        json!({"side": "defender", "step": "to_hit", "count": 10}),
    );
}

#[test]
fn a_square_has_no_flank_until_the_combat_ends() {
    let umpire = Umpire::new();
    let flanked =
        json!({"facing": "flank", "charger": {"models": 10, "width": 5}, "defender": {"weapon": "hand_weapon"}});
    let square = clash_after(&umpire, "form_square", PASS, flanked.clone());
    // One wound beats the shield and is parried; then two ranks strike back.
    let dice = [vec![4], vec![1; 9], vec![4, 1, 6], vec![1; 10]].concat();
    let outcome = &umpire.roll("warhammer-8/clash", &square, &dice)["outcome"];
    let held = json!({"wounds_on_defender": 0, "attacker_score": 2, "defender_score": 2, "defender_after": {"stance": "square"}});
    assert_holds(outcome, held);

    let ragged = clash_after(&umpire, "form_square", FAIL, flanked);
    let outcome =
        &umpire.roll("warhammer-8/clash", &ragged, &[vec![4], vec![1; 9], vec![4, 1], vec![1; 3]].concat())["outcome"];
    assert_holds(outcome, json!({"attacker_score": 4, "defender_score": 0, "defender_after": {"stance": null}}));
}

#[test]
fn a_failed_square_has_no_ranks_for_steadfast_only() {
    let umpire = Umpire::new();
    let units = json!({
        "charger": {"models": 5, "width": 5, "attacks": 0, "standard_bearer": true, "carries_battle_standard": true, "unbreakable": false},
        "defender": {"attacks": 0, "unbreakable": false},
    });
    for (test, result) in [(PASS, "holds"), (FAIL, "breaks")] {
        let input = clash_after(&umpire, "form_square", test, units.clone());
        let outcome = &umpire.roll("warhammer-8/clash", &input, &[3, 4])["outcome"];
        assert_holds(outcome, json!({"defender_score": 2, "lost_by": 1, "result": result}));
    }
    let failed = clash_after(&umpire, "form_square", FAIL, units);
    let stubborn = with(failed.clone(), json!({"defender": {"stubborn": true}}));
    assert_eq!(umpire.roll("warhammer-8/clash", &stubborn, &[3, 4])["outcome"]["result"], "holds");
    let beaten = with(failed, json!({"attacker": {"standard_bearer": false, "carries_battle_standard": false}}));
    let record = umpire.roll("warhammer-8/clash", &beaten, &[3, 4]);
    assert_eq!(entry(&record, "attacker", "steadfast")["text"], "1 rank against 0: steadfast");
}

#[test]
fn a_failed_square_is_not_steadfast_in_a_break_test_by_itself() {
    let umpire = Umpire::new();
    let unit = json!({"leadership": 7, "lost_by": 2, "models": 20, "width": 5, "stance": "square_failed"});
    let ask = |patch: Value| umpire.ask("warhammer-8/morale-check", json!({"input": with(unit.clone(), patch)}));
    ask(json!({"steadfast": true})).refused("/input/steadfast", "square");
    let record = ask(json!({"enemies": [{"models": 5, "width": 5}]})).ok();
    assert!(notices(&record, "stand_in")[0].contains("form_square_rulings"));
}
