//! A Leadership, break, panic or rally test by itself.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Step};
use crate::games::verdict::{ALLOWED, among, judge, reasons};
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::combat::morale::{
    BreakTest, Defeat, Footing, LeadershipTest, PanicTest, Remaining, Verdict, panic_exemptions, rally_test,
    result_words,
};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{Cause, FormationKind, MoraleResult, Purpose, Stance, TroopType};
use crate::games::warhammer::unit::{
    CheckedUnit, Condition, Formation, IN_THIS_RULESET, LAYOUTS, Status, Unit, notice_ignored, troop_row, unit_layout,
};
use crate::games::{Definition, Inches, Side};
use crate::input::{Findings, Layout, NoticeCode, pointer};
use crate::words::{list, spaced};

const AT: &str = "/input";
const PASSED: Field<bool> =
    Field::scalar("passed", "Whether it passed. A break test passes unless the unit breaks.").optional();
const RESULT: Field<MoraleResult> = Field::scalar("result", "What the unit does.");
const UNIT_AFTER: Field<Unit> = Field::object("unit_after", "The unit as it now stands.");

/// A unit's own fields, and beside them the test that it takes.
#[derive(Deserialize, Serialize, ToSchema)]
pub struct MoraleCheckInput {
    /// By default `break` with `lost_by`, and else `leadership`.
    test: Option<TestKind>,
    #[serde(flatten)]
    unit: Unit,
    /// Break: the gap between the combat scores.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    lost_by: Option<i32>,
    /// Break: whether the unit is steadfast.
    #[serde(skip_serializing_if = "Option::is_none")]
    steadfast: Option<bool>,
    /// Break: in place of `steadfast`, the enemies in the fight, for the service to count the ranks.
    #[schema(max_items = 20)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    enemies: Vec<Enemy>,
    /// Break: the Unit Strength of the losing side, after casualties.
    #[schema(minimum = 0, maximum = 10000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    unit_strength: Option<i32>,
    /// Break: that of the winning side.
    #[schema(minimum = 0, maximum = 10000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    enemy_unit_strength: Option<i32>,
    /// The unit that it lost to or fears, for the rules of that unit which bear on the test, such as Terror.
    #[serde(skip_serializing_if = "Option::is_none")]
    enemy: Option<Unit>,
    /// Without it, a panic test is taken to be due.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cause>,
    /// Panic: with `models`, it tells whether the casualties are heavy.
    #[schema(minimum = 1, maximum = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    models_at_phase_start: Option<i32>,
    /// Panic: inches to the friend that was destroyed, broke or fell back.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    friend_distance: Option<Inches>,
    /// Panic: that friend's Unit Strength.
    #[schema(minimum = 0, maximum = 10000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    friend_unit_strength: Option<i32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
enum TestKind {
    Leadership,
    Break,
    Panic,
    Rally,
}

/// An enemy unit after casualties.
#[derive(Deserialize, Serialize, ToSchema)]
struct Enemy {
    #[schema(minimum = 0, maximum = 200)]
    models: i32,
    #[schema(minimum = 1, maximum = 100)]
    width: i32,
    troop_type: Option<TroopType>,
}

enum Ready {
    Leadership(LeadershipTest),
    Break(Box<BreakTest>),
    Panic(PanicTest),
    Rally(LeadershipTest),
}

pub struct MoraleCheck {
    unit: CheckedUnit,
    test: TestKind,
    ready: Ready,
    refusals: Vec<Refusal>,
    defeat: Defeat,
    remaining: Option<Remaining>,
    /// The models lost in this phase, and those at its start.
    losses: Option<(i32, i32)>,
}

impl Definition for MoraleCheck {
    type Charts = Edition;
    type Input = MoraleCheckInput;

    const NAME: &str = "morale-check";
    const SUMMARY: &str = "A unit takes a Leadership, break, panic or rally test";
    const OUTCOME: &[Column] =
        &[ALLOWED.column, reasons::<Refusal>().column, PASSED.column, RESULT.column, UNIT_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("unit").without_unit(), Side::opposing("enemy").in_field("enemies")];
    const HEADLINE: &[&str] = &["result", "passed"];
    const LAYOUTS: &[Layout] =
        &[unit_layout("MoraleCheckInput"), LAYOUTS[0], LAYOUTS[1], LAYOUTS[2], LAYOUTS[3], LAYOUTS[4]];

    fn example() -> Value {
        json!({"test": "break", "leadership": 8, "lost_by": 2, "battle_standard": true})
    }

