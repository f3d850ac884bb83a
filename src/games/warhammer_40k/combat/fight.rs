//! What `shoot` and `clash` share: one unit's attack, any reply, the hazard rolls after each, and Deadly Demise.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::attack::{Attack, Rolled};
use super::deadly_demise::{DeadlyDemise, EXPLODES};
use super::mortal_wounds::{HazardRoll, LOSSES, MortalWounds};
use super::totals::{TOTALS, Tallies, Total};
use super::wielded::LARGE;
use crate::engine::{Column, Entry, Field, Flow, Outcome, columns};
use crate::games::ATTACKER_POINTS_LOST;
use crate::games::datasheet::{FIRST, Fighter};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer_40k::edition::Edition;
use crate::games::warhammer_40k::terms::{Mode, Stat, UnitFact};
use crate::games::warhammer_40k::unit::{Checked, Lost, Occasion, Setting, Unit, View};
use crate::input::{Findings, NoticeCode};
use crate::words::{count, list};

const CHARACTERS_SLAIN: Field<i32> = Field::scalar("characters_slain", "The Characters among the casualties.");
const BATTLE_SHOCK_DUE: Field<bool> =
    Field::scalar("battle_shock_due", "Whether the defender must test in its next Command phase.");
const ATTACKER_WOUNDS_LOST: Field<i32> =
    Field::scalar("attacker_wounds_lost", "To Hazardous weapons and to any reply.");
const ATTACKER_CASUALTIES: Field<i32> = Field::scalar("attacker_casualties", "The attacker's models that are slain.");
const ATTACKER_DESTROYED: Field<bool> = Field::scalar("attacker_destroyed", "Whether the attacker has no models left.");
const ATTACKER_EXPLODES: Field<bool> = Field::scalar("attacker_explodes", "As `explodes`, for the attacker's models.");
const AFTER: [Field<Unit>; 2] = [
    Field::object("attacker_after", "The attacker as it now stands."),
    Field::object("defender_after", "The defender as it now stands."),
];

pub const FIGHT: [Column; 25] = columns(&[
    &[ALLOWED.column, reasons::<FightRefusal>().column, FIRST.column],
    &[TOTALS[0].1.column, TOTALS[1].1.column, TOTALS[2].1.column, TOTALS[3].1.column, TOTALS[4].1.column],
    &[TOTALS[5].1.column, TOTALS[6].1.column, TOTALS[7].1.column],
    &LOSSES,
    &[CHARACTERS_SLAIN.column, BATTLE_SHOCK_DUE.column, EXPLODES.column, ATTACKER_WOUNDS_LOST.column],
    &[ATTACKER_CASUALTIES.column, ATTACKER_DESTROYED.column, ATTACKER_POINTS_LOST.column, ATTACKER_EXPLODES.column],
    &[AFTER[0].column, AFTER[1].column],
]);

#[derive(Clone, PartialEq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
enum FightRefusal {
    #[strum(to_string = "the attacker is destroyed")]
    AttackerDestroyed,
    #[strum(to_string = "the defender is destroyed")]
    DefenderDestroyed,
    #[strum(to_string = "the attacker has no weapon that it can use, at this range or in its state, such as `engaged`")]
    NoWeapon,
    #[strum(to_string = "the attacker lists no weapon with a range or a BS")]
    NoRangedWeapon,
    #[strum(to_string = "the attacker lists no melee weapon")]
    NoMeleeWeapon,
    #[strum(to_string = "the target is engaged, and is no Monster or Vehicle")]
    TargetEngaged,
    #[strum(to_string = "a Titanic unit cannot fire overwatch")]
    Titanic,
    #[strum(to_string = "the target is too far off for overwatch")]
    BeyondOverwatch,
}

/// What the attacker has lost, and then the defender.
type Losses = [Lost; 2];

