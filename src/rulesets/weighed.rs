//! A cache of rulesets that is bounded in bytes.

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

/// Of an entry that holds no ruleset, such as that of an unknown id.
const LEAST_WEIGHT: u64 = 16 << 10;

/// Its function gives about the bytes that a value takes.
pub struct ByWeight<T>(fn(&T) -> usize);

pub type Weighed<T> = Cache<String, T, ByWeight<T>>;

impl<T> Clone for ByWeight<T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T> Weighter<String, T> for ByWeight<T> {
    fn weight(&self, _: &String, value: &T) -> u64 {
        LEAST_WEIGHT.max(self.0(value) as u64)
    }
}

pub fn weighed<T: Clone>(bytes: u64, weight: fn(&T) -> usize) -> Weighed<T> {
    // In one shard, since an entry must fit into its shard's part of the bytes.
    let options = OptionsBuilder::new().shards(1).estimated_items_capacity(1024).weight_capacity(bytes).build();
    Cache::with_options(
        options.expect("the options are whole"),
        ByWeight(weight),
        DefaultHashBuilder::default(),
        DefaultLifecycle::default(),
    )
}
