//! Cards, and the actions that combine.

use serde_json::{Value, json};

use super::{Route, notes, texts};
use crate::rules::support::{Umpire, assert_holds, with};

fn declare(fighter: Value, actions: &[&str]) -> Value {
    json!({"fighters": [with(json!({"movement": 12.5}), fighter)], "declarations": [{"actions": actions}]})
}

#[test]
fn a_card_activates_one_character_or_monster_or_three_troops_of_one_profile() {
    let umpire = Umpire::new();
    let activation = Route::new(&umpire, "activation");
    let (troop, dead) = (json!({"profile": "Guard", "attack": 3}), json!({"wound": "killed"}));
    let cases: [(_, &[&str]); 8] = [
        (json!([troop, troop, troop]), &[]),
        (json!([troop, {"profile": "guard", "wound": "light"}]), &[]),
        (json!([{"rank": "monster"}]), &[]),
        (json!([troop, troop, troop, troop]), &["too_many_fighters"]),
        (json!([{"rank": "character"}, troop]), &["too_many_fighters"]),
        (json!([troop, {"profile": "Archer"}]), &["mixed_profiles"]),
        (json!([troop, {"attack": 4}]), &["mixed_profiles"]),
        (json!([{"this_round": {"actions": []}}]), &["already_activated"]),
    ];
    for (fighters, reasons) in cases {
        activation.assert_reasons(&json!({"fighters": fighters}), reasons);
    }
    activation.under(json!({"troops_per_card": 4})).assert_reasons(&json!({"fighters": vec![troop; 4]}), &[]);
    let record = activation.record(&declare(dead, &["walk"]), &[]);
    assert_holds(&record["outcome"], json!({"allowed": true, "activated": 0, "plans": []}));
    assert!(notes(&record, "not_applied", "killed"));
}

#[test]
fn every_fighter_needs_a_card() {
    let umpire = Umpire::new();
    let activation = Route::new(&umpire, "activation");
    let cases: [(_, _, &[&str]); 5] =
        [(3, 1, &[]), (3, 2, &[]), (3, 3, &[]), (4, 1, &["too_few_cards"]), (3, 4, &["too_many_cards"])];
    for (fighters, cards, reasons) in cases {
        activation.assert_reasons(&json!({"deck": [{"fighters": fighters, "cards": cards}]}), reasons);
    }
    let unnamed = activation.record(&json!({"deck": [{"profile": " ", "fighters": 3}]}), &[]);
    assert!(texts(&unnamed, "deck")[0].starts_with("1st deck entry"));
    let deck = json!({"deck": [{"fighters": 7}, {"fighters": 2, "rank": "monster"}]});
    assert_eq!(
        activation.outcome(&deck, &[])["cards_needed"],
        json!([{"least": 3, "most": 7}, {"least": 2, "most": 2}])
    );
}

#[test]
fn which_actions_combine() {
    let umpire = Umpire::new();
    let activation = Route::new(&umpire, "activation");
    let (mage, monk) = (json!({"mystic": "warrior_mage"}), json!({"mystic": "Warrior-Monk"}));
    let (engaged, routed) = (json!({"enemies_in_contact": 1}), json!({"routed": true}));
    let cases: [(&Value, &[&str], &[&str]); 23] = [
        (&json!({}), &["mystic", "walk", "fire", "mystic"], &[]),
        (&json!({}), &["move_under_cover", "fire"], &["exclusive_action"]),
        (&json!({}), &["fire", "charge"], &["exclusive_action"]),
        (&json!({}), &["mystic", "engagement"], &["exclusive_action"]),
        (&json!({}), &["run", "fire"], &["run_combined"]),
        (&json!({}), &["walk", "walk"], &["repeated_action"]),
        (&json!({}), &["fire", "fire"], &["repeated_action"]),
        (&mage, &["mystic", "mystic", "engagement"], &[]),
        (&monk, &["mystic", "engagement"], &[]),
        (&mage, &["engagement", "mystic"], &["exclusive_action"]),
        (&mage, &["mystic", "charge"], &["exclusive_action"]),
        (&engaged, &["mystic"], &[]),
        (&engaged, &["fire"], &["engaged"]),
        (&engaged, &["charge"], &["engaged"]),
        (&engaged, &["move_under_cover"], &["engaged"]),
        (&engaged, &["walk"], &["must_disengage"]),
        (&engaged, &["engagement"], &["must_disengage"]),
        (&json!({"this_round": {"disengaged": true}}), &["charge"], &["disengaged"]),
        (&routed, &["charge"], &["routed"]),
        (&routed, &["engagement"], &["routed"]),
        (&routed, &["fire"], &["routed"]),
        (&routed, &["mystic"], &["routed"]),
        (&routed, &["walk"], &["must_flee"]),
    ];
    for (fighter, actions, reasons) in cases {
        activation.assert_reasons(&declare(fighter.clone(), actions), reasons);
    }
    let mut two_spells = declare(mage, &["mystic", "mystic", "engagement"]);
    two_spells["declarations"][0]["different_mystic_actions"] = true.into();
    activation.assert_reasons(&two_spells, &["one_mystic_action"]);
    two_spells["declarations"][0]["actions"] = json!(["mystic", "engagement"]);
    activation.assert_reasons(&two_spells, &[]);
}

