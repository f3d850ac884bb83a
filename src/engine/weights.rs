//! The chances of one die.

use super::{Die, Reading, Reroll, State};

/// One way for a die to end up.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Way<V> {
    pub reading: Reading<V>,
    /// Whether the pool's single re-roll is gone after it.
    pub spent: bool,
    /// Out of sides², which covers a re-roll.
    weight: u32,
}

/// A die's ways to end up. Equal dice share their tables.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Weights<V> {
    /// Before the pool's single re-roll is spent, and after.
    pub ways: [Vec<Way<V>>; 2],
    total: u32,
}

impl<V: State> Weights<V> {
    pub fn of(die: &impl Die<Value = V>) -> Self {
        let fresh = ways(die, false);
        let spent = if fresh.iter().any(|way| way.spent) { ways(die, true) } else { Vec::new() };
        Self { ways: [fresh, spent], total: u32::from(die.sides()).pow(2) }
    }

    pub fn chance(&self, way: &Way<V>) -> f64 {
        f64::from(way.weight) / f64::from(self.total)
    }

    /// The mean and variance of the successes of `count` dice.
    pub fn moments(&self, count: i32) -> (f64, f64) {
        // Chance, first and second moment, for each state of the single re-roll.
        let mut sums = [[1.0, 0.0, 0.0], [0.0; 3]];
        for _ in 0..count {
            let mut next = [[0.0; 3]; 2];
            for ([chance, first, second], ways) in sums.into_iter().zip(&self.ways) {
                for way in ways {
                    let (p, x) = (self.chance(way), f64::from(way.reading.successes));
                    let to = &mut next[usize::from(way.spent)];
                    to[0] += p * chance;
                    to[1] += p * (first + x * chance);
                    to[2] += p * (second + 2.0 * x * first + x * x * chance);
                }
            }
            sums = next;
        }
        let mean = sums[0][1] + sums[1][1];
        let tidy = |x: f64| (x.max(0.0) * 1e10).round() / 1e10;
        (tidy(mean), tidy(sums[0][2] + sums[1][2] - mean * mean))
    }
}

fn ways<V: State>(die: &impl Die<Value = V>, spent: bool) -> Vec<Way<V>> {
    let sides = u32::from(die.sides());
    let faces = 1..sides as i32 + 1;
    let again = |face| die.again(face).filter(|why| !spent || matches!(why, Reroll::Each(_)));
    // Each face that is rolled again passes its weight on to all faces.
    let (mut each, mut one) = (0, 0);
    for why in faces.clone().filter_map(again) {
        if let Reroll::Each(_) = why { each += 1 } else { one += 1 }
    }
    let mut ways: Vec<Way<V>> = Vec::with_capacity(4);
    let mut add = |new: Way<V>| match ways.iter_mut().rfind(|way| way.spent == new.spent && way.reading == new.reading)
    {
        Some(way) => way.weight += new.weight,
        None => ways.push(new),
    };
    for face in faces {
        let (reading, stands) = (die.read(face), each + one == 0 || again(face).is_none());
        if one > 0 {
            add(Way { reading: reading.clone(), spent: true, weight: one });
        }
        if stands || each > 0 {
            add(Way { reading, spent, weight: each + if stands { sides } else { 0 } });
        }
    }
    ways
}
