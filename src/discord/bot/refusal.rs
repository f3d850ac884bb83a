//! An error as a reply that only the player sees.

use super::form::Form;
use super::reply::Reply;
use crate::answer::{Code, Problem};
use crate::discord::messages::plain;
use crate::discord::messages::text::{clip, escape};

const MOST_FAULTS: usize = 3;
const LONGEST_FAULT: usize = 350;
const LONGEST_EXAMPLE: usize = 700;

pub fn reply(problem: &Problem, form: Option<&Form>) -> Reply {
    // The service's messages mark names as code, which an escaped backtick would only clutter.
    let sentence = |detail: &str, most| escape(&detail.replace('`', "'"), most);
    let mut lines: Vec<String> = match form.filter(|_| !problem.errors.is_empty()) {
        Some(form) => {
            let faults = problem.errors.iter().take(MOST_FAULTS).map(|fault| match form.place(&fault.pointer) {
                place if place.is_empty() => sentence(&fault.detail, LONGEST_FAULT),
                place => format!("**{}:** {}", escape(&place, 50), sentence(&fault.detail, LONGEST_FAULT)),
            });
            faults.collect()
        }
        None => vec![sentence(&problem.detail, MOST_FAULTS * LONGEST_FAULT)],
    };
    let target = problem.needed.as_ref().and_then(|needed| needed.target.as_ref());
    lines.extend(target.map(|target| escape(&format!("They need {target}."), LONGEST_FAULT)));
    if let Some(form) = form.filter(|_| problem.code == Code::InvalidInput) {
        let options: String = form.example().iter().map(|(option, text)| format!(" {option}:{text}")).collect();
        lines.push(format!("For example:\n```\n/roll{}\n```", clip(&options.replace('`', "'"), LONGEST_EXAMPLE)));
    }
    Reply::message(&plain(&lines), true)
}
