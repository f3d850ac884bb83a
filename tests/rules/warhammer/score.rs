//! The combat score, the break test that follows it, and the units that come out.

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD, entry, skirmish, soldier, table};
use crate::rules::support::{Umpire, assert_holds, notices, with};

/// Two single ranks of five that do not strike.
fn idle(patch: Value) -> Value {
    let rank = json!({"models": 5, "width": 5, "attacks": 0});
    with(skirmish(json!({"attacker": rank, "defender": rank})), patch)
}

fn scores(attacker: i32, defender: i32) -> Value {
    json!({"attacker_score": attacker, "defender_score": defender})
}

fn attacker(patch: Value) -> Value {
    json!({"attacker": patch})
}

#[test]
fn both_editions_score_standards_flanks_and_musicians() {
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "clash",
            &idle(json!({})),
            &[
                (json!({}), &[], json!({"winner": "draw", "lost_by": 0, "result": "no_test"})),
                (attacker(json!({"standard_bearer": true, "carries_battle_standard": true})), &[], scores(2, 0)),
                (attacker(json!({"battle_standard": true})), &[], scores(0, 0)),
                (json!({"facing": "flank"}), &[], scores(1, 0)),
                (json!({"facing": "rear"}), &[], json!({"attacker_score": 2, "winner": "attacker", "lost_by": 2})),
                (json!({"defender": {"musician": true}}), &[], json!({"defender_score": 1, "winner": "defender"})),
                (json!({"defender": {"musician": true}, "facing": "flank"}), &[], scores(1, 0)),
                (json!({"defender": {"musician": true}, "attacker": {"musician": true}}), &[], scores(0, 0)),
            ],
        );
    }
}

#[test]
fn eighth_edition_scores_the_charge_and_three_ranks() {
    let flanked = |models: i32| json!({"facing": "flank", "attacker": {"models": models}, "defender": {"models": 15}});
    table(
        EIGHTH,
        "clash",
        &idle(json!({})),
        &[
            (attacker(json!({"charged": true})), &[], scores(1, 0)),
            (attacker(json!({"charged": true, "high_ground": true})), &[], scores(2, 0)),
            (attacker(json!({"high_ground": true, "shooting_wounds": 2})), &[], scores(0, 0)),
            (attacker(json!({"models": 14})), &[], scores(1, 0)),
            (attacker(json!({"models": 40})), &[], scores(3, 0)),
            (attacker(json!({"models": 40, "width": 4})), &[], scores(0, 0)),
            (attacker(json!({"models": 40, "disrupted": true})), &[], scores(0, 0)),
            (attacker(json!({"models": 9, "width": 3, "troop_type": "monstrous_infantry"})), &[], scores(2, 0)),
            (flanked(9), &[], scores(1, 2)),
            (flanked(10), &[], scores(2, 0)),
            (json!({"attacker": {"extra_attacks": 1}, "defender": {"models": 10}}), &[4, 4], scores(1, 0)),
        ],
    );
}

#[test]
fn the_old_world_scores_by_troop_type_and_unit_strength() {
    let close = |models: i32, width: i32| {
        attacker(json!({"models": models, "width": width, "troop_type": "war_beast", "special_rules": ["Close Order"]}))
    };
    table(
        OLD_WORLD,
        "clash",
        &idle(json!({})),
        &[
            (attacker(json!({"charged": true, "charge_distance": 5})), &[], scores(0, 0)),
            (attacker(json!({"high_ground": true, "shooting_wounds": 2})), &[], scores(3, 0)),
            (attacker(json!({"models": 6})), &[], scores(1, 0)),
            (attacker(json!({"models": 25})), &[], scores(3, 0)),
            (attacker(json!({"models": 26})), &[], scores(1, 0)),
            (close(9, 9), &[], scores(0, 0)),
            (close(10, 10), &[], scores(1, 0)),
            (close(12, 3), &[], scores(0, 0)),
        ],
    );

    let umpire = Umpire::new();
    let troop_types = [
        ("regular_infantry", 5, 2, 1),
        ("heavy_infantry", 4, 2, 1),
        ("monstrous_infantry", 3, 2, 3),
        ("light_cavalry", 5, 1, 2),
        ("heavy_cavalry", 4, 1, 2),
        ("monstrous_cavalry", 3, 1, 3),
        ("war_beast", 5, 1, 1),
        ("light_chariot", 3, 1, 3),
    ];
    for (kind, rank, top, strength) in troop_types {
        // An enemy this strong takes the point for Unit Strength, and with its standards wins.
        let enemy = json!({"models": 200, "standard_bearer": true, "carries_battle_standard": true});
        let roll = |models: i32, width: i32| {
            let unit = json!({"troop_type": kind, "models": models, "width": width});
            umpire.roll("old-world/clash", &idle(json!({"attacker": unit, "defender": enemy})), &[])
        };
        let found = [roll(2 * rank - 1, rank), roll(2 * rank, rank), roll(36, 6)];
        assert_eq!(found.each_ref().map(|record| &record["outcome"]["attacker_score"]), [0, 1, top], "{kind}");
        let text = entry(&found[2], "attacker", "overwhelmed")["text"].as_str().unwrap();
        assert!(text.starts_with(&format!("Unit Strength {} against 200", 36 * strength)), "{kind}: {text}");
    }
}

