//! An error as a reply that only the player sees.

use serde_json::Value;

use super::button::Button;
use super::commands::{DICE, ENROL, MATCH, NAME, ROLL, UNIT};
use super::form::Form;
use super::interaction::Interaction;
use super::reply::Reply;
use crate::answer::{Answer, Code, Problem};
use crate::discord::messages::text::{clip, escape, length};
use crate::discord::messages::{DESCRIPTION, plain, titled};
use crate::request::Mode;
use crate::words::spaced;

const MOST_FAULTS: usize = 3;
const LONGEST_FAULT: usize = 350;
const LONGEST_EXAMPLE: usize = 700;
const FENCE: &str = "```";

/// The service's messages mark names as code, which an escaped backtick would only clutter.
pub fn sentence(detail: &str, most: usize) -> String {
    escape(&detail.replace('`', "'"), most)
}

/// `place` gives a pointer in the command's own words.
fn faults(problem: &Problem, place: impl Fn(&str) -> String) -> Vec<String> {
    if problem.errors.is_empty() {
        return vec![sentence(&problem.detail, MOST_FAULTS * LONGEST_FAULT)];
    }
    let faults = problem.errors.iter().take(MOST_FAULTS).map(|fault| match place(&fault.pointer) {
        place if place.is_empty() || problem.status != 422 => sentence(&fault.detail, LONGEST_FAULT),
        place => format!("**{}:** {}", escape(&place, 50), sentence(&fault.detail, LONGEST_FAULT)),
    });
    faults.collect()
}

fn code(text: &str) -> String {
    format!("{FENCE}\n{}\n{FENCE}", text.replace('`', "'"))
}

fn example(command: &str) -> String {
    format!("For example:\n{}", code(&clip(command, LONGEST_EXAMPLE)))
}

pub fn reply(problem: &Problem, form: Option<&Form>) -> Reply {
    let mut lines = faults(problem, |at| form.map(|form| form.place(at)).unwrap_or_default());
    let target = problem.needed.as_ref().and_then(|needed| needed.target.as_ref());
    lines.extend(target.map(|target| escape(&format!("They need {target}."), LONGEST_FAULT)));
    match form.filter(|_| problem.code == Code::InvalidInput) {
        Some(form) if form.resolution.is_any_dice() => lines.push(example(&format!("/{DICE} {ROLL}:2d6+1"))),
        Some(form) => {
            let options: String = form.example().iter().map(|(option, text)| format!(" {option}:{text}")).collect();
            lines.push(example(&format!("/{ROLL}{options}")));
        }
        None => {}
    }
    Reply::message(&plain(&lines), true)
}

/// `line` is a unit that could be enrolled.
pub fn of_a_unit(problem: &Problem, line: Option<String>) -> Reply {
    let mut lines = faults(problem, |at| spaced(at.split('/').nth(3).unwrap_or_default()));
    let line = line.filter(|_| problem.code == Code::InvalidInput);
    lines.extend(line.map(|line| example(&format!("/{MATCH} {ENROL} {UNIT}:{line} {NAME}:Guard"))));
    Reply::message(&plain(&lines), true)
}

/// The reply quotes the command, since a button's id has no room for it and Discord sends the message with a press.
pub fn of_unknown_rules(problem: &Problem, form: &Form, interaction: &Interaction, mode: Mode) -> Reply {
    let mut lines = faults(problem, |at| form.place(at));
    lines.iter_mut().for_each(|line| *line = line.replace(", so it has no effect", ""));
    let label = match (mode, problem.unknown_rules.len()) {
        (Mode::Roll, 1) => "Roll without it",
        (Mode::Roll, _) => "Roll without them",
        (Mode::Odds, 1) => "Show the odds without it",
        (Mode::Odds, _) => "Show the odds without them",
    };
    lines.push(if mode == Mode::Roll { "**Nothing was rolled.**" } else { "**No odds were worked out.**" }.into());
    match Some(code(&interaction.written())).filter(|command| length(command) <= DESCRIPTION) {
        Some(command) => Reply::message(&titled(&lines, "Your command", command), true)
            .with_buttons([(label, Button::WithoutUnknownRules)]),
        None => Reply::message(&plain(&lines), true),
    }
}

/// The command that a reply of [`of_unknown_rules`] quotes.
pub fn quoted(message: &Value) -> Answer<String> {
    let text =
        message["embeds"][0]["description"].as_str().and_then(|text| text.strip_prefix(FENCE)?.strip_suffix(FENCE));
    let lost = || Problem::new(Code::InvalidInput, "This message no longer has its command. Send that again.");
    text.map(|text| text.trim().into()).ok_or_else(lost)
}
