//! Infantry against infantry or artillery: for each defender, one roll in the column for the odds against it.

use crate::engine::{Dice, Entry, Field, Flow, Log, Procedure, Reading, Step, d};
use crate::games::clash_of_armor::charts::{AssaultColumn, AssaultResult, AssaultValues, Charts};
use crate::games::clash_of_armor::input::{ATTACKERS_AFTER, DEFENDERS_AFTER, Stand, StandType, target_of};
use crate::games::{ATTACKER_POINTS_LOST, POINTS_LOST, Points};
use crate::words::{count, list, nth, spaced};

pub const COLUMNS: Field<Vec<String>> =
    Field::<String>::list("columns", "Close assault: each attack's odds.").optional();
pub const RESULTS: Field<Vec<AssaultResult>> =
    Field::<AssaultResult>::list("results", "Close assault: each attack's result.").optional();
pub const ATTACKER_HITS: Field<i32> =
    Field::scalar("attacker_hits", "Close assault: new hits on the attackers.").optional();
pub const DEFENDER_HITS: Field<i32> =
    Field::scalar("defender_hits", "Close assault: new hits on the defenders.").optional();
pub const ATTACKERS_ROUTED: Field<i32> = Field::scalar("attackers_routed", "Close assault: stands routed.").optional();
pub const DEFENDERS_ROUTED: Field<i32> = Field::scalar("defenders_routed", "Close assault: stands routed.").optional();

pub struct CloseAssault {
    attackers: Vec<Stand>,
    defenders: Vec<Stand>,
    /// One for each defender that has an attacker, in order.
    attacks: Vec<Attack>,
}

struct Attack {
    stands: i16,
    /// Of its attackers, and of its defender.
    points: [Points; 2],
    column: AssaultColumn,
    /// For the trail: who fights, and how their values give the odds.
    description: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Losses {
    attacker_hits: i16,
    defender_hits: i16,
    attackers_routed: i16,
    defenders_routed: i16,
}

impl Losses {
    /// A result falls on every stand of its side: `attackers` of them, or the one defender.
    fn plus(mut self, result: AssaultResult, attackers: i16) -> Self {
        match result {
            AssaultResult::DefenderRouts => self.defenders_routed += 1,
            AssaultResult::DefenderTwoHits => self.defender_hits += 2,
            AssaultResult::DefenderOneHit => self.defender_hits += 1,
            AssaultResult::AttackerOneHit => self.attacker_hits += attackers,
            AssaultResult::AttackerTwoHits => self.attacker_hits += 2 * attackers,
            AssaultResult::AttackerRouts => self.attackers_routed += attackers,
        }
        self
    }

