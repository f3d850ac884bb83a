//! The Leadership test, which every other test is made of.

use crate::engine::{Dice, Entry, Reading, State, Step, Target};
use crate::games::Inches;
use crate::games::rules::Changes;
use crate::games::warhammer::combat::{Rolled, TwoDice};
use crate::games::warhammer::edition::{Keep, Third};
use crate::games::warhammer::terms::{Cause, During, Purpose, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Lost, MOST_CHARACTERS, Occasion, View};
use crate::input::Findings;

/// What a test needs to know of a unit that may have lost models since the test was made ready.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Footing {
    pub rank_bonus: i8,
    /// Which of its characters are dead.
    pub fallen: [bool; MOST_CHARACTERS],
}

impl Footing {
    /// Outside a combat, where only the caller can say that it is disrupted.
    pub fn of(unit: &CheckedUnit, lost: Lost) -> Self {
        let rank_bonus = if unit.profile.disrupted { 0 } else { unit.rank_bonus(lost, &unit.muster.changes) };
        let fallen = std::array::from_fn(|place| {
            place < unit.characters.len() && unit.living_characters(lost).all(|(one, _)| one != place)
        });
        Self { rank_bonus: rank_bonus as i8, fallen }
    }
}

/// One Leadership that the unit may test on.
#[derive(Clone)]
struct Source {
    leadership: Target,
    /// Whether a rank bonus may be added to it.
    takes_ranks: bool,
    character: Option<usize>,
}

/// A test that is ready to be taken.
#[derive(Clone)]
pub struct LeadershipTest {
    /// The first is the unit's own.
    sources: Vec<Source>,
    /// What is added to the best of them, before the edition's cap. Its base is 0.
    modifiers: Target,
    pub roll: TwoDice,
    /// The rule that re-rolls a failure.
    pub reroll: Option<String>,
    /// The place of the character whose battle standard alone gives that re-roll.
    bearer: Option<usize>,
    pub changes: Changes,
    highest: i32,
    double_six_fails: bool,
    side: &'static str,
    /// Why something that the caller gave does not help.
    notes: Vec<&'static str>,
}

impl LeadershipTest {
    /// A test on the unit's best Leadership, with all the help that it has. `pairs` is empty, or has the unit and an
    /// enemy for each enemy that bears on the test.
    pub fn new(
        unit: &CheckedUnit,
        (purpose, cause): (Purpose, Option<Cause>),
        pairs: &[(View, View)],
        findings: &mut Findings,
    ) -> Self {
        let occasion = Occasion { test: Some(purpose), cause, ..Occasion::new(During::Tests) };
        let changes = match pairs {
            [] => unit.view().changes(None, occasion, findings),
            _ => View::against_all(pairs, occasion, findings),
        };
        let own = |name, leadership: i32| Source {
            leadership: changes.change(Stat::Leadership, Target::at_most(name, leadership)),
            takes_ranks: true,
            character: None,
        };
        let mut sources = vec![own("Leadership", unit.model.values.leadership.unwrap_or(0))];
        let champions =
            [unit.profile.champion_leadership, unit.model.champion().and_then(|part| part.values.leadership)];
        sources.extend(champions.into_iter().flatten().map(|leadership| own("champion's Leadership", leadership)));
        for (place, character) in unit.characters.iter().enumerate() {
            let theirs = character.view().changes(None, occasion, findings);
            let printed = Target::at_most("character's Leadership", character.model.values.leadership.unwrap_or(0));
            let (leadership, takes_ranks) = (theirs.change(Stat::Leadership, printed), theirs.has(Stat::AddsRankBonus));
            sources.push(Source { leadership, takes_ranks, character: Some(place) });
        }
        let (general, is_alone) = (unit.profile.general.as_ref(), changes.has(Stat::IgnoresCommanders));
        let in_reach =
            general.filter(|one| !is_alone && !one.fleeing && in_range(unit, one.distance, one.large_target));
        sources.extend(in_reach.map(|general| Source {
            leadership: Target::at_most("general's Leadership", general.leadership),
            takes_ranks: general.warband,
            character: None,
        }));
        let mut test =
            Self { sources, ..Self::unaided(unit, Target::at_most("Leadership", 0)) }.aided(unit, purpose, changes);
        test.notes.extend(
            (general.is_some() && in_reach.is_none() && !is_alone).then_some("The general is fleeing or out of range"),
        );
        test
    }

    /// A test for `cause`, with no enemy that bears on it.
    pub fn caused_by(unit: &CheckedUnit, cause: Cause, findings: &mut Findings) -> Self {
        Self::new(unit, (cause.purpose(), Some(cause)), &[], findings)
    }

