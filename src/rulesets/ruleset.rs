//! A resolved ruleset: the rules that a chain of documents gives, under one stamp.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::document::Document;
use super::{Bases, Rules};
use crate::answer::{Answer, Code, Problem, RulesetStamp};
use crate::games::scripted::{Compiled, Script};
use crate::games::{ANY_DICE, GAMES, Game, Resolution, Rulebook};
use crate::input::{Findings, find, pointer, same, suggest};
use crate::words::quote;

/// Of one file. A compiled script takes up to about this many times its text.
const LEAST_WEIGHT: usize = 64 << 10;
const WEIGHT_A_BYTE: usize = 50;

#[derive(Clone)]
pub struct Ruleset {
    pub stamp: RulesetStamp,
    pub title: String,
    pub extends: Option<String>,
    pub rules: Rules,
    /// The operator's files that it is made of, by id. A match keeps them, so that an edit cannot change its rules.
    pub documents: BTreeMap<String, String>,
    /// Those of its game that these rules have, and then `dice`.
    resolutions: Vec<Arc<Resolution>>,
    /// `None` for a game that is written in Rust.
    script: Option<Scripted>,
}

#[derive(Clone)]
struct Scripted {
    script: Arc<Script>,
    /// Of its rules, without their wording.
    digest: String,
}

impl Ruleset {
    /// `parent` is what the document extends, if it does. Faults point into a file, after its id.
    pub(super) fn resolve(mut document: Document, parent: Option<&Ruleset>, findings: &mut Findings) -> Option<Self> {
        let (at, patch) = (pointer("", &document.id), std::mem::take(&mut document.parameters));
        let parameters = pointer(&at, "parameters");
        let (mut rules, script) = match (parent, &document.game) {
            (_, Some(game)) => {
                let game = find_game(game, &at, findings)?;
                let base = (&json!({}), &game.rulebook);
                (Rules::merge(Arc::clone(&game), base, Bases::default(), patch.into(), &parameters, findings)?, None)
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
        rules.words = parent.map(|parent| Arc::clone(&parent.rules.words)).unwrap_or_default();
        Arc::make_mut(&mut rules.words).0.extend(document.words().0);
        let Document { id, title, version, extends, basis, .. } = document;
        Arc::make_mut(&mut rules.bases).0.extend(basis.0);

        // Bases and words change only notices, so they stay out: confirming a rule must not void its records.
        let mut game = json!({"id": rules.game.id, "revision": rules.game.revision});
        if let Some(script) = &script {
            game["script"] = script.digest.as_str().into();
        }
        let mut covered =
            json!({"id": id, "title": title, "version": version, "game": game, "parameters": rules.written});
        if let rows @ [_, ..] = &rules.rulebook.facts()[..] {
            covered["rules"] = rows.into();
        }
        covered.sort_all_objects();
        let stamp = RulesetStamp { id, version, digest: digest(&covered) };
        let mut resolutions: Vec<_> =
            rules.game.resolutions.iter().filter_map(|one| one.under(&rules.parameters)).map(Arc::new).collect();
        // A file of shared parts stays without any, as nothing is played under it.
        if !resolutions.is_empty() && resolutions.iter().all(|own| !same(own.name, ANY_DICE.name)) {
            resolutions.push(Arc::clone(&ANY_DICE));
        }
        Some(Self { stamp, title, extends, rules, resolutions, documents: BTreeMap::new(), script })
    }

    /// About the bytes that it takes in memory, beyond what it shares with a built-in one.
    pub fn weight(&self) -> usize {
        self.documents.values().map(|text| LEAST_WEIGHT + WEIGHT_A_BYTE * text.len()).sum()
    }

    pub fn is_scripted(&self) -> bool {
        self.script.is_some()
    }

    pub fn resolutions(&self) -> &[Arc<Resolution>] {
        &self.resolutions
    }

    /// Without the `dice` that all rulesets share.
    pub fn own_resolutions(&self) -> impl Iterator<Item = &Arc<Resolution>> {
        self.resolutions.iter().filter(|resolution| !resolution.is_any_dice())
    }

    pub fn resolution(&self, name: &str) -> Answer<&Arc<Resolution>> {
        find(name, self.resolutions().iter(), |resolution| resolution.name).ok_or_else(|| {
            let known = self.resolutions().iter().map(|resolution| resolution.name);
            let lacked = self.rules.game.lacks.iter().find(|(lacked, _)| same(lacked, name));
            let cure = lacked.map_or_else(|| suggest(name, known.clone()), |&(_, why)| why.into());
            let detail = format!("`{}` has no resolution {}. {cure}", self.stamp.id, quote(name));
            Problem::unknown(Code::UnknownResolution, detail, known.map(String::from).collect())
        })
    }
}

/// Not RFC 8785, as a receipt's digest is: the two write numbers differently, and stored records hold this one.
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
) -> Option<(Rules, Scripted)> {
    let at = pointer("", &document.id);
    let mut script = parent
        .and_then(|parent| parent.script.as_ref())
        .map(|parent| Script::clone(&parent.script))
        .unwrap_or_default();
    script.extend(std::mem::take(&mut document.resolution), std::mem::take(&mut document.shared), &at, findings);
    let (base, bases) = parent.map_or((json!({}), Bases::default()), |parent| {
        (Value::clone(&parent.rules.written), Bases::clone(&parent.rules.bases))
    });
    let mut written = base.clone();
    json_patch::merge(&mut written, &patch.clone().into());
    let added: Vec<&str> = patch.keys().map(String::as_str).filter(|name| base.get(name).is_none()).collect();
    let Compiled { game, facts, rules: named } =
        script.compile(&document.id, written.as_object()?, &added, &at, findings)?;

    if !script.is_empty() {
        let parameters = written.as_object()?.keys().map(String::as_str);
        let known: Vec<&str> = named.iter().map(|&(name, ..)| name).chain(parameters).collect();
        check_names(document.basis.0.keys(), &known, &pointer(&at, "basis"), findings);
        check_names(document.words().0.keys(), &known, &pointer(&at, "words"), findings);
    }
    let mut rules = Rules::merge(
        Arc::new(game),
        (&base, &Rulebook::default()),
        bases,
        patch.clone().into(),
        &pointer(&at, "parameters"),
        findings,
    )?;
    // A step or a refusal that this file writes does not keep the basis of one that it replaces.
    let bases = &mut Arc::make_mut(&mut rules.bases).0;
    for &(name, basis, _) in named.iter().filter(|(.., own)| *own) {
        match basis {
            Some(basis) => bases.insert(name.into(), basis),
            None => bases.remove(name),
        };
    }
    Some((rules, Scripted { script: Arc::new(script), digest: digest(&facts) }))
}

fn check_names<'a>(names: impl Iterator<Item = &'a String>, known: &[&str], at: &str, findings: &mut Findings) {
    for name in names.filter(|name| !known.contains(&name.as_str())) {
        let cure = suggest(name, known.iter().copied());
        findings.fault(&pointer(at, name), format!("No parameter, step or refusal has this name. {cure}"));
    }
}
