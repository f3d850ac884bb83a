//! Charges, the standard reactions, pursuit and overruns.

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD, Row, charge, refused, table};
use crate::rules::support::{Umpire, with};

fn ran(success: bool, moved: impl Into<Value>) -> Value {
    json!({"success": success, "moved": moved.into()})
}

#[test]
fn an_eighth_edition_charge_adds_two_dice() {
    let charged =
        json!({"success": true, "charger_after": {"charged": true, "charge_distance": 11, "in_combat": true}});
    table(
        EIGHTH,
        "charge-test",
        &json!({"charger": {"movement": 4}, "distance": 11}),
        &[
            (json!({}), &[5, 1], ran(false, 5)),
            (json!({}), &[5, 2], charged),
            (json!({"distance": 11.5}), &[5, 2], ran(false, 5)),
            (json!({"difficult_terrain": true}), &[5, 2], ran(true, 11)),
            (json!({"charger": {"swiftstride": true}}), &[1, 3, 3], ran(false, 3)),
            (json!({"distance": 16}), &[6, 6], ran(true, 16)),
            (json!({"distance": 16.5}), &[], refused("too_far")),
            (json!({"charger": {"fleeing": true}}), &[], refused("fleeing")),
        ],
    );
}

#[test]
fn an_old_world_charge_adds_one_of_two_dice() {
    let swift = |distance: i32| json!({"charger": {"swiftstride": true}, "distance": distance});
    table(
        OLD_WORLD,
        "charge-test",
        &json!({"charger": {"movement": 4}, "distance": 9}),
        &[
            (json!({}), &[1, 5], ran(true, 9)),
            (json!({}), &[4, 4], ran(false, 4)),
            (json!({"distance": 10.5}), &[], refused("too_far")),
            (swift(13), &[2, 5, 4], ran(true, 13)),
            (swift(13), &[2, 5, 3], ran(false, 8)),
            (swift(14), &[], refused("too_far")),
            (json!({"charger": {"swiftstride": true, "declines_swiftstride": true}}), &[1, 5], ran(true, 9)),
            (json!({"difficult_terrain": true}), &[6, 5], ran(false, 5)),
            (json!({"difficult_terrain": true}), &[6, 6], ran(true, 9)),
            (json!({"difficult_terrain": true, "charger": {"movement": 1}, "distance": 4}), &[3, 6], ran(true, 4)),
        ],
    );
}

#[test]
fn a_unit_holds_or_flees_as_its_state_allows() {
    let flee = json!({"reaction": "flee"});
    let caught = json!({"caught": true, "combat": false, "moved": 13, "defender_after": {"models": 0}, "charger_after": {"in_combat": null}});
    for (ruleset, roll, escaped) in [(EIGHTH, [1, 2, 3, 4], 4), (OLD_WORLD, [1, 2, 6, 6], 12)] {
        let away = json!({"caught": false, "defender_moved": 7, "moved": escaped, "defender_after": {"fleeing": true}});
        let near = json!({"reaction": "flee", "charger": {"movement": if ruleset == EIGHTH { 6 } else { 7 }}});
        table(
            ruleset,
            "charge-reaction",
            &charge(json!({})),
            &[
                (
                    json!({"reaction": "hold"}),
                    &[4, 1],
                    json!({"combat": true, "passed": null, "defender_after": {"in_combat": true}}),
                ),
                (json!({"reaction": "hold", "defender": {"fleeing": true}}), &[], refused("must_flee")),
                (json!({"reaction": "flee", "defender": {"in_combat": true}}), &[], refused("must_hold")),
                (near, &roll, caught.clone()),
                (flee.clone(), &[3, 4, roll[2], roll[3]], away),
            ],
        );
    }
}

#[test]
fn a_charged_unit_keeps_its_own_charge_only_if_it_is_in_combat() {
    let charged = json!({"reaction": "hold", "defender": {"charged": true, "charge_distance": 7}});
    let rows: [Row; 2] = [
        (json!({}), &[6, 6], json!({"defender_after": {"charged": null, "in_combat": true}})),
        (json!({"defender": {"in_combat": true}}), &[6, 6], json!({"defender_after": {"charged": true}})),
    ];
    table(EIGHTH, "charge-reaction", &charge(charged), &rows);
}

#[test]
fn more_shooters_than_models_are_refused() {
    let reply = Umpire::new().ask("old-world/charge-reaction", json!({"input": charge(json!({"shooters": 2}))}));
    reply.refused("/input/shooters", "at most");
}