pub struct Fight {
    sides: [Side; 2],
    setting: Setting,
    refusals: Vec<FightRefusal>,
    /// With a reply: the side that fights first, and why.
    first: Option<(usize, &'static str)>,
}

struct Side {
    unit: Checked,
    /// Its attack while both units are as they were sent, if it makes one.
    attack: Option<Arc<Attack>>,
    /// `None` if it lacks the Wounds that a hazard roll would take.
    mortal: Option<MortalWounds>,
    demise: DeadlyDemise,
    /// Whether its attack can depend on a wound that slays no model.
    feels_wounds: bool,
}

/// The attacks of units that have had losses, each with its solved rolls, by who attacks and what both have lost.
type Attacks = RefCell<FxHashMap<(usize, Losses), Rc<(Arc<Attack>, Rolled)>>>;

impl Side {
    fn check(unit: Checked, attack: Option<Attack>, findings: &mut Findings) -> Self {
        let is_hazardous = attack.as_ref().is_some_and(|attack| !attack.hazardous.is_empty());
        let has_wounds = unit.groups.iter().all(|group| group.profile.wounds.is_some());
        if is_hazardous && !has_wounds {
            findings.notice(
                NoticeCode::NotApplied,
                format!("Hazardous is rolled only if the {} has `wounds`. Give them.", unit.side),
            );
        }
        let mortal = (is_hazardous && has_wounds).then(|| MortalWounds::new(&unit, false, findings));
        let facts = [UnitFact::WoundsLeft, UnitFact::BelowStartingStrength, UnitFact::BelowHalfStrength];
        let feels_wounds = is_hazardous || unit.rows().iter().any(|row| facts.into_iter().any(|fact| row.reads(fact)));
        Self { attack: attack.map(Arc::new), mortal, demise: DeadlyDemise::new(&unit), feels_wounds, unit }
    }
}

impl Fight {
    pub fn check(
        units: [&mut Unit; 2],
        setting: Setting,
        strikes_back: bool,
        edition: &Arc<Edition>,
        findings: &mut Findings,
    ) -> Option<Self> {
        let [attacker, defender] = units;
        let units = [attacker.check("attacker", edition, findings), defender.check("defender", edition, findings)];
        let views = units.each_ref().map(View::as_sent);
        let attacks = [(0, true), (1, strikes_back)].map(|(by, attacks)| {
            let (own, target) = (&units[by], &units[1 - by]);
            let needs = attacks.then(|| {
                [
                    own.need("models", |group| group.models, findings),
                    target.need_wounds(findings),
                    target.need("toughness", |group| group.toughness, findings),
                ]
            });
            needs.map(|_| Attack::new(views[by], views[1 - by], setting, findings))
        });
        findings.passed(())?;
        let [own, enemy] = units.each_ref().map(|unit| &unit.profile);
        let [is_dead, finds_dead] = units.each_ref().map(|unit| unit.is_destroyed(&unit.sent()));
        let is_overwatch = setting.mode == Mode::Overwatch;
        let is_armed = attacks.iter().flatten().any(Attack::has_weapons);
        let unarmed = match attacks[0].as_ref().is_some_and(|attack| attack.left_out.is_empty()) {
            true if setting.is_shooting() => FightRefusal::NoRangedWeapon,
            true => FightRefusal::NoMeleeWeapon,
            false => FightRefusal::NoWeapon,
        };
        let refusals = among([
            (is_dead, FightRefusal::AttackerDestroyed),
            (finds_dead, FightRefusal::DefenderDestroyed),
            (!is_armed && !is_dead && !finds_dead, unarmed),
            (
                setting.is_shooting() && enemy.engaged && !own.engaged && !views[1].keywords().has_any(&LARGE),
                FightRefusal::TargetEngaged,
            ),
            (is_overwatch && views[0].keywords().has("Titanic"), FightRefusal::Titanic),
            (
                is_overwatch && setting.distance.is_some_and(|distance| distance.0 > edition.overwatch.range),
                FightRefusal::BeyondOverwatch,
            ),
        ]);
        let first = strikes_back.then(|| who_is_first(views, setting, findings));
        let ([attacker, defender], [attack, reply]) = (units, attacks);
        Some(Self {
            sides: [Side::check(attacker, attack, findings), Side::check(defender, reply, findings)],
            setting,
            refusals,
            first,
        })
    }

