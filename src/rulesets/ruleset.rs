//! A resolved ruleset: a game, and the parameters that a chain of documents and any house rules give it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::Bases;
use super::document::Document;
use crate::games::scripted::{Compiled, Script};
use crate::games::{GAMES, Game, Parameters, Resolution};
use crate::input::{Findings, pointer, same, suggest};
use crate::problem::{Answer, Code, Problem};
use crate::record::RulesetStamp;
use crate::words::quote;

pub struct Ruleset {
    pub stamp: RulesetStamp,
    pub title: String,
    pub extends: Option<String>,
    pub rules: Rules,
    /// The operator's files that it is made of, by id. A match keeps them, so that an edit cannot change its rules.
    pub documents: BTreeMap<String, String>,
    /// With a digest of its facts. `None` for a game that is written in Rust.
    script: Option<(Arc<Script>, String)>,
}

/// A game's checked parameters.
#[derive(Clone)]
pub struct Rules {
    pub game: Arc<Game>,
    /// As the documents write them, without the defaults that the code fills in.
    pub written: Arc<Value>,
    pub parameters: Parameters,
    pub bases: Arc<Bases>,
}

impl Ruleset {
    /// `parent` is what the document extends, if it does. Faults point into a file, after its id.
    pub(super) fn resolve(mut document: Document, parent: Option<&Ruleset>, findings: &mut Findings) -> Option<Self> {
        let (at, patch) = (pointer("", &document.id), std::mem::take(&mut document.parameters));
        let parameters = pointer(&at, "parameters");
        let (mut rules, script) = match (parent, &document.game) {
            (_, Some(game)) => {
                let game = find_game(game, &at, findings)?;
                (Rules::merge(game, &json!({}), Bases::default(), patch.into(), &parameters, findings)?, None)
            }
            (Some(Self { script: None, stamp, .. }), _) if document.has_script() => {
                let detail = format!(
                    "`{}` is written in Rust, so only its parameters can change. Put the script in a file of its own.",
                    stamp.id
                );
                findings.fault(&pointer(&at, "extends"), detail);
                return None;
            }
            (Some(parent), _) if !document.has_script() && !parent.resolutions().is_empty() => {
                (parent.rules.patched(patch.into(), &parameters, findings)?, parent.script.clone())
            }
            _ => compile(&mut document, patch, parent, findings).map(|(rules, script)| (rules, Some(script)))?,
        };
        let Document { id, title, version, extends, basis, .. } = document;
        Arc::make_mut(&mut rules.bases).0.extend(basis.0);

        // Bases change only notices, so they stay out: confirming a rule must not void its records.
        let mut game = json!({"id": rules.game.id, "revision": rules.game.revision});
        if let Some((_, facts)) = &script {
            game["script"] = facts.as_str().into();
        }
        let mut covered =
            json!({"id": id, "title": title, "version": version, "game": game, "parameters": rules.written});
        covered.sort_all_objects();
        let stamp = RulesetStamp { id, version, digest: digest(&covered) };
        Some(Self { stamp, title, extends, rules, documents: BTreeMap::new(), script })
    }

    pub fn resolutions(&self) -> &[Arc<Resolution>] {
        &self.rules.game.resolutions
    }

    pub fn resolution(&self, name: &str) -> Answer<&Arc<Resolution>> {
        let exact = self.resolutions().iter().find(|resolution| resolution.name == name);
        exact.or_else(|| self.resolutions().iter().find(|resolution| same(resolution.name, name))).ok_or_else(|| {
            let known = self.resolutions().iter().map(|resolution| resolution.name);
            let detail =
                format!("`{}` has no resolution {}. {}", self.stamp.id, quote(name), suggest(name, known.clone()));
            Problem::unknown(Code::UnknownResolution, detail, known.map(String::from).collect())
        })
    }
}

fn digest(value: &Value) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(value.to_string())))
}

fn find_game(name: &str, at: &str, findings: &mut Findings) -> Option<Arc<Game>> {
    let game = GAMES.iter().find(|game| same(game.id, name));
    if game.is_none() {
        let cure = suggest(name, GAMES.iter().map(|game| game.id));
        findings.fault(
            &pointer(at, "game"),
            format!("There is no game {}. {cure} For a script, leave it out.", quote(name)),
        );
    }
    game.cloned()
}

/// Makes a game of a document's script, with those of all that it extends.
fn compile(
    document: &mut Document,
    patch: Map<String, Value>,
    parent: Option<&Ruleset>,
    findings: &mut Findings,
) -> Option<(Rules, (Arc<Script>, String))> {
    let at = pointer("", &document.id);
    let mut script =
        parent.and_then(|parent| parent.script.as_ref()).map(|(script, _)| Script::clone(script)).unwrap_or_default();
    script.extend(std::mem::take(&mut document.resolution), std::mem::take(&mut document.shared), &at, findings);
    let (base, bases) = parent.map_or((json!({}), Bases::default()), |parent| {
        (Value::clone(&parent.rules.written), Bases::clone(&parent.rules.bases))
    });
    let mut written = base.clone();
    json_patch::merge(&mut written, &patch.clone().into());
    let added: Vec<&str> = patch.keys().map(String::as_str).filter(|name| base.get(name).is_none()).collect();
    let Compiled { game, facts, rules: named } =
        script.compile(&document.id, written.as_object()?, &added, &at, findings)?;

    let known = || {
        named.iter().map(|rule| rule.0).chain(written.as_object().into_iter().flatten().map(|(name, _)| name.as_str()))
    };
    for name in document.basis.0.keys().filter(|name| !script.is_empty() && known().all(|known| known != *name)) {
        let detail =
            format!("No parameter, step or refusal has this name. {}", suggest(name, known().collect::<Vec<_>>()));
        findings.fault(&pointer(&pointer(&at, "basis"), name), detail);
    }
    let mut rules =
        Rules::merge(Arc::new(game), &base, bases, patch.clone().into(), &pointer(&at, "parameters"), findings)?;
    let bases = &mut Arc::make_mut(&mut rules.bases).0;
    for &(name, basis, _) in named.iter().filter(|(.., own)| *own) {
        match basis {
            Some(basis) => bases.insert(name.into(), basis),
            None => bases.remove(name),
        };
    }
    Some((rules, (Arc::new(script), digest(&facts))))
}

impl Rules {
    /// These rules under a JSON Merge Patch, which stands at the pointer `at`.
    pub fn patched(&self, patch: Value, at: &str, findings: &mut Findings) -> Option<Self> {
        Self::merge(Arc::clone(&self.game), &self.written, Bases::clone(&self.bases), patch, at, findings)
    }

    fn merge(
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

fn replaces(patch: &Value, base: &Value) -> bool {
    base.as_object()
        .is_none_or(|parts| parts.iter().all(|(key, part)| patch.get(key).is_some_and(|new| replaces(new, part))))
}
