//! A regiment that has been checked, with its special rules parsed. Procedures see only this.

use super::profile::Regiment;
use super::rule_table::Rule;
use super::special_rules::SpecialRules;
use super::strength::{Condition, Strength, shatters};
use crate::games::Points;
use crate::games::rules::Changes;
use crate::input::{Findings, pointer};

#[derive(Clone)]
pub struct Checked {
    pub profile: Regiment,
    /// Leaves out optional rules, such as Blessed, that are not in `active_rules`.
    pub rules: SpecialRules,
    /// What data rules change. It is empty but in the copy that [`Self::on`] makes.
    pub changes: Changes,
    /// The models that count on a stand: 1 in editions that count by stand.
    pub models: i32,
    /// The stands at or below which it is broken.
    pub break_point: i32,
    /// Its JSON pointer in the request.
    pub at: String,
    /// Whether it is a character in a duel, who gains nothing from a regiment.
    pub duelling: bool,
}

impl Checked {
    /// Marked as broken, or has lost half its stands this round.
    pub fn is_broken(&self) -> bool {
        let halved = self.profile.stands.is_some_and(|stands| stands <= self.break_point);
        (self.profile.broken || halved) && !self.rules.has(Rule::Dauntless)
    }

    /// Marked as destroyed, or sent with so few stands that it has shattered.
    pub fn is_destroyed(&self) -> bool {
        let shattered =
            self.is_broken() && self.profile.stands.is_some_and(|stands| shatters(stands, self.break_point));
        self.profile.destroyed || shattered
    }

    /// `None` without `stands` and `wounds`.
    pub fn strength(&self) -> Option<Strength> {
        Some(Strength {
            stands: self.profile.stands?,
            per_stand: self.profile.wounds? * self.models,
            wounds_taken: self.profile.wounds_taken,
            break_point: (!self.rules.has(Rule::Dauntless)).then_some(self.break_point),
            duelling: self.duelling,
        })
    }

    pub fn need_strength(&self, findings: &mut Findings) -> Option<Strength> {
        findings.need(self.profile.stands, &self.at, "stands");
        findings.need(self.profile.wounds, &self.at, "wounds");
        self.strength()
    }

    /// The X of a rule that gives a number of dice or hits, such as Impact. It is a fault if the X is a word.
    pub fn need_count(&self, rule: Rule, findings: &mut Findings) -> Option<i32> {
        if self.rules.is_variable(rule) {
            let name = rule.row().name;
            let detail = format!("This procedure reads the X of {name}, which is a word. Write it as `{name} (3)`.");
            findings.fault(&pointer(&self.at, "special_rules"), detail);
            return None;
        }
        Some(self.rules.x(rule))
    }

    /// How many models are missing from the `front` stands that attack. Casualties come off the rear rank first, so
    /// this is 0 while the regiment has other stands.
    pub fn models_lost_from(&self, front: Option<i32>, findings: &mut Findings) -> i32 {
        let Regiment { stands, wounds, wounds_taken, .. } = self.profile;
        if self.models == 1 || wounds_taken == 0 || front != stands {
            return 0;
        }
        findings.need(wounds, &self.at, "wounds").map_or(0, |wounds| wounds_taken / wounds)
    }

    /// The points that `wounds` cost it, if it has any. A regiment that shatters loses all that it had left.
    pub fn points_lost(&self, wounds: i32, destroyed: bool) -> Option<Points> {
        let strength = self.strength()?;
        let lost = if destroyed { strength.wounds_left() } else { wounds.min(strength.wounds_left()) };
        Some(self.profile.points?.share(lost, strength.stands * strength.per_stand))
    }

    /// The regiment in `condition`, valid as the next request's input.
    pub fn after(&self, condition: Condition) -> Regiment {
        Regiment {
            stands: Some(condition.stands),
            engaged_stands: self.profile.engaged_stands.map(|engaged| engaged.min(condition.stands)),
            points: self.profile.points.map(|points| points.share(condition.stands, self.profile.stands.unwrap_or(1))),
            wounds_taken: condition.wounds_taken,
            broken: condition.broken,
            stands_when_broken: condition.broken.then_some(self.break_point),
            destroyed: condition.destroyed,
            ..self.profile.clone()
        }
    }
}