    pub fn run(&self, flow: Flow<()>) {
        let [attacker, defender] = self.sides.each_ref().map(|side| &side.unit);
        let flow = judge(flow, attacker.side, &self.refusals)
            .report(FIRST, |()| self.first.map(|(first, _)| [Fighter::Attacker, Fighter::Defender][first]));
        let mut flow = flow.step(|(), dice| {
            if !self.refusals.is_empty() {
                self.sides[0]
                    .attack
                    .iter()
                    .flat_map(|attack| &attack.left_out)
                    .try_for_each(|entry| dice.tell(|| entry.clone()))?;
            } else if let Some((first, why)) = self.first {
                let side = self.sides[first].unit.side;
                dice.tell(|| Entry::new("order", side, format!("The {side} fights first, {why}")))?;
            }
            Ok([attacker.sent(), defender.sent()])
        });
        let attacks = Attacks::default();
        for by in self.first.map_or(vec![0], |(first, _)| vec![first, 1 - first]) {
            flow = self.strike(flow, by, &attacks);
        }
        let flow = defender
            .report(flow, |lost| &lost[1])
            .report(CHARACTERS_SLAIN, |lost| defender.characters_slain(&lost[1]))
            .report(BATTLE_SHOCK_DUE, |lost| defender.is_battle_shock_due(&lost[1]))
            .report(ATTACKER_WOUNDS_LOST, |lost| attacker.wounds_lost(&lost[0]))
            .report(ATTACKER_CASUALTIES, |lost| attacker.casualties(&lost[0]))
            .report(ATTACKER_DESTROYED, |lost| attacker.is_destroyed(&lost[0]))
            .report(ATTACKER_POINTS_LOST, |lost| attacker.points_lost(&lost[0]));
        let flow = self.sides[1].demise.report(flow, EXPLODES, defender, |lost| &lost[1]);
        let flow = self.sides[0].demise.report(flow, ATTACKER_EXPLODES, attacker, |lost| &lost[0]);
        flow.show(AFTER[0], |lost| attacker.after(&lost[0]))
            .show(AFTER[1], |lost| defender.after(&lost[1]))
            .summarise(|lost, outcome| self.summary(lost, outcome));
    }

    /// One side's attack and its hazard rolls. The outcome's totals are the attacker's.
    fn strike<'r, 'a>(&self, mut flow: Flow<'r, 'a, Losses>, by: usize, attacks: &Attacks) -> Flow<'r, 'a, Losses> {
        let (side, target) = (&self.sides[by], &self.sides[1 - by].unit);
        let key = |lost: &Losses| {
            let mut lost = *lost;
            lost[by] = if side.feels_wounds { lost[by] } else { side.unit.in_whole_models(&lost[by]) };
            let is_on =
                self.refusals.is_empty() && !side.unit.is_destroyed(&lost[by]) && !target.is_destroyed(&lost[1 - by]);
            is_on.then_some(lost)
        };
        let resolve = |lost: &Losses, flow: Flow<'r, 'a, ()>, tallies: &Tallies| {
            let findings = &mut Findings::default();
            let ready = self.attack(by, lost, attacks, findings);
            (ready.0.resolve(flow.visit(|(), dice| dice.pay_for_rules(findings)), target, tallies, &ready.1), ready)
        };
        let tallies = Tallies::new(&mut flow, if by == 0 { &TOTALS } else { &[] }, |flow, _, tallies| {
            let sum = |lost: &Option<Losses>, flow: Flow<'r, 'a, ()>| match lost {
                Some(lost) => resolve(lost, flow, tallies).0.map(|&(_, sum)| sum),
                None => flow.map(|()| 0),
            };
            flow.call(key, sum, |_, &sum| sum)
        });
        let procedure = |lost: &Option<Losses>, flow: Flow<'r, 'a, ()>| {
            let Some(lost) = lost else { return flow.map(|()| (None, None)) };
            let (dealt, ready) = resolve(lost, flow, &tallies);
            let Some(mortal) = &side.mortal else { return dealt.map(|&(dealt, _)| (None, Some(dealt))) };
            let (bearers, counts): (Vec<usize>, Vec<i32>) = ready.0.hazardous.iter().copied().unzip();
            let hazard = HazardRoll {
                hazard: target.edition.hazards.hazardous,
                cause: "Hazardous weapons",
                rolls: counts.iter().sum(),
                bearers: &bearers,
            };
            let view = View { unit: &side.unit, lost: lost[by] };
            dealt.call(
                |_| (),
                |(), flow| hazard.suffer(hazard.roll(flow, view), view, mortal),
                |&(dealt, _), &own| (Some(own), Some(dealt)),
            )
        };
        let flow = flow.call(key, procedure, |lost, &(own, dealt)| {
            let mut lost = *lost;
            (lost[by], lost[1 - by]) = (own.unwrap_or(lost[by]), dealt.unwrap_or(lost[1 - by]));
            lost
        });
        tallies.report(flow)
    }

