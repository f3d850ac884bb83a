//! Matches that are played in a channel, by commands as a player types them and by buttons.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use super::check_message;
use super::client::Bot;
use crate::support::redis::Redis;
use crate::support::{assert_holds, items, run, with};
use crate::trust::logs::python_accepts;
use crate::trust::{jwks, offline};

const LONGEST_COMMAND: usize = 80;
static NEXT_ID: AtomicU32 = AtomicU32::new(1000);

/// A channel whose interactions go to each of some replicas in turn.
struct Channel {
    bots: Vec<Bot>,
    commands: Value,
    _redis: Option<Redis>,
}

impl Channel {
    fn new(redis: Option<Redis>) -> Self {
        let url = redis.as_ref().map(Redis::url).unwrap_or_default();
        let bots = (0..1 + usize::from(redis.is_some())).map(|_| Bot::start(&[("UMPIRE_REDIS_URL", &url)])).collect();
        Self { bots, commands: serde_json::from_str(&run(&["discord-commands"], "").ok()).unwrap(), _redis: redis }
    }

    fn bot(&self) -> &Bot {
        &self.bots[NEXT_ID.fetch_add(3, Ordering::Relaxed) as usize / 2 % self.bots.len()]
    }

    fn interaction(user: &str, kind: u8, data: Value) -> Value {
        let id = NEXT_ID.fetch_add(3, Ordering::Relaxed);
        let permissions = if user == "Mod" { "8192" } else { "2048" };
        let member = json!({"user": {"id": format!("id of {user}"), "username": "handle", "global_name": user}, "permissions": permissions});
        json!({"type": kind, "id": id.to_string(), "token": format!("unseen {id}"), "channel_id": "5", "member": member, "data": data})
    }

    /// What Discord makes of a typed command, by the options that are registered.
    fn typed(&self, user: &str, text: &str) -> Value {
        let named = |all: &Value, name: &str| items(all).iter().find(|one| one["name"] == name).cloned();
        let mut words = text[1..].split(' ').peekable();
        let command = named(&self.commands, words.next().unwrap()).unwrap();
        let subcommand =
            words.next_if(|word| !word.contains(':')).map(|name| named(&command["options"], name).unwrap());
        let (known, mut options) = (&subcommand.as_ref().unwrap_or(&command)["options"], Vec::<Value>::new());
        for word in words {
            match word.split_once(':').and_then(|(name, text)| Some((named(known, name)?, text))) {
                Some((option, text)) => {
                    let value = if option["type"] == 3 { text.into() } else { text.parse::<Value>().unwrap() };
                    options.push(json!({"name": option["name"], "type": option["type"], "value": value}));
                }
                None => {
                    let last = &mut options.last_mut().unwrap()["value"];
                    *last = format!("{} {word}", last.as_str().unwrap()).into();
                }
            }
        }
        let options =
            subcommand.map_or(json!(options), |one| json!([{"type": 1, "name": one["name"], "options": options}]));
        Self::interaction(user, 2, json!({"name": command["name"], "options": options}))
    }

    /// A command whose answer all can see.
    #[track_caller]
    fn say(&self, user: &str, text: &str) -> Value {
        assert!(text.starts_with("/match enrol") || text.chars().count() <= LONGEST_COMMAND, "{text}");
        let (message, _) = self.bot().message(&self.typed(user, text));
        assert!(message["flags"].is_null(), "{text} gave {message}");
        message
    }

    #[track_caller]
    fn refuses(&self, interaction: &Value, cure: &str) -> Value {
        let (message, _) = self.bot().message(interaction);
        assert!(message["flags"] == 64 && check_message(&message).contains(cure), "{cure} is not in {message}");
        message
    }

    fn press(&self, user: &str, message: &Value, label: &str) -> Value {
        let button = buttons(message)
            .iter()
            .find(|button| button["label"] == label)
            .unwrap_or_else(|| panic!("{label}: {message}"));
        let press = Self::interaction(user, 3, json!({"custom_id": button["custom_id"], "component_type": 2}));
        with(press, json!({"message": with(message.clone(), json!({"id": "77"}))}))
    }

