//! The charges and engagements that one card declares, and whether they are legal.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::fear::{Morale, highest_fear};
use super::refusal::{Refusal, Verdict};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::fighter::{Action, Centimetres, Fighter, Reach};
use crate::input::{Findings, Layout, Member, NoticeCode, pointer, same};
use crate::words::{count, spaced};

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ChargeTestInput {
    /// Each needs `movement`, and for a charge `size` or `force`.
    #[schema(min_items = 1, max_items = 8)]
    pub chargers: Vec<Fighter>,
    /// One that is charged needs `size` or `force`.
    #[schema(min_items = 1, max_items = 8)]
    pub targets: Vec<Fighter>,
    /// One for each charger, in the same order.
    #[schema(min_items = 1, max_items = 8)]
    pub moves: Vec<Move>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Move {
    #[schema(default = "charge")]
    kind: MoveKind,
    /// The centimetres that it must cover to touch all its targets.
    #[schema(value_type = f64, minimum = 0, maximum = 1000)]
    distance: Centimetres,
    /// Places in `targets`.
    #[schema(min_items = 1, max_items = 8, default = json!([0]))]
    targets: Vec<TargetIndex>,
    /// Whether it sees them, in its front 180°.
    #[schema(default = true)]
    in_sight: bool,
    /// Whether this is one of the rare cases in which a model may reach several at once.
    #[schema(default = false)]
    several_targets_allowed: bool,
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum MoveKind {
    Charge,
    Engagement,
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
#[schema(minimum = 0, maximum = 7)]
struct TargetIndex(usize);

pub const MOVE_LAYOUT: Layout = Layout { title: "Move", members, line: None };

fn members(object: &Map<String, Value>) -> Vec<Member<'_>> {
    let members = object.iter().map(|(key, value)| {
        Member::new(key, if same(key, "distance") { Centimetres::strip_unit(value) } else { Cow::Borrowed(value) })
    });
    members.collect()
}

#[derive(Clone, Copy)]
pub struct Force {
    pub value: i32,
    /// The size that the value comes from. `None` if the fighter gives its own `force`.
    pub size: Option<&'static str>,
}

impl Force {
    fn of(fighter: &Fighter, at: &str, charts: &Charts, findings: &mut Findings) -> Option<Self> {
        if let Some(value) = fighter.force {
            return Some(Self { value, size: None });
        }
        let size = findings.need(fighter.size, at, "size")?;
        Some(Self { value: charts.force_chart.of(size), size: Some(size.into()) })
    }

    /// "2 for Ogre, large".
    pub fn working(self, who: &str) -> String {
        format!("{} for {who}{}", self.value, self.size.map(|size| format!(", {}", spaced(size))).unwrap_or_default())
    }
}

pub struct Charger {
    pub morale: Morale,
    pub action: Action,
    pub distance: Centimetres,
    pub reach: Reach,
    pub targets: Vec<usize>,
    /// The highest FEAR among its targets.
    pub fear: i32,
    /// `None` for an engagement, in which Force does not count.
    pub force: Option<Force>,
}

pub struct ChargeTarget {
    pub morale: Morale,
    /// Absent unless someone charges it.
    pub force: Option<Force>,
}

impl ChargeTestInput {
    pub fn check(
        &self,
        charts: &Charts,
        verdict: &mut Verdict,
        findings: &mut Findings,
    ) -> Option<(Vec<Charger>, Vec<ChargeTarget>)> {
        self.check_places(findings)?;
        let chargers: Vec<_> = (0..self.moves.len()).map(|i| self.charger(i, charts, verdict, findings)).collect();
        let chargers: Vec<Charger> = chargers.into_iter().collect::<Option<_>>()?;
        let target = |(index, fighter): (usize, &Fighter)| {
            let (at, who) = (pointer("/input/targets", index), fighter.numbered("Target", index, self.targets.len()));
            let coming = || chargers.iter().filter(|charger| charger.targets.contains(&index));
            if fighter.is_alive() && coming().next().is_none() {
                findings.notice(NoticeCode::NotApplied, format!("{who} is among the `targets` of no move."));
            }
            let fear = highest_fear(coming().map(|charger| &charger.morale.fighter));
            let charged = coming().any(|charger| charger.force.is_some());
            let force = charged.then(|| Force::of(fighter, &at, charts, findings)).flatten();
            ChargeTarget { morale: Morale::check(fighter, who, fear, &at, findings), force }
        };
        let targets = self.targets.iter().enumerate().map(target).collect();
        findings.passed((chargers, targets))
    }

    fn check_places(&self, findings: &mut Findings) -> Option<()> {
        if self.moves.len() != self.chargers.len() {
            let wanted = count(self.chargers.len() as i32, "move");
            findings.fault("/input/moves", format!("Give {wanted}: one for each of `chargers`, in order."));
        }
        for (index, declared) in self.moves.iter().enumerate() {
            for (place, target) in declared.targets.iter().enumerate() {
                let at = format!("/input/moves/{index}/targets/{place}");
                if target.0 >= self.targets.len() {
                    let last = self.targets.len() - 1;
                    findings.fault(&at, format!("There is no target {}. Count them from 0 to {last}.", target.0));
                } else if declared.targets[..place].iter().any(|earlier| earlier.0 == target.0) {
                    findings.fault(&at, "This target is named twice. Keep one.");
                }
            }
        }
        findings.passed(())
    }

    fn charger(&self, index: usize, charts: &Charts, all: &mut Verdict, findings: &mut Findings) -> Option<Charger> {
        let (fighter, declared) = (&self.chargers[index], &self.moves[index]);
        let (at, who) = (pointer("/input/chargers", index), fighter.numbered("Charger", index, self.chargers.len()));
        let targets: Vec<usize> = declared.targets.iter().map(|target| target.0).collect();
        let enemies = || targets.iter().map(|&target| &self.targets[target]);
        let action = match declared.kind {
            MoveKind::Charge => Action::Charge,
            MoveKind::Engagement => Action::Engagement,
        };

        let mut verdict = Verdict::default();
        verdict.refuse_if(!fighter.is_alive() || !enemies().all(Fighter::is_alive), Refusal::Killed);
        action.check(fighter, charts, &mut verdict);
        let undeclared = fighter.this_round.actions.as_ref().is_some_and(|actions| !actions.contains(&action));
        verdict.refuse_if(undeclared, Refusal::NotDeclared);
        let blind_engagement = !declared.in_sight && action == Action::Engagement;
        let excused = verdict.rely_if(blind_engagement, "engagement_needs_sight") && !charts.engagement_needs_sight;
        verdict.refuse_if(!declared.in_sight && !excused, Refusal::NotInSight);
        verdict.refuse_if(targets.len() > 1 && !declared.several_targets_allowed, Refusal::SeveralTargets);
        all.include(&who, verdict);

        let fear = highest_fear(enemies());
        let force = (action == Action::Charge).then(|| Force::of(fighter, &at, charts, findings)).flatten();
        let morale = Morale::check(fighter, who, fear, &at, findings);
        let reach = action.reach(findings.need(fighter.movement, &at, "movement")?, fighter.this_round.disengaged);
        Some(Charger { morale, action, distance: declared.distance, reach, targets, fear, force })
    }
}