    /// The attack of side `by`, when the units have `lost` so much.
    fn attack(
        &self,
        by: usize,
        lost: &Losses,
        attacks: &Attacks,
        findings: &mut Findings,
    ) -> Rc<(Arc<Attack>, Rolled)> {
        let [own, target] = [by, 1 - by].map(|side| View { unit: &self.sides[side].unit, lost: lost[side] });
        let is_as_sent = target.lost == target.unit.sent()
            && own.unit.casualties(&own.lost) == 0
            && (!self.sides[by].feels_wounds || own.lost == own.unit.sent());
        let as_sent = self.sides[by].attack.clone().filter(|_| is_as_sent);
        let ready = || {
            Rc::new((
                as_sent.unwrap_or_else(|| Arc::new(Attack::new(own, target, self.setting, findings))),
                Rolled::new(),
            ))
        };
        Rc::clone(attacks.borrow_mut().entry((by, *lost)).or_insert_with(ready))
    }

    fn summary(&self, lost: &Losses, outcome: &Outcome) -> String {
        if !self.refusals.is_empty() {
            return refusal(&self.refusals);
        }
        let [attacker, defender] = self.sides.each_ref().map(|side| &side.unit);
        let totals = [
            (Total::Attacks, "attack"),
            (Total::Hits, "hit"),
            (Total::Wounds, "wound"),
            (Total::FailedSaves, "failed save"),
            (Total::MortalWounds, "mortal wound"),
        ];
        let totals = totals.map(|(total, noun)| (total, outcome.get(TOTALS[total as usize].1), noun));
        let totals = totals.into_iter().filter(|&(total, number, _)| total != Total::MortalWounds || number > 0);
        let notes = [
            Some(format!(
                "{}: {}",
                list(totals.map(|(_, number, noun)| count(number, noun))),
                defender.summary(&lost[1])
            )),
            Some(DeadlyDemise::note(outcome, EXPLODES).into()),
            (self.first.is_some() || lost[0] != attacker.sent())
                .then(|| format!(". The attacker: {}", attacker.summary(&lost[0]))),
            Some(DeadlyDemise::note(outcome, ATTACKER_EXPLODES).into()),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// The attacker is the unit whose turn it is.
fn who_is_first(views: [View; 2], setting: Setting, findings: &mut Findings) -> (usize, &'static str) {
    let [own, enemy] = [0, 1].map(|side| {
        let occasion = Occasion { setting, acting: true, weapon: None, enemy: Some(views[1 - side]) };
        let changes = views[side].changes_of_each(occasion, findings);
        views[side].unit.profile.charged || changes.iter().all(|changes| changes.has(Stat::FightsFirst))
    });
    match (own == enemy, views[0].unit.edition.active_player_fights_first) {
        (true, true) => (0, "as it is its turn"),
        (true, false) => (1, "as it is not its turn"),
        (false, _) => (enemy.into(), "as it alone has charged or has Fights First"),
    }
}
