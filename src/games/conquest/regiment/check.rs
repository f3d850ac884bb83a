//! Checks a regiment as it was sent, and fills in its defaults.

use serde_json::Value;

use super::checked::{Checked, Traits};
use super::choices::Sorted;
use super::joined::share_rules;
use super::profile::{Class, Regiment, Type};
use super::rule_table::Rule;
use crate::formula::Val;
use crate::games::conquest::edition::Edition;
use crate::games::rules::Changes;
use crate::input::{Findings, NoticeCode, fold, pointer};
use crate::words::count;

/// One calculator's re-roll settings, whose meaning is not published.
const REROLL_SETTINGS: &[&str] = &["rerolls", "defensivererolls", "moralererolls"];
/// No first-edition infantry model has this many Attacks or Wounds, and nearly every later stand has.
const LIKELY_FOR_A_STAND: i32 = 4;

impl Regiment {
    /// Fills in the defaults, and finds the values that contradict each other. `at` points to the regiment.
    pub fn check(&mut self, at: &str, edition: &Edition, findings: &mut Findings) -> Checked {
        findings.once(self, at, |regiment, findings| regiment.check_anew(at, edition, findings))
    }

    fn check_anew(&mut self, at: &str, edition: &Edition, findings: &mut Findings) -> Checked {
        let book = &edition.rulebook;
        let Sorted { acting, drawn, dormant } = self.sort_rules(at, book, findings);
        let mut rules = acting.with_grants(&book.standing_grants(&acting.data, findings));
        let mut joined = self.check_joined(at, edition, findings);
        share_rules(&mut rules, &drawn, &mut joined, edition);
        let natives = rules.held.iter().map(|held| held.rule.row().name);
        let data = book.with_grants(rules.data.iter().map(|held| &held.row), true);
        rules.names = Val::List(natives.chain(data.iter().map(|row| row.name.as_str())).map(Val::text).collect());
        self.check_extras(findings);
        self.check_stands(at, edition, findings);
        let models = self.count_models(at, edition, findings);
        let break_point =
            if self.broken { self.stands_when_broken } else { self.stands_at_round_start.map(|start| start / 2) };
        let has_drawn = !drawn.held.is_empty() || !drawn.data.is_empty();
        let mut checked = Checked {
            profile: self.clone(),
            traits: Traits { has_drawn, never_breaks: rules.has(Rule::Dauntless), ..Traits::default() },
            rules,
            dormant: dormant.into(),
            changes: Changes::default(),
            joined: joined.into(),
            title: None,
            models,
            break_point: break_point.unwrap_or(0),
            at: at.into(),
            duelling: false,
        };
        checked.find_traits(book);
        let next_to_fall = checked.strength().map(|strength| strength.next_to_fall());
        let holds = next_to_fall.or(self.wounds.map(|wounds| wounds * models));
        if let Some(holds) = holds.filter(|&holds| self.wounds_taken >= holds) {
            let detail =
                format!("A stand holds {holds} wounds. Lower `stands` for each full stand, and give the rest.");
            findings.fault(&pointer(at, "wounds_taken"), detail);
        }
        checked
    }

    /// The models that count on a stand.
    fn count_models(&mut self, at: &str, edition: &Edition, findings: &mut Findings) -> i32 {
        if !edition.counts_models {
            return 1;
        }
        let infantry =
            matches!(self.kind, None | Some(Type::Infantry)) && !matches!(self.class, Some(Class::Character));
        let by_type = if infantry { edition.models_per_infantry_stand } else { 1 };
        if self.models_per_stand.is_none() && by_type > 1 && self.attacks.max(self.wounds) >= Some(LIKELY_FOR_A_STAND) {
            let detail = format!(
                "The profile in {at} looks like a later edition's, but here Attacks and Wounds count for each of \
                 {by_type} models on a stand. Use `conquest-2026`, or give its `type` or `models_per_stand`."
            );
            findings.notice(NoticeCode::Unconfirmed, detail);
        }
        *self.models_per_stand.get_or_insert(by_type)
    }

    fn check_extras(&self, findings: &mut Findings) {
        for (key, value) in self.extras.iter().flatten() {
            if REROLL_SETTINGS.contains(&fold(key).as_str()) && is_set(value) {
                let detail = format!("`{}` is not read. List the special rule that gives the re-roll.", fold(key));
                findings.notice(NoticeCode::NotApplied, detail);
            }
        }
    }

    fn check_stands(&mut self, at: &str, edition: &Edition, findings: &mut Findings) {
        let (Some(own), Some(stands)) = (self.stands, self.all_stands()) else { return };
        let mut fault = |field, detail: String| findings.fault(&pointer(at, field), detail);
        if (own == 0) != self.destroyed || (own == 0 && stands > 0) {
            fault("stands", "A regiment has 1 stand or more, or else has 0 and `destroyed: true`.".into());
        }
        if *self.engaged_stands.get_or_insert(own.min(edition.default_engaged_stands)) > own {
            fault("engaged_stands", format!("The regiment has {}. Give that number or fewer.", count(own, "stand")));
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
