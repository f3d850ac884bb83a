//! Dice as players write them.

use std::ops::RangeInclusive;

use super::tokens::{Tokens, is_a_number};
use crate::engine::LARGEST_POOL;
use crate::words::quote;

const EXAMPLES: &str = "Write dice like `2d6+1`, `10d6>=4`, `3d6 keep lowest 2`, `8d6>=3 reroll 1s` or `scatter`.";
const MOST_TERMS: usize = 10;
const MOST_SIDES: i32 = 100;
const LARGEST_NUMBER: i32 = 1_000_000;
const LARGEST_FACTOR: i32 = 1000;

/// Values that pass a test, or faces that are rolled again.
pub type Span = RangeInclusive<i32>;

pub struct Roll {
    pub terms: Vec<Term>,
    pub plus: i32,
    pub test: Option<Test>,
}

pub enum Test {
    /// Only where the roll is one pool, with nothing added.
    EachDie(Span),
    Total(Span),
}

pub struct Term {
    pub die: Kind,
    pub count: i32,
    /// Negative where the term is taken away.
    pub factor: i32,
    pub keep: Option<Keep>,
    /// Each such die is rolled again once.
    pub rerolls: Vec<Span>,
    pub rerolls_failures: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sided(u8),
    /// One D6 for the tens, and one for the units.
    D66,
    Scatter,
    Artillery,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Keep {
    pub count: usize,
    pub highest: bool,
}

impl Roll {
    /// The error says what is wrong, and the cure.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut tokens, mut roll) = (Tokens::of(text), Self { terms: Vec::new(), plus: 0, test: None });
        tokens.take(&["roll"]);
        let is_bracketed = tokens.take(&["("]);
        roll.read_sum(&mut tokens)?;
        if is_bracketed && !tokens.take(&[")"]) {
            return Err(unexpected(&tokens));
        }
        let on_the_total = tokens.take(&["total", "sum"]) || is_bracketed;
        tokens.take(&["on", "needing", "for"]);
        let needed = comparison(&mut tokens)?;
        let Some(last) = roll.terms.last_mut() else { return Err(format!("This has no dice. {EXAMPLES}")) };
        last.read_options(&mut tokens)?;
        if tokens.peek(0).is_some() {
            return Err(unexpected(&tokens));
        }
        roll.test = needed.map(|needed| roll.choose_test(needed, on_the_total)).transpose()?;
        roll.check().map(|()| roll)
    }

    fn read_sum(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        let mut sign = if tokens.take(&["-"]) { -1 } else { 1 };
        for _ in 0..MOST_TERMS {
            // "2xD6" is twice one die.
            let factor = if matches!(tokens.peek(1), Some("*" | "x")) { tokens.number() } else { None };
            let factor = factor
                .filter(|_| tokens.take(&["*", "x"]))
                .map_or(Ok(1), |factor| within(factor, 1..=LARGEST_FACTOR, "A multiplier"))?;
            let count = tokens.number();
            let die = kind(tokens)?;
            match (die, count) {
                (Some(die), _) => self.terms.push(Term::read(die, count.unwrap_or(1), sign * factor, tokens)?),
                (None, Some(number)) if factor == 1 => {
                    self.plus += sign * within(number, 0..=LARGEST_NUMBER, "A number")?
                }
                (None, _) => return Err(unexpected(tokens)),
            }
            // A scatter die adds nothing, so people write no sign after it.
            let runs_on = die == Some(Kind::Scatter) && tokens.peek(0).is_some_and(|next| next != ")");
            let runs_on = runs_on || tokens.peek(0) == Some("scatter");
            if tokens.take(&["-"]) {
                sign = -1;
            } else if tokens.take(&["+", "plus", "and", "&"]) || runs_on {
                sign = 1;
            } else {
                return Ok(());
            }
        }
        Err(format!("A roll has up to {MOST_TERMS} parts. Split it."))
    }

