//! What batch and verify share: a list of items, each read and run apart from the others, on one budget.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use futures_util::future::join_all;

use super::{Service, json};
use crate::engine::Budget;
use crate::input::{Fault, Findings, Parsed, pointer, same};
use crate::json::Json;
use crate::problem::{Answer, Code, Problem};
use crate::rulesets::Found;

/// A body that is one list.
pub struct List {
    pub key: &'static str,
    pub count: RangeInclusive<usize>,
}

/// The body of a batch or a verify. It is kept until the work is done, as it may hold the memory for that.
pub trait ListBody: Send + 'static {
    fn bytes(&self) -> &[u8];

    /// Hears how many items it has, once that is known.
    fn holds(&self, items: usize);
}

/// Each ruleset that the items name, as they write it.
pub type Lookups = BTreeMap<String, Answer<Found>>;

impl Service {
    pub(super) async fn look_up(&self, ids: impl Iterator<Item = &str>) -> Lookups {
        let ids: BTreeSet<&str> = ids.collect();
        let lookups = ids.into_iter().map(|id| async move { (id.to_owned(), self.rulesets.get(id).await) });
        join_all(lookups).await.into_iter().collect()
    }

    /// Reads a body off the caller's thread, since a large one is slow even to parse.
    pub(super) async fn read_list<B: ListBody, T: Send + 'static>(
        &self,
        body: B,
        read: impl FnOnce(Parsed) -> Answer<T> + Send + 'static,
    ) -> Answer<(B, T)> {
        self.bulk.run(move || json(body.bytes()).and_then(read).map(|items| (body, items))).await?
    }

    /// Runs `work` off the caller's thread, on one request's budget.
    pub(super) async fn queued(
        self: &Arc<Self>,
        body: impl ListBody,
        solves: bool,
        work: impl FnOnce(&Self, &mut Budget) -> Vec<u8> + Send + 'static,
    ) -> Answer<Vec<u8>> {
        let service = Arc::clone(self);
        let run = move || {
            let _held = body;
            service.metered(Budget::REQUEST, |budget| work(&service, budget))
        };
        if solves { &self.solves } else { &self.bulk }.run(run).await
    }
}

impl List {
    /// Half the budget is held in equal shares, so that a heavy item cannot starve the ordinary ones after it.
    pub fn share<I, T>(&self, items: Vec<I>, budget: &mut Budget, mut run: impl FnMut(I, &mut Budget) -> T) -> Vec<T> {
        let shares = 2 * *self.count.end() as u64;
        let share = Budget { dice: budget.dice / shares, work: budget.work / shares };
        let later = (0..items.len() as u64).rev();
        let each = items.into_iter().zip(later).map(|(item, later)| {
            budget.keeping(Budget { dice: share.dice * later, work: share.work * later }, |own| run(item, own))
        });
        each.collect()
    }

    /// Each item, with its repeated keys. Their pointers start at the item.
    pub fn split(&self, Parsed { value, repeated }: Parsed) -> Answer<impl Iterator<Item = (Json, Findings)> + use<>> {
        let (list, at, most) = (self.key, pointer("", self.key), self.count.end());
        let Json::Object(body) = value else {
            return Err(Problem::refusal("", format!("Send an object with a list called `{list}`.")));
        };
        if let Some((_, (key, _))) = body.iter().enumerate().find(|&(index, (key, _))| !same(key, list) || (index > 0))
        {
            let detail = format!("The body has one field, `{list}`. Remove this one, or move it into each item.");
            return Err(Problem::refusal(&pointer("", key), detail));
        }
        let Some((key, Json::List(items))) = body.into_iter().next() else {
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
