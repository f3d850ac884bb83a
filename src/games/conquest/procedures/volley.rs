//! A volley: range, sight and aim, and then the same rolls as any other attack.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Entry, Flow, Procedure};
use crate::games::conquest::combat::{
    AttackAction, AttackRefusal, AttackSequence, Bonus, Damage, Matchup, ONE_TARGET, SIDES, Shots, ToHit, refusals,
};
use crate::games::conquest::edition::{ArcingFire, Edition};
use crate::games::conquest::regiment::{Action, Facing, REGIMENT_LAYOUT, Regiment, Rule, Stat};
use crate::games::verdict::among;
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Inches, Side};
use crate::input::{Findings, Layout, NoticeCode};

const MURDEROUS_RANGE: f64 = 12.0;

#[derive(Deserialize, Serialize, ToSchema)]
pub struct VolleyInput {
    /// Needs `stands`, `volley` and Barrage.
    attacker: Regiment,
    /// Needs `stands`, `wounds` and `defence`.
    defender: Regiment,
    /// The defender's side that is shot at.
    #[schema(default = "front")]
    facing: Facing,
    /// The front-rank stands that have range and a clear line. By default all the attacker's stands.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    shooting_stands: Option<i32>,
    /// Inches to the target, to be measured against the range in the Barrage's bracket.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Inches>,
    /// In place of `distance`, or where the Barrage has no range. With neither, the target is beyond half range.
    #[serde(skip_serializing_if = "Option::is_none")]
    within_half_range: Option<bool>,
    /// Whether the regiment has used Take Aim.
    #[schema(default = false)]
    aimed: bool,
    /// Whether terrain obscures the target.
    #[schema(default = false)]
    cover: bool,
    #[schema(default = true)]
    line_of_sight: bool,
}

pub struct Volley(AttackAction);

impl Definition for Volley {
    type Charts = Edition;
    type Input = VolleyInput;

    const NAME: &str = "volley";
    const SUMMARY: &str = "A regiment shoots: hits, defence and casualties";
    const OUTCOME: &[Column] = &ONE_TARGET;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed", "hits"];
    const LAYOUTS: &[Layout] = &[REGIMENT_LAYOUT];

    fn example() -> Value {
        json!({
            "attacker": {"stands": 3, "volley": 2, "special_rules": ["Barrage (2) (20\", Armor Piercing (1))", "Leader"]},
            "defender": {"stands": 3, "wounds": 4, "resolve": 2, "defence": 2, "special_rules": ["Shield"]},
            "distance": 9, "aimed": true,
        })
    }

