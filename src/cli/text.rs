//! Answers and errors as text for a terminal.

use serde_json::{Value, json};

use super::terminal::{block, one_line};
use crate::answer::{Estimate, Odds, Problem, Record};
use crate::engine::{Distribution, Entry};
use crate::input::Notice;

const BAR: f64 = 40.0;
/// The tails of a long distribution would fill the screen with rows that show as 0.
const RARE: f64 = 0.000_05;

pub fn record(record: &Record) -> String {
    let width = record.trail.iter().map(|entry| entry.side.len()).max().unwrap_or(0);
    let mut lines: Vec<String> =
        record.trail.iter().map(|entry| format!("{:width$}  {}{}", entry.side, entry.text, faces(entry))).collect();
    lines.push(String::new());
    let outcome = &record.outcome.0;
    let width = outcome.keys().map(String::len).max().unwrap_or(0);
    lines.extend(outcome.iter().map(|(field, value)| format!("{field:width$}  {}", plain(value))));
    lines.extend(record.seed.iter().flat_map(|seed| [String::new(), format!("Seed: {seed}")]));
    finish(lines, &record.notices)
}

/// " [2 5* 1]", where a star marks a die that was rolled again.
fn faces(entry: &Entry) -> String {
    let faces = entry.dice.iter().map(|die| format!("{}{}", die.face, if die.result == "rerolled" { "*" } else { "" }));
    if entry.dice.is_empty() { String::new() } else { format!("  [{}]", faces.collect::<Vec<_>>().join(" ")) }
}

pub fn odds(odds: &Odds) -> String {
    let always = if odds.estimate.is_some() { "in every sample" } else { "always" };
    let fields = odds.odds.iter().map(|(field, distribution)| histogram(field, distribution, always));
    let events = odds.told_events(|p| format!("{:.2}%", p * 100.0)).map(|(name, told)| format!("{name}: {told}"));
    let forbidden = odds.forbidden.iter().map(|forbidden| forbidden.text.clone()).collect();
    let estimate = odds.estimate.iter().map(Estimate::to_string).collect();
    let blocks = [forbidden].into_iter().chain(fields).chain([events.collect(), estimate]);
    finish(Vec::from_iter(blocks.filter(|lines: &Vec<String>| !lines.is_empty())).join(&String::new()), &odds.notices)
}

fn histogram(field: &str, Distribution { mean, distribution }: &Distribution, always: &str) -> Vec<String> {
    if let [only] = &distribution[..] {
        return vec![format!("{field}: {always} {}", plain(&only.value))];
    }
    let is_a_number = distribution.iter().any(|row| row.value.is_number());
    let mean = mean.filter(|_| is_a_number).map(|mean| format!(" (mean {mean:.2})")).unwrap_or_default();
    let (shown, rare): (Vec<_>, Vec<_>) = distribution.iter().partition(|row| row.p >= RARE);
    let width = shown.iter().map(|row| plain(&row.value).len()).max().unwrap_or(0);
    let rows = shown.iter().map(|row| {
        let bar = "█".repeat((row.p * BAR).round() as usize);
        format!("  {:>width$}  {:6.2}%  {bar}", plain(&row.value), row.p * 100.0).trim_end().to_owned()
    });
    let rare = (!rare.is_empty()).then(|| format!("  and {} more, each under 0.005%", rare.len()));
    [format!("{field}{mean}")].into_iter().chain(rows).chain(rare).collect()
}

pub fn explain(problem: Box<Problem>) -> String {
    if problem.errors.is_empty() {
        return one_line(&problem.detail);
    }
    let faults: Vec<String> = problem.errors.iter().map(|fault| one_line(&fault.to_string())).collect();
    match problem.needed.and_then(|needed| needed.target) {
        Some(target) => faults.join("\n") + &one_line(&format!(" They need {target}.")),
        None => faults.join("\n"),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "absent".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn finish(mut lines: Vec<String>, notices: &[Notice]) -> String {
    lines.extend((!notices.is_empty()).then(String::new));
    lines.extend(notices.iter().map(|notice| format!("Notice ({}): {}", plain(&json!(notice.code)), notice.detail)));
    block(&lines) + "\n"
}
