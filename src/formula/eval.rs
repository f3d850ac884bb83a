//! Evaluates a formula, and counts the work.

use super::{Expr, Formula, Op, Slot, Val};
use crate::words::quote;

/// No number passes this, so whole ones stay exact and fit the engine's.
pub const LARGEST: f64 = 1e9;
const LONGEST_LIST: usize = 1000;
/// No one step may cost more, whatever is left of the request's budget.
const MOST_WORK: usize = 200_000;

const ABSENT: &str = "it needs a value that is absent. Check for `none`, or use `default`";

/// A value, or why there is none.
pub type EvalResult<T> = Result<T, String>;

/// A value that is known before any dice.
#[derive(Clone)]
pub struct Fixed {
    /// A definition that cannot be worked out is no fault until something reads it.
    pub value: EvalResult<Val>,
    /// The parameters that it comes from.
    pub relies_on: Vec<&'static str>,
}

/// The values that steps have set, by rising slot. An absent one takes no room.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Slots(Vec<(Slot, Val)>);

impl Slots {
    pub fn get(&self, slot: Slot) -> &Val {
        self.0.binary_search_by_key(&slot, |held| held.0).map_or(&Val::None, |at| &self.0[at].1)
    }

    pub fn has(&self, slot: Slot) -> bool {
        !matches!(self.get(slot), Val::None)
    }

    pub fn set(&mut self, slot: Slot, value: Val) {
        match (self.0.binary_search_by_key(&slot, |held| held.0), value) {
            (Ok(at), Val::None) => drop(self.0.remove(at)),
            (Ok(at), value) => self.0[at].1 = value,
            (Err(_), Val::None) => {}
            (Err(at), value) => self.0.insert(at, (slot, value)),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Slot) -> bool) {
        self.0.retain(|held| keep(held.0));
    }

    pub fn weight(&self) -> usize {
        self.0.iter().map(|held| held.1.weight()).sum()
    }
}

pub struct Eval<'a> {
    pub fixed: &'a [Fixed],
    pub slots: Slots,
    pub face: i32,
    /// One for each operation, and for each item of a list that one reads.
    pub cost: usize,
    pub relied_on: Vec<&'static str>,
}

impl<'a> Eval<'a> {
    pub fn new(fixed: &'a [Fixed], slots: Slots) -> Self {
        Self { fixed, slots, face: 0, cost: 0, relied_on: Vec::new() }
    }

    fn of<T>(&mut self, formula: &Formula, read: impl FnOnce(&Val) -> EvalResult<T>) -> EvalResult<T> {
        self.evaluate(&formula.expr)
            .and_then(|value| read(&value))
            .map_err(|why| format!("in {}, {why}", quote(&formula.source)))
    }

    pub fn value(&mut self, formula: &Formula) -> EvalResult<Val> {
        self.of(formula, |value| Ok(value.clone()))
    }

    pub fn flag(&mut self, formula: &Formula) -> EvalResult<bool> {
        self.of(formula, flag)
    }

    /// A condition that is not there holds.
    pub fn holds(&mut self, condition: Option<&Formula>) -> EvalResult<bool> {
        condition.map_or(Ok(true), |condition| self.flag(condition))
    }

    pub fn whole(&mut self, formula: &Formula, range: std::ops::RangeInclusive<i32>) -> EvalResult<i32> {
        self.of(formula, |value| match number(value)? {
            whole if whole == f64::from(whole as i32) && range.contains(&(whole as i32)) => Ok(whole as i32),
            other => Err(format!(
                "it gives {other}, where a whole number from {} to {} is needed",
                range.start(),
                range.end()
            )),
        })
    }

