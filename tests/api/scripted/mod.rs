//! Rulesets whose rules are in their own files.

mod format;
mod mistakes;
mod sides;

use serde_json::{Value, json};

use crate::support::{Folder, Server};

/// A small script, with `steps` on its line 13 and a fixed example after them.
fn script(steps: &str) -> String {
    format!(
        r#"id = "club"
title = "A club's game"
version = 1
parameters.chart = [{{ to = 3, effect = "miss" }}, {{ from = 4, effect = "hit" }}]
[[resolution]]
name = "fire"
summary = "Fire"
inputs = {{ guns = {{ type = "whole" }}, quality = {{ one_of = ["raw", "elite"], optional = true }} }}
define.rows = "length(chart)"
outcome.hits = {{ type = "whole", default = 0 }}
[[resolution.step]]
name = "first"
{steps}
[[resolution.example]]
input.guns = 1
outcome = {{}}
"#
    )
}

/// Serves [`script`], and asks it for a roll and for odds.
fn roll_and_odds(steps: &str, guns: i32) -> [Value; 2] {
    let folder = Folder::new();
    folder.write("club", &script(steps));
    let server = Server::with(&[("UMPIRE_RULESETS", folder.path())]);
    ["club/fire", "club/fire/odds"].map(|route| server.ask(route, json!({"input": {"guns": guns}})).json)
}
