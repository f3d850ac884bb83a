//! A body that is a list of items, as a batch's and a verify's are. Each item is read and run apart from the others.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::answer::{Answer, Code, Problem};
use crate::input::{Fault, Findings, Parsed, pointer, same};
use crate::rulesets::Found;

/// A body that is one list.
pub struct List {
    pub key: &'static str,
    pub count: RangeInclusive<usize>,
}

/// Each ruleset that the items name, as they write it.
pub type Lookups = BTreeMap<String, Answer<Found>>;

impl List {
    /// Each item, with its repeated keys. Their pointers start at the item.
    pub fn split(&self, Parsed { value, repeated }: Parsed) -> Answer<impl Iterator<Item = (Value, Findings)> + use<>> {
        let (list, at, most) = (self.key, pointer("", self.key), self.count.end());
        let Value::Object(body) = value else {
            return Err(Problem::refusal("", format!("Send an object with a list called `{list}`.")));
        };
        if let Some((_, (key, _))) = body.iter().enumerate().find(|&(index, (key, _))| !same(key, list) || (index > 0))
        {
            let detail = format!("The body has one field, `{list}`. Remove this one, or move it into each item.");
            return Err(Problem::refusal(&pointer("", key), detail));
        }
        let Some((key, Value::Array(items))) = body.into_iter().next() else {
            return Err(Problem::refusal(&at, format!("Give `{list}` a list.")));
        };
        if items.len() > *most {
            let cure = if list == "rolls" { "Use `umpire verify`" } else { "Split them" };
            let detail = format!("There are {} {list}, and one call takes {most}. {cure}.", items.len());
            return Err(Problem::at(Code::TooLarge, &at, detail));
        }
        if items.len() < *self.count.start() {
            return Err(Problem::refusal(&at, format!("`{list}` is empty. Give it an item.")));
        }

        let mut faults = vec![Vec::new(); items.len()];
        for Fault { pointer: place, detail } in repeated {
            let within = place.strip_prefix(&format!("{}/", pointer("", &key))).and_then(|rest| rest.split_once('/'));
            match within.and_then(|(index, rest)| Some((faults.get_mut(index.parse::<usize>().ok()?)?, rest))) {
                Some((faults, rest)) => faults.push(Fault { pointer: format!("/{rest}"), detail }),
                None => return Err(Problem::refusal(&place, detail)),
            }
        }
        Ok(items.into_iter().zip(faults.into_iter().map(Findings::with)))
    }
}
