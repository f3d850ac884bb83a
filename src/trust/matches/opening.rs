//! Opening a match.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::link::{LAST_TURN, Link};
use super::state::{End, FORMAT, Opening, Player, State, Terms, hash};
use super::storage::{damaged, encode};
use super::{Match, Matches, Standing, field};
use crate::answer::{Answer, Problem};
use crate::engine::draw_seed;
use crate::input::{Findings, pointer};
use crate::platform::clock;
use crate::rulesets::Ruleset;
use crate::trust::receipts::digest;
use crate::words::quote;

#[derive(Deserialize, ToSchema)]
pub struct MatchRequest {
    #[schema(max_length = 200)]
    pub ruleset: String,
    #[schema(min_items = 1, max_items = 32)]
    players: Vec<PlayerName>,
    /// A JSON Merge Patch on the ruleset's `parameters`, for every roll of the match.
    #[schema(value_type = Option<Object>)]
    house_rules: Option<Map<String, Value>>,
    /// Whether a turn may log real dice. By default it may.
    real_dice: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[schema(min_length = 1, max_length = 100)]
struct PlayerName(String);

#[derive(Serialize, ToSchema)]
#[schema(as = OpenedMatch)]
pub struct Opened {
    #[serde(flatten)]
    standing: Standing,
    /// Each player's secret. They are given only this once.
    tokens: BTreeMap<String, String>,
}

impl MatchRequest {
    fn terms(self, ruleset: &Ruleset, secret: Link, now: u64) -> Answer<Terms> {
        let mut findings = Findings::default();
        let players: Vec<String> = self.players.into_iter().map(|name| name.0).collect();
        for (seat, name) in players.iter().enumerate() {
            if name.trim().is_empty() {
                findings.fault(&pointer("/players", seat), "This name is blank. Give the player one.");
            } else if seat_of(name, &players) != Some(seat) {
                let detail = format!("Two players are called {}. Give each a name of its own.", quote(name));
                findings.fault(&pointer("/players", seat), detail);
            }
        }
        if let Some(patch) = &self.house_rules {
            ruleset.rules.patched(patch.clone().into(), "/house_rules", &mut findings);
        }
        let terms = Terms {
            id: draw_seed(),
            commitment: secret.back(LAST_TURN).hex(),
            ruleset: ruleset.stamp.clone(),
            house_rules: self.house_rules,
            players,
            real_dice: self.real_dice.unwrap_or(true),
            opened_at: clock::written(now),
        };
        Problem::unless(Some(terms), &mut findings)
    }
}

/// Case and outer spaces do not tell players apart.
pub(super) fn seat_of(name: &str, players: &[String]) -> Option<usize> {
    let plain = |name: &str| name.trim().to_lowercase();
    players.iter().position(|player| plain(player) == plain(name))
}

impl Matches {
    pub async fn open(&self, request: MatchRequest, ruleset: &Ruleset) -> Answer<Opened> {
        let (secret, now) = (Link::draw(), clock::now());
        let terms = request.terms(ruleset, secret, now)?;
        let tokens: Vec<String> = terms.players.iter().map(|_| hex::encode(rand::random::<[u8; 32]>())).collect();
        let start = End { count: 0, digest: digest(&terms) };
        let state = State {
            rolls: start.clone(),
            notes: start,
            declared: None,
            closed: false,
            bytes: 0,
            expires: now + self.limits.ttl.as_secs(),
            players: vec![Player::default(); tokens.len()],
        };
        let hashed_tokens = tokens.iter().map(|token| hash(token)).collect();
        let game = Match { opening: Opening { format: FORMAT, terms, secret: secret.hex(), hashed_tokens }, state };
        let fields = vec![
            (field::OPENING.into(), encode(&game.opening)),
            (field::DOCUMENTS.into(), encode(&ruleset.documents)),
            (field::digest(0), game.state.rolls.digest.clone()),
        ];
        if !game.save(&self.storage, fields, Some(self.limits.ttl)).await? {
            return Err(damaged());
        }
        Ok(Opened {
            standing: self.standing(&game),
            tokens: game.opening.terms.players.into_iter().zip(tokens).collect(),
        })
    }

    /// The operator's ruleset files as they were when the match opened, by id.
    pub async fn documents(&self, game: &Match) -> Answer<BTreeMap<String, String>> {
        self.storage.field(&game.terms().id, field::DOCUMENTS.into()).await
    }
}
