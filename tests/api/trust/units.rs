//! A match's units: enrolling them, naming them in a turn, and what a log's review says of them.

use std::sync::Barrier;

use serde_json::{Value, json};

use super::stores::{Store, in_both_stores};
use super::{Game, jwks, offline};
use crate::support::redis::Redis;
use crate::support::{Reply, Server, assert_holds, file, items, notices, with};

in_both_stores!(
    a_turn_names_units_and_the_match_keeps_their_losses,
    a_retry_is_known_though_its_turn_has_changed_the_units,
    what_a_turn_gives_a_unit_is_kept_or_passes_or_is_for_review,
    only_its_player_or_the_referee_edits_a_unit,
    a_new_round_begins_once_for_all,
    a_mistake_enrols_nothing_and_spends_no_turn,
    an_army_is_enrolled_as_its_list_was_read,
    a_stand_that_leaves_its_list_is_out_of_play,
);

const RAIDERS: &str = "3 stands M6 C3 A5 W4 R3 D3, Cleave 1";
const SPEARS: &str = "Spears: 6 stands M5 C2 A4 W4 R2 D1";
/// Every strike hits and every defence fails, and then every morale test passes: 15 wounds.
fn deadly() -> Vec<u8> {
    [[2; 15], [6; 15], [1; 15]].concat()
}

fn open(server: &Server, patch: Value) -> Game {
    let units = json!({"North": {"raiders": RAIDERS}, "South": [SPEARS]});
    Game::with(server, with(json!({"ruleset": "conquest-2025", "units": units}), patch))
}

/// The match's next turn.
fn play(server: &Server, game: &Game, resolution: &str, body: Value) -> Reply {
    let turn = game.standing(server).ok()["next_turn"].take();
    let ticket = json!({"id": game.id, "token": game.token("North"), "turn": turn, "nonce": "n"});
    let route = format!("{}/{resolution}", game.opened["ruleset"]["id"].as_str().unwrap());
    server.ask(&route, with(json!({"match": ticket}), body))
}

fn clash(attacker: Value, defender: Value) -> Value {
    json!({"input": {"attacker": attacker, "defender": defender}})
}

fn review(server: &Server, game: &Game) -> Value {
    let mut verdicts = server.post("/v1/verify", &game.log(server)).ok();
    assert_eq!(verdicts["valid"], true, "{verdicts}");
    verdicts["log"]["review"].take()
}

fn a_turn_names_units_and_the_match_keeps_their_losses(store: &Store) {
    let server = store.serve(&[]);
    let game = open(&server, json!({}));
    let enrolled =
        json!({"player": "North", "unit": {"name": "raiders", "stands": 3, "special_rules": ["Cleave (1)"]}});
    assert_holds(
        &game.units(&server),
        json!({"raiders": enrolled, "Spears": {"player": "South", "summary": "6 stands"}}),
    );

    let body = with(clash(json!("@Raiders"), json!(" @spears")), json!({"dice": deadly(), "include": ["next"]}));
    let record = play(&server, &game, "clash", body).ok();
    assert_eq!(
        record["match"]["units"],
        json!([{"at": "/attacker", "name": "raiders"}, {"at": "/defender", "name": "Spears"}])
    );
    let kept = &game.units(&server)["Spears"];
    assert_eq!(
        (&kept["unit"], &kept["summary"]),
        (&record["outcome"]["defender_after"], &json!("3 stands, 3 wounds taken, broken"))
    );
    let alone = server.ask("conquest-2025/clash", json!({"input": record["input"], "dice": deadly()})).ok();
    assert_eq!(alone["outcome"], record["outcome"]);

    // North sends it, and the luck is still that of each unit's player.
    let back = &record["next"][0];
    assert_holds(back, json!({"label": "Strike back", "player": "South", "input": {"attacker": {"unit": "@Spears"}}}));
    let second = play(&server, &game, "clash", json!({"input": back["input"]})).ok();
    assert_holds(
        &second,
        json!({"input": {"attacker": {"stands": 3, "wounds_taken": 3}}, "match": {"sides": {"attacker": "South"}}}),
    );
    let log = game.log(&server);
    assert_holds(&log["notes"], json!([{"kind": "enrol", "units": {"raiders": enrolled}}, {"player": "South"}]));
    assert_holds(&review(&server, &game), json!({"changed_units": [], "unenrolled_units": [], "edits": []}));
}

