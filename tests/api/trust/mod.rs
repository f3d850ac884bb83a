//! Receipts, matches and the checking of both.

mod changed_rules;
mod faults;
mod following;
pub mod logs;
mod matches;
mod opening;
mod receipts;
mod shares;
mod stored;
pub mod stores;
mod units;

use serde_json::{Value, json};

use crate::support::{CLASH, Folder, Ran, Reply, Server, clash, run, with};

/// An open match between North and South.
pub struct Game {
    pub id: String,
    pub opened: Value,
}

impl Game {
    pub fn open(server: &Server) -> Self {
        Self::with(server, json!({}))
    }

    pub fn with(server: &Server, patch: Value) -> Self {
        let request = with(json!({"ruleset": "conquest-1", "players": ["North", "South"]}), patch);
        let opened = server.post("/v1/matches", &request).ok();
        Self { id: opened["id"].as_str().unwrap().into(), opened }
    }

    /// A clash for North, whose nonce follows from the turn.
    pub fn request(&self, turn: u32, patch: Value) -> Value {
        let ticket = json!({"id": self.id, "token": self.token("North"), "turn": turn, "nonce": format!("n{turn}")});
        with(json!({"input": clash(json!({})), "match": ticket}), patch)
    }

    pub fn token(&self, player: &str) -> &str {
        if player == "referee" { &self.opened["referee_token"] } else { &self.opened["tokens"][player] }
            .as_str()
            .unwrap()
    }

    pub fn roll(&self, server: &Server, turn: u32, patch: Value) -> Reply {
        server.ask(CLASH, self.request(turn, patch))
    }

    pub fn note(&self, server: &Server, player: &str, note: Value) -> Reply {
        self.post(server, "notes", player, note)
    }

    /// Posts to a route below the match, as `player`.
    pub fn post(&self, server: &Server, route: &str, player: &str, body: Value) -> Reply {
        server.post(&format!("/v1/matches/{}/{route}", self.id), &with(json!({"token": self.token(player)}), body))
    }

    pub fn units(&self, server: &Server) -> Value {
        server.get(&format!("/v1/matches/{}/units", self.id)).ok()["units"].take()
    }

    pub fn standing(&self, server: &Server) -> Reply {
        server.get(&format!("/v1/matches/{}", self.id))
    }

    pub fn log(&self, server: &Server) -> Value {
        server.get(&format!("/v1/matches/{}/rolls", self.id)).ok()
    }
}

/// More hits than a pool can roll saves for, which shows only after the dice to hit.
pub fn overflowing() -> Value {
    json!({"input": {"attacker": {"clash": 5, "attacks": 1000, "special_rules": ["Flurry", "Relentless Blows"]}}})
}

/// A closed match with each kind of entry but a failed turn, which is slow to replay.
pub fn varied(server: &Server) -> Game {
    let game = Game::with(server, json!({"house_rules": {"double_hits_from": 3}}));
    let meta = json!({"meta": {"id": 1_234_567_890_123_456_789_u64, "weight": 1e21, "tiny": 1e-7, "é😀": "\u{7f}\n", "\u{fb33}": 0.1}});
    let patches = [
        json!({}),
        json!({"include": ["luck", "receipt"], "label": "Flügel", "match": {"token": game.token("South"), "nonce": "ñ🎲"}}),
        json!({"dice": [6, 6]}),
        json!({"input": {"attacker": meta}, "include": ["receipt"]}),
        json!({"input": {"attacker": {"attacks": 9, "special_rules": ["Flurry"]}}}),
    ];
    for (turn, patch) in (1..).zip(patches) {
        game.roll(server, turn, patch).ok();
    }
    game.note(server, "South", json!({"kind": "dispute", "turn": 3, "text": "A cocked die"})).ok();
    game.note(server, "North", json!({"kind": "void", "turn": 3})).ok();
    game.note(server, "North", json!({"kind": "close"})).ok();
    game
}

pub fn keygen(folder: &Folder, name: &str) -> String {
    let path = format!("{}/{name}", folder.path());
    run(&["keygen", &path], "").ok();
    path
}

pub fn jwks(server: &Server) -> Value {
    server.get("/.well-known/jwks.json").ok()
}

/// `umpire verify`, with no server.
pub fn offline(evidence: impl ToString, jwks: &Value, flags: &[&str]) -> Ran {
    let folder = Folder::new();
    run(&[&["verify", &folder.save("evidence", evidence), "--jwks", &folder.save("jwks", jwks)], flags].concat(), "")
}
