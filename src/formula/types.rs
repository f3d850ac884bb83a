//! What kind of value a formula gives. Kinds are checked when a ruleset is read, not when it is played.

use std::fmt;
use std::sync::Arc;

use super::Val;
use crate::words::list;

#[derive(Clone)]
pub enum Kind {
    /// That of `none`, of an empty list's items, and of a formula whose mistake is already reported.
    Any,
    Flag,
    Whole,
    Number,
    Text,
    /// One of these names.
    Name(Vec<Arc<str>>),
    List(Box<Kind>),
    Group(Vec<(Arc<str>, Kind)>),
}

impl Kind {
    /// The kind that covers both, if there is one.
    pub fn join(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Any, kind) | (kind, Self::Any) => kind.clone(),
            (Self::Flag, Self::Flag) => Self::Flag,
            (Self::Whole, Self::Whole) => Self::Whole,
            (Self::Whole | Self::Number, Self::Whole | Self::Number) => Self::Number,
            (Self::Name(some), Self::Name(more)) => {
                Self::Name(some.iter().chain(more.iter().filter(|name| !some.contains(name))).cloned().collect())
            }
            (Self::Text | Self::Name(_), Self::Text | Self::Name(_)) => Self::Text,
            (Self::List(some), Self::List(more)) => Self::List(Box::new(some.join(more)?)),
            (Self::Group(some), Self::Group(more)) => {
                let mut parts = some.clone();
                for (name, kind) in more {
                    match parts.iter_mut().find(|(other, _)| other == name) {
                        Some((_, both)) => *both = both.join(kind)?,
                        None => parts.push((Arc::clone(name), kind.clone())),
                    }
                }
                Self::Group(parts)
            }
            _ => return None,
        })
    }

    /// Whether a formula of this kind may stand where `wanted` is. Text for a name is left to [`Self::admits`].
    pub fn fits(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Number, Self::Whole) => false,
            (Self::Name(some), Self::Name(all)) => some.iter().all(|name| all.contains(name)),
            (Self::List(item), Self::List(wanted)) => item.fits(wanted),
            _ => self.join(wanted).is_some(),
        }
    }

    pub fn admits(&self, value: &Val) -> bool {
        match (self, value) {
            (Self::Name(names), Val::Text(name)) => names.contains(name),
            (Self::Whole, _) => value.as_number().is_none_or(|number| number.fract() == 0.0),
            (Self::List(kind), Val::List(items)) => items.iter().all(|item| *item != Val::None && kind.admits(item)),
            _ => true,
        }
    }

    /// The names that it or its items can be.
    pub fn names(&self) -> &[Arc<str>] {
        match self {
            Self::Name(names) => names,
            Self::List(item) => item.names(),
            _ => &[],
        }
    }

    /// Those of its parts too.
    pub fn all_names(&self) -> Vec<Arc<str>> {
        match self {
            Self::List(item) => item.all_names(),
            Self::Group(parts) => parts.iter().flat_map(|(_, part)| part.all_names()).collect(),
            other => other.names().to_vec(),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("anything"),
            Self::Flag => f.write_str("true or false"),
            Self::Whole => f.write_str("a whole number"),
            Self::Number => f.write_str("a number"),
            Self::Text => f.write_str("text"),
            Self::Name(names) if names.len() == 1 => write!(f, "the name {}", names[0]),
            Self::Name(names) => write!(f, "one of ({})", list(names)),
            Self::List(item) => write!(f, "a list, each item {item}"),
            Self::Group(parts) => write!(f, "a group with {}", list(parts.iter().map(|(name, _)| name))),
        }
    }
}