    #[track_caller]
    fn presses(&self, user: &str, message: &Value, label: &str) -> Value {
        let (message, _) = self.bot().message(&self.press(user, message, label));
        assert!(message["flags"].is_null(), "{label} gave {message}");
        message
    }

    /// The last option is the one that is being typed.
    fn suggestions(&self, user: &str, text: &str) -> Vec<String> {
        let mut interaction = with(self.typed(user, text), json!({"type": 4}));
        let at = if text.starts_with("/match") { "/data/options/0/options" } else { "/data/options" };
        interaction.pointer_mut(at).unwrap().as_array_mut().unwrap().last_mut().unwrap()["focused"] = true.into();
        self.bot().choices(&interaction)
    }

    /// Ana opens a match and Ben joins it, each with some units. Gives its id.
    fn open(&self, ruleset: &str, units: [&[&str]; 2]) -> String {
        let opened = self.say("Ana", &format!("/match open ruleset:{ruleset}"));
        self.presses("Ben", &opened, "Join");
        for (player, lines) in ["Ana", "Ben"].into_iter().zip(units) {
            lines.iter().for_each(|line| drop(self.say(player, &format!("/match enrol unit:{line}"))));
        }
        opened["content"].as_str().unwrap().split("Match `").nth(1).unwrap()[..32].into()
    }

    fn get(&self, id: &str, route: &str) -> Value {
        self.bots[0].server.get(&format!("/v1/matches/{id}{route}")).ok()
    }

    /// Closes the match, checks its log in both verifiers, and gives its rolls.
    fn finish(&self, id: &str) -> Vec<Value> {
        self.say("Ana", "/match close");
        assert_eq!(self.get(id, "")["closed"], false);
        self.say("Ben", "/match close");
        let (log, keys) = (self.get(id, "/rolls"), jwks(&self.bots[0].server));
        let report = offline(&log, &keys, &[]).ok();
        assert!(
            report.contains("\"Ana\", \"Ben\"") && report.contains("The match was closed.\nThe log is whole."),
            "{report}"
        );
        assert!(python_accepts(&log, &keys));

        // Each roll takes its units as the last left them.
        let mut left = json!({});
        for roll in items(&log["rolls"]) {
            let losses = |unit: &Value| json!([unit["stands"], unit["models"], unit["wounds_taken"]]);
            for used in roll["match"]["units"].as_array().into_iter().flatten() {
                let (name, at) = (used["name"].as_str().unwrap(), used["at"].as_str().unwrap());
                assert!(
                    left[name].is_null() || left[name] == losses(roll["input"].pointer(at).unwrap()),
                    "{name} in {roll}"
                );
                let after = roll["outcome"].pointer(&format!("{}_after", if at.is_empty() { "/unit" } else { at }));
                after.inspect(|after| left[name] = losses(after));
            }
        }
        items(&log["rolls"]).into()
    }
}

fn buttons(message: &Value) -> &[Value] {
    message["components"][0]["components"].as_array().map_or(&[], Vec::as_slice)
}

const RAIDERS: &str = "Raiders: 9 stands M7 V2 C3 A5 W30 R4 D3, Impact 2, Cleave 1, Barrage 3 (20\")";
const SPEARS: &str = "Iron Spears: 30 stands M5 C2 A4 W5 R3 D2, Shield, Support 2";

