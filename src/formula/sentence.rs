//! A line of the trail, with formulas in `{{ }}`.

use super::{Eval, EvalResult, Formula, Kind, Scope, Val};
use crate::words::{list, quote, spaced};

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

    pub fn write(&self, eval: &mut Eval) -> EvalResult<String> {
        let mut sentence = String::new();
        for (text, formula) in &self.0 {
            sentence += text;
            if let Some(formula) = formula {
                let value = eval.value(formula)?;
                eval.cost += value.weight();
                sentence += &Self::words(&value, &formula.kind);
            }
        }
        Ok(sentence)
    }

    /// A value as the trail shows it. Text may be a caller's, so it is quoted.
    pub fn words(value: &Val, kind: &Kind) -> String {
        match (value, kind) {
            (Val::None, _) => "none".into(),
            (Val::Flag(flag), _) => if *flag { "yes" } else { "no" }.into(),
            (Val::Number(_), _) => ((value.as_number().unwrap_or_default() * 1e4).round() / 1e4).to_string(),
            (Val::Text(name), Kind::Name(_)) => spaced(&**name),
            (Val::Text(text), _) => quote(text),
            (Val::List(items), _) if items.is_empty() => "none".into(),
            (Val::List(items), Kind::List(kind)) => list(items.iter().map(|item| Self::words(item, kind))),
            (Val::Group(_), Kind::Group(parts)) => {
                let given = parts.iter().filter(|(name, _)| *value.get(name) != Val::None);
                list(given.map(|(name, kind)| format!("{} {}", spaced(&**name), Self::words(value.get(name), kind))))
            }
            (Val::List(_) | Val::Group(_), _) => "several".into(),
        }
    }
}