#[test]
fn standing_and_shooting_takes_its_penalties() {
    let slain = |n: i32| json!({"casualties": n, "combat": true, "charger_after": {"models": 8 - n}});
    let skill = |skill: i32, cover: &str| json!({"defender": {"ballistic_skill": skill}, "cover": cover});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "charge-reaction",
            &charge(json!({})),
            &[
                (json!({}), &[5, 4, 6, 6], slain(1)),
                (json!({}), &[4, 6, 6], slain(0)),
                (skill(3, "soft"), &[5, 6, 6], slain(0)),
                (skill(2, "soft"), &[6, 4, 4, 6, 6], slain(1)),
                (skill(2, "partial"), &[6, 3, 6, 6], slain(0)),
                (skill(2, "hard"), &[6, 4, 6, 6], slain(0)),
                (skill(1, "hard"), &[6, 6, 4, 6, 6], slain(1)),
                (skill(0, "hard"), &[6, 6], slain(0)),
                (json!({"charger": {"armour": "light", "shield": true}}), &[5, 4, 4, 6, 6], slain(1)),
                (
                    json!({"defender": {"special_rules": ["Killing Blow"]}, "charger": {"armour": "light"}}),
                    &[5, 6, 6, 6, 6],
                    slain(0),
                ),
                (json!({"defender": {"ballistic_skill": 1, "special_rules": ["Poison"]}}), &[6, 4, 3, 6, 6], slain(0)),
                (
                    json!({"shooters": 1, "defender": {"models": 9, "missile_weapon": {"shots": 2}}}),
                    &[1, 1, 6, 6],
                    slain(0),
                ),
                (json!({"distance": 5.5}), &[], refused("too_close")),
                (json!({"sees_charger": false}), &[], refused("no_sight")),
                (json!({"defender": {"missile_weapon": null}}), &[], refused("no_missile_weapon")),
            ],
        );
    }
    let (short, deep) =
        (json!({"defender": {"missile_weapon": {"range": 8}}}), json!({"defender": {"models": 6, "width": 2}}));
    table(
        EIGHTH,
        "charge-reaction",
        &charge(json!({})),
        &[
            (json!({"distance": 6}), &[], refused("too_close")),
            (short.clone(), &[5, 6, 6], slain(0)),
            (short.clone(), &[6, 4, 6, 6], json!({"casualties": 1, "defender_after": {"shooting_wounds": null}})),
            (skill(8, "none"), &[1, 6, 6], slain(0)),
            (deep.clone(), &[1, 1, 1, 1, 6, 6], slain(0)),
            (json!({"defender": {"special_rules": ["Poison"]}}), &[6, 6, 6], slain(1)),
        ],
    );
    table(
        OLD_WORLD,
        "charge-reaction",
        &charge(json!({})),
        &[
            (json!({"distance": 6}), &[1, 1, 1], slain(0)),
            (short, &[5, 4, 6, 6], json!({"casualties": 1, "defender_after": {"shooting_wounds": 1}})),
            (skill(8, "none"), &[3, 4, 6, 6], slain(1)),
            (skill(8, "hard"), &[4, 4, 4, 6, 6], slain(1)),
            (skill(8, "none"), &[2, 3, 6, 6], slain(0)),
            (deep, &[1, 1, 6, 6], slain(0)),
        ],
    );
}

#[test]
fn only_an_eighth_edition_charger_panics() {
    let input = charge(json!({"charger": {"models": 4}}));
    let fled = json!({"charger_panicked": true, "success": false, "charger_after": {"models": 3, "fleeing": true}});
    table(
        EIGHTH,
        "charge-reaction",
        &input,
        &[
            (json!({}), &[5, 4, 4, 4], fled),
            (json!({}), &[5, 4, 3, 4, 6, 6], json!({"charger_panicked": false, "combat": true})),
            (json!({"charger": {"tested_for_panic": true}}), &[5, 4, 6, 6], json!({"combat": true})),
            (json!({"charger": {"models": 1}}), &[5, 4], json!({"combat": false, "charger_after": {"models": 0}})),
        ],
    );
    table(
        OLD_WORLD,
        "charge-reaction",
        &input,
        &[(json!({"charger": {"models": 2}}), &[5, 4, 6, 6], json!({"combat": true}))],
    );
}

