//! Opening a match.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::link::{LAST_TURN, Link};
use super::seats::{REFEREE, Speaker, hashed, is_same_player};
use super::shares::{Addition, Owner};
use super::state::{End, FIRST_FORMAT, Opening, Player, Repeat, State, Terms};
use super::storage::{Fields, Write, damaged, encode};
use super::{Match, Matches, Standing, field};
use crate::answer::{Answer, Code, Problem};
use crate::engine::draw_seed;
use crate::input::{Findings, Notice, NoticeCode, pointer};
use crate::platform::caller::Caller;
use crate::platform::clock;
use crate::request::{Credential, Entrants, Manner, Roster};
use crate::rulesets::{Rules, Ruleset};
use crate::trust::receipts::digest;
use crate::words::quote;

/// In bytes of JSON. The terms are read at every turn, and stand in every head.
const LARGEST_META: usize = 4096;
/// 128 random bits take this many characters in base64.
const SHORTEST_SECRET: usize = 22;

#[derive(Default, Deserialize, Serialize, ToSchema)]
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
    /// Free text, such as the event and the table.
    #[schema(max_length = 200)]
    label: Option<String>,
    /// Your own data, of up to 4 KiB. Whoever reads the match sees it.
    #[schema(value_type = Option<Object>)]
    meta: Option<Map<String, Value>>,
    /// Whether to give a `referee_token`. The match is then closed by its referee or by all its players.
    referee: Option<bool>,
    /// By player: units as `/v1/matches/{id}/units` takes them.
    #[schema(value_type = Option<Object>)]
    units: Option<Map<String, Value>>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[schema(min_length = 1, max_length = 100)]
struct PlayerName(String);

#[derive(Serialize, ToSchema)]
#[schema(as = OpenedMatch)]
pub struct Opened {
    #[serde(flatten)]
    standing: Standing,
    /// Each player's secret. Only a repeat with the same `Idempotency-Key` gives them again.
    tokens: BTreeMap<String, String>,
    /// With `referee: true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    referee_token: Option<String>,
}

/// What makes a request that is sent twice open one match.
#[derive(Clone)]
pub struct IdempotencyKey {
    pub key: String,
    /// Another caller's equal key is another key.
    pub caller: Caller,
}

/// A match that is checked, and not yet stored.
pub struct Draft {
    game: Match,
    fields: Fields,
    tokens: Vec<String>,
    notices: Vec<Notice>,
}

impl IdempotencyKey {
    fn alias(&self) -> String {
        alias(&json!(["key", self.caller.name, self.key]))
    }
}

/// Nothing that a caller wrote goes into the store's keys.
pub(super) fn alias(name: &Value) -> String {
    hex::encode(Sha256::digest(name.to_string()))
}

/// One for each player, and then the referee's.
fn tokens(terms: &Terms, salt: &str, key: &str) -> Vec<String> {
    let seats = 0..terms.players.len() + usize::from(terms.referee);
    seats.map(|seat| hex::encode(Sha256::digest(json!([salt, key, seat]).to_string()))).collect()
}

impl MatchRequest {
    /// For one who opens a match alone, for others to join.
    pub fn of_one(player: String, label: Option<String>) -> Self {
        Self { players: vec![PlayerName(player)], label, referee: Some(true), ..Self::default() }
    }

    pub fn has_units(&self) -> bool {
        self.units.is_some()
    }

    fn check(&self, ruleset: &Ruleset) -> Answer<Rules> {
        let mut findings = Findings::default();
        for (seat, PlayerName(name)) in self.players.iter().enumerate() {
            let mut refuse = |detail: String| findings.fault(&pointer("/players", seat), detail);
            if name.trim().is_empty() {
                refuse("This name is blank. Give the player one.".into());
            } else if self.players[..seat].iter().any(|other| is_same_player(&other.0, name)) {
                refuse(format!("Two players are called {}. Give each a name of its own.", quote(name)));
            } else if self.referee == Some(true) && is_same_player(name, REFEREE) {
                refuse("The log gives this name to the referee. Give the player another.".into());
            }
        }
        if self.meta.as_ref().is_some_and(|meta| encode(meta).len() > LARGEST_META) {
            findings.fault("/meta", format!("A match's `meta` has up to {} KiB. Send less.", LARGEST_META / 1024));
        }
        let rules = ruleset.rules.with_house_rules(self.house_rules.as_ref(), &mut findings);
        Problem::unless(rules, &mut findings)
    }
}

impl Draft {
    pub fn new(request: MatchRequest, ruleset: &Ruleset, key: Option<&IdempotencyKey>) -> Answer<Self> {
        Self::with_seats(request, ruleset, key, None)
    }