    /// Games test each die of a pool, and they test totals. Where it could be either, the player must say which.
    fn choose_test(&self, needed: Span, on_the_total: bool) -> Result<Test, String> {
        let test = match (*needed.start(), *needed.end()) {
            (i32::MIN, most) => format!("<={most}"),
            (least, i32::MAX) => format!(">={least}"),
            (exactly, _) => format!("={exactly}"),
        };
        let cure = format!("To test the total, put the dice in brackets, as in `(2d6){test}`.");
        let counted: i32 = self.terms.iter().map(|term| term.count).sum();
        match self.terms[..] {
            _ if on_the_total => Ok(Test::Total(needed)),
            [Term { die: Kind::Sided(sides), factor: 1, keep: None, count, .. }] if self.plus == 0 => {
                let passing = (1..=sides.into()).filter(|face| needed.contains(face)).count();
                if count > 1 && (passing == 0 || passing == usize::from(sides)) {
                    let every = if passing == 0 { "No" } else { "Every" };
                    return Err(format!("{every} face of a d{sides} passes this, and it tests each die. {cure}"));
                }
                Ok(Test::EachDie(needed))
            }
            [Term { keep: Some(_), .. }] => Ok(Test::Total(needed)),
            _ if counted == 1 => Ok(Test::Total(needed)),
            _ => Err(format!(
                "This could test each die or the total. {cure} To test each die, put any modifier into the target."
            )),
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.terms.iter().filter(|term| term.die == Kind::Scatter).count() > 1 {
            return Err("A roll has one scatter die. Split it.".into());
        }
        let tests_each = matches!(self.test, Some(Test::EachDie(_)));
        if self.terms.iter().any(|term| term.rerolls_failures) && !tests_each {
            return Err("Only a die with its own target can fail. Give one, as in `10d6>=4 reroll failed`.".into());
        }
        Ok(())
    }
}

impl Term {
    fn read(die: Kind, count: i32, sign: i32, tokens: &mut Tokens) -> Result<Self, String> {
        let count = match die {
            Kind::D66 | Kind::Scatter if count != 1 => return Err("Roll a d66 or a scatter die one at a time.".into()),
            _ => within(count, 1..=LARGEST_POOL, "The number of dice")?,
        };
        let mut term = Self { die, count, factor: sign, keep: None, rerolls: Vec::new(), rerolls_failures: false };
        term.read_options(tokens)?;
        if sign.abs() == 1 && tokens.take(&["*", "x"]) {
            let factor = tokens.number().ok_or_else(|| unexpected(tokens))?;
            term.factor *= within(factor, 1..=LARGEST_FACTOR, "A multiplier")?;
        }
        Ok(term)
    }

    /// What is kept and what is rolled again, in any order.
    fn read_options(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        let Kind::Sided(sides) = self.die else { return Ok(()) };
        loop {
            if tokens.take(&["reroll", "rerolling", "rr", "ro", "r"]) {
                self.read_rerolls(sides, tokens)?;
            } else if let Some((keeps, highest)) = keeping(tokens)? {
                let named = tokens.number().unwrap_or(1);
                let kept = if keeps { named } else { self.count - named };
                let kept = within(kept, 1..=self.count, "The number of dice that are kept")?;
                if self.keep.replace(Keep { count: kept as usize, highest: highest == keeps }).is_some() {
                    return Err("This keeps or drops dice twice. Say it once.".into());
                }
            } else {
                return Ok(());
            }
        }
    }

