//! What is sent to be verified: records that each stand alone, or a match's exported log.

use serde_json::{Map, Value};

use super::exhibit::Exhibit;
use crate::answer::{Answer, Problem};
use crate::input::{Parsed, pointer};
use crate::request::List;
use crate::trust::matches::{Audit, Fairness};
use crate::trust::receipts::PublicKeys;

pub const RECORDS: List = List { key: "records", count: 1..=1000 };

pub struct Evidence {
    pub exhibits: Vec<Exhibit>,
    pub log: Option<Audit>,
}

impl Evidence {
    /// Reads up to `most` records, and checks the signatures.
    pub fn read(mut parsed: Parsed, most: usize, keys: &PublicKeys) -> Answer<Self> {
        let log = match &mut parsed.value {
            Value::Object(body) if body.contains_key("rolls") => Some(rest_of_log(body)?),
            _ => None,
        };
        let list = match log {
            Some(_) => List { key: "rolls", count: 0..=most },
            None => List { count: 1..=most, ..RECORDS },
        };
        let mut fairness = Fairness::default();
        let read = |(value, findings)| Exhibit::read(value, findings, log.is_some(), keys, &mut fairness);
        let mut exhibits: Vec<Exhibit> = list.split(parsed)?.map(read).collect();
        let log = log.map(|(head, notes)| {
            let rolls: Vec<_> = exhibits.iter().filter_map(|exhibit| exhibit.entry.as_ref()).collect();
            Audit::of(&head, &rolls, &notes, keys)
        });
        if let Some(audit) = &log {
            exhibits.iter_mut().for_each(|exhibit| exhibit.seek_under(audit));
        }
        Ok(Self { exhibits, log })
    }
}

/// Takes the head and the notes, and leaves the rolls.
fn rest_of_log(log: &mut Map<String, Value>) -> Answer<(String, Vec<Value>)> {
    if let Some(key) = log.keys().find(|key| !["rolls", "notes", "head", "notices"].contains(&key.as_str())) {
        return Err(Problem::refusal(&pointer("", key), "A log has no such field. Give it as exported."));
    }
    log.remove("notices");
    let Some(Value::String(head)) = log.remove("head") else {
        return Err(Problem::refusal("/head", "Only its `head` shows that a log is whole. Give the log as exported."));
    };
    match log.remove("notes") {
        Some(Value::Array(notes)) => Ok((head, notes)),
        None => Ok((head, Vec::new())),
        Some(_) => Err(Problem::refusal("/notes", "This is not a list. Give the log as exported.")),
    }
}
