//! A round of combat: both sides strike, the score is counted and the loser takes its break test.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Field, Flow, Outcome, Procedure};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::combat::fighting::{
    ATTACKER, CASUALTIES, Challenge, Combat, DEFENDER, Ending, Fight, LOST_BY, Memo, POINTS, Round, SCORES, WINNER,
    WOUNDS, contacts, first_round, need_to_fight,
};
use crate::games::warhammer::combat::morale::result_words;
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{Facing, MoraleResult};
use crate::games::warhammer::unit::{CheckedUnit, LAYOUTS, Unit};
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Side};
use crate::input::{Findings, Layout};
use crate::words::{count, nth};

const NAMES: [&str; 2] = ["attacker", "defender"];
const RESULT: Field<MoraleResult> = Field::scalar(
    "result",
    "What becomes of the loser, or the worst that becomes of any of its units. A draw has `no_test`.",
);
const BREAKS: [Field<bool>; 2] = [
    Field::scalar("attacker_breaks", "Whether the attacker, or any of `attackers`, breaks and flees."),
    Field::scalar("defender_breaks", "Whether the defender, or any of `defenders`, breaks and flees."),
];
const UNITS_BROKEN: Field<i32> =
    Field::scalar("units_broken", "With lists of units: how many of the loser's break.").optional();
const RESULTS: Field<Vec<MoraleResult>> =
    Field::<MoraleResult>::list("results", "With lists of units: what becomes of each of the loser's.").optional();
const AFTER: [Field<Unit>; 2] = [
    Field::object("attacker_after", "The attacker, or the first of them, as it now stands."),
    Field::object("defender_after", "The defender, or the first of them, as it now stands."),
];
const ALL_AFTER: [Field<Vec<Unit>>; 2] = [
    Field::<Unit>::list("attackers_after", "With lists of units: each attacker as it now stands.").optional(),
    Field::<Unit>::list("defenders_after", "With lists of units: each defender as it now stands.").optional(),
];
const CHALLENGE_AFTER: Field<Challenge> =
    Field::object("challenge_after", "The two models as they now stand.").optional();

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ClashInput {
    /// It fights to its own front. Each unit needs `models`, `width`, and its profile from Weapon Skill to Leadership.
    #[serde(skip_serializing_if = "Option::is_none")]
    attacker: Option<Unit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defender: Option<Unit>,
    /// In place of `attacker`. Each touches the defender that its `against` names, by default the first.
    #[schema(max_items = 4)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attackers: Vec<Unit>,
    /// In place of `defender`. One that no attacker touches, or that has `against`, touches an attacker in the same way.
    #[schema(max_items = 4)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    defenders: Vec<Unit>,
    /// The defender's side that the attacker touches.
    #[schema(default = "front")]
    facing: Facing,
    /// By default, whether a unit has charged or has a stance that lasts one round.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_round: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<Challenge>,
}

pub struct Clash {
    combat: Combat,
    challenge_combat: Option<Combat>,
    challenge: Option<Challenge>,
    has_lists: bool,
    refusals: Vec<Refusal>,
}

impl Definition for Clash {
    type Charts = Edition;
    type Input = ClashInput;

    const NAME: &str = "clash";
    const SUMMARY: &str = "Two units fight a round of combat, and the loser takes its break test";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        WOUNDS[DEFENDER].column,
        CASUALTIES[DEFENDER].column,
        WOUNDS[ATTACKER].column,
        CASUALTIES[ATTACKER].column,
        POINTS[DEFENDER].column,
        POINTS[ATTACKER].column,
        SCORES[ATTACKER].column,
        SCORES[DEFENDER].column,
        WINNER.column,
        LOST_BY.column,
        RESULT.column,
        BREAKS[ATTACKER].column,
        BREAKS[DEFENDER].column,
        UNITS_BROKEN.column,
        RESULTS.column,
        AFTER[ATTACKER].column,
        AFTER[DEFENDER].column,
        ALL_AFTER[ATTACKER].column,
        ALL_AFTER[DEFENDER].column,
        CHALLENGE_AFTER.column,
    ];
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] =
        &["result", "winner", "defender_casualties", "attacker_casualties", "defender_breaks", "attacker_breaks"];
    const LAYOUTS: &[Layout] = &LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "models": 15, "width": 5, "weapon_skill": 4, "strength": 4, "toughness": 4, "wounds": 1, "initiative": 2,
                "attacks": 1, "leadership": 7, "armour": "light", "shield": true, "standard_bearer": true,
                "charged": true, "charge_distance": 7,
            },
            "defender": {
                "models": 20, "width": 5, "weapon_skill": 3, "strength": 3, "toughness": 3, "wounds": 1, "initiative": 3,
                "attacks": 1, "leadership": 7, "armour": "light", "weapon": "spear", "musician": true,
            },
        })
    }

    fn check(input: &mut ClashInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let has_lists = !input.attackers.is_empty() || !input.defenders.is_empty();
        let attackers = check_side(NAMES[ATTACKER], input.attacker.as_mut(), &mut input.attackers, edition, findings);
        let defenders = check_side(NAMES[DEFENDER], input.defender.as_mut(), &mut input.defenders, edition, findings);
        let (sides, units) = (attackers.as_ref()?.len(), attackers?.into_iter().chain(defenders?).collect::<Vec<_>>());
        need_to_fight(&units, sides, findings);
        let first_round = first_round(&units, input.first_round, findings);
        let contacts = contacts(&units, sides, input.facing, findings)?;
        let refusals = units.iter().flat_map(|unit| {
            [(unit.profile.is_destroyed(), Refusal::Destroyed), (unit.profile.fleeing, Refusal::Fleeing)]
        });
        let (refusals, first) = (among(refusals), contacts[0]);
        let challenge_combat = input.challenge.as_mut().and_then(|challenge| {
            challenge.check(first.units.map(|place| &units[place]), first, first_round, findings)
        });
        let combat = Combat::new(units, sides, contacts, first_round, findings);
        Some(Self { combat, challenge_combat, challenge: input.challenge.clone(), has_lists, refusals })
    }
}

