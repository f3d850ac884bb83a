//! The rulesets that are compiled into the binary.

use std::sync::{Arc, OnceLock};

use serde::Serialize;
use utoipa::ToSchema;

use super::document::Document;
use super::{Ruleset, chain};
use crate::input::{Findings, same};

macro_rules! documents {
    ($folder:literal: $($id:literal $([$($part:literal)*])?)*) => {
        &[$(($id, concat!(
            include_str!(concat!("../../rulesets/", $folder, $id, ".toml")),
            $($(include_str!(concat!("../../rulesets/", $id, "/", $part, ".toml")),)*)?
        ))),*]
    };
}

/// A ruleset with many special rules keeps them in a folder, whose files are read as the end of its own.
const GAMES: &[(&str, &str)] = documents!("":
    "conquest-1" "conquest-2025" ["rules"] "conquest-2026" ["rules"]
    "warhammer-8" ["rules" "equipment"]
    "old-world" ["core" "equipment" "war-machines" "order" "chaos" "undead" "destruction" "army-equipment"]
    "40k-10" "40k-11" "age-of-sigmar-4"
    "confrontation-3" "clash-of-armor"
);
const CHARGES: &[(&str, &str)] = documents!("charges/":
    "wards-approach" "musket-morale-charge" "hoplite-epidromos" "skirmish-card-charge" "kriegsspiel-1824"
    "ancients-warband-charge" "little-wars" "bayonet-attack" "charge-and-volley" "armour-overrun"
    "elephant-charge" "acw-charge-home" "acw-charge-home-4-4" "straight-contact" "line-charge"
    "closest-target-charge" "charge-order" "assault-order" "countercharge" "pike-and-shot-charge"
    "base-width-cavalry"
);
/// These have no resolution, and are only extended.
const PARTS: &[(&str, &str)] = documents!("charges/": "charge-parts" "morale-test");

/// Each game's short title, and the id and short name of each of its editions, from the oldest.
const EDITIONS: &[(&str, &[(&str, &str)])] = &[
    (
        "Conquest",
        &[("conquest-1", "first edition"), ("conquest-2025", "second edition"), ("conquest-2026", "2026 rules")],
    ),
    ("Warhammer", &[("warhammer-8", "8th edition"), ("old-world", "The Old World")]),
    ("Warhammer 40,000", &[("40k-10", "10th edition"), ("40k-11", "11th edition")]),
    ("Age of Sigmar", &[("age-of-sigmar-4", "4th edition")]),
    ("Confrontation", &[("confrontation-3", "third edition")]),
    ("Clash of Armor", &[("clash-of-armor", "Second World War")]),
];

/// A built-in ruleset's place among those of its game.
#[derive(Serialize, ToSchema)]
#[schema(as = RulesetEdition)]
pub struct Edition {
    /// The game's short title, which its editions share.
    game: &'static str,
    /// Short enough for a menu.
    name: &'static str,
    /// Whether it is the game's newest here.
    current: bool,
}

pub fn edition(id: &str) -> Option<Edition> {
    EDITIONS.iter().find_map(|&(game, editions)| {
        let place = editions.iter().position(|&(own, _)| own == id)?;
        Some(Edition { game, name: editions[place].1, current: place + 1 == editions.len() })
    })
}

pub fn documents() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    GAMES.iter().chain(CHARGES).chain(PARTS)
}

/// Those that can be played.
pub fn ids() -> impl Iterator<Item = &'static str> + Clone {
    GAMES.iter().chain(CHARGES).map(|&(id, _)| id)
}

/// For a game's name with no edition, such as `conquest`, the one that its players most likely mean. A game's editions
/// are listed from the oldest.
pub fn newest_edition(game: &str) -> Option<&'static str> {
    GAMES.iter().map(|&(id, _)| id).rfind(|id| id.rsplit_once('-').is_some_and(|(name, _)| same(name, game)))
}

pub fn text(id: &str) -> Option<&'static str> {
    documents().find(|(name, _)| *name == id).map(|&(_, text)| text)
}

/// The ruleset of a built-in text that extends no other. It is compiled once, as its rows may be many.
pub(super) fn compiled(id: &str, text: &str) -> Option<&'static Ruleset> {
    static COMPILED: [OnceLock<Option<Ruleset>>; GAMES.len()] = [const { OnceLock::new() }; GAMES.len()];
    let compile = || {
        let document = Document::parse(id, text).ok().filter(|document| document.extends.is_none())?;
        Ruleset::resolve(document, None, &mut Findings::default())
    };
    COMPILED[GAMES.iter().position(|&own| own == (id, text))?].get_or_init(compile).as_ref()
}

/// Without asking Redis or a source.
pub fn ruleset(id: &str) -> Option<Ruleset> {
    let ruleset = chain::read(id, |id| Ok(text(id).map(String::from)));
    ruleset.unwrap_or_else(|mistakes| panic!("a built-in ruleset is not valid: {mistakes}"))
}

pub fn all() -> Vec<Arc<Ruleset>> {
    ids().filter_map(ruleset).map(Arc::new).collect()
}
