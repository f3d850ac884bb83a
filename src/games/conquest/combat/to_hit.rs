//! The roll to hit, with strikes or with shots.

use super::matchup::Matchup;
use super::sum::Sum;
use crate::engine::{Die, Entry, Flow, Reading, Reroll, Tally, Target, d};
use crate::games::conquest::edition::{CounterAttack, Leader, Parry, TorrentialFire};
use crate::games::conquest::regiment::{Action, Facing, Rule, Stat, Type};
use crate::input::{Findings, NoticeCode};
use crate::words::count;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Hits {
    pub plain: i32,
    /// The hits that are saved against Defence 0.
    pub flawless: i32,
    /// Hits that the defender's Counter-Attack has earned.
    pub hits_back: i32,
    /// The dice that hit. Only Torrential Fire counts them.
    dice: i32,
}

impl Hits {
    pub fn automatic(plain: i32) -> Self {
        Self { plain, ..Self::default() }
    }

    pub fn total(&self) -> i32 {
        self.plain + self.flawless
    }
}

impl Tally<Hits> for Hits {
    fn add(self, Reading { value, .. }: &Reading<Hits>) -> Self {
        Self {
            plain: self.plain + value.plain,
            flawless: self.flawless + value.flawless,
            hits_back: self.hits_back + value.hits_back,
            dice: self.dice + value.dice,
        }
    }
}

/// The +1 that comes after all other modifiers: Inspired, or aiming.
pub struct Bonus {
    pub source: &'static str,
    /// If the +1 would raise the target to this or more, the bonus is to re-roll 6s instead.
    pub rerolls_sixes_from: Option<i32>,
}

pub struct ToHit {
    side: &'static str,
    target: Target,
    /// Why an Inspired regiment gains nothing.
    uninspired: Option<&'static str>,
    /// The rule by which a 1 is two hits.
    double: Option<&'static str>,
    flawless: Option<&'static str>,
    /// The highest face that is flawless.
    flawless_on: i32,
    torrential: Option<TorrentialFire>,
    reroll_misses: Option<&'static str>,
    reroll_sixes: Option<String>,
    reroll_one: bool,
    /// Whether Parry has cancelled a re-roll.
    parried: bool,
    /// Whether Parry forces a re-roll of 1s.
    ones_parried: bool,
    /// Whether Pike Formation has cancelled its Shock.
    blunted: bool,
    countered: bool,
}

impl ToHit {
    /// `leads` is whether these strikes have the Leader.
    pub fn strikes(matchup: &Matchup, leads: bool, findings: &mut Findings) -> Option<Self> {
        let Matchup { attacker, attacking: rules, edition, .. } = matchup;
        let clash = attacker
            .characteristic(Stat::Clash, "Clash", findings.need(attacker.profile.clash, &attacker.at, "clash")?)
            .plus("Shock", if attacker.profile.charged && !meets_pikes(matchup) { rules.x(Rule::Shock) } else { 0 })
            .plus("Glorious Charge", rules.x(Rule::GloriousCharge))
            .plus("Disruptive", -matchup.to_the_front(Rule::Disruptive));
        let inspiration = inspiration(matchup);
        let inspired = inspiration == Ok(true);
        let bonus = Bonus { source: "Inspired", rerolls_sixes_from: edition.inspired_rerolls_sixes_from };
        let to_hit = Self::new(matchup, clash, inspired.then_some(bonus), leads, findings);
        let flawless = to_hit.flawless.or(rules.first_of(&[Rule::FlawlessTechnique]).filter(|_| inspired));
        Some(Self { uninspired: inspiration.err(), flawless, ..to_hit })
    }

    pub fn shots(
        matchup: &Matchup,
        volley: Target,
        aim: Option<Bonus>,
        effective: bool,
        findings: &mut Findings,
    ) -> Self {
        let torrential = (effective && matchup.attacking.has(Rule::TorrentialFire))
            .then_some(matchup.edition.volley.torrential_fire);
        Self { torrential, ..Self::new(matchup, volley, aim, true, findings) }
    }

