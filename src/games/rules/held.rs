//! A rule as one unit has it, read from that unit's list.

use std::sync::Arc;

use super::book::Rulebook;
use super::row::Row;
use super::text::RuleText;
use crate::games::Amount;
use crate::input::{Findings, NoticeCode, same};
use crate::words::quote;

const LONGEST_RULE: usize = 200;

#[derive(Clone)]
pub struct Held {
    pub row: Arc<Row>,
    pub x: Option<Amount>,
    /// Whether its X is written with a plus.
    pub adds: bool,
    /// The words in its bracket, which name enemies, or limit it to a weapon or to a part of the model.
    pub words: String,
    /// Whether it is in the unit's `active_rules`.
    pub active: bool,
    /// Whether it comes with the weapon in use.
    pub with_weapon: bool,
}

impl Held {
    pub fn new(row: &Arc<Row>, x: Option<Amount>) -> Self {
        Self {
            row: Arc::clone(row),
            x,
            adds: false,
            words: String::new(),
            active: false,
            with_weapon: row.kind.is_a_weapon(),
        }
    }

    /// Its usual spelling.
    pub fn text(&self) -> String {
        let parts = self.x.map(|x| self.row.takes.write(x)).into_iter().chain([self.words.clone()]);
        match parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ") {
            inside if inside.is_empty() => self.row.name.clone(),
            inside => format!("{} ({inside})", self.row.name),
        }
    }
}

impl Row {
    /// Reads what follows its name. The error is the cure.
    pub(super) fn hold(self: &Arc<Self>, text: &RuleText) -> Result<Held, String> {
        let (x, words) = text.x_and_words();
        let adds = x.starts_with('+');
        let x = match self.usual_x {
            // A rule that is written in Rust has its game's own grammar for X.
            _ if self.native.is_some() => Amount::parse(x.trim_start_matches('+')),
            _ if !self.is_applied() || (x.is_empty() && !self.takes.has_x()) => None,
            _ if !self.takes.has_x() => return Err(format!("`{}` takes no number. Write its name alone.", self.name)),
            Some(usual) if x.is_empty() => Some(usual),
            _ => Some(self.takes.read(&self.name, &x)?),
        };
        let words = if self.names_enemies() && same(words, "all enemies") { "" } else { words };
        Ok(Held { adds, words: words.into(), ..Held::new(self, x) })
    }
}

impl Rulebook {
    /// Reads one item of a unit's list, which stands at the pointer `at`. `None` comes with a notice or a fault.
    pub fn read(&self, text: &str, at: impl Fn() -> String, findings: &mut Findings) -> Option<Held> {
        if text.chars().count() > LONGEST_RULE {
            findings.fault(&at(), format!("A rule has up to {LONGEST_RULE} characters. Send only its name."));
            return None;
        }
        let Some((row, reading)) = self.find_item(text) else {
            findings.unknown_rule(&at(), text, || self.nearest(text));
            return None;
        };
        if !self.uses(row) {
            findings.notice(NoticeCode::NotApplied, format!("{} has no effect in this ruleset.", quote(text)));
            return None;
        }
        let held = row.hold(&reading).map_err(|cure| format!("{} cannot be read. {cure}", quote(text)));
        match &held {
            Err(why) if row.refuses_bad_x => findings.fault(&at(), why),
            Err(why) => findings.notice(NoticeCode::NotApplied, format!("{why} Until then it has no effect.")),
            Ok(_) => {}
        }
        held.ok()
    }

    /// A rule that a game or an effect gives by name, if this ruleset plays it.
    pub fn hold(&self, text: &str) -> Option<Held> {
        self.find(text).filter(|(row, _)| self.uses(row)).and_then(|(row, text)| row.hold(&text).ok())
    }
}
