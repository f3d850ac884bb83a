//! Attacks that are rolled together (a unit's own, its mounts', or impact hits), and when each group strikes.

use std::cmp::Reverse;

use super::fighting_ranks::Fighters;
use super::hits::{HitKind, HitStats, HitsOrWounds};
use super::to_hit::ToHit;
use super::wounding::Wounding;
use crate::engine::{Dice, Entry, Reading, Step, Target, d};
use crate::games::warhammer::edition::Whose;
use crate::games::warhammer::terms::{Rule, Stance};
use crate::games::warhammer::unit::{Amount, CheckedUnit, Facing, SpecialRules};
use crate::words::count;

const HIGHEST_INITIATIVE: i32 = 10;

/// When a group strikes. The lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InitiativeStep {
    Impact,
    First,
    Initiative(Reverse<i32>),
    Last,
}

pub struct AttackGroup {
    /// The side that strikes: `ATTACKER` or `DEFENDER`.
    pub by: usize,
    /// Whose attacks they are, for the trail.
    pub name: String,
    pub strikes_at: InitiativeStep,
    /// Why it strikes at that step, for the trail.
    pub timing: String,
    pub wounding: Wounding,
    source: Source,
    side: &'static str,
}

enum Source {
    /// `x` hits from each model in contact, less `braced` for each. `basis` names a doubtful rule that they rely on.
    Impact {
        x: Amount,
        braced: i32,
        basis: Option<&'static str>,
    },
    Attacks(ToHit, Attacks),
}

#[derive(Clone, Copy)]
struct Attacks {
    /// From each model in contact.
    in_contact: i32,
    /// From each other model that fights.
    supporting: i32,
    /// From the whole unit.
    extra: i32,
}

/// A unit's own profile or a split one.
struct Profile<'u> {
    name: String,
    stats: HitStats<'u>,
    weapon_skill: i32,
    initiative: i32,
    attacks: Attacks,
}

/// One unit in a fight, from which its attack groups are made.
pub struct Combatant<'u> {
    pub by: usize,
    pub unit: &'u CheckedUnit,
    pub enemy: &'u CheckedUnit,
    /// The enemy's facing that it attacks.
    pub facing: Facing,
    pub first_round: bool,
}

impl Combatant<'_> {
    pub fn groups(&self) -> Vec<AttackGroup> {
        let profiles = self.profiles();
        let impact = profiles.iter().find_map(|profile| self.impact(profile));
        let striking = profiles.iter().filter(|profile| profile.attacks.in_contact + profile.attacks.extra > 0);
        impact.into_iter().chain(self.ready_spears()).chain(striking.map(|profile| self.attacks(profile))).collect()
    }

    fn profiles(&self) -> Vec<Profile<'_>> {
        let CheckedUnit { profile: own, side, rules, split_rules, troops, .. } = self.unit;
        let attacks = own.attacks.unwrap_or(0);
        let main = Profile {
            name: format!("the {side}"),
            stats: HitStats { side, strength: own.strength.unwrap_or(0), ap: own.ap, rules },
            weapon_skill: own.weapon_skill.unwrap_or(0),
            initiative: own.initiative.unwrap_or(0),
            attacks: Attacks {
                in_contact: attacks,
                supporting: attacks.min(troops.supporting_attacks),
                extra: own.extra_attacks.unwrap_or(0),
            },
        };
        let splits = own.split_profiles.iter().zip(split_rules).map(|(split, rules)| Profile {
            name: format!("the {side}'s {}", split.name.as_deref().unwrap_or("mounts or crew")),
            stats: HitStats { side, strength: split.strength, ap: split.ap, rules },
            weapon_skill: split.weapon_skill,
            initiative: split.initiative,
            attacks: Attacks { in_contact: split.count * split.attacks, supporting: 0, extra: 0 },
        });
        [main].into_iter().chain(splits).collect()
    }

    fn automatic_hits(&self, name: String, stats: &HitStats, source: Source) -> AttackGroup {
        let wounding = Wounding::new(stats, HitKind::Impact, self.enemy);
        let (by, side) = (self.by, self.unit.side);
        AttackGroup {
            by,
            name,
            strikes_at: InitiativeStep::Impact,
            timing: "impact hits".into(),
            wounding,
            source,
            side,
        }
    }

    fn impact(&self, profile: &Profile) -> Option<AttackGroup> {
        let x = profile.stats.rules.amount(Rule::ImpactHits).filter(|_| self.unit.charged_far_enough())?;
        let braced = self.enemy.has_stance(Stance::Braced).into();
        Some(self.automatic_hits(profile.name.clone(), &profile.stats, Source::Impact { x, braced, basis: None }))
    }

    /// The automatic hits of spears that are At the Ready.
    fn ready_spears(&self) -> Option<AttackGroup> {
        let whose = match self.unit.edition.ready_strength {
            _ if !self.unit.has_stance(Stance::AtTheReady) => return None,
            Whose::Charger => self.enemy,
            Whose::Defender => self.unit,
        };
        let (side, strength) = (self.unit.side, whose.profile.toughness.unwrap_or(0));
        let source = Source::Impact { x: Amount::fixed(1), braced: 0, basis: Some("ready_strength") };
        let stats = HitStats { side, strength, ap: None, rules: &SpecialRules::default() };
        Some(self.automatic_hits(format!("the {side}'s ready spears"), &stats, source))
    }

    fn attacks(&self, profile: &Profile) -> AttackGroup {
        let (unit, enemy, rules) = (self.unit, self.enemy, profile.stats.rules);
        let (edition, skill) = (&unit.edition, enemy.profile.weapon_skill.unwrap_or(0));
        let penalty = |applies: bool| if applies { edition.brace_penalty } else { 0 };
        let needed = Target::at_least("chart", edition.to_hit.needs(profile.weapon_skill, skill))
            .plus("braced enemy", penalty(enemy.has_stance(Stance::Braced)))
            .plus("failed to brace", penalty(unit.has_stance(Stance::BraceFailed)))
            .plus("modifier", -unit.profile.to_hit_modifier.unwrap_or(0));
        let mut to_hit = ToHit::new(unit.side, "attack", needed, rules.has(Rule::PoisonedAttacks));
        to_hit.note.insert_str(0, &format!(" for Weapon Skill {} against {skill}", profile.weapon_skill));
        let is_faster = always_first(rules)
            && !always_first(&enemy.rules)
            && profile.initiative >= enemy.profile.initiative.unwrap_or(0);
        let rerolls =
            [(Rule::AlwaysStrikesFirst, is_faster), (Rule::Hatred, self.first_round && rules.has(Rule::Hatred))];
        to_hit.reroll = rerolls.into_iter().find(|&(_, applies)| applies).map(|(rule, _)| rule.name());

        let (strikes_at, timing) = self.timing(profile);
        let wounding = Wounding::new(&profile.stats, HitKind::Attacks(self.facing), enemy);
        let source = Source::Attacks(to_hit, profile.attacks);
        AttackGroup { by: self.by, name: profile.name.clone(), strikes_at, timing, wounding, source, side: unit.side }
    }

    fn timing(&self, profile: &Profile) -> (InitiativeStep, String) {
        let (own, rules) = (&self.unit.profile, profile.stats.rules);
        match (rules.has(Rule::AlwaysStrikesFirst), rules.has(Rule::AlwaysStrikesLast)) {
            (true, false) => return (InitiativeStep::First, Rule::AlwaysStrikesFirst.name().into()),
            (false, true) => return (InitiativeStep::Last, Rule::AlwaysStrikesLast.name().into()),
            _ => {}
        }
        let base = match (rules.has(Rule::StrikeFirst), rules.has(Rule::StrikeLast)) {
            (true, false) => Target::at_least("Strike First, so Initiative", HIGHEST_INITIATIVE),
            (false, true) => Target::at_least("Strike Last, so Initiative", 1),
            _ => Target::at_least("Initiative", profile.initiative),
        };
        let bonus = self.unit.edition.charge_initiative.filter(|_| own.charged).map_or(0, |most| {
            let most = if self.facing == Facing::Front { most.front } else { most.flank_or_rear };
            most.min(own.charge_distance.unwrap_or_default().0 as i32)
        });
        let initiative = base.plus("for its charge", bonus).no_higher_than(HIGHEST_INITIATIVE, "as it goes no higher");
        (InitiativeStep::Initiative(Reverse(initiative.value)), initiative.working().to_string())
    }
}