    fn new(matchup: &Matchup, target: Target, bonus: Option<Bonus>, leads: bool, findings: &mut Findings) -> Self {
        let Matchup { attacker, defender, attacking: own, defending: enemy, edition, .. } = matchup;
        let target = target.no_lower_than(0, "as no characteristic falls below 0");
        let (sixes, target) = match bonus {
            Some(Bonus { source, rerolls_sixes_from: Some(from) }) if target.value + 1 >= from => {
                (Some(source), target)
            }
            Some(Bonus { source, .. }) => (None, target.plus(source, 1)),
            None => (None, target),
        };
        if own.has(Rule::FiendHunter) && defender.profile.kind.is_none() {
            let detail = format!("Fiend Hunter needs its target's `type`. Give it in {}.", defender.at);
            findings.notice(NoticeCode::NotApplied, detail);
        }
        let sixes = sixes.or(attacker.changes.rule(Stat::RerollsSixesToHit));
        let kind = defender.profile.kind;
        let is_a_fiend =
            kind == Some(Type::Monster) || (kind == Some(Type::Brute) && edition.fiend_hunter_hunts_brutes);
        let misses = [
            (Rule::Flurry, true),
            (Rule::FiendHunter, is_a_fiend),
            (Rule::Opportunists, matchup.facing != Facing::Front),
            (Rule::Blessed, true),
        ]
        .into_iter()
        .find_map(|(rule, applies)| own.first_of(&[rule]).filter(|_| applies));
        let one = leads && edition.leader == Leader::RerollsOneMiss && own.has(Rule::Leader) && misses.is_none();
        let parry = enemy.has(Rule::Parry) && edition.parry == Parry::StopsRerolls;
        let high = if matchup.action == Action::Volley { HIGH_VOLLEY } else { "high Clash" };
        let high = (target.value >= edition.double_hits_from).then_some(high);
        Self {
            side: matchup.sides[0],
            double: high.or(own.first_of(&[Rule::RelentlessBlows, Rule::RapidVolley])),
            target: target.no_lower_than(1, "as a 1 always hits").no_higher_than(5, "as a 6 always misses"),
            uninspired: None,
            blunted: own.has(Rule::Shock) && meets_pikes(matchup),
            flawless: own.first_of(&[Rule::FlawlessStrikes, Rule::PreciseShot]),
            flawless_on: attacker.changes.total(Stat::FlawlessOn).max(1),
            torrential: None,
            reroll_misses: misses.filter(|_| !parry),
            reroll_sixes: sixes.filter(|_| !parry).map(String::from),
            reroll_one: one && !parry,
            parried: parry && (misses.is_some() || sixes.is_some() || one),
            ones_parried: enemy.has(Rule::Parry) && !parry,
            countered: enemy.has(Rule::CounterAttack) && edition.counter_attack == CounterAttack::EnemyHitSixes,
        }
    }

    pub fn is_flawless(&self) -> bool {
        self.flawless.is_some()
    }

