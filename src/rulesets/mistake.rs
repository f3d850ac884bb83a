//! A mistake in a ruleset's file, with its line.

use std::fmt;

use toml::de::{DeTable, DeValue};

use crate::input::same;

pub struct Mistake {
    /// The file's id.
    pub id: String,
    pub line: Option<usize>,
    /// A JSON Pointer into the file, or empty.
    pub pointer: String,
    /// What is wrong, and the cure.
    pub detail: String,
}

pub struct Mistakes(pub Vec<Mistake>);

impl Mistake {
    pub fn at(id: &str, text: &str, pointer: &str, detail: impl Into<String>) -> Self {
        let line = offset(text, pointer).map(|offset| line(text, offset));
        Self { id: id.into(), line, pointer: pointer.into(), detail: detail.into() }
    }

    /// One of the file as a whole.
    pub fn of(id: &str, detail: impl Into<String>) -> Self {
        Self { id: id.into(), line: None, pointer: String::new(), detail: detail.into() }
    }

    /// As editors and compilers write it: `club.toml:7: …`.
    pub fn in_file(&self, file: impl fmt::Display) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = if self.pointer.is_empty() { String::new() } else { format!(" At {}:", self.pointer) };
        format!("{file}{line}:{place} {}", self.detail)
    }
}

impl From<Mistake> for Mistakes {
    fn from(mistake: Mistake) -> Self {
        Self(vec![mistake])
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(|mistake| mistake.in_file(format_args!("{}.toml", mistake.id)));
        f.write_str(&each.collect::<Vec<_>>().join(" "))
    }
}

pub fn line(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Where `pointer` is written, or if it is not, the nearest table that would hold it.
fn offset(text: &str, pointer: &str) -> Option<usize> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut found) = (&root, None);
    for key in pointer.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~")) {
        let next = match value {
            DeValue::Table(table) => {
                let exact = table.iter().find(|(name, _)| **name.get_ref() == key);
                let alike = || table.iter().find(|(name, _)| same(name.get_ref(), &key));
                exact.or_else(alike).map(|(name, part)| (name.span().start, part))
            }
            DeValue::Array(items) => {
                key.parse().ok().and_then(|at: usize| items.get(at)).map(|item| (item.span().start, item))
            }
            _ => None,
        };
        let Some((start, part)) = next else { break };
        (value, found) = (part.get_ref(), Some(start));
    }
    found
}
