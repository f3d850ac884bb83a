//! Objects as other programs store them, and as people type them on one line.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{plain, pointer};

const LONGEST_LINE: usize = 1000;

/// Lays out an object that other programs store in other ways as the members of its schema.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The name of the Rust type.
    pub title: &'static str,
    pub members: fn(&Map<String, Value>) -> Vec<Member>,
    pub line: Option<Line>,
}

/// A way to write the whole object as one line of text.
#[derive(Clone, Copy)]
pub struct Line {
    pub read: fn(&str) -> Result<Map<String, Value>, String>,
    /// `None` for an object that has more than a line can say.
    pub write: fn(&Map<String, Value>) -> Option<String>,
    /// Whether a text is meant as such a line, where it could also be names and values, as on Discord.
    pub is_meant: fn(&str) -> bool,
    pub example: &'static str,
}

impl Line {
    /// The error says what is wrong with the text, and the cure.
    pub fn fields(&self, text: &str) -> Result<Map<String, Value>, String> {
        match text.chars().count() {
            0..=LONGEST_LINE => (self.read)(&plain(text)),
            _ => Err(format!("A line has up to {LONGEST_LINE} characters. Shorten it, or send an object.")),
        }
    }
}

/// A key and value of an object, perhaps moved there by a [`Layout`].
pub struct Member<'a> {
    pub key: &'a str,
    pub value: Cow<'a, Value>,
    /// Where the caller wrote it, if not at `key`.
    pub written: Option<Spot<'a>>,
    /// For a list gathered from several places: where the caller wrote each item.
    pub items_written: Vec<Spot<'a>>,
}

/// A place just below an object.
#[derive(Clone, Copy)]
pub enum Spot<'a> {
    Key(&'a str),
    /// A key of the object that stands at the first.
    InGroup(&'a str, &'a str),
    InList(&'a str, usize),
}

impl<'a> Member<'a> {
    pub fn new(key: &'a str, value: Cow<'a, Value>) -> Self {
        Self { key, value, written: None, items_written: Vec::new() }
    }
}

impl Spot<'_> {
    pub(super) fn below(self, object: &str) -> String {
        match self {
            Self::Key(key) => pointer(object, key),
            Self::InGroup(group, key) => pointer(&pointer(object, group), key),
            Self::InList(list, index) => pointer(&pointer(object, list), index),
        }
    }
}
