//! The units in a combat, who touches whom, and every group of attacks that they may make.

use super::attack_group::{Aim, AttackGroup};
use super::fighting_ranks::Edge;
use super::losses::MOST_SLOTS;
use super::moods::MoodTests;
use super::striker::Striker;
use crate::games::rules::Changes;
use crate::games::warhammer::combat::morale::BreakTest;
use crate::games::warhammer::terms::{During, Facing, FormationKind, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Mood, Occasion, View};
use crate::input::{Findings, pointer};

pub const ATTACKER: usize = 0;
pub const DEFENDER: usize = 1;

/// An attacker and a defender that touch.
#[derive(Clone, Copy)]
pub struct Contact {
    /// Their places in the combat.
    pub units: [usize; 2],
    /// The side with which each touches the other.
    pub facings: [Facing; 2],
}

/// A place where a side is struck. Each contact is one on both sides, and those come first.
#[derive(Clone, Copy)]
pub struct Slot {
    pub unit: usize,
    pub character: Option<usize>,
}

/// A unit, with what its rules make of this round.
pub struct Party {
    pub unit: CheckedUnit,
    pub side: usize,
    pub changes: Changes,
    pub mood_tests: MoodTests,
    pub break_test: BreakTest,
}

pub struct Combat {
    /// The attackers, then the defenders.
    pub parties: Vec<Party>,
    pub contacts: Vec<Contact>,
    pub slots: [Vec<Slot>; 2],
    /// In the order in which they roll.
    pub groups: Vec<AttackGroup>,
    pub is_a_challenge: bool,
    /// The side of each unit that charged too short a way for its impact hits.
    pub too_near: Vec<&'static str>,
}

impl Combat {
    /// The first `attackers` of `units` are one side. Each unit is in some contact.
    pub fn new(
        mut units: Vec<CheckedUnit>,
        attackers: usize,
        mut contacts: Vec<Contact>,
        first_round: bool,
        findings: &mut Findings,
    ) -> Self {
        for contact in &mut contacts {
            for side in [ATTACKER, DEFENDER] {
                let [own, enemy] = [side, 1 - side].map(|side| contact.units[side]);
                let is_charged = units[enemy].now.status.charged && !units[own].now.status.charged;
                if units[own].formation().kind == FormationKind::Lance
                    && units[enemy].formation().kind != FormationKind::Skirmish
                    && (is_charged || contact.facings[side] != Facing::Front)
                {
                    units[own].blunt();
                }
                contact.facings[side] = units[own].facing(contact.facings[side]);
            }
        }
        let occasion = Occasion { first_round, ..Occasion::new(During::Round) };
        let prepare = |place: usize| {
            let (unit, side) = (&units[place], usize::from(place >= attackers));
            let touching: Vec<&Contact> = contacts.iter().filter(|contact| contact.units[side] == place).collect();
            let pairs: Vec<_> = touching.iter().map(|contact| contact.views(side, |place| &units[place])).collect();
            let mut fears = |&(own, enemy): &(View, View)| {
                unit.edition.fear.is_some() && own.changes(Some(enemy), occasion, findings).has(Stat::Fears)
            };
            let feared = touching
                .iter()
                .zip(&pairs)
                .filter(|(_, pair)| fears(pair))
                .map(|(contact, _)| contact.units[1 - side])
                .collect();
            let changes = View::against_all(&pairs, occasion, findings);
            (
                side,
                MoodTests::new(unit, &changes, &pairs, (feared, first_round), findings),
                BreakTest::new(unit, &pairs, findings),
                changes,
            )
        };
        let prepared: Vec<_> = (0..units.len()).map(prepare).collect();
        let parties = units
            .into_iter()
            .zip(prepared)
            .map(|(unit, (side, mood_tests, break_test, changes))| Party {
                unit,
                side,
                changes,
                mood_tests,
                break_test,
            })
            .collect();
        let mut combat = Self {
            parties,
            contacts,
            slots: Default::default(),
            groups: Vec::new(),
            is_a_challenge: false,
            too_near: Vec::new(),
        };
        combat.slots = [ATTACKER, DEFENDER].map(|side| combat.find_slots(side, findings));
        for by in [ATTACKER, DEFENDER] {
            for contact in 0..combat.contacts.len() {
                let (groups, is_too_near) = combat.groups_of(by, contact, first_round, findings);
                combat.groups.extend(groups);
                combat.too_near.extend(is_too_near.then_some(combat.unit(combat.contacts[contact].units[by]).side));
            }
        }
        combat.groups.sort_by_key(|group| group.strikes_at);
        combat
    }