#[test]
#[ignore = "needs redis-server and the packages of examples/requirements.txt"]
fn three_rounds_of_conquest() {
    let channel = Channel::new(Some(Redis::start()));
    let id = channel.open("conquest-2026", [&[RAIDERS], &[SPEARS]]);
    for round in 1..=3 {
        channel.say("Ben", "/dice roll:d6 label:Supremacy");
        if round == 1 {
            channel.say("Ana", "/roll resolution:volley attacker:raiders defender:iron spears input:distance 12");
            let charge = channel.say("Ana", "/roll resolution:charge-test attacker:raiders input:distance 8");
            assert!(check_message(&charge).contains("**Raiders**: 9 stands, charged"), "{charge}");
            channel.say("Ana", "/roll resolution:impact attacker:raiders defender:iron spears input:flank");
        }
        let clash = channel.say("Ana", "/roll resolution:clash attacker:raiders, 2 engaged defender:iron spears");
        assert!(check_message(&clash).starts_with("Raiders against Iron Spears: **"), "{clash}");
        let back = channel.presses("Ben", &clash, "Strike back");
        assert!(check_message(&back).contains("\n**Iron Spears:** "), "{back}");
        assert!(buttons(&back).iter().all(|button| button["label"] != "Strike back"), "{back}");
        assert!(
            check_message(&channel.say("Ben", "/match round")).starts_with(&format!("**Round {} has begun", round + 1))
        );
    }
    let spears = channel.get(&id, "/units")["units"]["Iron Spears"]["summary"].take();
    assert!(
        check_message(&channel.say("Cy", "/match units"))
            .contains(&format!("__Ben__\n**Iron Spears**: {}", spears.as_str().unwrap()))
    );
    let rolls = channel.finish(&id);
    assert_eq!((rolls.len(), spears != "30 stands"), (12, true));
    assert_holds(
        &rolls[4],
        json!({"input": {"attacker": {"charged": true, "engaged_stands": 2}}, "match": {"player": "Ana"}}),
    );
    assert_holds(&rolls[7], json!({"input": {"attacker": {"charged": false}}, "match": {"round": 2}}));
}

#[test]
#[ignore = "needs redis-server and the packages of examples/requirements.txt"]
fn a_turn_of_the_old_world() {
    let channel = Channel::new(Some(Redis::start()));
    let knights =
        "12 Knights, 6 wide, heavy cavalry, WS6 S5 T5 W2 I5 A3 Ld9, Horse M8 WS3 S3 I3 A1, lances, heavy armour";
    let archers = "10 Archers, 10 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, longbows";
    let levy = "90 Levy, 10 wide, M4 WS1 BS2 S1 T2 W1 I1 A1 Ld6";
    let id = channel.open("old-world", [&[knights, archers], &[levy, &levy.replace("Levy", "Mob")]]);
    channel.say("Ana", "/roll resolution:morale-check attacker:archers input:test leadership");
    let charge = channel.say("Ana", "/roll resolution:charge-reaction attacker:knights defender:levy input:hold, 8”");
    channel.say("Ana", "/dice roll:scatter + artillery");
    channel.say("Ana", "/roll resolution:shoot attacker:archers, moved defender:mob input:distance 20");
    let fight = channel.presses("Ana", &charge, "Fight");
    // The levy lose by far, and their break test says how they retreat.
    let chase = buttons(&fight)[0]["label"].as_str().unwrap();
    assert!(["Pursue", "Follow up"].contains(&chase), "{fight}");
    channel.presses("Ana", &fight, chase);
    channel.refuses(&channel.press("Ana", &fight, "Restrain"), "Nothing more was rolled");
    channel.say("Ben", "/match round");
    assert_eq!(channel.get(&id, "/units")["units"]["Archers"]["summary"], "10 models");

    let rolls = channel.finish(&id);
    let resolutions: Vec<&str> = rolls.iter().map(|roll| roll["resolution"].as_str().unwrap()).collect();
    assert_eq!(resolutions, ["morale-check", "charge-reaction", "dice", "shoot", "clash", "pursuit"]);
    assert_eq!(
        (&rolls[4]["input"]["attacker"]["charged"], &rolls[5]["input"]["result"]),
        (&json!(true), &rolls[4]["outcome"]["result"])
    );
}

