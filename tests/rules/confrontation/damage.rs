//! The damage roll, the wound chart, and how wounds add up.

use serde_json::{Value, json};

use super::{Route, assert_chance, notes, texts};
use crate::rules::support::{Umpire, assert_holds};

fn blow(strength: i32, resilience: i32, wound: &str) -> Value {
    json!({"attacker": {"strength": strength}, "defender": {"resilience": resilience, "wound": wound}})
}

#[test]
fn the_lower_die_is_the_location_and_the_higher_adds_to_the_damage() {
    let umpire = Umpire::new();
    let damage = Route::new(&umpire, "damage");
    for (lower, location) in (1..).zip(["legs", "arms", "abdomen", "chest", "head"]) {
        for dice in [[lower, 6], [6, lower]] {
            assert_holds(&damage.outcome(&blow(7, 4, "none"), &dice), json!({"location": location, "damage": 9}));
        }
    }
    for (wound, total) in [("stunned", 8), ("light", 8), ("serious", 7), ("critical", 6)] {
        let attacker = json!({"strength": 7, "wound": wound, "routed": true, "this_round": {"charge_penalty": true}});
        assert_eq!(
            damage.outcome(&json!({"attacker": attacker, "defender": {"resilience": 4}}), &[1, 6])["damage"],
            total
        );
    }
    damage.assert_reasons(&blow(7, 4, "killed"), &["killed"]);
}

#[test]
fn a_double_six_kills_and_other_doubles_are_plain() {
    let umpire = Umpire::new();
    let (damage, feeble) = (Route::new(&umpire, "damage"), blow(0, 30, "none"));
    assert_holds(&damage.outcome(&feeble, &[6, 6]), json!({"killed": true, "location": null}));
    let record = damage.record(&feeble, &[5, 5]);
    assert!(record["outcome"]["wound"] == "none" && notes(&record, "unconfirmed", "other_doubles"));
    let spared = damage.under(json!({"double_six_kills": false})).outcome(&feeble, &[6, 6]);
    assert_holds(&spared, json!({"killed": false, "location": "head"}));
    assert_chance(&damage.odds(&feeble)["killed"], true, 1.0 / 36.0);
    // The score is higher + 2 × lower, and only 1-1 is under 4. The lower die is a 1 in 11 rolls of 36.
    let odds = damage.odds(&blow(5, 5, "none"));
    assert_chance(&odds["wound"], "none", 1.0 / 36.0);
    assert_chance(&odds["location"], "legs", 11.0 / 36.0);
}

#[test]
fn the_stand_in_chart_at_each_edge() {
    let umpire = Umpire::new();
    let damage = Route::new(&umpire, "damage");
    let bands = [
        ("none", 0, 3),
        ("stunned", 4, 6),
        ("light", 7, 11),
        ("serious", 12, 16),
        ("critical", 17, 21),
        ("killed", 22, 40),
    ];
    for (wound, least, most) in bands {
        for score in [least, most] {
            // The dice add 4 + 2 × 3, which RES 10 takes off again.
            let record = damage.record(&blow(score, 10, "none"), &[3, 4]);
            assert_eq!(record["outcome"]["wound"], wound, "{score}");
            assert!(notes(&record, "stand_in", "wound_chart") && texts(&record, "wound")[0].contains("stand-in"));
        }
    }
}

#[test]
fn a_worse_wound_replaces_and_any_other_raises_by_a_step() {
    let umpire = Umpire::new();
    let damage = Route::new(&umpire, "damage");
    let (none, stunned, light, serious, critical) = (0, 4, 7, 12, 17);
    let cases = [
        ("light", critical, "critical"),
        ("light", light, "serious"),
        ("serious", light, "critical"),
        ("serious", serious, "critical"),
        ("critical", light, "killed"),
        ("critical", stunned, "critical"),
        ("stunned", stunned, "stunned"),
        ("stunned", light, "light"),
        ("light", none, "light"),
    ];
    for (before, score, after) in cases {
        let outcome = damage.outcome(&blow(score, 10, before), &[3, 4]);
        assert_holds(&outcome, json!({"defender_wound": after, "defender_after": {"wound": after}}));
    }
}

fn chart(ranges: &[(Option<i32>, Option<i32>)]) -> Value {
    let wounds = ["none", "stunned", "light", "serious", "critical", "killed", "killed"];
    let row = |(i, (from, to)): (usize, &(_, _))| json!({"from": from, "to": to, "results": wounds[i..i + 5]});
    json!({"wound_chart": {"rows": ranges.iter().enumerate().map(row).collect::<Value>()}})
}

#[test]
fn a_callers_chart_replaces_the_stand_in_unless_it_has_a_gap_or_an_overlap() {
    let umpire = Umpire::new();
    let (damage, input) = (Route::new(&umpire, "damage"), blow(0, 0, "none"));
    let own = damage.under(chart(&[(None, Some(2)), (Some(3), Some(4)), (Some(5), None)]));
    for (dice, wound) in
        [([1, 2], "none"), ([1, 3], "stunned"), ([4, 3], "serious"), ([1, 5], "light"), ([4, 6], "killed")]
    {
        let record = own.record(&input, &dice);
        assert!(record["outcome"]["wound"] == wound && !record.to_string().contains("stand-in"), "{record}");
    }
    let flawed: [(&[_], _, _); 6] = [
        (&[(None, Some(2)), (Some(4), None)], "1/from", "gap"),
        (&[(None, Some(2)), (Some(2), None)], "1/from", "overlaps"),
        (&[(None, None), (Some(2), None)], "0/to", "overlaps"),
        (&[(Some(0), None)], "0/from", "no row"),
        (&[(None, Some(9))], "0/to", "no row"),
        (&[(None, Some(2)), (Some(3), Some(1)), (Some(2), None)], "1/to", "ends before"),
    ];
    for (ranges, at, cure) in flawed {
        damage.under(chart(ranges)).send(&input, &[]).refused(&format!("/house_rules/wound_chart/rows/{at}"), cure);
    }
    damage
        .under(json!({"wound_chart": {"light": 12}}))
        .send(&input, &[])
        .refused("/house_rules/wound_chart", "overlap");
}
