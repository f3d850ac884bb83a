//! The bot outside a match.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use ed25519_dalek::SigningKey;
use serde_json::{Value, json};

use super::check_message;
use super::client::{Bot, interaction, now};
use crate::support::site::{Site, answer};
use crate::support::{Folder, Server, eventually, extending, items, run, with};
use crate::trust::keygen;

const ATTACKER: &str = "3 stands C3 A5 W4 R3 D3, Cleave 2, Shield";

fn clash() -> Value {
    json!({"ruleset": "conquest-2025", "resolution": "clash", "attacker": ATTACKER, "defender": "4 stands w4 r2 d2"})
}

#[test]
fn only_a_fresh_request_with_discords_signature_is_answered() {
    let (bot, ping, time) = (Bot::start(&[("UMPIRE_API_KEYS", "not-for-discord")]), r#"{"type":1}"#, now());
    let pong = bot.send(&json!({"type": 1}));
    assert_eq!((pong.header("content-type"), pong.text.as_str()), ("application/json", ping));
    for stale in [(time - 3600).to_string(), (time + 3600).to_string(), String::new()] {
        bot.send_as(&stale, &format!("{stale}{ping}"), ping).problem(401, "unauthorized");
    }
    for signed in [ping.into(), format!("{time}{ping} "), format!("{}{ping}", time - 1)] {
        bot.send_as(&time.to_string(), &signed, ping).problem(401, "unauthorized");
    }
    bot.server.post("/discord/interactions", &json!({"type": 1})).problem(401, "unauthorized");
    bot.send(&json!({"type": 2})).refused("", "interaction");
    let stranger = Bot { key: SigningKey::from_bytes(&[8; 32]), ..bot };
    stranger.send(&json!({"type": 1})).problem(401, "unauthorized");
    Server::start().post("/discord/interactions", &json!({"type": 1})).problem(404, "not_found");
}

#[test]
fn the_same_interaction_gives_the_same_dice_which_its_id_does_not_tell() {
    let (folder, body) = (Folder::new(), interaction("roll", &clash()));
    let key = keygen(&folder, "key.json");
    let roll = |bot: &Bot, patch| bot.send(&with(body.clone(), patch)).ok();
    let [plain, twin] = [(); 2].map(|()| Bot::start(&[]));
    let [keyed, keyed_twin] = [(); 2].map(|()| Bot::start(&[("UMPIRE_SIGNING_KEY_FILE", &key)]));
    let first = roll(&plain, json!({}));
    assert_eq!((&first, roll(&keyed, json!({}))), (&roll(&twin, json!({})), roll(&keyed_twin, json!({}))));
    for other in [roll(&plain, json!({"id": "3"})), roll(&plain, json!({"token": "other"})), roll(&keyed, json!({}))] {
        assert_ne!(first, other);
    }

    // The seed that it shows gives the same roll through the API.
    let text = check_message(&first["data"]);
    let input = json!({"attacker": ATTACKER, "defender": clash()["defender"]});
    let again = json!({"input": input, "seed": text.rsplit(' ').next(), "include": ["discord"]});
    let again = plain.server.ask("conquest-2025/clash", again).ok();
    assert_eq!(again["discord"]["embeds"][0]["description"], first["data"]["embeds"][0]["description"]);
    assert!(first["data"]["flags"].is_null() && !text.contains("unseen"));
}

#[test]
fn the_example_in_each_resolutions_error_rolls_and_has_odds() {
    let bot = Bot::start(&[]);
    for offer in bot.server.catalogue().into_iter().filter(|offer| offer.resolution != "dice") {
        let mut options = json!({"ruleset": offer.ruleset, "resolution": offer.resolution, "input": "no such=1"});
        let refusal = bot.refusal(&options);
        let mut example = refusal.split("```\n/roll").nth(1).unwrap().trim_end_matches("\n```");
        for option in ["input", "defender", "attacker"] {
            let (rest, text) = example.rsplit_once(&format!(" {option}:")).unwrap_or((example, ""));
            (example, options[option]) = (rest, text.into());
        }
        let mut body = offer.described["example"].clone();
        let (message, _) = bot.command("roll", &options);
        assert!(message["flags"].is_null(), "{options} gave {message}");
        (body["seed"], body["include"]) = (json!(check_message(&message).rsplit(' ').next()), json!(["discord"]));
        let direct = &bot.server.ask(&offer.route(), body).ok()["discord"];
        assert_eq!(message["embeds"][0]["description"], direct["embeds"][0]["description"], "{options}");

        // An engagement's odds may be too slow for Discord in a debug build.
        if offer.resolution != "engagement" {
            let (message, chart) = bot.command("odds", &options);
            assert!(message["flags"].is_null(), "{message}");
            assert_eq!(chart.is_some(), message["embeds"][0]["fields"][0]["inline"] == true, "{message}");
        }
    }
}

#[test]
fn odds_come_with_a_small_png_whose_bars_are_the_odds() {
    let bot = Bot::start(&[]);
    let options = json!({"ruleset": "clash-of-armor · Clash of Armor", "resolution": "Morale Check", "input": "Morale level: 7", "field": "result", "private": true});
    let (message, chart) = bot.command("odds", &options);
    assert_eq!((&message["attachments"], &message["flags"]), (&json!([{"id": 0, "filename": "odds.png"}]), &json!(64)));
    assert_eq!(message["embeds"][0]["image"]["url"], "attachment://odds.png");
    let chart = chart.unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(&chart)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let row = reader.next_frame(&mut pixels).unwrap().line_size;
    let bar = |row: &[u8]| row.chunks(3).filter(|pixel| pixel[0] > 200 && pixel[2] < 120).count();
    let mut bars: Vec<usize> = pixels.chunks(row).map(bar).filter(|&length| length > 0).collect();
    bars.dedup();
    assert!(bars.len() == 2 && (bars[0] as f64 / bars[1] as f64 - 70.0 / 30.0).abs() < 0.03, "{bars:?}");

    let wide =
        with(clash(), json!({"attacker": "3 stands C3 A150", "defender": "40 stands W9 R2 D2", "field": "hits"}));
    assert!([chart, bot.command("odds", &wide).1.unwrap()].iter().all(|file| file.len() < 50_000));
}

#[test]
fn a_mistake_gets_a_private_reply_with_its_place_and_cure() {
    let bot = Bot::start(&[]);
    let mistakes = [
        (json!({"ruleset": "conqest-2025"}), "Did you mean 'conquest\\-2025'?"),
        (json!({"resolution": "clsh"}), "Did you mean 'clash'?"),
        (json!({"attacker": "3 stands C3 A5, Cleeve 2"}), "Did you mean 'Cleave'?"),
        (json!({"defender": "4 stands W4 R2 D22"}), "**defender:** In this line's 'defence': Found \"22\""),
        (
            json!({"defender": null}),
            "/roll ruleset:conquest-2025 resolution:clash attacker:6 stands 3 engaged C2 A4 W4 R3 D2 now inspired, Leader",
        ),
        (json!({"input": "facing flank, facing rear"}), "'facing' is given twice"),
        (json!({"input": "attacker stands 3"}), "'attacker' is given in 'input' too"),
        (json!({"input": "{“facing”: “side”}"}), "**input, facing:** \"side\" is not known"),
        (json!({"resolution": "decay"}), "'decay' takes no defender"),
        (
            json!({"dice": "1, 2 3"}),
            "Roll 12 more d6 for 'to\\_hit', and add the faces to 'dice'.\nThey need 3 or less",
        ),
        (json!({"input": format!("@everyone {}=1", "*".repeat(5000))}), "@\u{200b}everyone \\*"),
    ];
    for (patch, cure) in mistakes {
        let refusal = bot.refusal(&with(clash(), patch));
        assert!(refusal.contains(cure), "{cure} is not in {refusal}");
    }
    assert_eq!(bot.command("flip", &clash()).0["flags"], 64);
}

#[test]
fn a_special_rule_may_start_with_a_fields_name() {
    let unit =
        "models 5, width 5, weapon skill 3, strength 3, toughness 3, wounds 1, initiative 3, attacks 1, leadership 7";
    let attacker = format!("{unit}, armour light, armour piercing, Ward Save (5+)");
    let options = json!({"ruleset": "warhammer-8", "resolution": "clash", "attacker": attacker, "defender": unit});
    let (message, _) = Bot::start(&[]).command("roll", &options);
    assert!(message["flags"].is_null(), "{message}");
}

#[test]
fn a_lookup_that_outlasts_discords_patience_gets_a_reply() {
    let slow = TcpListener::bind("127.0.0.1:0").unwrap();
    let bot = Bot::start(&[("UMPIRE_RULESETS", &format!("http://{}", slow.local_addr().unwrap()))]);
    // Each file is in time by itself, and extends the next.
    std::thread::spawn(move || {
        for (mut socket, link) in slow.incoming().flatten().zip(0..) {
            std::thread::sleep(Duration::from_secs(1));
            let text = extending(&format!("club-{link}"), &format!("club-{}", link + 1), "");
            socket.read(&mut [0; 4096]).and_then(|_| socket.write_all(&answer("200 OK", "", text.as_bytes()))).ok();
        }
    });
    assert!(bot.refusal(&with(clash(), json!({"ruleset": "club-0"}))).contains("took too long"));
}

#[test]
fn autocomplete_offers_rulesets_resolutions_fields_and_special_rules() {
    let bot = Bot::start(&[]);
    bot.server.get("/v1/rulesets").ok();
    assert_eq!(bot.suggestions("ruleset", "", json!({})).len(), 25);
    assert_eq!(bot.suggestions("ruleset", "Conquest 20", json!({})), ["conquest-2025", "conquest-2026"]);
    assert_eq!(bot.suggestions("ruleset", "old wrold", json!({})), ["old-world"]);
    assert_eq!(bot.suggestions("resolution", "mor", clash())[0], "morale-check");
    assert!(bot.suggestions("resolution", "", json!({})).is_empty());
    assert_eq!(bot.suggestions("field", "total", clash()), ["total wounds"]);
    assert_eq!(bot.suggestions("attacker", "", clash())[0], ATTACKER);
    assert_eq!(
        bot.suggestions("attacker", "3 stands C3, cle", clash())[..2],
        ["3 stands C3, cle", "3 stands C3, Cleave"]
    );
    assert_eq!(bot.suggestions("defender", "D3 shie", clash())[1], "D3 Shield");
    assert!(bot.suggestions("attacker", &format!("{}, Fl", "é".repeat(99)), clash()).is_empty());
    let warhammer = json!({"ruleset": "warhammer-8", "resolution": "clash"});
    assert_eq!(bot.suggestions("attacker", "models 5, kill", warhammer)[1], "models 5, Killing Blow");
    assert_eq!(bot.suggestions("input", "fac", clash())[1], "facing");
}

#[test]
fn the_commands_have_the_options_that_the_bot_reads() {
    let commands: Value = serde_json::from_str(&run(&["discord-commands"], "").ok()).unwrap();
    let bot = Bot::start(&[]);
    let given = json!({"input": "facing flank", "label": "Left", "private": true, "field": "hits", "attacker": "1 stand C1 A1", "dice": "6"});
    let given = with(clash(), given);
    for command in &items(&commands)[..2] {
        let names = items(&command["options"]).iter().map(|option| option["name"].as_str().unwrap());
        let options: Value = names.map(|name| (name, given[name].clone())).collect();
        let (message, _) = bot.command(command["name"].as_str().unwrap(), &options);
        let start = if command["name"] == "roll" { "Left: **1 strike, 0 hits" } else { "Left: **Hits: 0.17" };
        assert!(message["content"].as_str().unwrap().starts_with(start) && message["flags"] == 64, "{message}");
    }
}

#[test]
fn plain_dice_need_no_ruleset() {
    let bot = Bot::start(&[]);
    let (message, _) = bot.command("dice", &json!({"roll": "2D6 + 1", "label": "Scatter"}));
    assert!(
        message["content"].as_str().unwrap().starts_with("Scatter: **2d6 + 1: total ") && message["flags"].is_null()
    );
    assert_eq!(message["embeds"][0]["title"], "Dice");
    let (message, chart) = bot.command("dice", &json!({"roll": "10d6>=4", "odds": true}));
    assert!(message["content"] == "**Successes: 5 on average**" && chart.is_some(), "{message}");
    let (message, _) = bot.command("dice", &json!({"roll": "2d6<=7"}));
    assert!(message["flags"] == 64 && check_message(&message).contains("in brackets"), "{message}");
}

#[test]
fn attacker_gives_the_only_unit_of_any_resolution_and_the_message_names_it() {
    let bot = Bot::start(&[]);
    let spearmen = "20 Spearmen, 5 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7";
    let cases = [
        ("old-world/morale-check", spearmen, "lost by 2", "Spearmen: "),
        ("warhammer-8/morale-check", "name Levy, leadership 6", "", "Levy: "),
        ("clash-of-armor/morale-check", "name B Company, morale level 7", "", "B Company: "),
        ("clash-of-armor/recovery", "name B Company, morale level 7, hits 1", "", "B Company: "),
        ("conquest-2025/hits", "Levy: 3 stands W4 R2 D1", "hits 4", "Levy: "),
        ("40k-10/mortal-wounds", "name=Guard, models=5, wounds=2", "amount 3", "Against Guard: "),
        ("age-of-sigmar-4/mortal-damage", "name=Guard, models=5, health=2", "amount 3", "Against Guard: "),
        ("age-of-sigmar-4/prayer", "chanting value 4", "", ""),
    ];
    for (route, attacker, input, heading) in cases {
        let (ruleset, resolution) = route.split_once('/').unwrap();
        let options = json!({"ruleset": ruleset, "resolution": resolution, "attacker": attacker, "input": input});
        let (message, _) = bot.command("roll", &options);
        assert!(
            message["flags"].is_null() && check_message(&message).starts_with(&format!("{heading}**")),
            "{message}"
        );
    }
}

#[test]
fn an_unknown_rule_rolls_nothing_until_its_button_is_pressed() {
    let bot = Bot::start(&[]);
    for (command, said, label) in
        [("roll", "Nothing was rolled", "Roll without it"), ("odds", "No odds", "Show the odds without it")]
    {
        let options = with(clash(), json!({"attacker": "Red `Hand`: 3 stands C3 A5, Cleeve 2", "private": true}));
        let (refusal, _) = bot.command(command, &options);
        let (text, button) = (check_message(&refusal), &refusal["components"][0]["components"][0]);
        assert!(
            text.contains(said) && text.contains("Did you mean 'Cleave'?") && !text.contains("no effect"),
            "{text}"
        );
        assert_eq!((&refusal["flags"], &button["label"]), (&json!(64), &json!(label)));
        let press = json!({"type": 3, "id": "3", "token": "unseen", "message": refusal, "data": {"custom_id": button["custom_id"]}});
        let (message, _) = bot.message(&press);
        let text = check_message(&message);
        assert!(
            text.starts_with("Red 'Hand': **") && text.contains("\"Cleeve 2\" is not known") && message["flags"] == 64,
            "{text}"
        );
    }
    let two_faults = with(clash(), json!({"attacker": "3 stands C3, Cleeve 2"}));
    assert!(bot.command("roll", &two_faults).0["components"].is_null());
}

#[test]
fn under_a_hung_source_the_last_good_copy_is_used_and_the_fault_is_recorded() {
    let site = Site::start();
    site.put("index.txt", "club\nunseen");
    site.put("club.toml", &extending("club", "conquest-2025", ""));
    let bot = Bot::start(&[("UMPIRE_RULESETS", &site.base()), ("UMPIRE_RULESET_TTL", "1")]);
    let (club, faults) = (with(clash(), json!({"ruleset": "club"})), || bot.server.lookups("source", "fault"));
    bot.server.get("/v1/rulesets").ok();
    site.fail(Some(Vec::new()));
    eventually("the last good copy is used", || {
        check_message(&bot.command("roll", &club).0).contains("last good copy")
    });
    eventually("the fault is recorded", || faults() > 0.0);
    eventually("rulesets are offered", || bot.suggestions("ruleset", "old wor", json!({})) == ["old-world"]);
    eventually("its resolutions are offered", || {
        bot.suggestions("resolution", "impa", club.clone()).contains(&"impact".into())
    });

    let before = faults();
    assert!(bot.refusal(&with(clash(), json!({"ruleset": "never-loaded"}))).contains("took too long"));
    eventually("its load ends though its caller has gone", || faults() > before);
}
