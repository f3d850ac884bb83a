//! The combat result: what each side scores, who wins, and how the loser takes its break test.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::break_test::{Defeat, Remaining};
use super::fight::{ATTACKER, DEFENDER, Fight, Losses};
use crate::engine::{Dice, Entry, Log, Step};
use crate::games::warhammer::terms::{Rule, Stance};
use crate::games::warhammer::unit::{Facing, Formation};
use crate::words::list;

/// Points, with what they are for.
pub type Points = (&'static str, i32);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Attacker,
    Defender,
    #[default]
    Draw,
}

/// All that the outcome and the break test need to know of a fight.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CombatResult {
    pub scores: [i32; 2],
    pub wiped_out: [bool; 2],
    /// How each side would take its break test.
    steadfast: [bool; 2],
    overwhelmed: [bool; 2],
    disrupts: bool,
}

impl Fight {
    fn survivors(&self, losses: &Losses) -> [Formation; 2] {
        [ATTACKER, DEFENDER].map(|side| self.units[side].formation().less(losses[side].slain(&self.units[side])))
    }

    fn remaining(&self, loser: usize, losses: &Losses) -> Remaining {
        let formations = self.survivors(losses);
        let of = |side: usize| Remaining::of(&self.units[side], formations[side]);
        Remaining { loser: of(loser), winner: of(1 - loser) }
    }

    /// Whether the attacker disrupts the defender from its flank or rear.
    fn disrupts(&self, formations: &[Formation; 2]) -> bool {
        let attacker = &self.units[ATTACKER];
        self.facing != Facing::Front
            && attacker
                .edition
                .disrupting_ranks
                .is_some_and(|ranks| formations[ATTACKER].ranks(&attacker.troops) >= ranks)
    }

