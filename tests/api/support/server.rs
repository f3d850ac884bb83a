//! A running `umpire`, and a client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::Request;

use super::{Reply, items, umpire};

pub struct Server {
    pub process: Child,
    pub address: String,
    log: Arc<Mutex<Vec<Value>>>,
    agent: ureq::Agent,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(settings: &[(&str, &str)]) -> Self {
        Self::of(umpire(settings))
    }

    pub fn of(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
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
        let response = if method == "POST" {
            self.agent.run(request.body(body).unwrap())
        } else {
            self.agent.run(request.body(()).unwrap())
        };
        let (head, mut body) = response?.into_parts();
        let bytes = body.with_config().limit(1 << 28).read_to_vec()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let reply = Reply {
            status: head.status.as_u16(),
            json: serde_json::from_str(&text).unwrap_or_default(),
            bytes,
            text,
            headers: head.headers,
        };
        if reply.json["type"].as_str().is_some_and(|kind| kind.starts_with("urn:umpire:problem:")) {
            assert_eq!(reply.header("content-type"), "application/problem+json");
        }
        Ok(reply)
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

    /// The results of any number of items, sent in batches of `size`.
    pub fn batch(&self, requests: &[Value], size: usize) -> Vec<Value> {
        let one = |some| self.post("/v1/batch", &json!({"requests": some})).ok()["results"].take();
        requests.chunks(size).flat_map(|some| serde_json::from_value::<Vec<Value>>(one(some)).unwrap()).collect()
    }

    pub fn verify(&self, records: &[Value]) -> Value {
        self.post("/v1/verify", &json!({"records": records})).ok()
    }

    /// The description of each ruleset that the server lists.
    pub fn rulesets(&self) -> Vec<Value> {
        let describe = |ruleset: &Value| self.get(&format!("/v1/rulesets/{}", ruleset["id"].as_str().unwrap())).ok();
        items(&self.get("/v1/rulesets").ok()["rulesets"]).iter().map(describe).collect()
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
