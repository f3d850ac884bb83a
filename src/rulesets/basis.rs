//! The basis of each of a ruleset's rules and charts, and the notices that follow from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::games::{Basis, Game};
use crate::input::{Notice, NoticeCode};
use crate::words::list;

/// The basis of each rule and chart, by name. `special_rules` stands for each special rule that has no line.
#[derive(Clone, Default, Deserialize, Serialize, ToSchema)]
pub struct Bases(pub BTreeMap<String, Basis>);

impl Bases {
    pub fn of(&self, name: &str, game: &Game) -> Option<Basis> {
        self.0.get(name).or_else(|| self.0.get("special_rules").filter(|_| game.is_special_rule(name))).copied()
    }

    /// What a caller should know of an answer that relied on these rules and charts.
    pub fn notices(&self, relied_on: &[&str], game: &Game) -> Vec<Notice> {
        let with = |basis| relied_on.iter().filter(move |name| self.of(name, game) == Some(basis));
        let stand_ins = with(Basis::StandIn).map(|name| Notice {
            code: NoticeCode::StandIn,
            detail: format!("`{name}` is a stand-in, not the game's own. Replace it from your rulebook."),
        });
        let unconfirmed = Some(list(with(Basis::Unconfirmed))).filter(|names| !names.is_empty()).map(|names| Notice {
            code: NoticeCode::Unconfirmed,
            detail: format!("No source confirms how this ruleset applies: {names}."),
        });
        stand_ins.chain(unconfirmed).collect()
    }
}