fn a_retry_is_known_though_its_turn_has_changed_the_units(store: &Store) {
    let server = store.serve(&[]);
    let game = open(&server, json!({}));
    let body = with(
        clash(json!("@raiders"), json!("@spears")),
        json!({"dice": deadly(), "match": {"turn": 1}, "include": ["discord"]}),
    );
    let (first, units) = (play(&server, &game, "clash", body.clone()).ok(), game.units(&server));
    assert_eq!((play(&server, &game, "clash", body.clone()).ok(), game.units(&server)), (first, units));
    let other = with(body, json!({"input": {"attacker": {"unit": "@raiders", "flanked": true}}}));
    play(&server, &game, "clash", other).problem(409, "wrong_turn");
}

fn what_a_turn_gives_a_unit_is_kept_or_passes_or_is_for_review(store: &Store) {
    let server = store.serve(&[]);
    let game = open(&server, json!({}));
    game.post(&server, "units", "South", json!({"units": {"wall": "40 stands C1 A1 W9 R5 D5"}})).ok();
    let strike = |attacker| play(&server, &game, "clash", clash(attacker, json!("@wall"))).ok();
    let raiders = || game.units(&server)["raiders"]["unit"].take();

    assert_eq!(
        strike(json!({"unit": "@raiders", "Charged": "yes", "engagedStands": 2, "A": 5}))["outcome"]["strikes"],
        11
    );
    assert_holds(&raiders(), json!({"charged": true, "special_rules": ["Cleave (1)"]}));
    assert_eq!(strike(json!({"unit": "@raiders", "extra_strikes": 4}))["outcome"]["strikes"], 19);
    assert_eq!(strike(json!("@raiders"))["outcome"]["strikes"], 15);
    let edited = strike(json!({"unit": "@raiders", "attacks": 9, "flurry": true}));
    assert_eq!(edited["match"]["units"][0]["changed"], json!(["attacks", "special_rules"]));
    assert_holds(&raiders(), json!({"attacks": 9, "special_rules": ["Cleave (1)", "Flurry"]}));
    strike(json!(RAIDERS));
    game.post(
        &server,
        "units",
        "South",
        json!({"units": {"wall": {"unit": "@wall", "wounds_taken": 0, "defence": 4}}}),
    )
    .ok();

    assert_holds(&review(&server, &game), json!({"changed_units": [2, 4], "unenrolled_units": [5], "edits": [4]}));
    let report = offline(game.log(&server), &jwks(&server), &[]).ok();
    assert!(
        report.contains("Turns that changed an enrolled unit: 2, 4\nTurns with a unit that is not enrolled: 5\n"),
        "{report}"
    );
}

#[test]
fn a_rule_that_a_unit_lacks_and_a_state_given_to_anothers_unit_are_for_review() {
    let server = Server::start();
    let line =
        |name: &str| format!("{name}: 40 Spearmen, 5 wide, M4 WS3 BS3 S1 T9 W1 I3 A1 Ld7, Unbreakable, Stupidity");
    let game = Game::with(
        &server,
        json!({"ruleset": "old-world", "units": {"North": [line("Red")], "South": [line("Blue")]}}),
    );
    assert_eq!(game.units(&server)["Red"]["summary"], "40 models");
    let changed = |attacker, defender| {
        let mut record = play(
            &server,
            &game,
            "clash",
            clash(with(json!({"unit": "@red"}), attacker), with(json!({"unit": "@blue"}), defender)),
        )
        .ok();
        [0, 1].map(|side| record["match"]["units"][side]["changed"].take())
    };
    assert_eq!(
        changed(json!({"width": 6, "active_rules": ["Stupidity"]}), json!({"high_ground": true})),
        [Value::Null, Value::Null]
    );
    assert_eq!(
        changed(json!({"active_rules": ["Killing Blow"]}), json!({"width": 1})),
        [json!(["active_rules"]), json!(["width"])]
    );
}

