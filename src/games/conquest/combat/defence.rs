//! The defence roll: one die a hit, against the better of Defence and Evasion.

use super::matchup::Matchup;
use super::to_hit::Hits;
use crate::engine::{Dice, Die, Entry, Flow, Reading, Reroll, State, Step, Tally, Target, d};
use crate::games::conquest::edition::{CounterAttack, Deadly};
use crate::games::conquest::regiment::{Action, Facing, Rule, SpecialRules, Stat};
use crate::words::count;

/// The running tally of a defence roll. Tenacious and Brittle are used up die by die, so the solver's state need not
/// count the saves and the double wounds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Failures {
    wounds: i16,
    tenacious_left: i16,
    brittle_left: i16,
    hits_back: i16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Save {
    wounds: u8,
    /// Any 1 earns a Counter-Attack, even one that fails against Defence 0.
    counters: bool,
}

impl Tally<Save> for Failures {
    fn add(mut self, die: &Reading<Save>) -> Self {
        self.hits_back += i16::from(die.value.counters);
        match die.value.wounds {
            0 if self.brittle_left > 0 => (self.brittle_left, self.wounds) = (self.brittle_left - 1, self.wounds + 1),
            2 if self.tenacious_left > 0 => self.tenacious_left -= 1,
            wounds => self.wounds += i16::from(wounds),
        }
        self
    }
}

/// The result of attacks on a regiment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Inflicted {
    pub wounds: i32,
    /// Hits that the regiment has earned against its attacker.
    pub hits_back: i32,
}

pub struct Defence {
    side: &'static str,
    /// Defence against an ordinary hit, before Evasion is weighed.
    armour: Target,
    evasion: Target,
    /// Whether Linebreaker has cancelled a bonus.
    linebreaker: bool,
    /// The rule, Shield or Phalanx, that it loses for being struck in the flank or rear.
    front_only_rule: Option<&'static str>,
    /// The rule by which failures are two wounds, and whether that is all of them or only 6s.
    deadly: Option<(String, bool)>,
    /// The rule by which it must re-roll a 1 that saves.
    rerolls_ones: Option<String>,
    blessed: bool,
    untouchable: bool,
    tenacious: i16,
    /// The rule that makes it Tenacious against a volley.
    tenacious_from: Option<&'static str>,
    brittle: i16,
    counters: bool,
    rules: SpecialRules,
}

impl Defence {
    /// `None` if the defender has no `defence`.
    pub fn new(matchup: &Matchup) -> Option<Self> {
        let Matchup { defender, attacking: enemy, defending: own, facing, edition, .. } = matchup;
        let (shield, bastion) = (matchup.to_the_front(Rule::Shield), own.x(Rule::Bastion));
        let linebreaker = enemy.has(Rule::Linebreaker) && shield + bastion > 0;
        let armour = defender
            .characteristic(Stat::Defence, "Defence", defender.profile.defence?)
            .plus("Shield", if linebreaker { 0 } else { shield })
            .plus("Bastion", if linebreaker { 0 } else { bastion })
            .plus("Phalanx", matchup.to_the_front(Rule::Phalanx));
        let piercing = [Rule::Cleave, Rule::BrutalImpact, Rule::ArmorPiercing, Rule::Wedge]
            .into_iter()
            .filter(|&rule| rule != Rule::Wedge || matchup.attacker.profile.charged);
        let pierced = piercing.fold(armour.clone(), |armour, rule| armour.plus(rule.row().name, -enemy.x(rule)));
        let is_shot = matchup.action == Action::Volley;
        let pierced = matchup.attacker.changes.modify(Stat::ArmorPiercing, -i32::from(is_shot), pierced);
        let hardened = own.x(Rule::Hardened).min(armour.value - pierced.value).max(0);
        let armour = pierced.plus("Hardened", hardened).no_lower_than(0, "as no characteristic falls below 0");

        let mut rules = own.clone();
        let tenacious_from = own.first_of(&[Rule::TakeCover, Rule::Visage, Rule::VisageOfDeath]);
        rules.grant(Rule::Tenacious, tenacious_from.map_or(0, |_| 2));
        let brittle = own.has(Rule::Brittle) || (own.has(Rule::AnimateVessel) && edition.animate_vessel_is_brittle);
        let blades = enemy.first_of(&[Rule::DeadlyBlades, Rule::DeadlyShot]).and_then(|rule| match edition.deadly {
            Deadly::Sixes => Some((rule, false)),
            Deadly::AllOfLargerModels => (defender.profile.wounds > Some(1)).then_some((rule, true)),
        });
        let deadly = matchup.attacker.changes.rule(Stat::DoublesWounds).map(|rule| (rule, true)).or(blades);
        Some(Self {
            side: matchup.sides[1],
            armour: if enemy.has(Rule::Smite) { armour.no_higher_than(0, "Smite") } else { armour },
            evasion: defender.characteristic(Stat::Evasion, "Evasion", defender.profile.evasion),
            linebreaker,
            front_only_rule: own.first_of(&[Rule::Shield, Rule::Phalanx]).filter(|_| *facing != Facing::Front),
            deadly: deadly.map(|(rule, all)| (rule.into(), all)),
            rerolls_ones: defender.changes.rule(Stat::RerollsSavesOfOne).map(String::from),
            blessed: own.has(Rule::Blessed),
            untouchable: own.has(Rule::Untouchable),
            tenacious: rules.x(Rule::Tenacious) as i16,
            tenacious_from,
            brittle: match facing {
                Facing::Flank if brittle => 2,
                Facing::Rear if brittle => 4,
                _ => 0,
            },
            counters: own.has(Rule::CounterAttack) && edition.counter_attack == CounterAttack::OwnDefenceOnes,
            rules,
        })
    }