#[test]
fn a_button_is_its_players_and_rolls_once() {
    let channel = Channel::new(None);
    let id = channel.open("conquest-2026", [&[RAIDERS], &[SPEARS]]);
    let command = channel.typed("Ana", "/roll resolution:clash attacker:raiders defender:iron spears");
    let (clash, _) = channel.bot().message(&command);
    assert_eq!(channel.bot().message(&command).0, clash);
    for user in ["Ana", "Cy"] {
        channel.refuses(&channel.press(user, &clash, "Strike back"), "Only Ben can press this");
    }
    let answers: Vec<Value> = std::thread::scope(|scope| {
        let presses: Vec<_> = (0..6)
            .map(|_| scope.spawn(|| channel.bot().message(&channel.press("Ben", &clash, "Strike back")).0))
            .collect();
        presses.into_iter().map(|press| press.join().unwrap()).collect()
    });
    let (rolled, refused): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer["flags"].is_null());
    assert!(
        rolled.len() == 1 && refused.iter().all(|answer| check_message(answer).contains("rolled as turn 2")),
        "{answers:?}"
    );

    let misspelt = channel.typed("Ana", "/roll resolution:clash attacker:1 stand C1 A1, Flury defender:iron spears");
    let refusal = channel.refuses(&misspelt, "Nothing was rolled");
    channel.presses("Ana", &refusal, "Roll without it");
    channel.refuses(&channel.press("Ana", &refusal, "Roll without it"), "rolled as turn 3");
    channel.say("Ana", "/match round");
    channel.refuses(&channel.press("Ben", &clash, "Strike back"), "an earlier round");
    assert_eq!(channel.get(&id, "")["next_turn"], 4);
}

#[test]
fn a_channel_has_one_match_and_only_its_players_play() {
    let channel = Channel::new(None);
    let refuses = |user, text: &str, cure| channel.refuses(&channel.typed(user, text), cure);
    let clash = "/roll resolution:clash attacker:raiders defender:iron spears";
    refuses("Ana", clash, "/match open");
    refuses("Ana", "/match units", "/match open");
    let id = channel.open("conquest-2026", [&[RAIDERS], &[SPEARS]]);
    let mistakes = [
        ("Cy", "/match open ruleset:old-world", "has an open match"),
        ("Cy", "/match join", "all its 2 players"),
        ("Ben", "/match join", "already"),
        ("Cy", clash, "not a player"),
        ("Cy", "/match enrol unit:Spies: 1 stand", "not a player"),
        ("Cy", "/match round", "not a player"),
        ("Cy", "/match close", "not a player"),
        ("Ben", "/match close as_moderator:true", "Manage Messages"),
        ("Ben", clash, "Raiders is a unit of Ana"),
        ("Ben", "/match edit name:raiders change:stands 1", "is a unit of \"Ana\""),
        ("Ana", &format!("{clash} private:true"), "rolls are public"),
        ("Ana", &clash.replace("raiders", "raidrs"), "Did you mean 'Raiders'?"),
        ("Ana", &clash.replace("raiders", "raiders + raiders"), "takes one unit here"),
        ("Ana", "/match enrol unit:3 stands C3", "no name"),
        ("Ana", "/match enrol unit:Odd: 3 stands C33", "For example"),
    ];
    mistakes.into_iter().for_each(|(user, text, cure)| drop(refuses(user, text, cure)));
    for (user, text) in [("Cy", "/dice roll:2d6"), ("Ana", "/roll ruleset:40k-10 resolution:activation-roll")] {
        assert!(check_message(&channel.say(user, text)).contains("not a turn of the channel's match"));
    }
    assert!(
        check_message(&channel.say("Cy", &clash.replace("/roll", "/odds")))
            .starts_with("Raiders against Iron Spears: **")
    );
    assert_eq!(channel.get(&id, "")["next_turn"], 1);
    // A user's id is no token.
    let note = json!({"token": "id of Ana", "kind": "close"});
    channel.bot().server.post(&format!("/v1/matches/{id}/notes"), &note).problem(403, "forbidden");

    channel.say("Mod", "/match close as_moderator:true");
    assert_holds(
        &items(&channel.get(&id, "/rolls")["notes"])[3],
        json!({"player": "referee", "text": "Closed by the moderator Mod"}),
    );
    refuses("Ana", clash, "no open match");
    let opened = channel.say("@everyone **", "/match open ruleset:old-world players:3 label:<@&1>");
    assert!(
        check_message(&opened).starts_with("\\<@\u{200b}&1\\>: **@\u{200b}everyone \\*\\*** has opened"),
        "{opened}"
    );
    assert!(check_message(&channel.say("Referee", "/match join")).starts_with("**Referee 2** has joined"));
}