    fn check(input: &mut MoraleCheckInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let usual = if input.lost_by.is_some() { TestKind::Break } else { TestKind::Leadership };
        let test = *input.test.get_or_insert(usual);
        let unit = input.unit.check("unit", AT, edition, findings);
        if test != TestKind::Panic {
            unit.need_leadership(findings);
        }
        input.notice_unread(test, findings);
        let enemy = input.enemy.as_mut().map(|enemy| enemy.check("enemy", "/input/enemy", edition, findings));
        let pairs = Vec::from_iter(enemy.as_ref().map(|enemy| (unit.view(), enemy.view())));
        let cause = input.cause.filter(|cause| (cause.purpose() == Purpose::Panic) == (test == TestKind::Panic));
        let ready = match test {
            TestKind::Leadership => Ready::Leadership(LeadershipTest::new(
                &unit,
                (cause.map_or(Purpose::Leadership, Cause::purpose), cause),
                &pairs,
                findings,
            )),
            TestKind::Break => Ready::Break(Box::new(BreakTest::new(&unit, &pairs, findings))),
            TestKind::Panic => Ready::Panic(PanicTest::new(
                &unit,
                cause.or(input.is_about_losses().then_some(Cause::HeavyCasualties)),
                findings,
            )),
            TestKind::Rally => Ready::Rally(LeadershipTest::new(&unit, (Purpose::Rally, None), &pairs, findings)),
        };
        let refusals = among([(unit.profile.is_destroyed(), Refusal::Destroyed)]);
        let mut check = Self { unit, test, ready, refusals, defeat: Defeat::default(), remaining: None, losses: None };
        match test {
            TestKind::Break => check.check_break(input, findings)?,
            TestKind::Panic => check.check_panic(input, findings)?,
            TestKind::Leadership | TestKind::Rally => {}
        }
        Some(check)
    }
}

impl MoraleCheckInput {
    fn notice_unread(&self, test: TestKind, findings: &mut Findings) {
        let (breaks, panics) = (test == TestKind::Break, test == TestKind::Panic);
        let is_for_panic = self.cause.is_none_or(|cause| cause.purpose() == Purpose::Panic);
        let friend = panics && self.is_about_a_friend();
        let fields = [
            ("lost_by", self.lost_by.is_some(), breaks),
            ("steadfast", self.steadfast.is_some(), breaks),
            ("enemies", !self.enemies.is_empty(), breaks),
            ("unit_strength", self.unit_strength.is_some(), breaks),
            ("enemy_unit_strength", self.enemy_unit_strength.is_some(), breaks),
            ("cause", self.cause.is_some(), if is_for_panic { panics } else { test == TestKind::Leadership }),
            ("models_at_phase_start", self.models_at_phase_start.is_some(), panics && self.is_about_losses()),
            ("friend_distance", self.friend_distance.is_some(), friend),
            ("friend_unit_strength", self.friend_unit_strength.is_some(), friend),
        ];
        notice_ignored(fields.map(|(field, given, read)| (field, given && !read)), "in this test", findings);
    }

    fn is_about_losses(&self) -> bool {
        self.cause.map_or(self.models_at_phase_start.is_some(), |cause| cause == Cause::HeavyCasualties)
    }

    fn is_about_a_friend(&self) -> bool {
        let named = |cause| matches!(cause, Cause::FriendDestroyed | Cause::FriendBroke | Cause::FriendFellBack);
        self.cause.map_or(!self.is_about_losses(), named)
    }
}

impl MoraleCheck {
    fn check_break(&mut self, input: &mut MoraleCheckInput, findings: &mut Findings) -> Option<()> {
        let edition = &self.unit.edition;
        let lost_by = findings.need(input.lost_by, AT, "lost_by")?;
        self.refusals.extend((lost_by == 0).then_some(Refusal::Draw));
        let ranks = [("steadfast", input.steadfast.is_some()), ("enemies", !input.enemies.is_empty())];
        let strengths = [
            ("unit_strength", input.unit_strength.is_some()),
            ("enemy_unit_strength", input.enemy_unit_strength.is_some()),
        ];
        let ignored = if edition.giving_ground.is_some() { ranks } else { strengths };
        notice_ignored(ignored, IN_THIS_RULESET, findings);

        if edition.giving_ground.is_some() {
            self.remaining =
                input.unit_strength.zip(input.enemy_unit_strength).map(|(loser, winner)| Remaining { loser, winner });
            if input.unit_strength.is_some() != input.enemy_unit_strength.is_some() {
                let detail = "Nothing is overwhelmed without both `unit_strength` and `enemy_unit_strength`.";
                findings.notice(NoticeCode::NotApplied, detail);
            }
        } else if !input.enemies.is_empty() {
            if input.steadfast.is_some() {
                findings.fault("/input/steadfast", "`enemies` decides whether the unit is steadfast. Keep one.");
            }
            self.unit.need_formation(findings);
            let ranks = |(index, enemy): (usize, &mut Enemy)| {
                let troop_type = *enemy.troop_type.get_or_insert(edition.usual_troop_type);
                let troops = troop_row(troop_type, &pointer("/input/enemies", index), edition, findings);
                Formation::new(enemy.models, enemy.width, FormationKind::CloseOrder).ranks(&troops)
            };
            let winner = input.enemies.iter_mut().enumerate().map(ranks).max().unwrap_or(0);
            self.remaining = Some(Remaining { loser: Remaining::of(&self.unit, self.unit.now.lost), winner });
        }
        if input.steadfast == Some(true) && self.unit.has_stance(Stance::SquareFailed) {
            findings.fault("/input/steadfast", "A unit that failed to form square has no ranks for it. Leave it out.");
        }
        let given = Defeat { lost_by, steadfast: input.steadfast == Some(true), ..Defeat::default() };
        let (defeat, lost) =
            (self.remaining.map_or(given, |remaining| remaining.defeat(lost_by, edition)), self.unit.now.lost);
        self.defeat = Defeat { footing: Footing::of(&self.unit, lost), lost, ..defeat };
        Some(())
    }