    pub fn roll<'r, 'a>(
        &self,
        flow: Flow<'r, 'a, Hits>,
        any_flawless: bool,
        count_hits_back: bool,
    ) -> Flow<'r, 'a, Inflicted> {
        let failures = self.add_failures(flow, |&hits| (hits, self.no_failures()), any_flawless, count_hits_back);
        self.count_wounds(failures, self.is_deadly())
    }

    pub fn no_failures(&self) -> Failures {
        Failures { wounds: 0, tenacious_left: self.tenacious, brittle_left: self.brittle, hits_back: 0 }
    }

    pub fn is_deadly(&self) -> bool {
        self.deadly.is_some()
    }

    /// Saves against the hits that `read` finds in a state, beside the failures so far.
    ///
    /// Ordinary saves and their re-rolls come first, then those against flawless hits. Stored records replay their dice
    /// in this order, so it must not change.
    pub fn add_failures<'r, 'a, S: State>(
        &self,
        flow: Flow<'r, 'a, S>,
        read: impl Fn(&S) -> (Hits, Failures),
        any_flawless: bool,
        count_hits_back: bool,
    ) -> Flow<'r, 'a, Failures> {
        let ordinary = |state: &S| {
            let (hits, failures) = read(state);
            (hits.plain, Failures { hits_back: failures.hits_back + hits.hits_back as i16, ..failures })
        };
        let mut last = Pool::new(self, "defence", "hit", self.armour.clone());
        let flow = if any_flawless {
            let bare = self.armour.clone().no_higher_than(0, "flawless hit");
            let first = std::mem::replace(&mut last, Pool::new(self, "flawless_defence", "flawless hit", bare));
            flow.pool(
                &first.die(count_hits_back),
                ordinary,
                |state, &failures| (read(state).0.flawless, failures),
                |state| first.entry(read(state).0.plain),
                |state, saves| saved(read(state).0.plain, saves),
            )
        } else {
            flow.map(ordinary)
        };
        flow.pour(
            &last.die(count_hits_back),
            |&pool| pool,
            |&(hits, _)| last.entry(hits),
            |&(hits, _), saves| saved(hits, saves),
        )
    }

    /// `is_deadly` is whether any of the failures may have been two wounds.
    pub fn count_wounds<'r, 'a>(&self, flow: Flow<'r, 'a, Failures>, is_deadly: bool) -> Flow<'r, 'a, Inflicted> {
        flow.step(|&failures, dice| self.apply_rules(failures, is_deadly, dice))
    }

