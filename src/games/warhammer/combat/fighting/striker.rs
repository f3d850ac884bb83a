//! Makes a unit's or a character's attack groups from its profile and its rules.

use std::cmp::Reverse;

use super::attack_group::{Aim, AttackGroup, Attacks, AutomaticHits, InitiativeStep, Landing, Source, Who};
use crate::engine::Target;
use crate::games::Amount;
use crate::games::rules::{Changes, Held};
use crate::games::warhammer::combat::wounds::{Blow, ToHit, Wounding};
use crate::games::warhammer::edition::Whose;
use crate::games::warhammer::terms::{During, Facing, Role, Stance, Stat};
use crate::games::warhammer::unit::{Occasion, View};
use crate::input::Findings;

const HIGHEST_INITIATIVE: i32 = 10;
/// The most kinds of dice that a model rolls for its attacks or for its automatic hits.
const MOST_AMOUNTS: usize = 4;

pub struct Striker<'u> {
    pub own: View<'u>,
    pub enemy: View<'u>,
    pub aim: Aim,
    /// Its place in its unit, if it is a character.
    pub character: Option<usize>,
    /// Whether the unit's `extra_attacks` are made here.
    pub leads: bool,
    pub first_round: bool,
}

impl<'u> Striker<'u> {
    fn occasion(&self, during: During) -> Occasion {
        Occasion { first_round: self.first_round, ..Occasion::new(during) }
    }