    fn check(input: &mut VolleyInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let attacker = input.attacker.check("/input/attacker", edition, findings);
        let defender = input.defender.check("/input/defender", edition, findings);
        let matchup = Matchup::new(Action::Volley, SIDES, [&attacker, &defender], input.facing, edition, findings);
        let (rules, volley) = (&matchup.attacking, &edition.volley);

        let within_half = input.is_within_half_range(&matchup, findings);
        let range_rule = rules.first_of(&[Rule::Longshot, Rule::CondensedPropellant]).filter(|_| !within_half);
        let effective = within_half || range_rule.is_some();
        let aim = rules.first_of(&[Rule::AimedShot, Rule::Deadshots]).or(input.aimed.then_some("Take Aim"));
        let arcing = !input.line_of_sight && aim.is_some() && rules.has(Rule::ArcingFire);
        let aim_bonus = aim.filter(|_| !(arcing && volley.arcing_fire == ArcingFire::LosesAim));
        let bombards = aim_bonus.is_some() && rules.has(Rule::Bombardment);
        let obscured = match input.cover && !rules.has(Rule::Sureshot) {
            true => Some("cover"),
            false => (volley.obscured_beyond_half_range && !effective).then_some("long range"),
        };
        let murderous = aim.is_some() && rules.has(Rule::MurderousVolley) && input.is_in_murderous_range(findings);

        let stands = input.shooting_stands(findings);
        let value = findings.need(attacker.profile.volley, &attacker.at, "volley");
        let damage = Damage::check(&matchup, murderous, findings);
        let shots = Shots { stands: stands?, bombards, effective, obscured }.count(&matchup, findings)?;
        let target = matchup
            .attacker
            .characteristic(Stat::Volley, "Volley", value?)
            .plus("Arcing Fire", -i32::from(arcing && volley.arcing_fire == ArcingFire::MinusOne));
        let bonus = aim_bonus
            .filter(|_| !bombards)
            .map(|source| Bonus { source, rerolls_sixes_from: volley.aim_rerolls_sixes_from });
        let to_hit = ToHit::shots(&matchup, target, bonus, effective, findings);

        let too_far = input.distance.zip(rules.range).is_some_and(|(distance, range)| distance.0 > range.0);
        let mut against = refusals(&matchup, findings);
        against.extend(among([
            (too_far, AttackRefusal::OutOfRange),
            (!input.line_of_sight && !arcing, AttackRefusal::NoLineOfSight),
        ]));
        let notes = [
            Some(format!("The target is {} half range", if within_half { "within" } else { "beyond" })),
            input.distance.zip(rules.range).map(|(distance, range)| format!(" ({distance} of {range})")),
            range_rule.map(|rule| format!(", but {rule} makes it Effective Range")),
            (input.cover && rules.has(Rule::Sureshot)).then(|| "; Sureshot ignores its cover".into()),
            arcing.then(|| "; Arcing Fire needs no line of sight".into()),
            (arcing && aim_bonus.is_none()).then(|| ", but aiming then adds nothing".into()),
            murderous.then(|| "; Murderous Volley causes morale tests".into()),
        ];
        let opening = Some(Entry::new("range", SIDES[0], notes.into_iter().flatten().collect::<String>()));
        let relies_on = among([(obscured.is_some(), "obscured_shots"), (!murderous, "no_morale_in_volleys")]);
        let attacks = vec![AttackSequence::new(&matchup, shots, Some(to_hit), damage?)];
        Some(Self(AttackAction { attacker, refusals: against, opening, relies_on, attacks, hits_back: None }))
    }
}

impl VolleyInput {
    fn shooting_stands(&mut self, findings: &mut Findings) -> Option<i32> {
        let stands = findings.need(self.attacker.stands, "/input/attacker", "stands")?;
        let shooting = *self.shooting_stands.get_or_insert(stands);
        if shooting > stands && !self.attacker.destroyed {
            let detail = format!("The attacker has {stands} stands. Give that number or fewer.");
            findings.fault("/input/shooting_stands", detail);
        }
        Some(shooting)
    }

    fn is_within_half_range(&self, matchup: &Matchup, findings: &mut Findings) -> bool {
        let rules = &matchup.attacking;
        let measured = self.distance.zip(rules.range).map(|(distance, range)| distance.0 <= range.0 / 2.0);
        match (measured, self.within_half_range) {
            (Some(measured), Some(given)) if measured != given => {
                findings.fault(
                    "/input/within_half_range",
                    "`distance` and the Barrage's range say otherwise. Remove this.",
                );
            }
            (None, None) if self.distance.is_some() && rules.has(Rule::Barrage) => {
                let detail =
                    r#"The Barrage has no range. Write it as `Barrage (3) (16")`, or give `within_half_range`."#;
                findings.fault("/input/distance", detail);
            }
            _ => {}
        }
        measured.or(self.within_half_range).unwrap_or(false)
    }

    fn is_in_murderous_range(&self, findings: &mut Findings) -> bool {
        if self.distance.is_none() {
            findings.notice(NoticeCode::NotApplied, "Murderous Volley acts only within 12 inches. Give `distance`.");
        }
        self.distance.is_some_and(|distance| distance.0 <= MURDEROUS_RANGE)
    }
}

impl Procedure for Volley {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
