//! Blows that are struck together: a unit's own, a mount's, or impact hits.

use std::cmp::Reverse;

use super::amount::Amount;
use super::attacks::Line;
use super::checked::Checked;
use super::edition::Whose;
use super::reaction::Stance;
use super::rule_table::Rule;
use super::special_rules::SpecialRules;
use super::strike::{Arms, Delivery, Split, Strike};
use super::to_hit::ToHit;
use super::troops::Facing;
use crate::engine::{Dice, Entry, Reading, Step, Target, d};
use crate::words::count;

const HIGHEST_INITIATIVE: i32 = 10;

/// When a group strikes. The lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    Impact,
    First,
    Initiative(Reverse<i32>),
    Last,
}

pub struct Group {
    /// The side that strikes: `ATTACKER` or `DEFENDER`.
    pub by: usize,
    /// Whose blows they are, in words.
    pub name: String,
    pub moment: Moment,
    /// Why it strikes then.
    pub pace: String,
    pub strike: Strike,
    source: Source,
    side: &'static str,
}

enum Source {
    /// `x` from each model in contact, less `braced` for each.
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
    arms: Arms<'u>,
    weapon_skill: i32,
    initiative: i32,
    attacks: Attacks,
}

/// One side of a fight.
pub struct Front<'u> {
    pub by: usize,
    pub unit: &'u Checked,
    pub enemy: &'u Checked,
    /// The enemy's side that it strikes.
    pub facing: Facing,
    pub first_round: bool,
}

impl Front<'_> {
    pub fn groups(&self) -> Vec<Group> {
        let profiles = self.profiles();
        let impact = profiles.iter().find_map(|profile| self.impact(profile));
        let striking = profiles.iter().filter(|profile| profile.attacks.in_contact + profile.attacks.extra > 0);
        impact.into_iter().chain(self.ready()).chain(striking.map(|profile| self.attacks(profile))).collect()
    }

    fn profiles(&self) -> Vec<Profile<'_>> {
        let Checked { profile: own, side, rules, split_rules, troops, .. } = self.unit;
        let attacks = own.attacks.unwrap_or(0);
        let main = Profile {
            name: format!("the {side}"),
            arms: Arms { side, strength: own.strength.unwrap_or(0), ap: own.ap, rules },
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
            arms: Arms { side, strength: split.strength, ap: split.ap, rules },
            weapon_skill: split.weapon_skill,
            initiative: split.initiative,
            attacks: Attacks { in_contact: split.count * split.attacks, supporting: 0, extra: 0 },
        });
        [main].into_iter().chain(splits).collect()
    }

    fn automatic(&self, name: String, arms: &Arms, source: Source) -> Group {
        let strike = Strike::new(arms, Delivery::Impact, self.enemy);
        let (by, side) = (self.by, self.unit.side);
        Group { by, name, moment: Moment::Impact, pace: "impact hits".into(), strike, source, side }
    }

    fn impact(&self, profile: &Profile) -> Option<Group> {
        let x = profile.arms.rules.amount(Rule::ImpactHits).filter(|_| self.unit.has_momentum())?;
        let braced = self.enemy.stands(Stance::Braced).into();
        Some(self.automatic(profile.name.clone(), &profile.arms, Source::Impact { x, braced, basis: None }))
    }

    fn ready(&self) -> Option<Group> {
        let whose = match self.unit.edition.ready_strength {
            _ if !self.unit.stands(Stance::AtTheReady) => return None,
            Whose::Charger => self.enemy,
            Whose::Defender => self.unit,
        };
        let (side, strength) = (self.unit.side, whose.profile.toughness.unwrap_or(0));
        let source = Source::Impact { x: Amount::fixed(1), braced: 0, basis: Some("ready_strength") };
        let arms = Arms { side, strength, ap: None, rules: &SpecialRules::default() };
        Some(self.automatic(format!("the {side}'s ready spears"), &arms, source))
    }

    fn attacks(&self, profile: &Profile) -> Group {
        let (unit, enemy, rules) = (self.unit, self.enemy, profile.arms.rules);
        let (edition, skill) = (&unit.edition, enemy.profile.weapon_skill.unwrap_or(0));
        let penalty = |applies: bool| if applies { edition.brace_penalty } else { 0 };
        let needed = Target::at_least("chart", edition.to_hit.needs(profile.weapon_skill, skill))
            .plus("braced enemy", penalty(enemy.stands(Stance::Braced)))
            .plus("failed to brace", penalty(unit.stands(Stance::BraceFailed)))
            .plus("modifier", -unit.profile.to_hit_modifier.unwrap_or(0));
        let mut to_hit = ToHit::new(unit.side, "attack", needed, rules.has(Rule::PoisonedAttacks));
        to_hit.note.insert_str(0, &format!(" for Weapon Skill {} against {skill}", profile.weapon_skill));
        let outpaces = always_first(rules)
            && !always_first(&enemy.rules)
            && profile.initiative >= enemy.profile.initiative.unwrap_or(0);
        let rerolls =
            [(Rule::AlwaysStrikesFirst, outpaces), (Rule::Hatred, self.first_round && rules.has(Rule::Hatred))];
        to_hit.reroll = rerolls.into_iter().find(|&(_, applies)| applies).map(|(rule, _)| rule.name());

        let (moment, pace) = self.pace(profile);
        let strike = Strike::new(&profile.arms, Delivery::Attacks(self.facing), enemy);
        let source = Source::Attacks(to_hit, profile.attacks);
        Group { by: self.by, name: profile.name.clone(), moment, pace, strike, source, side: unit.side }
    }

    fn pace(&self, profile: &Profile) -> (Moment, String) {
        let (own, rules) = (&self.unit.profile, profile.arms.rules);
        match (rules.has(Rule::AlwaysStrikesFirst), rules.has(Rule::AlwaysStrikesLast)) {
            (true, false) => return (Moment::First, Rule::AlwaysStrikesFirst.name().into()),
            (false, true) => return (Moment::Last, Rule::AlwaysStrikesLast.name().into()),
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
        (Moment::Initiative(Reverse(initiative.value)), initiative.working().to_string())
    }
}

