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
        self.0
            .get(name)
            .or_else(|| {
                self.0.get("special_rules").filter(|_| game.rulebook.get(name).is_some_and(|row| row.name == name))
            })
            .copied()
    }

    /// What a caller should know of an answer that relied on these rules and charts.
    pub fn notices(&self, relied_on: &[&'static str], game: &Game) -> Vec<Notice> {
        let (mut notices, mut unconfirmed) = (Vec::new(), Vec::new());
        for name in relied_on {
            match self.of(name, game) {
                Some(Basis::StandIn) => notices.push(Notice {
                    code: NoticeCode::StandIn,
                    detail: format!("`{name}` is a stand-in, not the game's own. Replace it from your rulebook."),
                    stand_in: Some(name),
                }),
                Some(Basis::Unconfirmed) => unconfirmed.push(name),
                _ => {}
            }
        }
        if !unconfirmed.is_empty() {
            let detail = format!("No source confirms how this ruleset applies: {}.", list(unconfirmed));
            notices.push(Notice::new(NoticeCode::Unconfirmed, detail));
        }
        notices
    }
}