    /// The same between two models, who fear nothing and whose Wounds past the last one count.
    pub fn into_challenge(mut self) -> Self {
        for group in &mut self.groups {
            let limits = &mut group.wounding.damage.limits;
            (limits.overkill, limits.most) = (true, limits.most + self.parties[0].unit.edition.overkill_limit);
        }
        Self { is_a_challenge: true, ..self }
    }

    pub fn unit(&self, place: usize) -> &CheckedUnit {
        &self.parties[place].unit
    }

    /// The places of a side's units.
    pub fn places(&self, side: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.parties.len()).filter(move |&place| self.parties[place].side == side)
    }

    /// The unit or the character that is struck in a slot.
    pub fn target(&self, slot: Slot) -> &CheckedUnit {
        let unit = self.unit(slot.unit);
        slot.character.map_or(unit, |place| &unit.characters[place])
    }

    /// The edge with which a side's unit fights in one contact.
    pub fn edge(&self, side: usize, contact: usize) -> Edge {
        let Contact { units, facings } = self.contacts[contact];
        let own = (0..self.contacts.len()).filter(|&other| self.contacts[other].units[side] == units[side]);
        let is_on = |facing: Facing| move |&other: &usize| self.contacts[other].facings[side] == facing;
        let alike: Vec<usize> = own.clone().filter(is_on(facings[side])).collect();
        // Two enemies in its flanks are taken to have one each.
        let edges = if facings[side] == Facing::Flank { 2 } else { 1 };
        let place = alike.iter().position(|&other| other == contact).unwrap_or(0) as i32;
        Edge {
            facing: facings[side],
            share: (place / edges, (alike.len() as i32 + edges - 1 - place % edges) / edges),
            leads: own.min_by_key(|&other| self.precedence(side, other)) == Some(contact),
        }
    }

    /// A unit's models fight to its front if they can, else to its rear, and else to a flank.
    pub fn precedence(&self, side: usize, contact: usize) -> (usize, usize) {
        let facing = self.contacts[contact].facings[side];
        ([Facing::Front, Facing::Rear].iter().take_while(|&&other| other != facing).count(), contact)
    }

    fn find_slots(&self, side: usize, findings: &mut Findings) -> Vec<Slot> {
        let mut slots: Vec<Slot> =
            self.contacts.iter().map(|contact| Slot { unit: contact.units[side], character: None }).collect();
        for unit in self.places(side) {
            for (place, character) in self
                .unit(unit)
                .characters
                .iter()
                .enumerate()
                .filter(|(_, one)| one.profile.attacked_by.unwrap_or(0) > 0)
            {
                if slots.len() == MOST_SLOTS {
                    let detail = format!(
                        "A side can be struck in {MOST_SLOTS} places, counting each contact and each such character. Leave it out."
                    );
                    findings.fault(&pointer(&character.at, "attacked_by"), detail);
                } else {
                    slots.push(Slot { unit, character: Some(place) });
                }
            }
        }
        slots
    }

    /// The groups of one side's unit in one contact, for each mood that it can be in. With them, whether it charged too
    /// short a way for its impact hits.
    fn groups_of(
        &self,
        by: usize,
        contact: usize,
        first_round: bool,
        findings: &mut Findings,
    ) -> (Vec<AttackGroup>, bool) {
        let (mut groups, mut is_too_near) = (Vec::new(), false);
        let (own, enemy) = self.contacts[contact].views(by, |place| self.unit(place));
        let [unit, other] = [by, 1 - by].map(|side| self.contacts[contact].units[side]);
        let (leads, fear) = (self.edge(by, contact).leads, own.unit.edition.fear);
        let fears_it = self.parties[unit].mood_tests.fear.as_ref().is_some_and(|(_, feared)| feared.contains(&other));
        // Only where Fear lowers Weapon Skill does a unit's mood change the blows that it suffers.
        let (lowers_skill, all) = (fear.is_some_and(|fear| fear.weapon_skill.is_some()), 0..i32::MAX);
        let theirs: Vec<Option<Mood>> = if lowers_skill {
            self.parties[other].mood_tests.moods().into_iter().map(Some).collect()
        } else {
            vec![None]
        };
        for (mood, their_mood) in self.parties[unit]
            .mood_tests
            .moods()
            .into_iter()
            .flat_map(|mood| theirs.iter().map(move |&theirs| (mood, theirs)))
        {
            let moods: Vec<_> = [(unit, mood)].into_iter().chain(their_mood.map(|mood| (other, mood))).collect();
            let own = View { mood: Mood { afraid: mood.afraid && (fears_it || lowers_skill), ..mood }, ..own };
            let enemy = View { mood: their_mood.unwrap_or_default(), ..enemy };
            let aim = |at: usize, models| Aim { by, from: contact, at, models, moods: moods.clone() };
            let troops = |at, models, enemy| Striker {
                own,
                enemy,
                aim: aim(at, models),
                character: None,
                leads: leads && at == contact,
                first_round,
            };
            let mut strikers = vec![troops(contact, all.clone(), enemy)];
            for (place, character) in own.unit.characters.iter().enumerate().filter(|_| leads) {
                let mut own = View { facing: own.facing, mood: own.mood, ..character.view() };
                // One who causes Fear is not cowed with his unit.
                own.mood.afraid &= own.changes(Some(enemy), Occasion::new(During::Round), findings).has(Stat::Fears);
                strikers.push(Striker { own, character: Some(place), ..troops(contact, all.clone(), enemy) });
            }
            for striker in &strikers {
                let impact =
                    own.unit.now.status.charged.then(|| striker.automatic(During::ImpactHits, findings)).flatten();
                is_too_near |= impact.is_some() && !own.unit.charged_far_enough();
                groups.extend(
                    impact.filter(|_| own.unit.charged_far_enough()).into_iter().chain(striker.ready_spears(findings)),
                );
            }
            let mut diverted = 0;
            for (at, &slot) in self.slots[1 - by]
                .iter()
                .enumerate()
                .filter(|(_, slot)| slot.unit == other && slot.character.is_some() && self.edge(1 - by, contact).leads)
            {
                let (character, start) = (self.target(slot), diverted);
                diverted += character.profile.attacked_by.unwrap_or(0);
                groups.extend(
                    troops(at, start..diverted, View { facing: enemy.facing, mood: enemy.mood, ..character.view() })
                        .attacks(findings),
                );
            }
            groups.extend(troops(contact, diverted..i32::MAX, enemy).attacks(findings));
            groups.extend(strikers[1..].iter().flat_map(|striker| striker.attacks(findings)));
            groups.extend(strikers.iter().filter_map(|striker| striker.automatic(During::Stomps, findings)));
        }
        (groups, is_too_near)
    }
}

impl Contact {
    /// A side's unit and its enemy, each as it touches the other.
    fn views<'u>(&self, side: usize, unit: impl Fn(usize) -> &'u CheckedUnit) -> (View<'u>, View<'u>) {
        let view = |side: usize| View { facing: self.facings[1 - side], ..unit(self.units[side]).view() };
        (view(side), view(1 - side))
    }
}
