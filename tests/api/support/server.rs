//! A running `umpire`, and a client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use super::{item, items, umpire};

pub struct Server {
    pub process: Child,
    pub address: String,
    log: Arc<Mutex<Vec<Value>>>,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub bytes: Vec<u8>,
    pub text: String,
    pub json: Value,
    /// From sending the request to the answer's last byte.
    pub took: Duration,
    headers: HeaderMap,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(settings: &[(&str, &str)]) -> Self {
        let mut process = umpire(settings).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, log) = (process.stdout.take().unwrap(), Arc::new(Mutex::new(Vec::new())));
        let (listening, address) = std::sync::mpsc::channel();
        let lines = Arc::clone(&log);
        std::thread::spawn(move || {
            for line in BufReader::new(stdout).lines().map_while(Result::ok) {
                let line: Value = serde_json::from_str(&line).expect("a log line is JSON");
                if let Some(address) = line["address"].as_str() {
                    listening.send(address.to_owned()).ok();
                }
                lines.lock().unwrap().push(line);
            }
        });
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let agent = config.timeout_global(Some(Duration::from_secs(120))).build().into();
        let mut server = Self { process, address: String::new(), log, agent };
        server.address = address.recv_timeout(Duration::from_secs(30)).expect("the server starts");
        server
    }

    pub fn log(&self) -> Vec<Value> {
        self.log.lock().unwrap().clone()
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        self.try_send(method, path, headers, body).unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let sent = Instant::now();
        let response = if method == "POST" {
            self.agent.run(request.body(body).unwrap())
        } else {
            self.agent.run(request.body(()).unwrap())
        };
        let (head, mut body) = response?.into_parts();
        let bytes = body.with_config().limit(1 << 28).read_to_vec()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Reply {
            took: sent.elapsed(),
            status: head.status.as_u16(),
            json: serde_json::from_str(&text).unwrap_or_default(),
            bytes,
            text,
            headers: head.headers,
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, &[("content-type", "application/json")], body.to_string().as_bytes())
    }

    /// Posts below /v1/rulesets/.
    pub fn ask(&self, route: &str, body: Value) -> Reply {
        self.post(&format!("/v1/rulesets/{route}"), &body)
    }

    #[track_caller]
    pub fn roll(&self, route: &str, input: &Value, dice: &[u8]) -> Value {
        self.ask(route, json!({"input": input, "dice": dice})).ok()
    }

    /// The results of any number of items, sent in batches of `size`.
    pub fn batch(&self, requests: &[Value], size: usize) -> Vec<Value> {
        let one = |some| self.post("/v1/batch", &json!({"requests": some})).ok()["results"].take();
        requests.chunks(size).flat_map(|some| serde_json::from_value::<Vec<Value>>(one(some)).unwrap()).collect()
    }

    pub fn verify(&self, records: &[Value]) -> Value {
        self.post("/v1/verify", &json!({"records": records})).ok()
    }

    /// The whole catalogue, unless `ROUTES=volley` narrows it while a resolution is being written.
    pub fn catalogue(&self) -> Vec<Offer> {
        let mut offers = self.whole_catalogue();
        let only = std::env::var("ROUTES").unwrap_or_default();
        offers.retain(|offer| offer.route().contains(&only));
        assert!(!offers.is_empty(), "no route contains {only}");
        offers
    }

    /// Every resolution of every ruleset that the server lists.
    pub fn whole_catalogue(&self) -> Vec<Offer> {
        let mut offers = Vec::new();
        for ruleset in items(&self.get("/v1/rulesets").ok()["rulesets"]) {
            let id = ruleset["id"].as_str().unwrap();
            let document = self.get(&format!("/v1/rulesets/{id}")).ok();
            for name in items(&ruleset["resolutions"]).iter().map(|name| name.as_str().unwrap()) {
                let described = document["resolutions"][name].clone();
                offers.push(Offer {
                    ruleset: id.into(),
                    resolution: name.into(),
                    described,
                    document: document.clone(),
                });
            }
        }
        offers
    }

    /// The sum of a metric's series that have all of `labels`.
    pub fn metric(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        let text = self.get("/metrics").text;
        let series = text.lines().filter(|line| line.split(['{', ' ']).next() == Some(name));
        let wanted =
            series.filter(|line| labels.iter().all(|(label, value)| line.contains(&format!("{label}=\"{value}\""))));
        wanted.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }

    pub fn lookups(&self, layer: &str, result: &str) -> f64 {
        self.metric("umpire_ruleset_cache_lookups_total", &[("layer", layer), ("result", result)])
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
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
        self.document["game"].as_str().unwrap()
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
        assert_eq!(self.header("content-type"), "application/problem+json");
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