/// The units of the side called `name`, which is given as one unit or as a list.
fn check_side(
    name: &'static str,
    one: Option<&mut Unit>,
    all: &mut [Unit],
    edition: &Arc<Edition>,
    findings: &mut Findings,
) -> Option<Vec<CheckedUnit>> {
    let (at, is_several) = (format!("/input/{name}"), all.len() > 1);
    let check = |(index, unit): (usize, &mut Unit)| {
        let mut unit = unit.check(name, &format!("{at}s/{index}"), edition, findings);
        if is_several {
            unit.title = format!("{} {name}", nth(index));
        }
        unit
    };
    match (one, all.is_empty()) {
        (None, false) => return Some(all.iter_mut().enumerate().map(check).collect()),
        (Some(unit), true) => return Some(vec![unit.check(name, &at, edition, findings)]),
        (Some(_), false) => findings.fault(&at, format!("`{name}` and `{name}s` exclude each other. Keep one.")),
        (None, true) => {
            findings.fault(&at, format!("`{name}` is required. Give it an object, or give a list in `{name}s`."))
        }
    }
    None
}

impl Clash {
    fn summary(&self, ending: &Ending, outcome: &Outcome) -> String {
        let end = match ending.loser() {
            _ if !self.refusals.is_empty() => return refusal(&self.refusals),
            None if ending.result() == MoraleResult::WipedOut => "both are wiped out".into(),
            None => "a draw".into(),
            Some(loser) => {
                let units = self.combat.places(loser).map(|place| self.combat.unit(place)).zip(ending.results(loser));
                units
                    .map(|(unit, result)| format!("the {} {}", unit.title, result_words(result, &unit.edition)))
                    .collect::<Vec<_>>()
                    .join(", and ")
            }
        };
        let ([own, enemy], [first, second]) =
            (CASUALTIES.map(|field| outcome.get(field)), SCORES.map(|field| outcome.get(field)));
        format!("The attacker slays {} and loses {own}, scoring {first} to {second}: {end}", count(enemy, "model"))
    }
}

impl Procedure for Clash {
    fn run(&self, flow: Flow<()>) {
        let (combat, allowed, rolling) = (&self.combat, self.refusals.is_empty(), flow.is_rolling());
        let is_exact = |side: usize| {
            let mut parties = combat.places(side).map(|place| &combat.parties[place]);
            parties.any(|party| party.break_test.can_wound() || (party.unit.has_points() && flow.wants(POINTS[side])))
        };
        let before = |combat: &Combat| combat.parties.iter().map(|party| party.unit.now.lost).collect::<Vec<_>>();
        let (memo, challenge) =
            (Memo::new(combat), self.challenge_combat.as_ref().map(|combat| (combat, Memo::new(combat))));
        let round = Round::new(
            Fight::new(combat, &memo, before(combat), [ATTACKER, DEFENDER].map(is_exact), rolling),
            challenge.as_ref().map(|(combat, memo)| Fight::new(combat, memo, before(combat), [true; 2], rolling)),
        );
        let flow = judge(flow, NAMES[ATTACKER], &self.refusals);
        let broken = |ending: &Ending, side| {
            ending.results(side).filter(|&result| result == MoraleResult::Breaks).count() as i32
        };
        let after = |ending: &Ending, side: usize| -> Vec<Unit> {
            let after = |place: usize| if allowed { round.after(ending, place) } else { combat.unit(place).now };
            combat.places(side).map(|place| combat.unit(place).after(after(place))).collect()
        };
        let results = |ending: &Ending| {
            ending.loser().map_or(Vec::new(), |side| ending.results(side).take(combat.places(side).count()).collect())
        };
        if allowed { round.run(flow) } else { round.skip(flow) }
            .report(RESULT, Ending::result)
            .report(BREAKS[ATTACKER], |ending| broken(ending, ATTACKER) > 0)
            .report(BREAKS[DEFENDER], |ending| broken(ending, DEFENDER) > 0)
            .report(UNITS_BROKEN, |ending| self.has_lists.then(|| broken(ending, ATTACKER) + broken(ending, DEFENDER)))
            .show(RESULTS, |ending| self.has_lists.then(|| results(ending)))
            .show(AFTER[ATTACKER], |ending| after(ending, ATTACKER).swap_remove(0))
            .show(AFTER[DEFENDER], |ending| after(ending, DEFENDER).swap_remove(0))
            .show(ALL_AFTER[ATTACKER], |ending| self.has_lists.then(|| after(ending, ATTACKER)))
            .show(ALL_AFTER[DEFENDER], |ending| self.has_lists.then(|| after(ending, DEFENDER)))
            .show(CHALLENGE_AFTER, |_| {
                let fought = self.challenge_combat.as_ref().zip(round.challenge_lost());
                fought.map(|(combat, lost)| Challenge::after(combat, lost)).or(self.challenge.clone())
            })
            .summarise(|ending, outcome| self.summary(ending, outcome));
    }
}
