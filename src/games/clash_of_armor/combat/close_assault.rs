//! Infantry against infantry or artillery: for each defender, one roll in the column for the odds against it.

use super::toll::{ATTACKER_CHECK_DUE, DEFENDER_CHECK_DUE, Toll};
use crate::engine::{Dice, Entry, Field, Flow, Log, Procedure, Reading, Step, d};
use crate::games::clash_of_armor::charts::{AssaultColumn, AssaultResult, AssaultValues, Charts};
use crate::games::clash_of_armor::input::{ATTACKERS_AFTER, DEFENDERS_AFTER, Stand, StandType, target_of};
use crate::games::{ATTACKER_POINTS_LOST, POINTS_LOST};
use crate::words::{capital, count, list, nth, series, some, spaced};

pub const COLUMNS: Field<Vec<String>> =
    Field::<String>::list("columns", "Close assault: the odds against each defender.").optional();
pub const RESULTS: Field<Vec<AssaultResult>> =
    Field::<AssaultResult>::list("results", "Close assault: the result against each defender.").optional();
pub const ATTACKER_HITS: Field<i32> =
    Field::scalar("attacker_hits", "Close assault: new hits on the attackers.").optional();
pub const DEFENDER_HITS: Field<i32> =
    Field::scalar("defender_hits", "Close assault: new hits on the defenders.").optional();
pub const ATTACKERS_ROUTED: Field<i32> = Field::scalar("attackers_routed", "Close assault: stands routed.").optional();
pub const DEFENDERS_ROUTED: Field<i32> = Field::scalar("defenders_routed", "Close assault: stands routed.").optional();

pub struct CloseAssault {
    attackers: Vec<Stand>,
    defenders: Vec<Stand>,
    groups: Vec<Group>,
}

/// Stands that fight each other and no others. One of its sides is a single stand.
struct Group {
    attackers: Vec<usize>,
    /// One on each of its defenders.
    attacks: Vec<Attack>,
}

struct Attack {
    defender: usize,
    column: AssaultColumn,
    /// For the trail: who fights, and how their values give the odds.
    description: String,
}

/// What the chart has done to a stand.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Fate {
    hits: i32,
    routed: bool,
}

impl Fate {
    /// Of each attacker, and of the defender.
    fn of(result: AssaultResult) -> [Self; 2] {
        let (unhurt, routed) = (Self::default(), Self { hits: 0, routed: true });
        let hit = |hits| Self { hits, routed: false };
        match result {
            AssaultResult::DefenderRouts => [unhurt, routed],
            AssaultResult::DefenderTwoHits => [unhurt, hit(2)],
            AssaultResult::DefenderOneHit => [unhurt, hit(1)],
            AssaultResult::AttackerOneHit => [hit(1), unhurt],
            AssaultResult::AttackerTwoHits => [hit(2), unhurt],
            AssaultResult::AttackerRouts => [routed, unhurt],
        }
    }

    fn plus(self, more: Self) -> Self {
        Self { hits: self.hits + more.hits, routed: self.routed || more.routed }
    }

    /// A routed stand leaves play, but for a forward observer, which cannot be killed.
    fn removes(self, stand: &Stand) -> bool {
        self.routed && !stand.forward_observer
    }

    fn toll(self, stand: &Stand) -> Toll {
        let points = stand.points_lost(self.removes(stand)).unwrap_or_default();
        Toll { hits: self.hits, lost: self.routed.into(), suppressed: 0, points }
    }

    fn leaves(self, stand: &Stand) -> Option<Stand> {
        (!self.removes(stand)).then(|| stand.with_added_hits(self.hits))
    }
}

impl CloseAssault {
    pub fn new(attackers: &mut [Stand], defenders: &mut [Stand], charts: &Charts) -> Self {
        let values = |stands: &mut [Stand], noun: &str| -> Vec<_> {
            let value = |(index, stand)| combat_value(index, noun, stand, &charts.assault_values);
            stands.iter_mut().enumerate().map(value).collect()
        };
        let (attacking, defending) = (values(attackers, "attacker"), values(defenders, "defender"));
        // The stands of the larger side take those of the smaller in turn.
        let groups = attackers.len().min(defenders.len());
        let group = |group| {
            let members = |stands: usize| (0..stands).filter(move |&stand| target_of(stand, groups) == group);
            let attackers: Vec<_> = members(attacking.len()).collect();
            let attack: i32 = attackers.iter().map(|&stand| attacking[stand].0).sum();
            let names = series(attackers.iter().map(|&stand| &attacking[stand].1));
            let assault = if attackers.len() > 1 { "assault" } else { "assaults" };
            let attacks = members(defending.len()).map(|defender| {
                let ((defence, name), chart) = (&defending[defender], &charts.close_assault_chart);
                let column = chart
                    .iter()
                    .rfind(|column| attack * column.defence >= column.attack * defence)
                    .unwrap_or(&chart[0]);
                let odds = format!("At {attack} to {defence}, the column is {}", odds(column));
                let description = format!("{} {assault} {name}. {odds}", capital(&names));
                Attack { defender, column: column.clone(), description }
            });
            Group { attacks: attacks.collect(), attackers }
        };
        Self { groups: (0..groups).map(group).collect(), attackers: attackers.to_vec(), defenders: defenders.to_vec() }
    }

