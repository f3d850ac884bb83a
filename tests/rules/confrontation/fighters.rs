//! The one shape of a fighter: how it is read, and how it passes from one resolution to the next.

use serde_json::json;

use super::{Route, texts};
use crate::rules::support::{Umpire, assert_holds};

#[test]
fn a_profile_may_be_written_as_on_its_card() {
    let umpire = Umpire::new();
    let activation = Route::new(&umpire, "activation");
    let card =
        json!({"MOV": "12.5 cm", "INT": 1, "ATT": 2, "STR": 3, "DEF": 4, "RES": 5, "AIM": "-", "COU": 6, "DIS": "7"});
    let read = json!({
        "movement": 12.5, "initiative": 1, "attack": 2, "strength": 3, "defence": 4, "resilience": 5, "aim": null,
        "courage": 6, "discipline": 7,
    });
    assert_holds(&activation.record(&json!({"fighters": [card]}), &[])["input"]["fighters"][0], read);
    activation.send(&json!({"fighters": [{"INI": 99}]}), &[]).refused("/input/fighters/0/INI", "0 to 50");
    activation.send(&json!({"fighters": [{"attack": 1, "ATT": 1}]}), &[]).refused("/input/fighters/0/ATT", "twice");
}

#[test]
fn inches_are_never_taken_for_centimetres() {
    let umpire = Umpire::new();
    let send = |movement: &str, distance: &str| {
        let moves = json!([{"kind": "engagement", "distance": distance}]);
        let input = json!({"chargers": [{"movement": movement}], "targets": [{}], "moves": moves});
        Route::new(&umpire, "charge-test").send(&input, &[])
    };
    assert_eq!(send("10", "20CM").ok()["outcome"]["contact"], true);
    assert_eq!(send("10 centimetres", "20 Centimeters").ok()["outcome"]["contact"], true);
    assert_eq!(send("12,5", "20").ok()["input"]["chargers"][0]["movement"], 12.5);
    send("4\"", "20").refused("/input/chargers/0/movement", "centimetres");
    send("10", "8 in").refused("/input/moves/0/distance", "centimetres");
}

#[test]
fn two_rounds_are_played_with_nothing_but_the_fighters_handed_back() {
    let umpire = Umpire::new();
    let route = |resolution| Route::new(&umpire, resolution);
    let ogre = json!({"MOV": 10, "INI": 3, "ATT": 5, "STR": 9, "DEF": 3, "RES": 9, "FEAR": 6, "DIS": 1, "size": "large", "meta": {"id": 7}});
    let guard =
        json!({"MOV": 10, "INI": 3, "ATT": 3, "STR": 6, "DEF": 3, "RES": 6, "COU": 3, "DIS": 4, "size": "medium"});

    let card =
        route("activation").outcome(&json!({"fighters": [ogre], "declarations": [{"actions": ["charge"]}]}), &[]);
    let input = json!({"chargers": card["fighters_after"], "targets": [guard], "moves": [{"distance": 18}]});
    let charge = route("charge-test").outcome(&input, &[3]);
    let input = json!({"fighter": charge["targets_after"][0], "enemies": charge["chargers_after"]});
    route("disengage").assert_reasons(&input, &["charged_or_engaged"]);
    let input = json!({"attackers": charge["chargers_after"], "defenders": charge["targets_after"]});
    let clash = route("clash").record(&input, &[3, 3, 2, 4, 1, 1, 1]);
    assert_holds(&clash["outcome"], json!({"initiative_winner": "attacker", "defender_wound": "stunned"}));

    let input =
        json!({"side_a": clash["outcome"]["attackers_after"][0], "side_b": clash["outcome"]["defenders_after"][0]});
    let round = route("activation-roll").outcome(&input, &[2, 2]);
    let stuck = route("disengage")
        .outcome(&json!({"fighter": round["side_b_after"], "enemies": [round["side_a_after"]]}), &[2]);
    assert_eq!(stuck["total"], 5);
    let input = json!({"attackers": stuck["enemies_after"], "defenders": [stuck["fighter_after"]]});
    let clash = route("clash").record(&input, &[4, 3, 1]);
    assert!(texts(&clash, "split")[0].ends_with("0 in attack, 2 in defence, as it failed to disengage"));
    assert_holds(
        &clash["outcome"],
        json!({"attackers_after": [{"meta": {"id": 7}}], "defenders_after": [{"fear_overcome": 6}]}),
    );
}