fn only_its_player_or_the_referee_edits_a_unit(store: &Store) {
    let server = store.serve(&[]);
    let game = open(&server, json!({"referee": true}));
    let send = |player, body| game.post(&server, "units", player, body);
    for units in [json!({"RAIDERS": SPEARS}), json!({"raiders": Value::Null})] {
        let body = json!({"token": game.token("South"), "units": units});
        server.post(&format!("/v1/matches/{}/units", game.id), &body).problem(403, "forbidden");
    }
    send("South", json!({"units": {"spy": SPEARS}, "player": "North"})).problem(403, "forbidden");
    send("referee", json!({"units": {"late": SPEARS}})).refused("/player", "Name its `player`");
    let units = json!({"late": "@spears", "raiders": {"unit": "@raiders", "stands": 2}});
    let all = send("referee", json!({"units": units, "player": "south"})).ok();
    assert_holds(
        &all["units"],
        json!({"late": {"player": "South"}, "raiders": {"player": "North", "summary": "2 stands"}}),
    );

    // What changes nothing is not logged, so a request can be sent again.
    send("South", json!({"units": [SPEARS]})).ok();
    let removal = json!({"token": game.token("South"), "units": {"late": Value::Null}});
    assert!(server.post(&format!("/v1/matches/{}/units", game.id), &removal).ok()["units"]["late"].is_null());
    assert_holds(
        &game.log(&server)["notes"],
        json!([{}, {}, {"player": "referee", "edited": ["raiders"]}, {"edited": ["late"]}]),
    );
    game.note(&server, "referee", json!({"kind": "close"})).ok();
    send("South", json!({"units": {"later": SPEARS}})).problem(409, "match_over");
}

fn a_new_round_begins_once_for_all(store: &Store) {
    let server = store.serve(&[]);
    let game = open(&server, json!({}));
    let charged = json!({"unit": "@raiders", "charged": true});
    let after = play(&server, &game, "clash", with(clash(charged, json!("@spears")), json!({"dice": deadly()}))).ok();
    let begin = |player, body| game.post(&server, "rounds", player, body);
    let note = begin("North", json!({})).ok();
    assert_holds(&note, json!({"kind": "round", "round": 2, "after_turn": 1}));
    for (name, side) in [("raiders", "attacker_after"), ("Spears", "defender_after")] {
        let alone = server.ask("conquest-2025/new-round", json!({"input": {"regiment": after["outcome"][side]}})).ok();
        assert_ne!(alone["outcome"]["regiment_after"], after["outcome"][side]);
        assert_eq!(game.units(&server)[name]["unit"], alone["outcome"]["regiment_after"]);
    }
    assert_eq!([begin("South", json!({})).ok(), begin("South", json!({"round": 2})).ok()], [note.clone(), note]);
    begin("South", json!({"round": 4})).refused("/round", "The next is 3");
    assert_eq!(begin("South", json!({"round": 3})).ok()["round"], 3);
    assert_eq!(play(&server, &game, "dice", json!({"input": {"roll": "2d6"}})).ok()["match"]["round"], 3);
    assert_eq!(
        (begin("North", json!({})).ok()["round"].take(), game.standing(&server).ok()["round"].take()),
        (json!(4), json!(4))
    );
}

fn a_mistake_enrols_nothing_and_spends_no_turn(store: &Store) {
    let server = store.serve(&[]);
    let game = open(&server, json!({}));
    let many: Value = (0..100).map(|number| (number.to_string(), RAIDERS)).collect();
    let enrolments = [
        (json!({"good": RAIDERS, "bad": {"stands": 2, "clash": "x"}}), "/units/bad/clash", "whole number"),
        (json!({"bad": {"stands": 2, "engaged_stands": 3}}), "/units/bad/engaged_stands", ""),
        (json!({"a b": RAIDERS, "A-B": RAIDERS}), "/units/A-B", "Two units"),
        (json!([RAIDERS]), "/units/0", "no name"),
        (json!({"x".repeat(61): RAIDERS}), &format!("/units/{}", "x".repeat(61)), "60 characters"),
        (json!({"big": {"meta": {"text": "x".repeat(40_000)}}}), "/units/big", "32 KiB"),
        (json!({"copy": "@raider"}), "/units/copy", "Did you mean `raiders`?"),
        (json!("raiders"), "/units", "under its name"),
        (many, "/units/99", "a player 100"),
    ];
    for (units, at, cure) in enrolments {
        game.post(&server, "units", "North", json!({"units": units})).refused(at, cure);
    }
    let misspelt = json!({"units": {"odd": "1 stand, Cleeve 2"}});
    game.post(&server, "units", "North", with(misspelt.clone(), json!({"strict": true})))
        .refused("/units/odd", "Cleave");
    let turns = [
        (clash(json!("@raider"), json!("@spears")), "/input/attacker", "Did you mean `raiders`?"),
        (clash(json!("@raiders"), json!("@raiders")), "/input/defender", "a second time"),
        (clash(json!({"unit": "@raiders", "stands": -1}), json!("@spears")), "/input/attacker/stands", "whole number"),
    ];
    for (body, at, cure) in turns {
        play(&server, &game, "clash", body).refused(at, cure);
    }
    assert_eq!(game.standing(&server).ok()["last_event"], 2);
    assert_eq!(notices(&game.post(&server, "units", "North", misspelt).ok(), "unknown_rule").len(), 1);

    let request = json!({"ruleset": "conquest-2025", "players": ["North"], "units": {"Nort": {"a": RAIDERS}}});
    server.post("/v1/matches", &request).refused("/units/Nort", "Did you mean `North`?");
    let bare = Game::with(&server, json!({"ruleset": "conquest-2025"}));
    play(&server, &bare, "clash", clash(json!("@raiders"), json!(SPEARS))).refused("/input/attacker", "Enrol it first");
}