#[test]
fn units_are_edited_and_their_names_autocomplete() {
    let channel = Channel::new(None);
    let id = channel.open("conquest-2026", [&[RAIDERS, "1 stand C1 A1, Bog Lore name:Wolves, the Grey"], &[SPEARS]]);
    assert_eq!(channel.suggestions("Ben", "/roll resolution:cla")[0], "clash");
    assert_eq!(channel.suggestions("Ben", "/roll attacker:"), ["Iron Spears", "Raiders", "Wolves, the Grey"]);
    assert_eq!(channel.suggestions("Ben", "/odds resolution:clash defender:")[0], "Raiders");
    assert_eq!(channel.suggestions("Ana", "/roll attacker:wol"), ["Wolves, the Grey"]);
    assert_eq!(channel.suggestions("Ana", "/roll attacker:raiders, insp"), ["raiders, insp", "raiders, inspired"]);
    assert_eq!(channel.suggestions("Ben", "/match edit name:"), ["Iron Spears"]);

    // An unknown rule that was enrolled stops no roll, and each roll names it.
    let roll = channel.say("Ana", "/roll resolution:clash attacker:wolves, the grey · 1 stand defender:iron spears");
    assert!(check_message(&roll).contains("\"Bog Lore\" is not known"), "{roll}");
    channel.say("Ana", "/match edit name:raiders change:4 stands, wounds taken 2, Flurry");
    channel.say("Ana", "/match remove name:Wolves, the Grey");
    let units = channel.get(&id, "/units")["units"].take();
    assert_eq!(
        (&units["Raiders"]["summary"], units.as_object().unwrap().len()),
        (&json!("4 stands, 2 wounds taken"), 2)
    );
    assert_eq!(items(&units["Raiders"]["unit"]["special_rules"]).len(), 4);
}

#[test]
fn the_commands_keep_to_discords_limits() {
    fn check(command: &Value) {
        let (name, description) = (command["name"].as_str().unwrap(), command["description"].as_str().unwrap());
        assert!(
            name.len() <= 32 && name.chars().all(|c| c.is_ascii_lowercase() || c == '_') && description.len() <= 100,
            "{command}"
        );
        let options = command["options"].as_array().cloned().unwrap_or_default();
        assert!(options.is_sorted_by_key(|option| option["required"] != true), "{command}");
        options.iter().for_each(check);
    }
    items(&serde_json::from_str(&run(&["discord-commands"], "").ok()).unwrap()).iter().for_each(check);
}

#[test]
fn what_follows_a_name_is_read_as_in_a_line_and_a_change_is_told() {
    let channel = Channel::new(None);
    let spearmen = "20 Spearmen, 5 wide, M4 WS3 BS3 S1 T9 W1 I3 A1 Ld7, Unbreakable, halberds";
    let id = channel.open("old-world", [&[spearmen, spearmen], &[&format!("1st Guard: {spearmen}")]]);
    let roll = |attacker: &str| {
        let message = channel.say("Ana", &format!("/roll resolution:clash defender:1st guard attacker:{attacker}"));
        (
            check_message(&message),
            items(&channel.get(&id, "/rolls")["rolls"]).last().unwrap()["input"]["attacker"].clone(),
        )
    };
    assert_holds(&roll("spearmen, charged 6”.").1, json!({"charged": true, "charge_distance": 6, "models": 20}));
    assert_holds(&roll("spearmen 2 4 wide").1, json!({"width": 4}));
    assert_holds(&roll("spearmen, with hand weapon").1, json!({"weapon": "hand_weapon"}));
    let (text, unit) = roll("spearmen, WS9, not in combat");
    assert!(text.contains("*This roll changed Spearmen: weapon skill.*") && unit["in_combat"] != true, "{text}");
    channel.refuses(&channel.typed("Ana", "/match edit name:spearmen change:Horrde"), "Did you mean 'Horde'?");
    let slip =
        channel.refuses(&channel.typed("Ana", "/roll resolution:clash attacker:spearmn input:flank"), "Did you mean");
    assert!(check_message(&slip).contains("\n/roll resolution:clash attacker:its name defender:its name"), "{slip}");
}
