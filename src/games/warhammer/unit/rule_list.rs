//! Reads a unit's lists of special rules and equipment, and finds what each bracket limits its rule to.

use std::sync::Arc;

use super::model::Model;
use crate::games::rules::{Held, Row, RowKind, name_key};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{During, Role, Stat};
use crate::input::{Findings, NoticeCode, fold, pointer, same};
use crate::words::quote;

/// A rule or an item, and what it holds for.
#[derive(Clone)]
pub struct Listed {
    pub held: Held,
    pub scope: Scope,
}

#[derive(Clone)]
pub enum Scope {
    Unit,
    /// The places of these parts in the model.
    Parts(Vec<usize>),
    Weapon(Arc<Row>),
    /// The unit's `missile_weapon`, whichever that is.
    Missile,
    Hits(During),
}

/// Reads the list `field` of the object at `at`, and rewrites its applied rules in their usual spelling.
pub fn read_list(
    texts: &mut Vec<String>,
    (at, field): (&str, &str),
    edition: &Edition,
    findings: &mut Findings,
) -> Vec<Held> {
    let (mut rules, mut spellings) = (Vec::new(), Vec::new());
    for (index, text) in texts.iter().map(|text| text.trim()).enumerate() {
        let usual = edition.usual_regeneration.filter(|_| same(text, "Regeneration")).map(|x| format!("{text} ({x}+)"));
        let held =
            edition.rulebook.read(usual.as_deref().unwrap_or(text), || pointer(&pointer(at, field), index), findings);
        let is_a_rule = |held: &&Held| held.row.kind == RowKind::Rule && held.row.is_applied();
        let spelling = held.as_ref().filter(is_a_rule).map_or(text.into(), Held::text);
        // Two copies of a rule with an X may add up, so both are kept.
        if held.as_ref().is_some_and(|held| held.x.is_some()) || !spellings.contains(&spelling) {
            spellings.push(spelling);
            rules.extend(held);
        }
    }
    *texts = spellings;
    rules
}

/// What the words in a rule's or an item's bracket limit it to. `None` if it does not act at all.
pub fn scope_of(
    held: &Held,
    model: &Model,
    carried: &[Held],
    edition: &Edition,
    findings: &mut Findings,
) -> Option<Scope> {
    let words = held.words.to_lowercase();
    if words.is_empty() || held.row.names_enemies() || !held.row.is_applied() {
        return Some(Scope::Unit);
    }
    let all = 0..model.parts.len();
    if words.contains("mount") && (words.contains("not ") || fold(&words).contains("doesnt")) {
        return Some(Scope::Parts(all.filter(|&place| model.parts[place].role != Role::Mount).collect()));
    }
    let subject = words.trim_end_matches("only").trim();
    let (key, names) = (name_key(subject), names_in(subject));
    let mut parts: Vec<usize> = names.iter().flat_map(|name| parts_called(name, model)).collect();
    // A champion is one of those whom he leads.
    if parts.contains(&0) {
        parts.extend(all.filter(|&place| model.parts[place].role == Role::Champion));
    }
    let described = carried.iter().find(|item| item.row.kind.is_a_weapon() && name_key(&item.words) == key);
    let weapon = described.map(|item| &item.row).or(edition.rulebook.get(subject).filter(|row| row.kind.is_a_weapon()));
    match weapon {
        _ if !parts.is_empty() => Some(Scope::Parts(parts)),
        _ if model.absent.iter().any(|row| names.contains(&name_key(row))) => None,
        // An item's bracket mostly describes it, as in `Hand weapons (claws)`.
        _ if held.row.kind != RowKind::Rule => Some(Scope::Unit),
        // A wizard's bracket names his lore.
        _ if held.row.changes(Stat::WizardLevel) => Some(Scope::Unit),
        Some(row) => Some(Scope::Weapon(Arc::clone(row))),
        None if key == "impacthit" => Some(Scope::Hits(During::ImpactHits)),
        None if key == "stompattack" => Some(Scope::Hits(During::Stomps)),
        None => {
            let detail =
                "has no effect, as no row of `profiles` and no weapon has that name. Name one, or leave the words out.";
            findings.notice(NoticeCode::NotApplied, format!("{} {detail}", quote(&held.text())));
            None
        }
    }
}

/// The keys of the names in a bracket, such as "Pegasus Knights & First Knight".
pub fn names_in(words: &str) -> Vec<String> {
    words
        .split(['&', '+', ',', '/'])
        .flat_map(|part| part.split(" and "))
        .map(name_key)
        .filter(|key| !key.is_empty())
        .collect()
}

/// The parts that have this key as their name, else as their role, else within their name.
fn parts_called(key: &str, model: &Model) -> Vec<usize> {
    let matching = |is: &dyn Fn(&str, Role) -> bool| -> Vec<usize> {
        (0..model.parts.len())
            .filter(|&place| is(&name_key(&model.parts[place].name), model.parts[place].role))
            .collect()
    };
    let found = [
        matching(&|name, _| name == key),
        matching(&|_, role| key == <&str>::from(role) || (key == "rider" && role == Role::Trooper)),
        matching(&|name, _| !name.is_empty() && (name.contains(key) || key.contains(name))),
    ];
    found.into_iter().find(|places| !places.is_empty()).unwrap_or_default()
}