#[test]
fn the_old_world_has_two_reactions_of_its_own() {
    let rules = json!({"special_rules": ["Counter Charge", "Fire & Flee", "Quick Shot"]});
    let input =
        charge(json!({"reaction": "counter_charge", "charger": {"troop_type": "light_cavalry"}, "defender": rules}));
    let met = json!({
        "defender_moved": 3, "moved": 7, "combat": true, "charger_after": {"charged": true, "charge_distance": 7},
        "defender_after": {"charged": true, "charge_distance": 3, "counter_charged": true},
    });
    table(
        OLD_WORLD,
        "charge-reaction",
        &input,
        &[
            (json!({}), &[4, 1, 1], met),
            (json!({}), &[2, 1, 1], json!({"defender_moved": 2, "combat": false})),
            (json!({"charger": {"troop_type": "war_beast"}}), &[2, 1, 1], json!({"defender_moved": 2})),
            (json!({"charger": {"troop_type": "swarm"}}), &[], refused("wrong_charger")),
            (json!({"facing": "flank"}), &[], refused("not_front")),
            (json!({"distance": 5}), &[], refused("too_close")),
            (json!({"defender": {"counter_charged": true}}), &[], refused("already_counter_charged")),
            (
                json!({"reaction": "fire_and_flee"}),
                &[5, 4, 2, 3, 6, 6],
                json!({"casualties": 1, "defender_moved": 3, "caught": false}),
            ),
            (json!({"reaction": "fire_and_flee", "distance": 5}), &[], refused("too_close")),
            (json!({"reaction": "brace"}), &[], refused("not_in_ruleset")),
        ],
    );
    table(
        EIGHTH,
        "charge-reaction",
        &charge(json!({})),
        &[(json!({"reaction": "counter_charge"}), &[], refused("not_in_ruleset"))],
    );
}

#[test]
fn a_pursuer_that_matches_the_roll_catches_its_enemy() {
    let input = json!({"loser": {"models": 5}, "winner": {"leadership": 7}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "pursuit",
            &input,
            &[
                (json!({}), &[3, 4, 5, 2], json!({"destroyed": true, "loser_after": {"models": 0}})),
                (
                    json!({}),
                    &[3, 4, 5, 1],
                    json!({"caught": false, "winner_moved": 6, "loser_after": {"fleeing": true}}),
                ),
                (
                    json!({"restrain": true}),
                    &[3, 4, 1, 1],
                    json!({"pursued": false, "loser_moved": 2, "caught": false}),
                ),
                (json!({"restrain": true}), &[4, 4, 1, 1, 1, 1], json!({"pursued": true, "destroyed": true})),
                (json!({"winner": null, "result": "flees"}), &[3, 4], json!({"loser_moved": 7, "winner_after": null})),
                (json!({"result": "holds"}), &[], refused("no_retreat")),
            ],
        );
    }
    let swift = json!({"loser": {"swiftstride": true}, "winner": {"swiftstride": true}});
    table(
        EIGHTH,
        "pursuit",
        &input,
        &[
            (swift.clone(), &[1, 3, 4, 2, 2, 4], json!({"loser_moved": 7, "winner_moved": 6})),
            (json!({"result": "gives_ground"}), &[], refused("not_in_ruleset")),
        ],
    );
    let resumed = json!({
        "loser_moved": 4, "caught": true, "destroyed": false, "loser_after": {"models": 5, "in_combat": true},
        "winner_after": {"charged": true, "charge_distance": 4},
    });
    table(
        OLD_WORLD,
        "pursuit",
        &input,
        &[
            (swift, &[1, 3, 4, 2, 2, 4], json!({"loser_moved": 8, "winner_moved": 8, "destroyed": true})),
            (json!({"result": "falls_back"}), &[3, 4, 3, 3], resumed),
            (
                json!({"result": "falls_back"}),
                &[3, 4, 1, 2],
                json!({"caught": false, "loser_after": {"fleeing": null}}),
            ),
            (
                json!({"result": "gives_ground"}),
                &[],
                json!({"winner_moved": 2, "winner_after": {"in_combat": true, "charged": null}}),
            ),
        ],
    );
}

#[test]
fn an_overrun_may_charge_a_fresh_enemy() {
    let input = json!({"unit": {"charged": true, "leadership": 7}, "distance": 6.5});
    let (idle, stays) = (json!({"unit": {"charged": false}}), json!({"restrain": true}));
    let short = json!({"overran": true, "moved": 6, "charges": false, "unit_after": {"charged": null}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "overrun",
            &input,
            &[
                (json!({}), &[3, 4], json!({"charges": true, "unit_after": {"charged": true, "charge_distance": 6.5}})),
                (json!({}), &[3, 3], short.clone()),
                (json!({"distance": null}), &[6, 6], with(short.clone(), json!({"moved": 12}))),
                (json!({"wiped_out_enemy": false}), &[], refused("enemy_remains")),
            ],
        );
    }
    table(
        EIGHTH,
        "overrun",
        &input,
        &[(idle.clone(), &[], refused("not_charged")), (stays.clone(), &[], json!({"overran": false}))],
    );
    table(
        OLD_WORLD,
        "overrun",
        &input,
        &[
            (idle, &[3, 3], short.clone()),
            (stays.clone(), &[3, 4], json!({"overran": false})),
            (stays, &[4, 4, 3, 3], short),
        ],
    );
}