    fn check_panic(&mut self, input: &MoraleCheckInput, findings: &mut Findings) -> Option<()> {
        let edition = &self.unit.edition;
        self.refusals.extend(panic_exemptions(&self.unit));
        if let Some(start) = input.models_at_phase_start.filter(|_| input.is_about_losses()) {
            let lost = start - findings.need(input.unit.models, AT, "models")?;
            if lost < 0 {
                findings.fault("/input/models_at_phase_start", "A unit gains no models. Give at least `models`.");
            }
            self.losses = Some((lost, start));
            if !edition.heavy_casualties.is_exceeded(lost, start) {
                self.refusals.push(Refusal::LightCasualties);
            }
        }
        if input.is_about_a_friend() {
            let ignored = input.friend_unit_strength.is_some() && edition.panic_unit_strength.is_none();
            notice_ignored([("friend_unit_strength", ignored)], IN_THIS_RULESET, findings);
            let strengths = input.friend_unit_strength.zip(edition.panic_unit_strength);
            self.refusals.extend(among([
                (input.cause == Some(Cause::FriendFellBack) && edition.giving_ground.is_none(), Refusal::NotInRuleset),
                (input.friend_distance.is_some_and(|away| away.0 > edition.panic_range.into()), Refusal::FriendTooFar),
                (strengths.is_some_and(|(strength, least)| strength < least), Refusal::FriendTooSmall),
            ]));
        }
        Some(())
    }

    fn take(&self, dice: &mut Dice) -> Step<Verdict> {
        let unit = &self.unit;
        if let Some((lost, start)) = self.losses {
            let text = || format!("It has lost {lost} of the {start} models that it had as the phase began");
            dice.tell(|| Entry::new("casualties", unit.side, text()))?;
        }
        let result = match &self.ready {
            _ if !self.refusals.is_empty() => MoraleResult::NoTest,
            Ready::Leadership(test) => {
                let passed =
                    test.take(Footing::of(unit, unit.now.lost), "leadership_test", "The Leadership test", dice)?;
                if passed { MoraleResult::Passes } else { MoraleResult::Fails }
            }
            Ready::Break(test) => {
                if let Some(remaining) = self.remaining {
                    dice.relies_on(unit.troop_type.name());
                    if unit.has_stance(Stance::SquareFailed) {
                        dice.relies_on(Stance::SquareFailed.basis());
                    }
                    dice.tell(|| remaining.entry(unit))?;
                }
                return test.take(unit, self.defeat, dice);
            }
            Ready::Panic(test) => test.take(unit, unit.now.lost, dice)?,
            Ready::Rally(test) => rally_test(unit, test, dice)?,
        };
        Ok(Verdict { result, ..Verdict::default() })
    }

    fn passed(&self, result: MoraleResult) -> Option<bool> {
        match result {
            MoraleResult::NoTest => None,
            MoraleResult::FallsBack => Some(self.test == TestKind::Break),
            other => Some(!matches!(other, MoraleResult::Fails | MoraleResult::WipedOut) && !other.flees()),
        }
    }

    fn after(&self, verdict: Verdict) -> Condition {
        let (unit, result) = (&self.unit, verdict.result);
        match &self.ready {
            _ if result == MoraleResult::NoTest => unit.now,
            Ready::Leadership(_) => unit.now,
            Ready::Break(test) => test.after(unit, unit.now, verdict),
            Ready::Panic(_) => PanicTest::after(unit, unit.now, result),
            Ready::Rally(_) => unit.now.with(|status| Status { fleeing: result.flees(), ..status }),
        }
    }
}

impl Procedure for MoraleCheck {
    fn run(&self, flow: Flow<()>) {
        judge(flow, self.unit.side, &self.refusals)
            .step(|(), dice| self.take(dice))
            .report(PASSED, |verdict| self.passed(verdict.result))
            .report(RESULT, |verdict| verdict.result)
            .show(UNIT_AFTER, |&verdict| self.unit.after(self.after(verdict)))
            .summarise(|&Verdict { result, .. }, _| match result {
                MoraleResult::NoTest => format!("No test: {}", list(&self.refusals)),
                _ => format!("{} test: the unit {}", spaced(self.test), result_words(result, &self.unit.edition)),
            });
    }
}