fn an_army_is_enrolled_as_its_list_was_read(store: &Store) {
    let server = store.serve(&[]);
    let army = server.send("POST", "/v1/armies", &[], file("examples/mire-brood.ros").as_bytes()).ok();
    let mut units = army["units"].clone();
    units[0]["notices"] = json!([{"code": "not_applied", "detail": "", "rules": ["Bog Lore"]}]);
    let game = Game::with(&server, json!({"ruleset": army["ruleset"], "units": {"North": army}}));
    let all = game.post(&server, "units", "South", json!({"units": units})).ok()["units"].take();
    assert_eq!(all.as_object().unwrap().len(), 2 * items(&units).len());

    let name = units[0]["name"].as_str().unwrap();
    let record = play(&server, &game, "clash", clash(json!(format!("@{name}")), json!(format!("@{name} 2")))).ok();
    assert_eq!(
        (&record["input"]["attacker"], &all[format!("{name} 2")]["player"]),
        (&units[0]["unit"], &json!("South"))
    );
    assert!(notices(&record, "not_applied").iter().any(|notice| notice.contains("not applied: Bog Lore")), "{record}");
}

fn a_stand_that_leaves_its_list_is_out_of_play(store: &Store) {
    let server = store.serve(&[]);
    let rifles = |hits| json!({"name": "Rifles", "casualty_value": 4, "hits": hits});
    let units = json!({"North": {"tank": {"combat_value": 100}}, "South": {"a": rifles(0), "b": rifles(1)}});
    let game = Game::with(&server, json!({"ruleset": "clash-of-armor", "units": units}));
    let body =
        json!({"input": {"kind": "close_assault", "attackers": "@tank", "defenders": ["@a", "@b"], "max_rounds": 1}});
    let record = (0..20)
        .map(|_| play(&server, &game, "clash", body.clone()).ok())
        .find(|record| items(&record["outcome"]["defenders_after"]).len() < 2);
    let (record, units) = (record.unwrap(), game.units(&server));
    for name in ["a", "b"] {
        let after = items(&record["outcome"]["defenders_after"]).iter().find(|stand| stand["name"] == name);
        assert_eq!(units[name]["out_of_play"] == true, after.is_none(), "{units}");
        assert!(
            after.is_none_or(|after| units[name]["unit"] == with(after.clone(), json!({"name": "Rifles"}))),
            "{units}"
        );
    }
    assert!(play(&server, &game, "clash", body).text.contains("is out of play"));
}

/// So a resolution that is added is covered too.
#[test]
fn every_resolution_takes_its_units_by_name_and_each_next_roll_is_one_that_it_can_ask_for() {
    let (server, mut kept) = (Server::start(), 0);
    for offer in server.catalogue() {
        let plain = server.ask(&offer.route(), offer.described["example"].clone()).ok();
        let (mut input, mut units, mut afters) = (plain["input"].clone(), json!({}), Vec::new());
        for field in items(&offer.described["sides"]).iter().filter_map(|side| side["unit"].as_str()) {
            let Some(held) = input.get_mut(field) else { continue };
            let (is_list, length) = (held.is_array(), held.as_array().map_or(1, Vec::len));
            for index in 0..length {
                let (name, unit) = (format!("{field} {index}"), if is_list { &mut held[index] } else { &mut *held });
                afters.push((
                    name.clone(),
                    format!("/{field}_after{}", if is_list { format!("/{index}") } else { String::new() }),
                ));
                units[&name] = std::mem::replace(unit, format!("@{name}").into());
            }
        }
        let game = Game::with(&server, json!({"ruleset": offer.ruleset, "units": {"North": units}}));
        let record = play(&server, &game, &offer.resolution, json!({"input": input, "include": ["next"]})).ok();
        let inline = json!({"input": plain["input"], "seed": record["seed"], "include": ["next"]});
        let inline = server.ask(&offer.route(), inline).ok();
        assert_eq!(record["dice"], inline["dice"], "{}", offer.route());

        let stored = game.units(&server);
        for (name, at) in afters.iter().filter(|_| offer.game() != "clash-of-armor") {
            kept += record["outcome"]
                .pointer(at)
                .inspect(|after| assert_eq!(stored[name]["unit"], **after, "{}", offer.route()))
                .iter()
                .count();
        }
        for next in items(&inline["next"]) {
            let reply = server.ask(
                &format!("{}/{}", offer.ruleset, next["resolution"].as_str().unwrap()),
                json!({"input": next["input"]}),
            );
            let lacks_a_value = reply.json["errors"]
                .as_array()
                .is_some_and(|all| all.iter().all(|fault| fault["pointer"].as_str().unwrap().matches('/').count() > 2));
            assert!(reply.status == 200 || lacks_a_value, "{}: {next} gave {}", offer.route(), reply.text);
        }
        game.post(&server, "rounds", "South", json!({})).ok();
    }
    assert!(kept > 100, "{kept}");
}

