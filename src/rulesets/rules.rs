//! A game with its parameters, and the patches that `extends` and house rules lay over them.

use std::sync::Arc;

use serde_json::Value;

use super::Bases;
use crate::games::{Game, Parameters};
use crate::input::Findings;

/// A game's checked parameters.
#[derive(Clone)]
pub struct Rules {
    pub game: Arc<Game>,
    /// As the documents write them, without the defaults that the code fills in.
    pub written: Arc<Value>,
    pub parameters: Parameters,
    pub bases: Arc<Bases>,
}

impl Rules {
    /// These rules under a JSON Merge Patch, which stands at the pointer `at`.
    pub fn patched(&self, patch: Value, at: &str, findings: &mut Findings) -> Option<Self> {
        Self::merge(Arc::clone(&self.game), &self.written, Bases::clone(&self.bases), patch, at, findings)
    }

    pub(super) fn merge(
        game: Arc<Game>,
        base: &Value,
        mut bases: Bases,
        patch: Value,
        at: &str,
        findings: &mut Findings,
    ) -> Option<Self> {
        let patch = game.parameters.read_patch(patch, at, findings)?;
        let mut written = base.clone();
        json_patch::merge(&mut written, &patch);
        let parameters = game.read_parameters(written.clone(), at, findings)?;
        // A chart that is replaced whole is its owner's, and no longer a stand-in.
        bases.0.retain(|name, _| !patch.get(name).is_some_and(|new| replaces(new, &base[name])));
        Some(Self { game, written: Arc::new(written), parameters, bases: Arc::new(bases) })
    }
}

/// Whether a patch leaves nothing of `base`.
fn replaces(patch: &Value, base: &Value) -> bool {
    base.as_object()
        .is_none_or(|parts| parts.iter().all(|(key, part)| patch.get(key).is_some_and(|new| replaces(new, part))))
}