#[test]
fn a_charge_is_exclusive_even_if_it_is_resolved_before_its_card() {
    let umpire = Umpire::new();
    let archer = json!({"movement": 10, "size": "medium"});
    let input = json!({"chargers": [archer], "targets": [archer], "moves": [{"distance": 30}]});
    let short = &Route::new(&umpire, "charge-test").outcome(&input, &[])["chargers_after"][0];
    let activation = Route::new(&umpire, "activation");
    activation.assert_reasons(&declare(short.clone(), &[]), &[]);
    for action in ["fire", "mystic"] {
        activation.assert_reasons(&declare(short.clone(), &[action]), &["exclusive_action"]);
    }
}

#[test]
fn a_fighter_that_may_move_while_engaged_still_cannot_leave_without_disengaging() {
    let umpire = Umpire::new();
    let lenient = Route::new(&umpire, "activation").under(json!({"move_while_engaged": true}));
    let engaged = json!({"enemies_in_contact": 1});
    assert!(
        texts(&lenient.record(&declare(engaged.clone(), &["walk"]), &[]), "actions")[0].contains("stays in contact")
    );
    lenient.assert_reasons(&declare(engaged, &["engagement"]), &["must_disengage"]);
}

#[test]
fn each_stand_in_ruling_is_labelled_and_can_be_reversed() {
    let umpire = Umpire::new();
    let activation = Route::new(&umpire, "activation");
    let cases = [
        ("run_combines", false, declare(json!({}), &["run", "mystic"])),
        ("fire_combines_with_mystic", true, declare(json!({}), &["fire", "mystic"])),
        ("fire_while_engaged", false, declare(json!({"enemies_in_contact": 1}), &["fire"])),
        ("move_while_engaged", false, declare(json!({"enemies_in_contact": 1}), &["walk"])),
        ("move_while_engaged", false, declare(json!({"enemies_in_contact": 1}), &["run"])),
        ("mystic_before_charge", false, declare(json!({"mystic": "warrior_mage"}), &["mystic", "charge"])),
    ];
    for (rule, allowed, input) in cases {
        let record = activation.record(&input, &[]);
        assert!(record["outcome"]["allowed"] == allowed && notes(&record, "stand_in", rule), "{record}");
        let record = activation.under(json!({rule: !allowed})).record(&input, &[]);
        assert!(record["outcome"]["allowed"] == !allowed && !notes(&record, "stand_in", rule), "{record}");
    }
}

#[test]
fn a_plan_says_how_far_the_fighter_moves_and_how_it_fires() {
    let umpire = Umpire::new();
    let activation = Route::new(&umpire, "activation");
    let disengaged = json!({"this_round": {"disengaged": true}});
    let hurt = json!({"aim": 5, "wound": "serious", "this_round": {"charge_penalty": true}});
    let cases: [(_, &[&str], _); 10] = [
        (json!({}), &["move_under_cover"], json!({"reach": 6.25, "under_cover": true})),
        (json!({}), &["walk"], json!({"reach": 12.5, "under_cover": false, "added_fire_difficulty": null})),
        (json!({}), &["run"], json!({"reach": 25})),
        (json!({}), &["charge"], json!({"reach": 25})),
        (json!({}), &["engagement"], json!({"reach": 25})),
        (disengaged.clone(), &["engagement"], json!({"reach": 12.5})),
        (disengaged, &["run"], json!({"reach": 12.5})),
        (json!({}), &["fire", "walk"], json!({"added_fire_difficulty": 1})),
        (hurt, &["fire"], json!({"reach": 0, "added_fire_difficulty": 0, "aim": 2})),
        (json!({"routed": true}), &[], json!({"actions": ["run"], "reach": 25})),
    ];
    for (fighter, actions, plan) in cases {
        assert_holds(&activation.outcome(&declare(fighter, actions), &[])["plans"], json!([plan]));
    }
    let declarations = json!([{"actions": ["walk"]}, {"actions": ["engagement"]}]);
    let card = json!({"fighters": vec![json!({"movement": 10}); 3], "declarations": declarations});
    assert_holds(&activation.outcome(&card, &[])["plans"], json!([{"fighter": 1}, {"fighter": 0}, {"fighter": 2}]));
    let stray = json!({"fighters": [{"movement": 10}], "declarations": declarations});
    activation.send(&stray, &[]).refused("/input/declarations/1", "no fighter");
}