#[test]
fn a_unit_may_be_the_input_itself_or_stand_deep_in_it() {
    let server = Server::start();
    let spears = "20 Spearmen, 5 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7";
    let game =
        Game::with(&server, json!({"ruleset": "old-world", "units": {"North": [spears], "South": {"foe": spears}}}));
    let input = json!({"unit": "@spearmen", "lost_by": 3, "enemy": "@foe", "battle_standard": false});
    let record = play(&server, &game, "morale-check", json!({"input": input, "dice": [6, 6]})).ok();
    assert_eq!(record["match"]["units"], json!([{"at": "/enemy", "name": "foe"}, {"at": "", "name": "Spearmen"}]));
    assert_eq!(game.units(&server)["Spearmen"]["summary"], "20 models, fleeing");

    let game = open(&server, json!({}));
    game.post(&server, "units", "South", json!({"units": {"levy": "2 stands W9 R5 D0"}})).ok();
    let attacker = json!({"unit": "@raiders", "engaged_stands": 2});
    let input = json!({"attacker": attacker, "defender": "@spears", "other_targets": [{"defender": "@levy", "engaged_stands": 1}]});
    let record = play(&server, &game, "clash", json!({"input": input})).ok();
    assert_eq!(game.units(&server)["levy"]["unit"], record["outcome"]["other_targets"][0]["defender_after"]);
}

#[test]
#[ignore = "needs redis-server"]
fn turns_and_edits_that_race_on_two_replicas_neither_lose_nor_double_a_wound() {
    const TURNS: usize = 60;
    let store = Store(Some(Redis::start()));
    let servers = [store.serve(&[]), store.serve(&[])];
    let units = json!({"North": {"raiders": RAIDERS}, "South": {"wall": "900 stands W10 R- D1"}});
    let game = Game::with(&servers[0], json!({"ruleset": "conquest-2025", "units": units}));
    let start = Barrier::new(5);
    std::thread::scope(|scope| {
        let (game, start, servers) = (&game, &start, &servers);
        // Each nonce goes to both replicas, as a retry that overtakes its original would.
        for caller in 0..4 {
            scope.spawn(move || {
                for turn in 1..=TURNS {
                    let ticket =
                        json!({"id": game.id, "token": game.token("North"), "turn": turn, "nonce": caller / 2});
                    let body = with(clash(json!("@raiders"), json!("@wall")), json!({"match": ticket}));
                    start.wait();
                    servers[caller % 2].ask("conquest-2025/clash", body);
                }
            });
        }
        for turn in 1..=TURNS {
            let edit = json!({"units": {"wall": {"unit": "@wall", "meta": {"edit": turn}}}});
            start.wait();
            game.post(&servers[turn % 2], "units", "South", edit);
        }
    });
    let (log, wall) = (game.log(&servers[1]), game.units(&servers[0])["wall"]["unit"].take());
    let lost = |unit: &Value| 10 * (900 - unit["stands"].as_i64().unwrap()) + unit["wounds_taken"].as_i64().unwrap();
    let mut dealt = 0;
    for roll in items(&log["rolls"]) {
        assert_eq!(lost(&roll["input"]["defender"]), dealt, "turn {}", roll["match"]["turn"]);
        dealt += roll["outcome"]["total_wounds"].as_i64().unwrap();
    }
    assert_eq!((items(&log["rolls"]).len(), items(&log["notes"]).len()), (TURNS, 2 + TURNS));
    assert_eq!((lost(&wall), &wall["meta"]["edit"]), (dealt, &json!(TURNS)));
    offline(&log, &jwks(&servers[1]), &[]).ok();
}