    pub(super) fn with_seats(
        request: MatchRequest,
        ruleset: &Ruleset,
        key: Option<&IdempotencyKey>,
        seats: Option<u32>,
    ) -> Answer<Self> {
        let (rules, secret, salt) = (request.check(ruleset)?, Link::draw(), Link::draw().hex());
        let repeat = key.map(|_| Repeat { request: digest(&request), salt: salt.clone() });
        let terms = Terms {
            id: draw_seed(),
            commitment: secret.back(LAST_TURN).hex(),
            ruleset: ruleset.stamp.clone(),
            house_rules: request.house_rules,
            players: request.players.into_iter().map(|name| name.0).collect(),
            real_dice: request.real_dice.unwrap_or(true),
            opened_at: clock::written(clock::now()),
            label: request.label,
            meta: request.meta,
            referee: request.referee.unwrap_or(false),
            seats,
        };
        let tokens = tokens(&terms, &salt, key.map_or("", |key| &key.key));
        let mut hashed_tokens: Vec<String> =
            tokens.iter().filter_map(|token| hashed(&Credential::Token(token.clone()))).collect();
        let hashed_referee_token = hashed_tokens.pop_if(|_| terms.referee);
        let start = End { count: 0, digest: digest(&terms) };
        let fields =
            vec![(field::DOCUMENTS.into(), encode(&ruleset.documents)), (field::digest(0), start.digest.clone())];
        let players = vec![Player::default(); hashed_tokens.len()];
        let state = State { rolls: start.clone(), notes: start, players, ..State::default() };
        let (secret, alias) = (secret.hex(), key.map(IdempotencyKey::alias));
        let opening = Opening {
            format: FIRST_FORMAT,
            terms,
            secret,
            hashed_tokens,
            hashed_referee_token,
            alias,
            repeat,
            owner: None,
        };
        let mut draft = Self { game: Match { opening, state }, fields, tokens, notices: Vec::new() };
        for (player, units) in request.units.into_iter().flatten() {
            draft.enrol(&player, &units, (ruleset, &rules))?;
        }
        Ok(draft)
    }

    fn enrol(&mut self, player: &str, units: &Value, rules: (&Ruleset, &Rules)) -> Answer<()> {
        let at = pointer("/units", player);
        let player = Speaker::Player(self.game.seat_of(player, &at)?);
        let roster = Roster { listed: self.game.state.units.clone(), read: Vec::new() };
        let Entrants { units, notices } =
            Entrants::read(units, &at, self.game.name_of(player), rules, &roster, Manner::default())?;
        self.notices.extend(notices);
        self.fields.extend(self.game.enrol(player, units, &roster)?);
        Ok(())
    }

    pub(super) fn game(&mut self) -> &mut Match {
        &mut self.game
    }

    pub(super) fn into_game(self) -> Match {
        self.game
    }
}

impl Matches {
    /// `key` is the one that the draft was made with.
    pub async fn open(&self, mut draft: Draft, key: Option<&IdempotencyKey>) -> Answer<Opened> {
        // A repeat is answered even where no new match would be.
        let (mut replaces, first) = match key {
            Some(key) => self.find_alias(&key.alias()).await?,
            None => (None, None),
        };
        if let Some((first, key)) = first.zip(key) {
            return self.repeated(&first, draft, key);
        }
        // Each round of this means that another request with the same key came between.
        for _ in 0..3 {
            if self.store_new(&mut draft, replaces).await? {
                return Ok(self.opened(&draft.game, draft.tokens, draft.notices));
            }
            let key = key.ok_or_else(damaged)?;
            match self.find_alias(&key.alias()).await? {
                (_, Some(first)) => return self.repeated(&first, draft, key),
                (gone, None) => replaces = gone,
            }
        }
        Err(damaged())
    }

    /// Gives whether its alias was free, or still named the match that it `replaces`.
    pub(super) async fn store_new(&self, draft: &mut Draft, replaces: Option<String>) -> Answer<bool> {
        let Draft { game, fields, .. } = draft;
        let opening = encode(&game.opening).len()
            + encode(&game.state).len()
            + fields.iter().filter(|(name, _)| name == field::DOCUMENTS).map(|(_, text)| text.len()).sum::<usize>();
        game.opening.owner = Some(Owner { opening, ..Owner::current() });
        let write = self.write(game, Addition::Opening, fields.clone())?;
        self.storage.write(&game.terms().id, Write { replaces, ..write }).await
    }

    /// The id that an alias names, and that match if it is still there.
    pub(super) async fn find_alias(&self, alias: &str) -> Answer<(Option<String>, Option<Match>)> {
        let Some(id) = self.storage.aliased(alias).await? else { return Ok((None, None)) };
        Match::read(&self.storage, &id).await.map(|game| (Some(id), game))
    }

    fn repeated(&self, first: &Match, mut draft: Draft, key: &IdempotencyKey) -> Answer<Opened> {
        let (was, is) = first.opening.repeat.as_ref().zip(draft.game.opening.repeat.as_ref()).ok_or_else(damaged)?;
        if was.request != is.request {
            let detail = "This `Idempotency-Key` has opened a match with another body. Use a new key for each match.";
            return Err(Problem::at(Code::InvalidInput, "", detail));
        }
        if key.caller.has_a_key || key.key.len() >= SHORTEST_SECRET {
            return Ok(self.opened(first, tokens(first.terms(), &was.salt, &key.key), draft.notices));
        }
        let detail = format!(
            "This match was opened before, and its tokens are not given again for a key that is so easy to guess. Send \
             a random `Idempotency-Key` of {SHORTEST_SECRET} characters or more, such as a UUID."
        );
        draft.notices.push(Notice::new(NoticeCode::TokensWithheld, detail));
        Ok(self.opened(first, Vec::new(), draft.notices))
    }

    fn opened(&self, game: &Match, mut tokens: Vec<String>, notices: Vec<Notice>) -> Opened {
        Opened {
            standing: game.standing([self.notices(), notices].concat()),
            referee_token: tokens.pop_if(|_| game.terms().referee),
            tokens: game.players().cloned().zip(tokens).collect(),
        }
    }

    /// The operator's ruleset files as they were when the match opened, by id.
    pub async fn documents(&self, game: &Match) -> Answer<BTreeMap<String, String>> {
        self.storage.field(&game.terms().id, field::DOCUMENTS.into()).await
    }
}
