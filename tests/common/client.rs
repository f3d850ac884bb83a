//! What a test asks of a client and gets from it, whether or not there is a socket between them.

use serde_json::{Value, json};
use ureq::http::HeaderMap;

use super::{Client, item};

#[derive(Default)]
pub struct Reply {
    pub status: u16,
    pub bytes: Vec<u8>,
    pub text: String,
    pub json: Value,
    pub headers: HeaderMap,
}

impl Client {
    #[track_caller]
    pub fn roll(&self, route: &str, input: &Value, dice: &[u8]) -> Value {
        self.ask(route, json!({"input": input, "dice": dice})).ok()
    }

    /// The whole catalogue, unless `ROUTES=volley` narrows it while a resolution is being written.
    pub fn catalogue(&self) -> Vec<Offer> {
        let mut offers = self.whole_catalogue();
        let only = std::env::var("ROUTES").unwrap_or_default();
        offers.retain(|offer| offer.route().contains(&only));
        assert!(!offers.is_empty(), "no route contains {only}");
        offers
    }

    /// Every resolution of every ruleset. The `dice` that they share stands once.
    pub fn whole_catalogue(&self) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (place, document) in self.rulesets().into_iter().enumerate() {
            let resolutions = document["resolutions"].as_object().unwrap().iter();
            for (name, described) in resolutions.filter(|(name, _)| *name != "dice" || place == 0) {
                let (ruleset, resolution) = (document["id"].as_str().unwrap().into(), name.clone());
                offers.push(Offer { ruleset, resolution, described: described.clone(), document: document.clone() });
            }
        }
        offers
    }
}

pub struct Offer {
    pub ruleset: String,
    pub resolution: String,
    pub described: Value,
    pub document: Value,
}

impl Offer {
    pub fn route(&self) -> String {
        format!("{}/{}", self.ruleset, self.resolution)
    }

    pub fn game(&self) -> &str {
        if self.resolution == "dice" { "any-dice" } else { self.document["game"].as_str().unwrap() }
    }

    /// A batch item: `body` and `more`, addressed to this resolution.
    pub fn item(&self, body: &Value, more: Value) -> Value {
        item(&self.route(), body, more)
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json
    }

    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> Value {
        assert_eq!((self.status, self.json["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert_eq!(self.json["status"], status);
        assert_eq!(self.json["type"], format!("urn:umpire:problem:{code}"));
        self.json
    }

    /// Asserts an `invalid_input` whose first fault is at `pointer` and whose cure mentions `cure`.
    #[track_caller]
    pub fn refused(self, pointer: &str, cure: &str) {
        let fault = &self.problem(422, "invalid_input")["errors"][0];
        assert_eq!(fault["pointer"], pointer, "{fault}");
        assert!(fault["detail"].as_str().unwrap().contains(cure), "{fault}");
    }
}
