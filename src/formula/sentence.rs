//! A line of the trail, with formulas in `{{ }}`.

use super::{Eval, Formula, Kind, Scope, Val, Worked};
use crate::words::quote;

/// Each piece of text, with the formula that follows it.
pub struct Sentence(Vec<(String, Option<Formula>)>);

impl Sentence {
    pub fn compile(mut text: &str, scope: &Scope) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once("{{") {
            let (formula, after) = rest.split_once("}}").ok_or("A {{ has no }}. Add it.")?;
            pieces.push((before.to_owned(), Some(Formula::compile(&formula.into(), &Kind::Any, scope)?)));
            text = after;
        }
        pieces.push((text.to_owned(), None));
        if pieces.iter().any(|(text, _)| text.contains(['{', '}'])) {
            return Err(
                "A formula goes in double braces, as in {{ distance }}. Add them, or take the single ones out.".into(),
            );
        }
        Ok(Self(pieces))
    }

    pub fn write(&self, eval: &mut Eval) -> Worked<String> {
        let mut sentence = String::with_capacity(128);
        for (text, formula) in &self.0 {
            sentence += text;
            if let Some(formula) = formula {
                let value = eval.value(formula)?;
                eval.cost += value.weight();
                add_words(&value, &formula.kind, &mut sentence);
            }
        }
        Ok(sentence)
    }

    /// A value as the trail shows it. Text may be a caller's, so it is quoted.
    pub fn words(value: &Val, kind: &Kind) -> String {
        let mut words = String::with_capacity(128);
        add_words(value, kind, &mut words);
        words
    }
}

fn add_words(value: &Val, kind: &Kind, to: &mut String) {
    let add_name = |name: &str, to: &mut String| to.extend(name.chars().map(|c| if c == '_' { ' ' } else { c }));
    match (value, kind) {
        (Val::None, _) => *to += "none",
        (Val::Flag(flag), _) => *to += if *flag { "yes" } else { "no" },
        (Val::Number(_), _) => match value.as_number().unwrap_or_default() {
            whole if whole == f64::from(whole as i32) => *to += itoa::Buffer::new().format(whole as i32),
            number => *to += &((number * 1e4).round() / 1e4).to_string(),
        },
        (Val::Text(name), Kind::Name(_)) => add_name(name, to),
        (Val::Text(text), _) => *to += &quote(text),
        (Val::List(items), _) if items.is_empty() => *to += "none",
        (Val::List(items), Kind::List(kind)) => {
            for (index, item) in items.iter().enumerate() {
                *to += if index == 0 { "" } else { ", " };
                add_words(item, kind, to);
            }
        }
        (Val::Group(_), Kind::Group(parts)) => {
            let parts = parts.iter().map(|(name, kind)| (name, value.get(name), kind));
            for (index, (name, part, kind)) in parts.filter(|(_, part, _)| **part != Val::None).enumerate() {
                *to += if index == 0 { "" } else { ", " };
                add_name(name, to);
                to.push(' ');
                add_words(part, kind, to);
            }
        }
        (Val::List(_) | Val::Group(_), _) => *to += "several",
    }
}