    pub fn roll<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, attacks: &Sum, count_hits_back: bool) -> Flow<'r, 'a, Hits> {
        let die = |is_first: bool| {
            d(6, move |face| self.read(face, count_hits_back, is_first && self.torrential.is_some()))
                .reroll(move |face| self.again(face, is_first && self.reroll_one))
        };
        let flow = flow.step(|(), dice| {
            if self.double == Some(HIGH_VOLLEY) {
                dice.relies_on("high_volley");
            }
            let describe = || self.entry(count(attacks.total, attacks.noun), self.reroll_one);
            let hits = dice.pool(&die(true), attacks.total, Hits::default(), describe)?;
            dice.conclude(|total| match hits.flawless {
                0 => count(total, "hit"),
                flawless => format!("{}, {flawless} of them flawless", count(total, "hit")),
            });
            Ok(hits)
        });
        match self.torrential {
            None => flow,
            Some(TorrentialFire::AddsShots) => flow.pour(
                &die(false),
                |hits| (hits.dice, Hits { dice: 0, ..*hits }),
                |hits| self.entry(format!("Torrential Fire gives {}", count(hits.dice, "more shot")), false),
                |hits, more| format!("{}, {} in all", count(more, "more hit"), hits.total() + more),
            ),
            Some(TorrentialFire::AddsHits) => flow.step(|hits, dice| {
                let added = (hits.dice + 1) / 2;
                if added > 0 {
                    let text = || {
                        let (hit, all) = (count(hits.dice, "die"), count(hits.total() + added, "hit"));
                        format!("Torrential Fire adds half of the {hit} that hit, rounded up: {all} in all")
                    };
                    dice.tell(|| Entry::new("torrential_fire", self.side, text()))?;
                }
                Ok(Hits { plain: hits.plain + added, dice: 0, ..*hits })
            }),
        }
    }

    fn read(&self, face: i32, count_hits_back: bool, counts_dice: bool) -> Reading<Hits> {
        if !self.target.passes(face) {
            let hits_back = (face == 6 && self.countered && count_hits_back).into();
            return Reading::failure("miss").with(Hits { hits_back, ..Hits::default() });
        }
        let (double, flawless) =
            (face == 1 && self.double.is_some(), face <= self.flawless_on && self.flawless.is_some());
        let word = match (double, flawless) {
            (false, false) => "hit",
            (false, true) => "flawless_hit",
            (true, false) => "double_hit",
            (true, true) => "flawless_double_hit",
        };
        let (hits, flawless) = (1 + i32::from(double), i32::from(flawless));
        Reading::new(word, hits).with(Hits { plain: hits - flawless, flawless, hits_back: 0, dice: counts_dice.into() })
    }

    fn again(&self, face: i32, has_leader: bool) -> Option<Reroll<'_>> {
        if self.target.passes(face) {
            return (face == 1 && self.ones_parried).then_some(Reroll::Each("Parry"));
        }
        let each = self.reroll_misses.or(self.reroll_sixes.as_deref().filter(|_| face == 6));
        each.map(Reroll::Each).or(has_leader.then_some(Reroll::One("Leader")))
    }

    fn entry(&self, attacks: String, has_leader: bool) -> Entry {
        let mut entry = Entry::against("to_hit", self.side, attacks + ", needing", &self.target);
        let faces = if self.flawless_on > 1 { format!("{} or less", self.flawless_on) } else { "a 1".into() };
        let notes = [
            self.uninspired.map(|why| format!(", not Inspired ({why})")),
            self.reroll_misses.map(|rule| format!(", re-rolling misses ({rule})")),
            self.reroll_sixes
                .as_ref()
                .filter(|_| self.reroll_misses.is_none())
                .map(|rule| format!(", re-rolling 6s ({rule})")),
            self.ones_parried.then(|| ", re-rolling 1s (Parry)".into()),
            self.blunted.then(|| ", with no Shock (Pike Formation)".into()),
            has_leader.then(|| ", re-rolling one miss (Leader)".into()),
            self.parried.then(|| ", with no re-rolls (Parry)".into()),
            self.double.map(|rule| format!(", each 1 is two hits ({rule})")),
            self.flawless.map(|rule| format!(", {faces} is flawless ({rule})")),
        ];
        entry.text.extend(notes.into_iter().flatten());
        entry
    }
}

const HIGH_VOLLEY: &str = "high Volley";

/// Whether the attacker has charged the front of a Pike Formation, which costs it Inspired and Shock.
fn meets_pikes(matchup: &Matchup) -> bool {
    let charged = matchup.attacker.profile.charged;
    charged && matchup.edition.pike_formation_blunts_charges && matchup.to_the_front(Rule::PikeFormation) > 0
}

/// Whether the attacker is Inspired, or else what stops it from being so.
fn inspiration(matchup: &Matchup) -> Result<bool, &'static str> {
    let Matchup { attacker, attacking: rules, edition, .. } = matchup;
    let always = rules.has(Rule::Inspired) || rules.has(Rule::Dauntless);
    if matchup.action != Action::Clash || (!always && !attacker.profile.inspired) {
        Ok(false)
    } else if rules.has(Rule::Automaton) {
        Err("Automaton")
    } else if attacker.is_broken() && !edition.broken_can_be_inspired {
        Err("broken")
    } else if attacker.profile.declined_duel {
        Err("declined a duel")
    } else if meets_pikes(matchup) {
        Err("Pike Formation")
    } else if matchup.defending.has(Rule::Dread) && !(always && edition.always_inspired_ignores_dread) {
        Err("Dread")
    } else {
        Ok(true)
    }
}
