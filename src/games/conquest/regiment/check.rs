//! Checks a regiment as it was sent, and fills in its defaults.

use serde_json::Value;

use super::checked::Checked;
use super::layouts::REROLL_SETTINGS;
use super::profile::{Choice, Class, Regiment, Type};
use super::rule_list::read_rules;
use super::rule_table::Rule;
use super::special_rules::SpecialRules;
use crate::games::conquest::edition::Edition;
use crate::input::{Findings, NoticeCode, fold, pointer};

impl Regiment {
    /// Fills in the defaults, and finds the values that contradict each other. `at` points to the regiment.
    pub fn check(&mut self, at: &str, edition: &Edition, findings: &mut Findings) -> Checked {
        let mut rules = read_rules(&mut self.special_rules, &pointer(at, "special_rules"), findings);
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
            models,
            break_point: break_point.unwrap_or(0),
            at: at.into(),
            duelling: false,
        }
    }

    fn check_choices(&self, rules: &mut SpecialRules, at: &str, findings: &mut Findings) {
        let choices = [
            (Choice::Blessed, Rule::Blessed),
            (Choice::Bastion, Rule::Bastion),
            (Choice::MurderousVolley, Rule::MurderousVolley),
        ];
        for (choice, rule) in choices {
            let name = rule.row().name;
            match (rules.has(rule), self.active_rules.contains(&choice)) {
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
