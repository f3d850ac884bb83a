//! The slash commands. They name no ruleset, so a new one needs no new registration.

use serde_json::{Value, json};

pub const ROLL: &str = "roll";
pub const ODDS: &str = "odds";

pub const RULESET: &str = "ruleset";
pub const RESOLUTION: &str = "resolution";
pub const ATTACKER: &str = "attacker";
pub const DEFENDER: &str = "defender";
pub const INPUT: &str = "input";
pub const DICE: &str = "dice";
pub const FIELD: &str = "field";
pub const LABEL: &str = "label";
pub const PRIVATE: &str = "private";

// Discord's types of command and of option.
const SLASH_COMMAND: u8 = 1;
const TEXT: u8 = 3;
const FLAG: u8 = 5;

/// The body of Discord's `PUT /applications/{id}/commands`.
pub fn commands() -> Value {
    let completed = |name: &str, description: &str, required: bool| json!({"type": TEXT, "name": name, "description": description, "required": required, "autocomplete": true});
    let command = |name: &str, description: &str, own: Value| {
        let options = [
            completed(RULESET, "The game and its edition", true),
            completed(RESOLUTION, "What happens, such as clash", true),
            completed(ATTACKER, "The unit that acts. For Conquest: 3 stands C3 A5 W4 R3 D3, Cleave 2, Shield", false),
            completed(DEFENDER, "The unit that it acts upon, written in the same way", false),
            completed(INPUT, "Anything else, with commas between: facing flank, distance 9", false),
            own,
            json!({"type": TEXT, "name": LABEL, "description": "What this is, to show with it", "max_length": 200}),
            json!({"type": FLAG, "name": PRIVATE, "description": "Show the answer only to you"}),
        ];
        json!({"type": SLASH_COMMAND, "name": name, "description": description, "options": options})
    };
    let dice = json!({"type": TEXT, "name": DICE, "description": "The faces of real dice, in the order rolled: 2 5 1"});
    json!([
        command(ROLL, "Roll a clash, a charge, a morale check or more, and show every die", dice),
        command(ODDS, "Show the exact odds, with a chart", completed(FIELD, "The one result to show", false)),
    ])
}