    fn view(&self, part: usize, weapon: Option<&'u Held>) -> View<'u> {
        View { part: Some(part), weapon, ..self.own }
    }

    fn name(&self, view: View) -> String {
        let (title, part) = (&self.own.unit.title, view.part());
        let whose = if view.part == Some(0) && !(part.role == Role::Crew && self.own.unit.model.parts.len() > 1) {
            format!("the {title}")
        } else {
            format!("the {title}'s {}", if part.name.is_empty() { part.role.into() } else { &*part.name })
        };
        if self.enemy.unit.is_character { format!("{whose}, at the {}", self.enemy.unit.title) } else { whose }
    }

    /// Its impact hits, or its stomps. They have the Strength of the model's body, and owe nothing to its weapon.
    pub fn automatic(&self, during: During, findings: &mut Findings) -> Option<AttackGroup> {
        let (unit, impact) = (self.own.unit, during == During::ImpactHits);
        let (stat, ap) = if impact { (Stat::ImpactHits, Stat::ImpactAp) } else { (Stat::StompAttacks, Stat::StompAp) };
        let places =
            [unit.model.body].into_iter().chain((0..unit.model.parts.len()).filter(|&place| place != unit.model.body));
        let (view, changes) = places.map(|place| self.view(place, None)).find_map(|view| {
            let changes = view.changes(Some(self.enemy), self.occasion(during), findings);
            let has_any = changes.amounts(stat).any(|(_, amount)| amount.most() > 0);
            has_any.then_some((view, changes))
        })?;
        // The `ap` of a unit is its weapon's, but that of a split profile is the beast's own.
        let given = if view.part().role == Role::Mount { view.part().ap } else { 0 };
        let strength = Target::at_least("Strength", view.part().values.strength.unwrap_or(0));
        let hits = changes.amounts(stat).map(|(_, amount)| amount).take(MOST_AMOUNTS).collect();
        let (strikes_at, step, title) = match impact {
            true => (InitiativeStep::Impact, "impact_hits", "Impact hits"),
            false if changes.has(Stat::AlwaysStrikesLast) => (InitiativeStep::Last, "stomp_hits", "Stomps"),
            false => (InitiativeStep::Stomps, "stomp_hits", "Stomps"),
        };
        let braced = (impact && self.enemy.unit.has_stance(Stance::Braced)).into();
        let blow = Blow::new(unit.side, self.occasion(during), strength, (given, ap), changes);
        let source = Source::Automatic(AutomaticHits { step, title, hits, braced, basis: None });
        Some(self.automatic_group(self.name(view), strikes_at, source, (&blow, Some(view)), findings))
    }

    /// The automatic hits of spears that are At the Ready.
    pub fn ready_spears(&self, findings: &mut Findings) -> Option<AttackGroup> {
        let unit = self.own.unit;
        let whose = match unit.edition.ready_strength {
            _ if !unit.has_stance(Stance::AtTheReady) || self.character.is_some() => return None,
            Whose::Charger => self.enemy.unit,
            Whose::Defender => unit,
        };
        let strength = Target::at_least("Strength", whose.model.values.toughness.unwrap_or(0));
        let blow =
            Blow::new(unit.side, self.occasion(During::ImpactHits), strength, (0, Stat::ImpactAp), Changes::default());
        let hits = vec![Amount::fixed(1)];
        let source = Source::Automatic(AutomaticHits {
            step: "impact_hits",
            title: "Impact hits",
            hits,
            braced: 0,
            basis: Some("ready_strength"),
        });
        Some(self.automatic_group(
            format!("the {}'s ready spears", unit.title),
            InitiativeStep::Impact,
            source,
            (&blow, None),
            findings,
        ))
    }

    fn automatic_group(
        &self,
        name: String,
        strikes_at: InitiativeStep,
        source: Source,
        (blow, view): (&Blow, Option<View>),
        findings: &mut Findings,
    ) -> AttackGroup {
        AttackGroup {
            aim: self.aim.clone(),
            who: self.character.map_or(Who::Others, Who::Character),
            each: 1,
            name,
            strikes_at,
            timing: if strikes_at == InitiativeStep::Impact { "impact hits" } else { "stomps" }.into(),
            workings: blow.workings(),
            wounding: Wounding::new(blow, view, self.enemy, findings),
            source,
            side: blow.side,
        }
    }

    /// A group for each weapon of each part of its models.
    pub fn attacks(&self, findings: &mut Findings) -> Vec<AttackGroup> {
        let (unit, mut groups) = (self.own.unit, Vec::new());
        let fighting = unit.model.parts.iter().enumerate().filter(|(_, part)| part.values.attacks.is_some());
        for (place, part) in fighting {
            let changes = |weapon, findings: &mut Findings| {
                let view = self.view(place, weapon);
                (view, view.changes(Some(self.enemy), self.occasion(During::Attacks), findings))
            };
            let (mut extras, mut diverted) = (Vec::new(), 0);
            for weapon in &part.extra_weapons {
                let (view, changes) = changes(Some(weapon), findings);
                let Amount { plus, dice, .. } =
                    changes.best(Stat::WeaponAttacks).map_or(Amount::fixed(1), |(_, amount)| amount);
                let rolled = changes.best(Stat::WeaponAttacks).filter(|_| dice > 0).map(|(_, amount)| amount);
                diverted += if changes.has(Stat::ReplacesAttacks) { plus } else { 0 };
                extras.push(self.attack_group(
                    view,
                    changes,
                    (Target::at_least("Attacks", plus), Vec::from_iter(rolled)),
                    true,
                    findings,
                ));
            }
            let (view, changes) = changes(unit.muster.weapons[place].as_ref(), findings);
            let printed = part.values.attacks.unwrap_or_default();
            let fixed = changes
                .change(Stat::Attacks, Target::at_least("Attacks", printed.plus))
                .plus("made with another weapon", -diverted);
            let base = changes.best(Stat::Attacks).map_or(printed, |(_, amount)| amount);
            let dice = changes
                .added(Stat::Attacks)
                .map(|(_, amount)| amount)
                .chain([base])
                .filter(|amount| amount.dice > 0)
                .take(MOST_AMOUNTS)
                .collect();
            groups.push(self.attack_group(view, changes, (fixed, dice), false, findings));
            groups.extend(extras);
        }
        groups.retain(|group| matches!(&group.source, Source::Attacks(own) if own.in_contact + own.extra > 0 || !own.dice.is_empty()));
        groups
    }

    fn attack_group(
        &self,
        view: View,
        changes: Changes,
        (attacks, dice): (Target, Vec<Amount>),
        is_extra: bool,
        findings: &mut Findings,
    ) -> AttackGroup {
        let (unit, part) = (view.unit, view.part());
        let strength = changes.change(Stat::Strength, Target::at_least("Strength", part.values.strength.unwrap_or(0)));
        let blow = Blow::new(unit.side, self.occasion(During::Attacks), strength, (part.ap, Stat::Ap), changes);
        let (changes, wounding) = (&blow.changes, Wounding::new(&blow, Some(view), self.enemy, findings));
        let who = match (self.character, view.part) {
            (Some(place), _) => Who::Character(place),
            _ if part.role == Role::Champion => Who::Champion,
            (None, Some(0)) => Who::Troopers,
            _ => Who::Others,
        };
        let is_main = view.part == Some(0) && !is_extra;
        let extra = changes
            .change(Stat::ExtraAttacks, Target::at_least("extra attacks", unit.profile.extra_attacks.unwrap_or(0)));
        let supporting =
            if is_main { (attacks.value + dice.len() as i32).clamp(0, unit.troops.supporting_attacks) } else { 0 };
        let (strikes_at, timing) = self.timing(view, changes);
        let changed = [&attacks, &extra]
            .into_iter()
            .filter(|number| !number.modifiers.is_empty())
            .map(|number| format!("; {}", number.working()));
        let weapon = view.weapon.filter(|_| !view.has_hand_weapon() || !unit.profile.equipment.is_empty());
        let workings = weapon
            .map(|weapon| format!("; with {}", weapon.row.name))
            .into_iter()
            .chain(changed)
            .chain([blow.workings()])
            .collect();
        let source = Source::Attacks(Attacks {
            in_contact: attacks.value.max(0),
            dice: dice.into_iter().map(|amount| Amount { plus: 0, ..amount }).collect(),
            supporting,
            extra: if is_main && self.leads { extra.value } else { 0 },
            to_hit: self.to_hit(view, changes, &wounding.defences),
        });
        AttackGroup {
            aim: self.aim.clone(),
            who,
            each: part.count,
            name: self.name(view),
            strikes_at,
            timing,
            workings,
            wounding,
            source,
            side: unit.side,
        }
    }

    fn to_hit(&self, view: View, changes: &Changes, defences: &Changes) -> Landing {
        let (unit, enemy, edition) = (view.unit, self.enemy.unit, &view.unit.edition);
        let skill = |view: View, printed: Option<i32>, changes: &Changes| {
            let skill = changes.change(Stat::WeaponSkill, Target::at_least("Weapon Skill", printed.unwrap_or(0)));
            let skill = skill
                .no_lower_than(printed.unwrap_or(0).min(1), "as it goes no lower")
                .no_higher_than(10, "as it goes no higher");
            match edition.fear.and_then(|fear| fear.weapon_skill).filter(|_| view.mood.afraid) {
                Some(most) => skill.no_higher_than(most, "Fear"),
                None => skill,
            }
        };
        let (own, theirs) = (
            skill(view, view.part().values.weapon_skill, changes),
            skill(self.enemy, enemy.model.values.weapon_skill, defences),
        );
        match changes.rule(Stat::HitsAutomatically) {
            Some(rule) => return Landing::AllHit(rule.into()),
            None if own.value == 0 => return Landing::AllMiss("Weapon Skill 0"),
            None if theirs.value == 0 => return Landing::AllHit("against Weapon Skill 0".into()),
            None => {}
        }
        let penalty = |applies: bool| if applies { edition.brace_penalty } else { 0 };
        let needed = Target::at_least("chart", edition.to_hit.needs(own.value, theirs.value))
            .plus("braced enemy", penalty(enemy.has_stance(Stance::Braced)))
            .plus("failed to brace", penalty(unit.has_stance(Stance::BraceFailed)))
            .plus("modifier", -unit.profile.to_hit_modifier.unwrap_or(0))
            .plus("Fear", edition.fear.filter(|_| view.mood.afraid).map_or(0, |fear| fear.to_hit_penalty));
        let mut to_hit = ToHit::new(unit.side, "attack", changes.modify(Stat::ToHitModifier, -1, needed), changes);
        let words = |skill: &Target| {
            if skill.modifiers.is_empty() {
                skill.value.to_string()
            } else {
                format!("{} ({})", skill.value, skill.working())
            }
        };
        to_hit.note.insert_str(0, &format!(" for Weapon Skill {} against {}", words(&own), words(&theirs)));
        let initiative = |printed: Option<i32>, changes: &Changes| {
            changes.change(Stat::Initiative, Target::at_least("", printed.unwrap_or(0))).value
        };
        let is_as_quick =
            initiative(view.part().values.initiative, changes) >= initiative(enemy.model.values.initiative, defences);
        if let Some(rule) = always_first(changes).filter(|_| is_as_quick && always_first(defences).is_none()) {
            to_hit.rerolls.failures = Some(rule.into());
        }
        Landing::Rolled(to_hit)
    }

    fn timing(&self, view: View, changes: &Changes) -> (InitiativeStep, String) {
        match (
            changes.rule(Stat::StrikesAfterStomps),
            changes.rule(Stat::AlwaysStrikesFirst),
            changes.rule(Stat::AlwaysStrikesLast),
        ) {
            (Some(rule), ..) => return (InitiativeStep::AfterStomps, rule.into()),
            (None, Some(rule), None) => return (InitiativeStep::First, rule.into()),
            (None, None, Some(rule)) => return (InitiativeStep::Last, rule.into()),
            _ => {}
        }
        let base = match (changes.rule(Stat::StrikeFirst), changes.rule(Stat::StrikeLast)) {
            (Some(rule), None) => Target::at_least(format!("{rule}, so Initiative"), HIGHEST_INITIATIVE),
            (None, Some(rule)) => Target::at_least(format!("{rule}, so Initiative"), 1),
            _ => Target::at_least("Initiative", view.part().values.initiative.unwrap_or(0)),
        };
        let (status, least) = (view.unit.now.status, base.value.min(1));
        let bonus = view.unit.edition.charge_initiative.filter(|_| status.charged).map_or(0, |most| {
            let most = if view.facing == Facing::Front { most.front } else { most.flank_or_rear };
            most.min(status.charge_distance.unwrap_or_default().0 as i32)
        });
        let initiative = changes.change(Stat::Initiative, base).plus("for its charge", bonus);
        let initiative = initiative
            .no_lower_than(least, "as it goes no lower")
            .no_higher_than(HIGHEST_INITIATIVE, "as it goes no higher");
        (InitiativeStep::Initiative(Reverse(initiative.value)), initiative.working().to_string())
    }
}

fn always_first(changes: &Changes) -> Option<&str> {
    changes.rule(Stat::AlwaysStrikesFirst).filter(|_| !changes.has(Stat::AlwaysStrikesLast))
}