    fn for_one_stand(result: AssaultResult) -> Self {
        Self::default().plus(result, 1)
    }
}

impl CloseAssault {
    pub fn new(attackers: &mut [Stand], defenders: &mut [Stand], charts: &Charts) -> Self {
        let value = |(index, stand)| combat_value(index, stand, &charts.assault_values);
        let attacking: Vec<_> = attackers.iter_mut().enumerate().map(value).collect();
        let defending: Vec<_> = defenders.iter_mut().enumerate().map(value).collect();
        let attacks = defending.iter().enumerate().take(attacking.len()).map(|(index, (defence, defender))| {
            let stands = attacking.iter().enumerate().filter(|&(i, _)| target_of(i, defending.len()) == index);
            let (values, names): (Vec<i32>, Vec<&String>) = stands.map(|(_, (value, name))| (value, name)).unzip();
            let attack: i32 = values.iter().sum();
            let chart = &charts.close_assault_chart;
            let column =
                chart.iter().rfind(|column| attack * column.defence >= column.attack * defence).unwrap_or(&chart[0]);
            let plural = if names.len() > 1 { "s" } else { "" };
            let description = format!(
                "Attacker{plural}: {}. Defender: {defender}. {attack} to {defence} is column {}",
                list(names),
                odds(column)
            );
            let own = attackers.iter().enumerate().filter(|&(i, _)| target_of(i, defending.len()) == index);
            let points = [own.filter_map(|(_, stand)| stand.points).sum(), defenders[index].points.unwrap_or_default()];
            Attack { stands: values.len() as i16, points, column: column.clone(), description }
        });
        Self { attacks: attacks.collect(), attackers: attackers.to_vec(), defenders: defenders.to_vec() }
    }
}

/// A stand's value, and its name in the trail.
fn combat_value(index: usize, stand: &mut Stand, values: &AssaultValues) -> (i32, String) {
    let kind = *stand.kind.get_or_insert(StandType::Infantry);
    if let Some(value) = stand.combat_value {
        return (value, format!("the {} (value {value})", nth(index)));
    }
    let fresh = match kind {
        StandType::Engineer => values.engineer,
        StandType::Infantry => values.infantry,
        StandType::MachineGun => values.machine_gun,
        StandType::Artillery => values.artillery,
    };
    let value = (fresh - stand.hits).max(1);
    let after_hits =
        if stand.hits > 0 { format!(", {value} after {}", count(stand.hits, "hit")) } else { String::new() };
    (value, format!("the {} ({} {fresh}{after_hits})", nth(index), spaced(kind)))
}

fn odds(column: &AssaultColumn) -> String {
    format!("{}:{}", column.attack, column.defence)
}

impl Attack {
    fn roll(&self, dice: &mut Dice) -> Step<AssaultResult> {
        let die = d(10, |face| {
            let result = self.column.results[face as usize - 1];
            let losses = Losses::for_one_stand(result);
            Reading::new(result.into(), (losses.defender_hits + losses.defenders_routed > 0).into()).with(result)
        });
        let result = dice.one(&die, || Entry::new("close_assault", "attacker", &self.description))?.value;
        dice.conclude(|_| {
            let faces = (1..).zip(&self.column.results).filter(|(_, other)| **other == result).map(|(face, _)| face);
            format!("{} (on {})", spaced(result), list(faces))
        });
        Ok(result)
    }
}

impl Procedure for CloseAssault {
    fn run(&self, flow: Flow<()>) {
        let results = Log::new();
        let mut flow = flow.step(|(), dice| {
            dice.relies_on("close_assault_chart");
            let mut fighting = self.attackers.iter().chain(&self.defenders[..self.attacks.len()]);
            if fighting.any(|stand| stand.combat_value.is_none()) {
                dice.relies_on("assault_values");
            }
            Ok((Losses::default(), [Points::default(); 2]))
        });
        for attack in &self.attacks {
            flow = flow.step(|&(losses, mut points), dice| {
                let result = attack.roll(dice)?;
                dice.log(&results, || result);
                let routs = [AssaultResult::AttackerRouts, AssaultResult::DefenderRouts];
                if let Some(side) = routs.iter().position(|&rout| rout == result) {
                    points[side] = [points[side], attack.points[side]].into_iter().sum();
                }
                Ok((losses.plus(result, attack.stands), points))
            });
        }
        let losses_in = |attack: usize| {
            results.entries().get(attack).map_or(Losses::default(), |&result| Losses::for_one_stand(result))
        };
        // A routed stand leaves play.
        let attacker_after = |(index, stand): (_, &Stand)| {
            let losses = losses_in(target_of(index, self.defenders.len()));
            (losses.attackers_routed == 0).then(|| stand.with_added_hits(losses.attacker_hits.into()))
        };
        let defender_after = |(index, stand): (_, &Stand)| {
            let losses = losses_in(index);
            (losses.defenders_routed == 0).then(|| stand.with_added_hits(losses.defender_hits.into()))
        };
        let has_points = |stands: &[Stand]| stands.iter().any(|stand| stand.points.is_some());
        flow.report(POINTS_LOST, |(_, points)| has_points(&self.defenders).then_some(points[1]))
            .report(ATTACKER_POINTS_LOST, |(_, points)| has_points(&self.attackers).then_some(points[0]))
            .map(|&(losses, _)| losses)
            .show(COLUMNS, |_| self.attacks.iter().map(|attack| odds(&attack.column)).collect::<Vec<_>>())
            .show(RESULTS, |_| results.entries().clone())
            .report(ATTACKER_HITS, |losses| i32::from(losses.attacker_hits))
            .report(DEFENDER_HITS, |losses| i32::from(losses.defender_hits))
            .report(ATTACKERS_ROUTED, |losses| i32::from(losses.attackers_routed))
            .report(DEFENDERS_ROUTED, |losses| i32::from(losses.defenders_routed))
            .show(ATTACKERS_AFTER, |_| self.attackers.iter().enumerate().filter_map(attacker_after).collect::<Vec<_>>())
            .show(DEFENDERS_AFTER, |_| self.defenders.iter().enumerate().filter_map(defender_after).collect::<Vec<_>>())
            .summarise(|losses, _| {
                let side = |hits: i16, routed| format!("{}, {routed} routed", count(i32::from(hits), "hit"));
                let due = if losses.attackers_routed + losses.defenders_routed > 0 {
                    ". A rout calls for a morale check"
                } else {
                    ""
                };
                let (attackers, defenders) = (
                    side(losses.attacker_hits, losses.attackers_routed),
                    side(losses.defender_hits, losses.defenders_routed),
                );
                format!("Attackers: {attackers}. Defenders: {defenders}{due}")
            });
    }
}
