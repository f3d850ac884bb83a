//! The slash commands. They name no ruleset, so a new one needs no new registration.

use serde_json::{Value, json};

// Commands. `dice` is an option of `roll` too, and `roll` and `odds` are options of `dice`.
pub const ROLL: &str = "roll";
pub const ODDS: &str = "odds";
pub const DICE: &str = "dice";
pub const MATCH: &str = "match";

// The subcommands of `match`.
pub const OPEN: &str = "open";
pub const JOIN: &str = "join";
pub const ENROL: &str = "enrol";
pub const EDIT: &str = "edit";
pub const REMOVE: &str = "remove";
pub const UNITS: &str = "units";
pub const ROUND: &str = "round";
pub const CLOSE: &str = "close";

// Options.
pub const RULESET: &str = "ruleset";
pub const RESOLUTION: &str = "resolution";
pub const ATTACKER: &str = "attacker";
pub const DEFENDER: &str = "defender";
pub const INPUT: &str = "input";
pub const FIELD: &str = "field";
pub const LABEL: &str = "label";
pub const PRIVATE: &str = "private";
pub const PLAYERS: &str = "players";
pub const UNIT: &str = "unit";
pub const NAME: &str = "name";
pub const CHANGE: &str = "change";
pub const AS_MODERATOR: &str = "as_moderator";

pub const MOST_PLAYERS: u32 = 32;

// Discord's types of command and of option.
const SLASH_COMMAND: u8 = 1;
pub const SUBCOMMAND: u8 = 1;
const TEXT: u8 = 3;
const INTEGER: u8 = 4;
const FLAG: u8 = 5;

fn option(kind: u8, name: &str, description: &str) -> Value {
    json!({"type": kind, "name": name, "description": description})
}

fn with(mut option: Value, key: &str, value: impl Into<Value>) -> Value {
    option[key] = value.into();
    option
}

fn completed(name: &str, description: &str) -> Value {
    with(option(TEXT, name, description), "autocomplete", true)
}

fn required(option: Value) -> Value {
    with(option, "required", true)
}

fn label(description: &str) -> Value {
    with(option(TEXT, LABEL, description), "max_length", 200)
}

/// The body of Discord's `PUT /applications/{id}/commands`.
pub fn commands() -> Value {
    let command =
        |name, description, options: Vec<Value>| with(option(SLASH_COMMAND, name, description), "options", options);
    let shown = [label("What this is, to show with it"), option(FLAG, PRIVATE, "Show the answer only to you")];
    let resolving = |own: Value| {
        let options = [
            completed(RULESET, "The game and its edition. In a match's channel, leave it out"),
            completed(RESOLUTION, "What happens, such as clash"),
            completed(ATTACKER, "The unit that acts: its name in the match, or a line like 3 stands C3 A5, Cleave 2"),
            completed(DEFENDER, "The unit that it acts upon, written in the same way"),
            completed(INPUT, "Anything else, with commas between: flank, 9\", rounds 2"),
            own,
        ];
        [&options[..], &shown].concat()
    };
    let real_dice = option(TEXT, DICE, "The faces of real dice, in the order rolled: 2 5 1");
    let any_dice = [
        required(option(TEXT, ROLL, "Such as 2d6+1, 10d6>=4, 3d6 keep lowest 2, d66 or scatter")),
        option(FLAG, ODDS, "Show its odds, and roll nothing"),
    ];
    json!([
        command(ROLL, "Roll a clash, a charge, a morale check or more, and show every die", resolving(real_dice)),
        command(ODDS, "Show the exact odds, with a chart", resolving(completed(FIELD, "The one result to show"))),
        command(DICE, "Roll any dice", [any_dice, shown.clone()].concat()),
        command(MATCH, "Play a logged game in this channel", subcommands()),
    ])
}

fn subcommands() -> Vec<Value> {
    let subcommand =
        |name, description, options: &[Value]| with(option(SUBCOMMAND, name, description), "options", options);
    let players = option(INTEGER, PLAYERS, "How many may play. By default 2");
    let players = with(with(players, "min_value", 1), "max_value", MOST_PLAYERS);
    let own_unit = required(completed(NAME, "One of your units"));
    let line = required(option(TEXT, UNIT, "One line, such as Raiders: 3 stands C3 A5 W4 R3 D3, Cleave 2"));
    let change = required(option(TEXT, CHANGE, "With commas between, such as stands 2, broken no"));
    vec![
        subcommand(
            OPEN,
            "Open a match in this channel",
            &[required(completed(RULESET, "The game and its edition")), players, label("What this game is")],
        ),
        subcommand(JOIN, "Join this channel's match", &[]),
        subcommand(
            ENROL,
            "Add a unit of yours, or replace one",
            &[line, option(TEXT, NAME, "What to call it. By default the name in its line")],
        ),
        subcommand(EDIT, "Change some of a unit's values", &[own_unit.clone(), change]),
        subcommand(REMOVE, "Take a unit out of the match", &[own_unit]),
        subcommand(UNITS, "Show every unit as it now stands", &[]),
        subcommand(ROUND, "Begin a new round for all units", &[]),
        subcommand(
            CLOSE,
            "End the match, once all its players have asked to",
            &[option(FLAG, AS_MODERATOR, "End it at once. This needs Manage Messages")],
        ),
    ]
}
