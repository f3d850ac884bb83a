//! The rules that forbid an attempt, and the verdict on one.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::{Column, Entry, Flow};
use crate::games::verdict::{judge, reasons, refusal};
use crate::words::list;

pub const REASONS: Column = reasons::<Refusal>().column;

// The explanations are joined with commas, so they have none of their own.
#[derive(Clone, Copy, PartialEq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[strum(to_string = "a killed fighter is out of play")]
    Killed,
    #[strum(to_string = "a card activates one character or one monster or a few troops")]
    TooManyFighters,
    #[strum(to_string = "troops on one card must share a profile")]
    MixedProfiles,
    #[strum(to_string = "every fighter needs a card")]
    TooFewCards,
    #[strum(to_string = "every card needs a fighter")]
    TooManyCards,
    #[strum(to_string = "a fighter is activated once a round")]
    AlreadyActivated,
    #[strum(to_string = "an exclusive action combines with nothing")]
    ExclusiveAction,
    #[strum(to_string = "different mystic actions cannot come before moving in")]
    OneMysticAction,
    #[strum(to_string = "a run combines with nothing")]
    RunCombined,
    #[strum(to_string = "fire does not combine with a mystic action")]
    FireWithMystic,
    #[strum(to_string = "a fighter moves once and fires once")]
    RepeatedAction,
    #[strum(to_string = "an engaged fighter cannot charge or fire or move under cover")]
    Engaged,
    #[strum(to_string = "an engaged fighter must disengage to move")]
    MustDisengage,
    #[strum(to_string = "a fighter that has disengaged may engage but not charge")]
    Disengaged,
    #[strum(to_string = "a routed fighter can do nothing but flee")]
    Routed,
    #[strum(to_string = "a routed fighter that is free must run")]
    MustFlee,
    #[strum(to_string = "the fighter declared another action")]
    NotDeclared,
    #[strum(to_string = "the fighter has already moved this round")]
    AlreadyMoved,
    #[strum(to_string = "the target is not in sight in the front 180°")]
    NotInSight,
    #[strum(to_string = "a fighter normally moves against one target")]
    SeveralTargets,
    #[strum(to_string = "no enemy is in contact")]
    NotEngaged,
    #[strum(to_string = "the fighter was charged or engaged this round")]
    ChargedOrEngaged,
    #[strum(to_string = "no edge of the base is free")]
    NoFreeEdge,
    #[strum(to_string = "only the largest model in contact may test STR")]
    NotLargest,
    #[strum(to_string = "the fighter has already tried this round")]
    AlreadyTried,
    #[strum(to_string = "only a routed fighter rallies")]
    NotRouted,
    #[strum(to_string = "a melee of several against several must be split into combats")]
    SeveralAgainstSeveral,
}

/// Whether the rules allow an attempt, as decided before any die is rolled.
#[derive(Default)]
pub struct Verdict {
    refusals: Vec<Refusal>,
    /// Who breaks which rule, where there are several fighters.
    by_fighter: Vec<(String, Vec<Refusal>)>,
    relied_on: Vec<&'static str>,
}

impl Verdict {
    pub fn refuse(&mut self, refusal: Refusal) {
        if !self.refusals.contains(&refusal) {
            self.refusals.push(refusal);
        }
    }

    pub fn refuse_if(&mut self, broken: bool, refusal: Refusal) {
        if broken {
            self.refuse(refusal);
        }
    }

    /// Records a rule that decides the verdict, so that the answer can say if it is unconfirmed.
    pub fn rely(&mut self, rule: &'static str) {
        self.relied_on.push(rule);
    }

    /// Records `rule` if it `applies`, and returns `applies`.
    pub fn rely_if(&mut self, applies: bool, rule: &'static str) -> bool {
        self.relied_on.extend(applies.then_some(rule));
        applies
    }

    /// Adds the verdict on one fighter of several.
    pub fn include(&mut self, who: &str, part: Self) {
        part.refusals.iter().for_each(|&refusal| self.refuse(refusal));
        self.relied_on.extend(&part.relied_on);
        if !part.allows() {
            self.by_fighter.push((who.to_owned(), part.refusals));
        }
    }

    pub fn allows(&self) -> bool {
        self.refusals.is_empty()
    }

    /// Reports `allowed` and `reasons`.
    pub fn judge<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, side: &'static str) -> Flow<'r, 'a, ()> {
        let flow = flow.step(|(), dice| {
            self.relied_on.iter().for_each(|rule| dice.relies_on(rule));
            self.by_fighter.iter().try_for_each(|(who, broken)| {
                dice.tell(|| Entry::new("forbidden", side, format!("{who}: {}", list(broken))))
            })
        });
        judge(flow, side, &self.refusals)
    }

    pub fn summary(&self, if_allowed: impl FnOnce() -> String) -> String {
        if self.allows() { if_allowed() } else { refusal(&self.refusals) }
    }
}