fn always_first(rules: &SpecialRules) -> bool {
    rules.has(Rule::AlwaysStrikesFirst) && !rules.has(Rule::AlwaysStrikesLast)
}

impl Group {
    /// Its attacks, or the models that make its impact hits.
    pub fn number(&self, line: Line) -> i32 {
        match self.source {
            Source::Impact { .. } => line.contact,
            Source::Attacks(..) if line.contact + line.others == 0 => 0,
            Source::Attacks(_, Attacks { in_contact, supporting, extra }) => {
                line.contact * in_contact + line.others * supporting + extra
            }
        }
    }

    pub fn most_hits(&self, number: i32) -> i32 {
        if let Source::Impact { x, .. } = self.source { number * x.most() } else { number }
    }

    /// How its `number` comes about. `reasons` says which ranks fight.
    pub fn entry(&self, line: Line, reasons: &str) -> Entry {
        let (name, contact) = (&self.name, count(line.contact, "model"));
        let Source::Attacks(_, Attacks { in_contact, supporting, extra }) = self.source else {
            return Entry::new("impact", self.side, format!("Impact hits of {name}: {contact} in contact"));
        };
        let parts = [
            Some(format!("{contact} in contact × {in_contact}")),
            (line.others * supporting > 0).then(|| format!(" + {} more × {supporting}", line.others)),
            (extra > 0 && self.number(line) > 0).then(|| format!(" + {extra} extra")),
        ];
        let sum: String = parts.into_iter().flatten().collect();
        let reasons = if supporting > 0 { reasons } else { "" };
        Entry::new("attacks", self.side, format!("Attacks of {name}: {sum} = {}{reasons}", self.number(line)))
    }

    pub fn hits(&self, number: i32, dice: &mut Dice) -> Step<Split> {
        let (x, braced, basis) = match &self.source {
            _ if number == 0 => return Ok(Split::NONE),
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
        Ok(Split::plain(hits))
    }
}