    fn read_rerolls(&mut self, sides: u8, tokens: &mut Tokens) -> Result<(), String> {
        if tokens.take(&["failed", "fails", "failures", "misses"]) {
            self.rerolls_failures = true;
        } else if tokens.take(&["ones"]) {
            self.rerolls.push(1..=1);
        } else if let Some(mut face) = tokens.number() {
            loop {
                self.rerolls.push(within(face, 1..=sides.into(), "A face that is rolled again")?..=face);
                tokens.take(&["s"]);
                tokens.take(&["and", "or"]);
                // A number before a bare plus is the target, as in "8d6 reroll 1s 3+".
                let next = if is_a_target(tokens) { None } else { tokens.number() };
                let Some(next) = next else { break };
                face = next;
            }
        } else {
            let cure = "Say which dice are rolled again, as in `reroll 1s`, `r<3` or `reroll failed`.";
            self.rerolls.push(comparison(tokens)?.ok_or(cure)?);
        }
        Ok(())
    }
}

fn kind(tokens: &mut Tokens) -> Result<Option<Kind>, String> {
    for (name, kind) in [("scatter", Kind::Scatter), ("artillery", Kind::Artillery)] {
        if tokens.take(&[name]) {
            tokens.take(&["die", "dice"]);
            return Ok(Some(kind));
        }
    }
    if !tokens.take(&["d"]) {
        return Ok(None);
    }
    Ok(Some(match tokens.number().ok_or("Give the sides after the `d`, as in `2d6`.")? {
        66 => Kind::D66,
        sides => Kind::Sided(within(sides, 2..=MOST_SIDES, "The number of a die's sides")? as u8),
    }))
}

/// Whether the dice that are named next are kept, and whether they are the highest.
fn keeping(tokens: &mut Tokens) -> Result<Option<(bool, bool)>, String> {
    for (short, meaning) in [
        ("k", (true, true)),
        ("kh", (true, true)),
        ("kl", (true, false)),
        ("dh", (false, true)),
        ("dl", (false, false)),
    ] {
        if tokens.take(&[short]) {
            return Ok(Some(meaning));
        }
    }
    let drops = tokens.take(&["drop", "discard"]);
    let is_said = drops || tokens.take(&["keep", "pick", "take"]);
    tokens.take(&["the"]);
    if tokens.take(&["highest", "high"]) {
        Ok(Some((!drops, true)))
    } else if tokens.take(&["lowest", "low"]) {
        Ok(Some((!drops, false)))
    } else if is_said {
        Err("Say which dice, and then how many, as in `keep highest 2` or `drop lowest`.".into())
    } else {
        Ok(None)
    }
}

/// Whether a target such as `4+` comes next, and not a sum such as `4+1`.
fn is_a_target(tokens: &Tokens) -> bool {
    let adds = |next: &str| is_a_number(next) || next == "d";
    tokens.peek(0).is_some_and(is_a_number) && tokens.peek(1) == Some("+") && !tokens.peek(2).is_some_and(adds)
}

fn comparison(tokens: &mut Tokens) -> Result<Option<Span>, String> {
    if tokens.peek(1) == Some("s")
        && let Some(face) = tokens.number()
    {
        tokens.take(&["s"]);
        return Ok(Some(face..=face));
    }
    let sign = if is_a_target(tokens) {
        Some("+")
    } else {
        [">=", "<=", ">", "<", "="].into_iter().find(|sign| tokens.take(&[sign]))
    };
    let Some(sign) = sign else { return Ok(None) };
    let target = within(tokens.number().ok_or_else(|| unexpected(tokens))?, 0..=LARGEST_NUMBER, "A target")?;
    if sign == "+" {
        tokens.take(&["+"]);
    }
    Ok(Some(match sign {
        "<=" => i32::MIN..=target,
        "<" => i32::MIN..=target - 1,
        ">" => target + 1..=i32::MAX,
        "=" => target..=target,
        _ => target..=i32::MAX,
    }))
}

fn within(number: i32, range: Span, what: &str) -> Result<i32, String> {
    if range.contains(&number) {
        Ok(number)
    } else {
        Err(format!("{what} must be from {} to {}.", range.start(), range.end()))
    }
}

fn unexpected(tokens: &Tokens) -> String {
    match tokens.peek(0) {
        Some(token) => format!("{} is not understood here. {EXAMPLES}", quote(token)),
        None => format!("This ends too soon. {EXAMPLES}"),
    }
}