    fn apply_rules(&self, failures: Failures, is_deadly: bool, dice: &mut Dice) -> Step<Inflicted> {
        let brittle_wounds = i32::from(self.brittle - failures.brittle_left);
        let doubles = i32::from(self.tenacious - failures.tenacious_left);
        self.rules.rely(dice);
        if is_deadly {
            let wounds = i32::from(failures.wounds) - brittle_wounds + 2 * doubles;
            let text = || format!("With those that count twice: {}", count(wounds, "wound"));
            dice.tell(|| Entry::new("double_wounds", self.side, text()))?;
        }
        if brittle_wounds > 0 {
            dice.tell(|| {
                Entry::new("brittle", self.side, format!("Brittle turns {} into wounds", count(brittle_wounds, "save")))
            })?;
        }
        let singles = i32::from(failures.tenacious_left.min(failures.wounds));
        let wounds = i32::from(failures.wounds) - singles;
        if doubles + singles > 0 {
            dice.tell(|| {
                let worst = if doubles > 0 { format!(", {doubles} of them worth two wounds") } else { String::new() };
                let from = self.tenacious_from.map(|rule| format!(", with {rule},")).unwrap_or_default();
                let (cancelled, left) = (count(doubles + singles, "failure"), count(wounds, "wound"));
                Entry::new(
                    "tenacious",
                    self.side,
                    format!("Tenacious ({}){from} cancels {cancelled}{worst}: {left} left", self.tenacious),
                )
            })?;
        }
        Ok(Inflicted { wounds, hits_back: failures.hits_back.into() })
    }
}

/// The saves against one kind of hit.
struct Pool<'d> {
    defence: &'d Defence,
    step: &'static str,
    noun: &'static str,
    armour: Target,
    target: Target,
}

impl<'d> Pool<'d> {
    fn new(defence: &'d Defence, step: &'static str, noun: &'static str, armour: Target) -> Self {
        let best = if defence.evasion.value > armour.value { defence.evasion.clone() } else { armour.clone() };
        // Unlike other tests, a 1 does not pass by itself.
        Self { defence, step, noun, armour, target: best.no_higher_than(5, "as a 6 always fails") }
    }

    fn die(&self, count_hits_back: bool) -> impl Die<Value = Save> {
        let Defence { ref deadly, ref rerolls_ones, blessed, untouchable, counters, .. } = *self.defence;
        let read = move |face| {
            let saved = self.target.passes(face);
            let reading = Reading::test(saved, "saved", "wound");
            let counters = face == 1 && counters && count_hits_back;
            match deadly {
                Some((_, all)) if face == 6 || (*all && !saved) => {
                    Reading::failure("two_wounds").with(Save { wounds: 2, counters })
                }
                _ => reading.with(Save { wounds: (!saved).into(), counters }),
            }
        };
        d(6, read).reroll(move |face| match face {
            _ if blessed && !self.target.passes(face) => Some(Reroll::Each("Blessed")),
            6 if untouchable => Some(Reroll::Each("Untouchable")),
            1 if self.target.passes(face) => rerolls_ones.as_deref().map(Reroll::Each),
            _ => None,
        })
    }

    fn entry(&self, hits: i32) -> Entry {
        let evasion = self.defence.evasion.value;
        let Defence { side, linebreaker, front_only_rule, ref deadly, ref rerolls_ones, blessed, untouchable, .. } =
            *self.defence;
        let mut entry = Entry::against(self.step, side, count(hits, self.noun) + ", saved on", &self.target);
        let notes = [
            (evasion > self.armour.value)
                .then(|| format!(", which beats {} ({})", self.armour.value, self.armour.working())),
            linebreaker.then(|| ", with no Shield or Bastion (Linebreaker)".into()),
            front_only_rule.map(|rule| format!(", with no {rule} (it covers only the front)")),
            blessed.then(|| ", re-rolling failures (Blessed)".into()),
            (untouchable && !blessed).then(|| ", re-rolling 6s (Untouchable)".into()),
            rerolls_ones.as_ref().map(|rule| format!(", re-rolling 1s ({rule})")),
            deadly
                .as_ref()
                .map(|(rule, all)| format!(", each {} is two wounds ({rule})", if *all { "failure" } else { "6" })),
        ];
        entry.text.extend(notes.into_iter().flatten());
        entry
    }
}

fn saved(hits: i32, saves: i32) -> String {
    format!("{saves} saved, {} failed", hits - saves)
}