#[test]
fn the_loser_tests_on_what_is_left_after_casualties() {
    let input =
        idle(json!({"attacker": {"extra_attacks": 1, "standard_bearer": true}, "defender": {"unbreakable": false}}));
    let broken = json!({"result": "breaks", "defender_breaks": true, "defender_after": {"fleeing": true}, "attacker_after": {"in_combat": null}});
    let defenders = |models: i32| json!({"defender": {"models": models}});
    table(
        EIGHTH,
        "clash",
        &input,
        &[
            (
                defenders(11),
                &[4, 4, 3, 4],
                json!({"lost_by": 1, "result": "holds", "defender_after": {"in_combat": true}}),
            ),
            (defenders(10), &[4, 4, 3, 3], broken.clone()),
        ],
    );
    table(
        OLD_WORLD,
        "clash",
        &input,
        &[
            (defenders(4), &[4, 4, 2, 2], json!({"lost_by": 3, "result": "gives_ground"})),
            (defenders(4), &[4, 4, 3, 4], json!({"result": "falls_back", "defender_breaks": false})),
            (defenders(3), &[4, 4, 3, 4], broken),
        ],
    );
}

#[test]
fn a_side_that_is_wiped_out_loses_and_its_enemy_may_overrun() {
    let umpire = Umpire::new();
    let input = skirmish(json!({
        "attacker": {"wounds": 5, "charged": true},
        "defender": {"models": 1, "attacks": 3, "initiative": 5},
    }));
    let outcome = &umpire.roll("warhammer-8/clash", &input, &[4; 8])["outcome"];
    assert_holds(outcome, with(scores(2, 3), json!({"winner": "attacker", "result": "wiped_out"})));
    let overrun =
        |unit: &Value, dice: &[u8]| umpire.roll("warhammer-8/overrun", &json!({"unit": unit}), dice)["outcome"].take();
    assert_eq!(overrun(&outcome["attacker_after"], &[1, 2])["moved"], 3);
    let held = &umpire.roll("warhammer-8/clash", &input, &[1; 4])["outcome"];
    assert_eq!(overrun(&held["attacker_after"], &[])["allowed"], false);
}

#[test]
fn a_challenge_scores_its_wounds_and_up_to_five_more() {
    let duel = |hero: Value| json!({"challenge": {"attacker": soldier(with(hero, json!({"initiative": 5}))), "defender": soldier(json!({}))}});
    let slain = |score: i32| json!({"attacker_score": score, "defender_casualties": 0, "challenge_after": {"defender": {"models": 0}}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "clash",
            &idle(json!({})),
            &[
                (duel(json!({"attacks": 3})), &[4; 6], slain(3)),
                (duel(json!({"attacks": 8})), &[4; 16], slain(6)),
                (duel(json!({"special_rules": ["Multiple Wounds (D6)"]})), &[4, 4, 4], slain(4)),
                (
                    duel(json!({"wounds": 2})),
                    &[1, 4, 4],
                    json!({"defender_score": 1, "challenge_after": {"attacker": {"wounds_taken": 1}}}),
                ),
            ],
        );
    }
}

#[test]
fn overkill_is_not_regenerated() {
    let duel = |hero: Value| {
        let troll = soldier(json!({"wounds": 2, "attacks": 0, "special_rules": ["Regeneration (4+)"]}));
        json!({"challenge": {"attacker": soldier(hero), "defender": troll}})
    };
    let left =
        |score: i32, models: i32| json!({"attacker_score": score, "challenge_after": {"defender": {"models": models}}});
    let heavy = duel(json!({"special_rules": ["Multiple Wounds (6)"]}));
    let flurry = [&[4; 20][..], &[4, 1, 1]].concat();
    table(
        OLD_WORLD,
        "clash",
        &idle(json!({})),
        &[
            // One Wound regained, two lost and five of the seven left over.
            (duel(json!({"attacks": 10})), &flurry, left(8, 0)),
            (heavy.clone(), &[4, 4, 1, 1], left(6, 0)),
            (heavy, &[4, 4, 1, 4], left(2, 1)),
        ],
    );
}

#[test]
fn a_published_troop_type_has_no_notice() {
    let umpire = Umpire::new();
    for (ruleset, troop_type) in [(EIGHTH, "monstrous_cavalry"), (OLD_WORLD, "heavy_chariot"), (OLD_WORLD, "monster")] {
        let record = umpire.roll(&format!("{ruleset}/clash"), &idle(attacker(json!({"troop_type": troop_type}))), &[]);
        assert_eq!(record["notices"], json!([]), "{troop_type}");
    }
}

#[test]
fn an_unconfirmed_rule_gives_a_notice_until_a_house_rule_settles_it() {
    let umpire = Umpire::new();
    let input = idle(json!({"defender": {"musician": true}}));
    assert!(notices(&umpire.roll("warhammer-8/clash", &input, &[]), "unconfirmed")[0].contains("musician_tie_break"));
    assert_eq!(umpire.roll("old-world/clash", &input, &[])["notices"], json!([]));
    let settled =
        umpire.ask("warhammer-8/clash", json!({"input": input, "house_rules": {"musician_tie_break": 0}})).ok();
    assert_holds(&settled, json!({"notices": [], "outcome": {"winner": "draw"}}));
}
