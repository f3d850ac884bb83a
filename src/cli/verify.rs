//! `umpire verify`: what `/v1/verify` checks, with no server and no limit on a log's length.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::keys;
use super::terminal::{self, print};
use super::text::explain;
use crate::answer::{Answer, Code, Problem};
use crate::engine::Budget;
use crate::input::{Parsed, decode};
use crate::request::{Lookups, json};
use crate::rulesets::{File, Found, built_in};
use crate::trust::matches::Audit;
use crate::trust::receipts::Objection;
use crate::trust::verify::{Evidence, Proof, UNANCHORED, Verdicts};
use crate::words::{count, is_id, list, quote};

const MOST_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Verify {
    /// An exported log; or a record or receipt, a list of them, or one on each line. By default standard input
    file: Option<PathBuf>,
    /// The service's /.well-known/jwks.json, saved. Give it again for more keys
    #[arg(long, visible_alias = "keys", value_name = "FILE")]
    jwks: Vec<PathBuf>,
    /// Refuse any log but that of the match that announced this commitment
    #[arg(long, value_name = "HEX")]
    commitment: Option<String>,
    /// A folder that holds the operator's own rulesets, where the records use any
    #[arg(long, value_name = "FOLDER")]
    rulesets: Option<PathBuf>,
    /// Print the answer as the service gives it
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> io::Result<()> {
        let verdicts = self.verdicts().map_err(io::Error::other)?;
        let printed = print(if self.json { format!("{:#}\n", json!(verdicts)) } else { report(&verdicts) });
        // A closed pipe must not turn a refusal into a success.
        if verdicts.valid { printed } else { Err(io::Error::other("not valid")) }
    }

    fn verdicts(&self) -> Result<Verdicts, String> {
        let keys = keys::public(&self.jwks)?;
        let bytes = terminal::read(self.file.as_deref(), "Name an exported log or a file of records, or pipe one in.")?;
        let Evidence { mut exhibits, log } =
            as_a_request(&bytes).and_then(|parsed| Evidence::read(parsed, usize::MAX, &keys)).map_err(explain)?;
        if self.jwks.is_empty() && (log.is_some() || exhibits.iter().any(|exhibit| exhibit.is_signed())) {
            return Err("This is signed. Save the service's /.well-known/jwks.json, and name it with --jwks.".into());
        }
        let signed = log.as_ref().and_then(|log| log.head.as_ref()).map(|head| head.terms.commitment.as_str());
        let is_signed = |given: &str| signed.is_some_and(|own| own.eq_ignore_ascii_case(given.trim()));
        if !self.commitment.as_deref().is_none_or(is_signed) {
            return Err("This is not a log whose signed head has that commitment.".into());
        }
        let ids: BTreeSet<&str> = exhibits.iter().filter_map(|exhibit| exhibit.ruleset()).collect();
        let rulesets: Lookups = ids.into_iter().map(|id| (id.to_owned(), self.ruleset(id))).collect();
        exhibits.iter_mut().for_each(|exhibit| exhibit.may_outlive_its_ruleset = false);
        let results = exhibits.into_iter().map(|exhibit| exhibit.judge(&rulesets, &mut Budget::REQUEST.clone()));
        Ok(Verdicts::new(results.collect(), log))
    }

    fn ruleset(&self, id: &str) -> Answer<Found> {
        let ruleset = match (built_in::ruleset(id), self.rulesets.as_ref().filter(|_| is_id(id))) {
            (Some(ruleset), _) => Ok(ruleset),
            (None, Some(folder)) => File::at(&folder.join(format!("{id}.toml")))
                .and_then(|file| file.load().map_err(|mistakes| mistakes.join(" "))),
            (None, None) => Err(format!("{} is not built in. Name its folder with --rulesets.", quote(id))),
        };
        ruleset.map(|ruleset| Found::fresh(Arc::new(ruleset))).map_err(|why| Problem::new(Code::UnknownRuleset, why))
    }
}