    /// Gives the toll on the group's attackers and on its defenders. An attacker may rout in several attacks, but is
    /// lost only once.
    fn fight<'r, 'a>(&self, group: &Group, log: &Log<Rolled>, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, [Toll; 2]> {
        let mut flow = flow.map(|()| (Fate::default(), Toll::default()));
        for attack in &group.attacks {
            flow = flow.step(|&(attackers, defenders), dice| {
                let result = attack.roll(dice)?;
                dice.log(log, || Rolled { defender: attack.defender, odds: odds(&attack.column), result });
                let [attacker, defender] = Fate::of(result);
                Ok((attackers.plus(attacker), defenders.plus(defender.toll(&self.defenders[attack.defender]))))
            });
        }
        flow.map(|&(fate, defenders)| {
            let attackers = group.attackers.iter().map(|&stand| fate.toll(&self.attackers[stand]));
            [attackers.fold(Toll::default(), Toll::plus), defenders]
        })
    }
}

#[derive(Clone)]
struct Rolled {
    defender: usize,
    odds: String,
    result: AssaultResult,
}

/// A stand's value, and its name in the trail.
fn combat_value(index: usize, noun: &str, stand: &mut Stand, values: &AssaultValues) -> (i32, String) {
    let kind = *stand.kind.get_or_insert(StandType::Infantry);
    if let Some(value) = stand.combat_value {
        return (value, format!("the {} {noun} (value {value})", nth(index)));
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
    (value, format!("the {} {noun} ({} {fresh}{after_hits})", nth(index), spaced(kind)))
}

fn odds(column: &AssaultColumn) -> String {
    format!("{}:{}", column.attack, column.defence)
}

impl Attack {
    fn roll(&self, dice: &mut Dice) -> Step<AssaultResult> {
        let die = d(10, |face| {
            let result = self.column.results[face as usize - 1];
            Reading::judged(result.into(), Fate::of(result)[1] != Fate::default()).with(result)
        });
        let result = dice.one(&die, || Entry::new("close_assault", "attacker", &self.description))?.value;
        dice.conclude_die(|_| {
            let faces = (1..).zip(&self.column.results).filter(|(_, other)| **other == result).map(|(face, _)| face);
            let [attacker, defender] = Fate::of(result);
            let (who, fate) =
                if defender == Fate::default() { ("each attacker", attacker) } else { ("the defender", defender) };
            let fate = if fate.routed { "routs".into() } else { format!("takes {}", count(fate.hits, "hit")) };
            format!("so {who} {fate} (on {})", list(faces))
        });
        Ok(result)
    }
}

impl Procedure for CloseAssault {
    fn run(&self, flow: Flow<()>) {
        let log = Log::new();
        let mut flow = flow.step(|(), dice| {
            dice.relies_on("close_assault_chart");
            if self.attackers.iter().chain(&self.defenders).any(|stand| stand.combat_value.is_none()) {
                dice.relies_on("assault_values");
            }
            if self.attackers.len() < self.defenders.len() {
                dice.relies_on("outnumbered_assault");
            }
            Ok([Toll::default(); 2])
        });
        for group in &self.groups {
            let add = |sum: &[Toll; 2], more: &[Toll; 2]| [sum[0].plus(more[0]), sum[1].plus(more[1])];
            flow = flow.call(|_| (), |(), flow| self.fight(group, &log, flow), add);
        }
        let mut rolled = log.entries().clone();
        rolled.sort_by_key(|one| one.defender);
        let attacker_after = |(index, stand): (_, &Stand)| {
            let group = |stand| target_of(stand, self.groups.len());
            let own = rolled.iter().filter(|one| group(one.defender) == group(index));
            own.map(|one| Fate::of(one.result)[0]).fold(Fate::default(), Fate::plus).leaves(stand)
        };
        let defender_after = |(one, stand): (&Rolled, _)| Fate::of(one.result)[1].leaves(stand);
        flow.report(POINTS_LOST, |tolls| tolls[1].points_of(&self.defenders))
            .report(ATTACKER_POINTS_LOST, |tolls| tolls[0].points_of(&self.attackers))
            .show(COLUMNS, |_| rolled.iter().map(|one| one.odds.clone()).collect::<Vec<_>>())
            .show(RESULTS, |_| rolled.iter().map(|one| one.result).collect::<Vec<_>>())
            .report(ATTACKER_HITS, |tolls| tolls[0].hits)
            .report(DEFENDER_HITS, |tolls| tolls[1].hits)
            .report(ATTACKERS_ROUTED, |tolls| i32::from(tolls[0].lost))
            .report(DEFENDERS_ROUTED, |tolls| i32::from(tolls[1].lost))
            .report(ATTACKER_CHECK_DUE, |tolls| tolls[0].lost > 0)
            .report(DEFENDER_CHECK_DUE, |tolls| tolls[1].lost > 0)
            .show(ATTACKERS_AFTER, |_| self.attackers.iter().enumerate().filter_map(attacker_after).collect::<Vec<_>>())
            .show(DEFENDERS_AFTER, |_| {
                rolled.iter().zip(&self.defenders).filter_map(defender_after).collect::<Vec<_>>()
            })
            .summarise(|tolls, _| {
                let [attackers, defenders] = tolls.map(|toll| match toll.lost {
                    0 => some(toll.hits, "hit"),
                    lost => format!("{} and have {} routed", some(toll.hits, "hit"), count(lost.into(), "stand")),
                });
                let due = if tolls.iter().any(|toll| toll.lost > 0) { ". A rout calls for a morale check" } else { "" };
                format!("The attackers take {attackers}. The defenders take {defenders}{due}")
            });
    }
}