fn always_first(rules: &SpecialRules) -> bool {
    rules.has(Rule::AlwaysStrikesFirst) && !rules.has(Rule::AlwaysStrikesLast)
}

impl AttackGroup {
    /// The number of its attacks, or of the models that make its impact hits.
    pub fn number(&self, fighters: Fighters) -> i32 {
        match self.source {
            Source::Impact { .. } => fighters.contact,
            Source::Attacks(..) if fighters.contact + fighters.supporting == 0 => 0,
            Source::Attacks(_, Attacks { in_contact, supporting, extra }) => {
                fighters.contact * in_contact + fighters.supporting * supporting + extra
            }
        }
    }

    pub fn most_hits(&self, number: i32) -> i32 {
        if let Source::Impact { x, .. } = self.source { number * x.most() } else { number }
    }

    /// The trail entry that shows how `number` is counted. `reasons` says which ranks fight.
    pub fn entry(&self, fighters: Fighters, reasons: &str) -> Entry {
        let (name, contact) = (&self.name, count(fighters.contact, "model"));
        let Source::Attacks(_, Attacks { in_contact, supporting, extra }) = self.source else {
            return Entry::new("impact", self.side, format!("Impact hits of {name}: {contact} in contact"));
        };
        let parts = [
            Some(format!("{contact} in contact × {in_contact}")),
            (fighters.supporting * supporting > 0).then(|| format!(" + {} more × {supporting}", fighters.supporting)),
            (extra > 0 && self.number(fighters) > 0).then(|| format!(" + {extra} extra")),
        ];
        let sum: String = parts.into_iter().flatten().collect();
        let reasons = if supporting > 0 { reasons } else { "" };
        Entry::new("attacks", self.side, format!("Attacks of {name}: {sum} = {}{reasons}", self.number(fighters)))
    }

    pub fn hits(&self, number: i32, dice: &mut Dice) -> Step<HitsOrWounds> {
        let (x, braced, basis) = match &self.source {
            _ if number == 0 => return Ok(HitsOrWounds::NONE),
            Source::Attacks(to_hit, _) => return to_hit.roll(number, dice),
            &Source::Impact { x, braced, basis } => (x, braced, basis),
        };
        if let Some(basis) = basis {
            dice.relies_on(basis);
        }
        let entry = || {
            let less = if braced > 0 { format!(", less {} for the brace", number * braced) } else { String::new() };
            Entry::new("impact_hits", self.side, format!("{number} × {x}{}{less}", x.note()))
        };
        let rolled = dice.pool(&d(6, |face| Reading::new("hits", x.read(face))), number * x.dice, 0, entry)?;
        let hits = (rolled + number * (x.plus - braced)).max(0);
        if x.dice == 0 {
            dice.tell(|| Entry { text: format!("{}: {}", entry().text, count(hits, "hit")), ..entry() })?;
        }
        dice.conclude(|_| count(hits, "hit"));
        Ok(HitsOrWounds::plain(hits))
    }
}
