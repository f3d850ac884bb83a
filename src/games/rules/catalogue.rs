//! A rulebook as the catalogue shows it.

use serde_json::{Map, Value, json};

use super::book::Rulebook;
use super::row::{Row, RowKind, Status, Takes};
use super::vocabulary::{Form, Term};

/// An X that a book might print.
fn usual(takes: Takes) -> &'static str {
    match takes {
        Takes::Save => "5+",
        Takes::Inches => "8",
        Takes::Penalty => "-1",
        Takes::Die | Takes::Dice => "D3",
        _ => "1",
    }
}

/// The help of a rule that books do not print as `Name (X)` opens by showing how they do.
fn example(row: &Row) -> String {
    let shown = row.help.strip_prefix("Written `").and_then(|rest| rest.split('`').next());
    shown.map_or_else(|| format!("{} ({})", row.name, usual(row.takes)), str::to_owned)
}

impl Rulebook {
    /// A line for each row. Its `status` is that of this edition.
    pub fn catalogue(&self) -> Vec<Value> {
        self.rows().map(|row| self.line(row)).collect()
    }

    fn line(&self, row: &Row) -> Value {
        if !self.uses(row) {
            return json!({"name": row.name, "status": Status::NotApplied, "effect": "It is not part of this ruleset."});
        }
        let mut line = json!({"name": row.name, "status": row.status()});
        if row.is_applied() {
            line["takes_number"] = row.takes.has_x().into();
            if row.takes.has_x() {
                line["example"] = example(row).into();
            }
        }
        if row.kind != RowKind::Rule {
            line["kind"] = json!(row.kind);
        }
        row.notes.iter().for_each(|(key, note)| line[key] = note.clone());
        let notice = row.effects.iter().find_map(|effect| effect.notice.as_ref());
        if let Some(effect) = Some(&row.help).filter(|help| !help.is_empty()).or(notice) {
            line["effect"] = effect.as_str().into();
        }
        if let Some(basis) = row.basis {
            line["basis"] = json!(basis);
        }
        line
    }

    /// The rows that are data, as `parameters.rules` writes them.
    pub fn sources(&self) -> Map<String, Value> {
        self.rows().filter(|row| row.native.is_none()).map(|row| (row.name.clone(), row.source.clone())).collect()
    }

    /// What a ruleset's digest covers: each file's rows, without what changes only wording. The game's revision covers
    /// its own rows.
    pub fn facts(&self) -> Vec<Value> {
        let facts = |row: &Row| {
            let mut source = row.source.clone();
            json_patch::merge(&mut source, &json!({"help": null, "basis": null}));
            source
        };
        let layers = self.layers.iter().skip(1);
        layers
            .map(|layer| layer.rows.iter().map(|(key, row)| (key.clone(), json!(row.as_deref().map(facts)))).collect())
            .collect()
    }

    /// What an effect can read and change.
    pub fn terms(&self) -> Option<Value> {
        let vocabulary = self.vocabulary.as_ref()?;
        let table = |terms: &[Term]| -> Value { terms.iter().map(|term| (term.name, describe(term))).collect() };
        Some(json!({
            "situation": table(&vocabulary.situation), "unit": table(&vocabulary.unit), "changes": table(&vocabulary.stats),
        }))
    }
}

fn describe(term: &Term) -> Value {
    let form = match term.form {
        Form::OneOf(names) => return json!({"type": "name", "one_of": names, "help": term.help}),
        Form::Flag => "flag",
        Form::Whole | Form::Highest | Form::Lowest => "whole",
        Form::Number => "number",
        Form::Text => "text",
        Form::Words | Form::Rules => "list",
        Form::Dice => "dice",
    };
    json!({"type": form, "help": term.help})
}