/// Wraps loose records as a verify request. A log, or a whole request, is left as it is.
fn as_a_request(bytes: &[u8]) -> Answer<Parsed> {
    let Parsed { value, mut repeated } = json(bytes).or_else(|problem| lines(bytes).ok_or(problem))?;
    let (records, at) = match value {
        _ if value.get("rolls").or(value.get("records")).is_some() => return Ok(Parsed { value, repeated }),
        Value::Array(_) => (value, "/records"),
        one => (Value::Array(vec![one]), "/records/0"),
    };
    repeated.iter_mut().for_each(|fault| fault.pointer.insert_str(0, at));
    Ok(Parsed { value: Map::from_iter([("records".into(), records)]).into(), repeated })
}

/// A list of each line's record or bare receipt.
fn lines(bytes: &[u8]) -> Option<Parsed> {
    let text = decode(bytes).ok()?;
    let items = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let items = list(items.map(|line| if line.starts_with("eyJ") { json!(line).to_string() } else { line.into() }));
    json(format!("[{items}]").as_bytes()).ok()
}

fn report(Verdicts { results, log, .. }: &Verdicts) -> String {
    let line = |at: String, Objection { code, pointer, detail }: &Objection| format!("{at}{pointer}: {code}: {detail}");
    let (broken, key) = (log.as_ref().is_some_and(|log| !log.valid), if log.is_some() { "rolls" } else { "records" });
    let own = results.iter().enumerate().flat_map(|(index, verdict)| {
        // In a broken log every roll before the break is unanchored, so only the break is reported.
        let problems = verdict.problems.iter().filter(move |problem| !broken || problem.code != UNANCHORED);
        problems.map(move |problem| line(format!("/{key}/{index}"), problem))
    });
    let mut lines: Vec<String> =
        log.iter().flat_map(|log| &log.problems).map(|problem| line(String::new(), problem)).chain(own).collect();
    if lines.len() > MOST_LINES {
        let more = lines.split_off(MOST_LINES).len();
        lines.push(format!("and {more} more; --json has them"));
    }
    lines.extend(log.iter().flat_map(about));
    let older = results.iter().filter(|verdict| verdict.rules_changed).count();
    if older > 0 {
        lines.push(format!("The rules have changed since {}.", count(older as i32, "record")));
    }
    let held = [Proof::Replay, Proof::Receipt, Proof::Match].map(|proof| {
        let records = results.iter().filter(|one| one.proves.contains(&proof)).count();
        format!("{} holds for {records}", <&str>::from(proof))
    });
    lines.push(format!("{}: {}.", count(results.len() as i32, "record"), list(held)));
    terminal::block(&lines) + "\n"
}

fn about(log: &Audit) -> Vec<String> {
    let Some(head) = &log.head else { return Vec::new() };
    let (terms, rolls, notes) = (&head.terms, count(head.rolls as i32, "roll"), count(head.notes as i32, "note"));
    let state = if head.closed { "The match was closed." } else { "The match was still open, so it may have more." };
    let players = list(terms.players.iter().chain(&log.joined).map(|name| quote(name)));
    let mut lines = vec![
        format!("Match {} under {}: {players}", terms.id, terms.ruleset.id),
        format!("Commitment {}", terms.commitment),
        format!("At {} it had {rolls} and {notes}. {state}", head.signed_at),
    ];
    let remarks = [
        ("Turns with real dice", &log.review.real_dice),
        ("Turns that failed", &log.review.failed),
        ("Turns from which the rules changed", &log.review.rules_changed),
        ("Turns that changed an enrolled unit", &log.review.changed_units),
        ("Turns with a unit that is not enrolled", &log.review.unenrolled_units),
        ("Notes that edit a unit", &log.review.edits),
        ("Notes that dispute", &log.review.disputes),
        ("Notes that void", &log.review.voids),
        ("The referee's rulings", &log.review.rulings),
    ];
    for (what, numbers) in remarks.into_iter().filter(|(_, numbers)| !numbers.is_empty()) {
        lines.push(format!("{what}: {}", list(numbers)));
    }
    lines.push(format!("The log is {}.", if log.valid { "whole" } else { "not whole" }));
    lines
}
