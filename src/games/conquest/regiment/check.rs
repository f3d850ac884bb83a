//! Checks a regiment as it was sent, and fills in its defaults.

use serde_json::Value;

use super::checked::Checked;
use super::layouts::REROLL_SETTINGS;
use super::profile::{Class, Regiment, Type};
use super::rule_list::read_rules;
use super::rule_table::Rule;
use super::special_rules::SpecialRules;
use crate::formula::Val;
use crate::games::conquest::edition::Edition;
use crate::games::rules::{Changes, Rulebook};
use crate::input::{Findings, NoticeCode, fold, pointer, suggest};
use crate::words::quote;

/// The rules in Rust that act only when their player says so.
const CHOICES: [Rule; 3] = [Rule::Blessed, Rule::Bastion, Rule::MurderousVolley];

impl Regiment {
    /// Fills in the defaults, and finds the values that contradict each other. `at` points to the regiment.
    pub fn check(&mut self, at: &str, edition: &Edition, findings: &mut Findings) -> Checked {
        let book = &edition.rulebook;
        let mut rules = read_rules(&mut self.special_rules, &pointer(at, "special_rules"), book, findings);
        self.activate(&mut rules, at, book, findings);
        book.standing_grants(&rules.data, findings).iter().for_each(|held| rules.grant_row(held));
        let natives = rules.held.iter().map(|held| held.rule.row().name);
        let data = book.with_grants(rules.data.iter().map(|held| &held.row), true);
        let names = Val::List(natives.chain(data.iter().map(|row| row.name.as_str())).map(Val::text).collect());
        rules.names = names;
        self.check_choices(&mut rules, at, findings);
        self.check_extras(findings);
        if let Some(stands) = self.stands {
            self.check_stands(stands, at, edition, findings);
        }
        let infantry =
            matches!(self.kind, None | Some(Type::Infantry)) && !matches!(self.class, Some(Class::Character));
        let by_type = if infantry { edition.models_per_infantry_stand } else { 1 };
        let models = if edition.counts_models { *self.models_per_stand.get_or_insert(by_type) } else { 1 };
        if let Some(holds) = self.wounds.map(|wounds| wounds * models).filter(|&holds| self.wounds_taken >= holds) {
            let detail =
                format!("A stand holds {holds} wounds. Lower `stands` for each full stand, and give the rest.");
            findings.fault(&pointer(at, "wounds_taken"), detail);
        }
        let break_point =
            if self.broken { self.stands_when_broken } else { self.stands_at_round_start.map(|start| start / 2) };
        Checked {
            profile: self.clone(),
            rules,
            changes: Changes::default(),
            models,
            break_point: break_point.unwrap_or(0),
            at: at.into(),
            duelling: false,
        }
    }

    /// Puts `active_rules` in their usual spelling, and marks those that are data.
    fn activate(&mut self, rules: &mut SpecialRules, at: &str, book: &Rulebook, findings: &mut Findings) {
        for (index, name) in self.active_rules.iter_mut().enumerate() {
            let row = book.find(name).map(|(row, _)| row);
            let mut listed = false;
            for held in rules.data.iter_mut().filter(|held| row.is_some_and(|row| row.name == held.row.name)) {
                (held.active, listed) = (true, true);
            }
            match row.filter(|row| listed || Rule::of(row).is_some_and(|rule| CHOICES.contains(&rule))) {
                Some(row) => name.clone_from(&row.name),
                None => {
                    let own = rules.data.iter().filter(|held| held.row.is_applied()).map(|held| held.row.name.as_str());
                    let cure = suggest(name, CHOICES.iter().map(|rule| rule.row().name).chain(own));
                    let at = pointer(&pointer(at, "active_rules"), index);
                    findings.fault(&at, format!("{} is not known here. {cure}", quote(name)));
                }
            }
        }
    }

    fn check_choices(&self, rules: &mut SpecialRules, at: &str, findings: &mut Findings) {
        for rule in CHOICES {
            let name = rule.row().name;
            match (rules.has(rule), self.active_rules.iter().any(|active| active == name)) {
                (true, false) => {
                    rules.remove(rule);
                    let detail = format!("{name} is the player's choice. To use it, add it to `active_rules` in {at}.");
                    findings.notice(NoticeCode::NotApplied, detail);
                }
                (false, true) => {
                    let detail = format!("The regiment lacks {name}. Add it to `special_rules`, or take it out here.");
                    findings.fault(&pointer(at, "active_rules"), detail);
                }
                _ => {}
            }
        }
    }

    fn check_extras(&self, findings: &mut Findings) {
        for (key, value) in self.extras.iter().flatten() {
            if REROLL_SETTINGS.contains(&fold(key).as_str()) && is_set(value) {
                let detail = format!("`{}` is not read. List the special rule that gives the re-roll.", fold(key));
                findings.notice(NoticeCode::NotApplied, detail);
            }
        }
    }

    fn check_stands(&mut self, stands: i32, at: &str, edition: &Edition, findings: &mut Findings) {
        let mut fault = |field, detail: String| findings.fault(&pointer(at, field), detail);
        if (stands == 0) != self.destroyed {
            fault("stands", "A regiment has 1 stand or more, or else has 0 and `destroyed: true`.".into());
        }
        if *self.engaged_stands.get_or_insert(stands.min(edition.default_engaged_stands)) > stands {
            fault("engaged_stands", format!("The regiment has {stands} stands. Give that number or fewer."));
        }
        let when_broken = self.broken.then(|| *self.stands_when_broken.get_or_insert(stands));
        let at_start = Some(*self.stands_at_round_start.get_or_insert(stands));
        for (field, earlier) in [("stands_at_round_start", at_start), ("stands_when_broken", when_broken)] {
            if earlier.is_some_and(|earlier| earlier < stands) {
                fault(field, format!("The regiment still has {stands} stands. Give that number or more."));
            }
        }
    }
}

fn is_set(setting: &Value) -> bool {
    match setting {
        Value::Object(parts) => parts.values().any(is_set),
        Value::Array(parts) => parts.iter().any(is_set),
        Value::String(text) => !matches!(fold(text).as_str(), "" | "none" | "false" | "0"),
        other => !other.is_null() && *other != false && *other != 0,
    }
}