    /// Why a side scores nothing for its ranks.
    fn without_ranks(&self, side: usize, formations: &[Formation; 2]) -> Option<&'static str> {
        let unit = &self.units[side];
        let disrupted = unit.profile.disrupted || (side == DEFENDER && self.disrupts(formations));
        let deep = formations[side].is_deep() && !unit.edition.deep_units_score_ranks;
        (disrupted && !unit.has_stance(Stance::Square)).then_some("disrupted").or(deep.then_some("deeper than wide"))
    }

    fn points(&self, side: usize, losses: &Losses, formations: &[Formation; 2]) -> [Points; 11] {
        let (unit, enemy, formation) = (&self.units[side], &self.units[1 - side], formations[side]);
        let (own, edition, chart) = (&unit.profile, &unit.edition, &unit.edition.score);
        let strength = unit.unit_strength(formation.models);
        // A side that is wiped out scores only for the Wounds that it caused.
        let when = |holds: bool, points: i32| if holds && formation.models > 0 { points } else { 0 };
        let ranks = (formation.ranks(&unit.troops) - 1).clamp(0, unit.troops.top_rank_bonus);
        let close =
            unit.rules.has(Rule::CloseOrder) && !formation.is_deep() && strength >= chart.close_order_unit_strength;
        let massed = unit.troops.massed && strength > enemy.unit_strength(formations[1 - side].models);
        [
            ("Wounds", losses[1 - side].scored(enemy)),
            ("Wounds from shooting", own.shooting_wounds.filter(|_| edition.shooting_wounds_score).unwrap_or(0)),
            ("charge", when(own.charged, chart.charge)),
            ("ranks", when(self.without_ranks(side, formations).is_none(), ranks)),
            ("standard", when(own.standard_bearer, chart.standard)),
            ("battle standard", when(own.carries_battle_standard, chart.battle_standard)),
            ("flank", when(side == ATTACKER && self.facing == Facing::Flank, chart.flank)),
            ("rear", when(side == ATTACKER && self.facing == Facing::Rear, chart.rear)),
            (
                "high ground",
                when(own.high_ground && (own.charged || !edition.high_ground_needs_charge), chart.high_ground),
            ),
            ("close order", when(close, chart.close_order)),
            ("higher Unit Strength", when(massed, chart.massed_infantry)),
        ]
    }

    /// What a side scores, where this fight is a challenge.
    pub fn challenge_points(&self, side: usize, losses: &Losses) -> [Points; 2] {
        let (enemy, loss) = (&self.units[1 - side], losses[1 - side]);
        [("Wounds in the challenge", loss.scored(enemy)), ("overkill", loss.excess(enemy))]
    }

    /// A function from losses to the result. The solver calls it millions of times, so it caches the part that depends
    /// only on the casualties, which is all but the points for Wounds.
    pub fn combat_results(&self) -> impl Fn(&Losses) -> CombatResult {
        let known = RefCell::new(FxHashMap::default());
        move |losses| {
            let ([own, enemy], [attacker, defender]) = (*losses, &self.units);
            let wounds = [enemy.scored(defender), own.scored(attacker)];
            let mut known = known.borrow_mut();
            let rest = known.entry((own.slain(attacker), enemy.slain(defender)));
            rest.or_insert_with(|| self.combat_result(losses).plus(wounds.map(|points| -points))).plus(wounds)
        }
    }

    fn combat_result(&self, losses: &Losses) -> CombatResult {
        let formations = self.survivors(losses);
        let defeats =
            [ATTACKER, DEFENDER].map(|side| self.remaining(side, losses).defeat(0, &self.units[side].edition));
        CombatResult {
            scores: [ATTACKER, DEFENDER].map(|side| total(&self.points(side, losses, &formations))),
            wiped_out: formations.map(|formation| formation.models == 0),
            steadfast: defeats.map(|defeat| defeat.steadfast),
            overwhelmed: defeats.map(|defeat| defeat.overwhelmed),
            disrupts: self.disrupts(&formations),
        }
    }

    /// Notes the doubtful rules that this result relies on.
    pub fn note_doubtful_rules(&self, combat: &CombatResult, dice: &mut Dice) {
        if combat.disrupts {
            dice.relies_on("disrupting_ranks");
        }
        if self.units.iter().any(|unit| unit.profile.high_ground) {
            dice.relies_on("high_ground_needs_charge");
        }
    }

    pub fn score_entry(&self, side: usize, losses: &Losses, challenge: &[Points]) -> Entry {
        let (unit, formations) = (&self.units[side], self.survivors(losses));
        let points = [&self.points(side, losses, &formations)[..], challenge].concat();
        let shown = points.iter().enumerate().filter(|&(place, &(_, points))| place == 0 || points > 0);
        let parts = list(shown.map(|(_, (name, points))| format!("{points} for {name}")));
        let unranked = self.without_ranks(side, &formations).map(|why| format!("; nothing for ranks, as it is {why}"));
        let text = format!("The {} scores {}: {parts}{}", unit.side, total(&points), unranked.unwrap_or_default());
        Entry::new("score", unit.side, text)
    }

    /// Breaks a tie by musician, and writes the result in the trail. `log` starts with this fight's losses.
    pub fn settle(&self, mut combat: CombatResult, log: &Log<Losses>, dice: &mut Dice) -> Step<CombatResult> {
        let units = &self.units;
        if let Some(side) = self.tie_breaker(&combat) {
            let bonus = units[side].edition.musician_tie_break;
            combat.scores[side] += bonus;
            dice.relies_on("musician_tie_break");
            let text = || format!("The scores are tied, so the only musician adds {bonus}");
            dice.tell(|| Entry::new("musician", units[side].side, text()))?;
        }
        dice.tell(|| Entry::new("result", units[combat.loser().unwrap_or(ATTACKER)].side, self.verdict(&combat)))?;
        if let Some((loser, _)) = combat.tested() {
            for unit in units.iter().filter(|unit| unit.has_stance(Stance::SquareFailed)) {
                let text = || format!("The {} failed to form square, so it has no ranks for steadfast", unit.side);
                dice.tell(|| Entry::new("square", unit.side, text()))?;
            }
            dice.tell(|| self.remaining(loser, &log.entries()[0]).entry(&units[loser]))?;
        }
        Ok(combat)
    }

    fn verdict(&self, combat: &CombatResult) -> String {
        match combat.loser() {
            None if combat.wiped_out[ATTACKER] => "Both sides are wiped out".into(),
            None => "The round is a draw, with no break test".into(),
            Some(loser) if combat.wiped_out[loser] => {
                format!("The {} is wiped out, and so loses", self.units[loser].side)
            }
            Some(loser) => format!("The {} loses by {}", self.units[loser].side, combat.lost_by()),
        }
    }

    /// The side whose musician breaks a tie.
    fn tie_breaker(&self, combat: &CombatResult) -> Option<usize> {
        let plays = |side: usize| self.units[side].profile.musician;
        let tied = combat.scores[ATTACKER] == combat.scores[DEFENDER] && combat.wiped_out == [false; 2];
        [ATTACKER, DEFENDER].into_iter().find(|&side| tied && plays(side) && !plays(1 - side))
    }
}

pub fn total(points: &[Points]) -> i32 {
    points.iter().map(|(_, points)| points).sum()
}

impl CombatResult {
    pub fn plus(self, points: [i32; 2]) -> Self {
        Self { scores: [self.scores[ATTACKER] + points[ATTACKER], self.scores[DEFENDER] + points[DEFENDER]], ..self }
    }

    pub fn loser(&self) -> Option<usize> {
        match self.wiped_out {
            [true, true] => None,
            [false, false] => [ATTACKER, DEFENDER].into_iter().find(|&side| self.scores[side] < self.scores[1 - side]),
            wiped_out => wiped_out.iter().position(|&is| is),
        }
    }

    pub fn winner(&self) -> Winner {
        self.loser().map_or(Winner::Draw, |loser| if loser == DEFENDER { Winner::Attacker } else { Winner::Defender })
    }

    pub fn lost_by(&self) -> i32 {
        self.loser().map_or(0, |loser| (self.scores[1 - loser] - self.scores[loser]).max(0))
    }

    /// The side that takes a break test, and how.
    pub fn tested(&self) -> Option<(usize, Defeat)> {
        let loser = self.loser().filter(|&loser| !self.wiped_out[loser])?;
        let (steadfast, overwhelmed) = (self.steadfast[loser], self.overwhelmed[loser]);
        Some((loser, Defeat { lost_by: self.lost_by(), steadfast, overwhelmed }))
    }
}