    /// Adds the unit's modifiers, its battle standard and its rules.
    pub fn aided(mut self, unit: &CheckedUnit, purpose: Purpose, changes: Changes) -> Self {
        let (profile, edition) = (&unit.profile, &unit.edition);
        self.modifiers = changes.modify(
            Stat::LeadershipModifier,
            1,
            self.modifiers.plus("modifier", profile.leadership_modifier.unwrap_or(0)),
        );
        let bearer = profile.battle_standard_bearer.as_ref();
        let carries = unit.carries_battle_standard(unit.now.lost);
        let carried = carries && !unit.now.status.fleeing && purpose != Purpose::Rally;
        let near = bearer.is_some_and(|one| !one.fleeing && in_range(unit, one.distance, one.large_target));
        match (profile.battle_standard || carried || near, edition.battle_standard_tests.contains(&purpose)) {
            (helps, _) if changes.has(Stat::IgnoresCommanders) => {
                self.notes.extend(
                    (helps || profile.general.is_some()).then_some("No general or battle standard helps this unit"),
                );
            }
            (true, true) => self.reroll = Some("battle standard".into()),
            (true, false) => self.notes.push("A battle standard does not help in this test"),
            (false, _) if bearer.is_some() || carries => {
                self.notes.push("The battle standard is fleeing or out of range")
            }
            (false, _) => {}
        }
        let is_only_help = !profile.battle_standard && !profile.carries_battle_standard && !near;
        let bearing = unit.characters.iter().position(|one| one.profile.carries_battle_standard);
        self.bearer = bearing.filter(|_| is_only_help && !changes.has(Stat::RerollTest));
        self.reroll = self.reroll.or(changes.rule(Stat::RerollTest).map(String::from));
        let cold = changes.rule(Stat::ColdBlooded);
        match (cold.filter(|_| edition.cold_blooded_tests.contains(&purpose)), changes.rule(Stat::Dreads)) {
            (Some(rule), None) => self.roll.third = Some((Third::DropsHighest, rule.into())),
            (None, Some(rule)) => self.roll.third = Some((Third::DropsLowest, rule.into())),
            (None, None) if cold.is_some() => self.notes.push("Cold-blooded does not help in this test"),
            _ => {}
        }
        Self { changes, ..self }
    }

    /// A test on `leadership` and nothing else.
    pub fn unaided(unit: &CheckedUnit, leadership: Target) -> Self {
        Self {
            sources: vec![Source { leadership, takes_ranks: false, character: None }],
            modifiers: Target::at_most("", 0),
            roll: TwoDice::new(Keep::Sum),
            reroll: None,
            bearer: None,
            changes: Changes::default(),
            highest: unit.edition.highest_leadership,
            double_six_fails: unit.edition.double_six_fails,
            side: unit.side,
            notes: Vec::new(),
        }
    }

    /// Adds a modifier that applies before the cap.
    pub fn plus(self, source: &'static str, value: i32) -> Self {
        Self { modifiers: self.modifiers.plus(source, value), ..self }
    }

    /// `footing` without what this test does not read, so that the solver's states merge.
    pub fn reads(&self, footing: Footing) -> Footing {
        Footing { rank_bonus: if self.changes.has(Stat::AddsRankBonus) { footing.rank_bonus } else { 0 }, ..footing }
    }

    /// What re-rolls a failure, now that its bearer may have fallen.
    pub fn reroll_on(&self, footing: Footing) -> Option<&str> {
        self.reroll.as_deref().filter(|_| self.bearer.is_none_or(|place| !footing.fallen[place]))
    }

    /// The Leadership that it tests on.
    pub fn leadership(&self, footing: Footing) -> Target {
        let with_ranks = |source: &Source| match self.changes.rule(Stat::AddsRankBonus).filter(|_| source.takes_ranks) {
            Some(rule) => {
                let room = (self.highest - source.leadership.value).max(0);
                source.leadership.clone().plus(rule.to_owned(), room.min(footing.rank_bonus.into()))
            }
            None => source.leadership.clone(),
        };
        let living =
            self.sources[1..].iter().filter(|source| source.character.is_none_or(|place| !footing.fallen[place]));
        let best = living
            .map(with_ranks)
            .fold(with_ranks(&self.sources[0]), |best, other| if other.value > best.value { other } else { best });
        best.more(&self.modifiers).no_higher_than(self.highest, "as Leadership goes no higher")
    }

    /// The total to roll.
    pub fn target(&self, footing: Footing) -> Target {
        self.target_less(footing, "", 0)
    }

    /// The total to roll, once `penalty` comes off the capped Leadership.
    pub fn target_less(&self, footing: Footing, source: &'static str, penalty: i32) -> Target {
        let target = self.leadership(footing).plus(source, -penalty).no_lower_than(2, "as a double 1 always passes");
        if self.double_six_fails { target.no_higher_than(11, "as a double 6 always fails") } else { target }
    }

    pub fn entry(&self, step: &'static str, subject: &str, target: &Target) -> Entry {
        let notes: String = self.notes.iter().map(|note| format!("{note}. ")).collect();
        Entry::against(step, self.side, format!("{notes}{subject} needs"), target)
    }

    pub fn take(&self, footing: Footing, step: &'static str, subject: &str, dice: &mut Dice) -> Step<bool> {
        self.take_against(&self.target(footing), step, subject, dice)
    }

    pub fn take_against(&self, target: &Target, step: &'static str, subject: &str, dice: &mut Dice) -> Step<bool> {
        Ok(self.take_reading(target, step, subject, |_| (), dice)?.0)
    }

    /// Whether it passes, and what `note` makes of the dice. A unit that passes with no roll has the default.
    pub fn take_reading<N: Default + State>(
        &self,
        target: &Target,
        step: &'static str,
        subject: &str,
        note: impl Fn(Rolled) -> N,
        dice: &mut Dice,
    ) -> Step<(bool, N)> {
        if let Some(rule) = self.changes.rule(Stat::PassesTest) {
            dice.tell(|| Entry::new(step, self.side, format!("{subject} passes with no roll ({rule})")))?;
            return Ok((true, N::default()));
        }
        self.roll.throw(
            dice,
            |rolled| {
                Reading::test(target.passes(rolled.total), "pass", "fail")
                    .with((target.passes(rolled.total), note(rolled)))
            },
            |(passed, _)| self.reroll.as_deref().filter(|_| !passed),
            || self.entry(step, subject, target),
        )
    }
}

fn in_range(unit: &CheckedUnit, distance: Option<Inches>, large_target: bool) -> bool {
    let range = if large_target { unit.edition.large_command_range } else { unit.edition.command_range };
    distance.is_none_or(|distance| distance.0 <= range.into())
}
