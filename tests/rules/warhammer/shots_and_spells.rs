//! `shoot` and `spell`.

use serde_json::json;

use super::{EIGHTH, OLD_WORLD, refused, soldier, table};

#[test]
fn shots_are_modified_for_range_cover_and_moving_and_can_cause_panic() {
    let archer = soldier(json!({"ballistic_skill": 4, "equipment": ["Longbow"]}));
    let input = json!({"attacker": archer, "defender": soldier(json!({"models": 10, "width": 5})), "distance": 15});
    let hits = |hits: i32| json!({"shots": 1, "hits": hits});
    let few = json!({"defender": {"models": 3, "width": 3, "starting_models": 10, "unbreakable": false}});
    for ruleset in [EIGHTH, OLD_WORLD] {
        table(
            ruleset,
            "shoot",
            &input,
            &[
                (json!({}), &[3, 4], json!({"hits": 1, "wounds": 1, "casualties": 1, "panicked": false})),
                (json!({"distance": "15,5"}), &[3], hits(0)),
                (json!({"distance": 16}), &[4, 1], hits(1)),
                (json!({"attacker": {"moved": true}, "cover": "partial"}), &[4], hits(0)),
                (json!({"attacker": {"moved": true}, "cover": "partial"}), &[5, 1], hits(1)),
                (json!({"distance": 31}), &[], refused("out_of_range")),
                (few.clone(), &[3, 4, 4, 4], json!({"casualties": 1, "panicked": true})),
                (few.clone(), &[3, 4, 3, 4], json!({"casualties": 1, "panicked": false})),
            ],
        );
    }
}

#[test]
fn a_war_machine_hits_those_under_its_template_unless_it_misfires() {
    let gun = soldier(json!({"troop_type": "war_machine", "wounds": 3, "equipment": ["Mortar"]}));
    let target = soldier(json!({"models": 20, "width": 5, "toughness": 2}));
    let input =
        json!({"attacker": gun, "defender": target, "distance": 24, "template": {"under": 1, "partly_under": 2}});
    table(
        OLD_WORLD,
        "shoot",
        &input,
        &[
            (json!({}), &[1, 3, 4, 4, 3], json!({"hits": 2, "casualties": 1})),
            (json!({}), &[6, 1], json!({"misfire": "destroyed", "hits": 0, "attacker_after": {"models": 0}})),
            (json!({}), &[6, 2], json!({"misfire": "malfunction", "attacker_after": {"wounds_taken": 1}})),
            (json!({"attacker": {"moved": true}}), &[], refused("moved")),
        ],
    );
}

#[test]
fn a_spell_is_cast_dispelled_or_miscast() {
    let input = json!({"caster": soldier(json!({"wizard_level": 3, "wounds": 2})), "casting_value": 9});
    let rival = json!({"dispeller": soldier(json!({"wizard_level": 1}))});
    let fire = json!({
        "target": soldier(json!({"wounds": 3, "special_rules": "Flammable, Regeneration (5+)"})),
        "hits": {"number": "1", "strength": 4, "special_rules": ["Flaming Attacks", "Multiple Wounds (2)"]},
    });
    let bolt = json!({
        "target": soldier(json!({"models": 10, "armour_save": 2})),
        "hits": {"number": "D3", "strength": 4, "special_rules": ["No Armour Save"]},
    });
    table(
        OLD_WORLD,
        "spell",
        &input,
        &[
            (json!({}), &[3, 4], json!({"casting_result": 9, "cast": true})),
            (json!({}), &[3, 3], json!({"casting_result": 8, "cast": false})),
            (rival.clone(), &[3, 4, 4, 4], json!({"dispelled": false, "cast": true})),
            (rival.clone(), &[3, 4, 4, 5], json!({"dispelled": true, "cast": false})),
            (rival.clone(), &[6, 6], json!({"perfect": true, "cast": true})),
            (json!({"fated_dispel": true}), &[3, 4, 4, 5], json!({"dispelled": false})),
            (
                json!({}),
                &[1, 1, 3, 4, 3],
                json!({"miscast": "careless_conjuration", "casting_result": 0, "caster_wounds": 1}),
            ),
            (
                json!({}),
                &[1, 1, 4, 4],
                json!({"miscast": "barely_controlled_power", "casting_result": 9, "cast": true}),
            ),
            (rival, &[1, 1, 5, 5], json!({"miscast": "power_drain", "cast": true})),
            (fire, &[3, 4, 4], json!({"wounds": 2, "target_after": {"wounds_taken": 2}})),
            (bolt, &[3, 4, 3, 3, 2], json!({"cast": true, "wounds": 1})),
        ],
    );
}