    pub fn evaluate(&mut self, expr: &Expr) -> EvalResult<Val> {
        self.cost += 1;
        if self.cost > MOST_WORK {
            return Err("there is too much to work out. Send shorter lists".into());
        }
        Ok(match expr {
            Expr::Const(value) => value.clone(),
            Expr::Fixed(at) => {
                let Fixed { value, relies_on } = &self.fixed[*at];
                for name in relies_on {
                    if !self.relied_on.contains(name) {
                        self.relied_on.push(name);
                    }
                }
                value.clone()?
            }
            Expr::Slot(slot) => self.slots.get(*slot).clone(),
            Expr::Face => Val::number(self.face),
            Expr::Part(whole, name) => self.evaluate(whole)?.get(name).clone(),
            Expr::Index(pair) => match (self.evaluate(&pair[0])?, self.evaluate(&pair[1])?) {
                (table, Val::Text(name)) => table.get(&name).clone(),
                (list, at) => {
                    let (at, items) = (number(&at)?, list.items());
                    let at = if at < 0.0 { at + items.len() as f64 } else { at };
                    items.get(at as usize).filter(|_| at >= 0.0).cloned().unwrap_or_default()
                }
            },
            Expr::Not(inner) => Val::Flag(!flag(&self.evaluate(inner)?)?),
            Expr::If(parts) => {
                let holds = flag(&self.evaluate(&parts[0])?)?;
                self.evaluate(&parts[if holds { 1 } else { 2 }])?
            }
            Expr::Binary(op @ (Op::And | Op::Or), pair) => match flag(&self.evaluate(&pair[0])?)? {
                decided if decided == (*op == Op::Or) => Val::Flag(decided),
                _ => Val::Flag(flag(&self.evaluate(&pair[1])?)?),
            },
            Expr::Binary(op, pair) => apply(*op, &self.operand(&pair[0])?, &self.operand(&pair[1])?)?,
            Expr::List(items) => Val::List(items.iter().map(|item| self.evaluate(item)).collect::<EvalResult<_>>()?),
            Expr::Call(function, part, args) => {
                let args: Vec<Val> = args.iter().map(|arg| self.operand(arg)).collect::<EvalResult<_>>()?;
                function.call(&args, part.as_deref())?
            }
        })
    }

    /// Evaluates an operand, and charges for its size, since the operation may read all of it.
    fn operand(&mut self, expr: &Expr) -> EvalResult<Val> {
        self.evaluate(expr).inspect(|value| self.cost += value.weight() - 1)
    }
}

pub fn number(value: &Val) -> EvalResult<f64> {
    value.as_number().ok_or_else(|| ABSENT.into())
}

pub fn flag(value: &Val) -> EvalResult<bool> {
    if let Val::Flag(flag) = *value { Ok(flag) } else { Err(ABSENT.into()) }
}

pub fn apply(op: Op, left: &Val, right: &Val) -> EvalResult<Val> {
    let (a, b) = match (op, left, right) {
        (Op::Equal | Op::Unequal, ..) => return Ok(Val::Flag((left == right) == (op == Op::Equal))),
        (Op::In, ..) => return Ok(Val::Flag(right.items().contains(left))),
        (Op::Add, Val::List(some), Val::List(more)) if some.len() + more.len() > LONGEST_LIST => {
            return Err(format!("a list grows past {LONGEST_LIST} items"));
        }
        (Op::Add, Val::List(some), Val::List(more)) => return Ok(Val::List([&some[..], &more[..]].concat().into())),
        _ => (number(left)?, number(right)?),
    };
    let result = match op {
        Op::Divide | Op::DivideDown | Op::Remainder if b == 0.0 => return Err("it divides by 0".into()),
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide => a / b,
        Op::DivideDown => tidy(a / b).floor(),
        Op::Remainder => a - b * tidy(a / b).floor(),
        Op::Less => return Ok(Val::Flag(a < b)),
        Op::AtMost => return Ok(Val::Flag(a <= b)),
        Op::More => return Ok(Val::Flag(a > b)),
        _ => return Ok(Val::Flag(a >= b)),
    };
    if result.abs() > LARGEST {
        return Err("a number grows past a thousand million".into());
    }
    Ok(Val::number(tidy(result)))
}

/// Lengths are typed as decimals, which binary fractions just miss: 0.1 + 0.2 must be 0.3. A true third is left alone.
fn tidy(number: f64) -> f64 {
    if number == number as i64 as f64 {
        return number;
    }
    let decimal = (number * 1e9).round() / 1e9;
    if (decimal - number).abs() <= 1e-13 * number.abs().max(10.0) { decimal } else { number }
}
