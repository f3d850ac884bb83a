//! `umpire roll` and `umpire odds`: one request, with no server.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::terminal;
use super::text::{self, explain};
use crate::answer::{Answer, Problem};
use crate::discord::messages;
use crate::engine::Budget;
use crate::input::{same, suggest};
use crate::request::{Body, Events, Include, Job, Mode, Resolved};
use crate::rulesets::{File, Found, Ruleset, built_in};
use crate::words::{nth, quote, words};

#[derive(clap::Args)]
struct Request {
    /// A built-in ruleset's id, or the path of a .toml file
    ruleset: String,
    /// Such as charge-test
    resolution: String,
    /// A JSON file that holds the input, or a whole request with an `input`. By default standard input
    file: Option<PathBuf>,
    /// Use the resolution's own example as the input
    #[arg(long, conflicts_with = "file")]
    example: bool,
    /// Print the answer as the service gives it
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Roll {
    #[command(flatten)]
    request: Request,
    /// Roll the dice of this seed
    #[arg(long)]
    seed: Option<String>,
    /// The faces of real dice, such as 3,4
    #[arg(long, value_name = "FACES")]
    dice: Option<String>,
}

#[derive(clap::Args)]
pub struct Odds {
    #[command(flatten)]
    request: Request,
    /// Only these outcome fields, such as result,contact
    #[arg(long, value_name = "FIELDS")]
    fields: Option<String>,
    /// Also give the chance of this, such as 'broken and hits >= 5'. It may be repeated
    #[arg(long, value_name = "FORMULA")]
    event: Vec<String>,
    /// Give each --event's chance among the outcomes in which this holds
    #[arg(long, value_name = "FORMULA", requires = "event")]
    given: Option<String>,
    /// Sample odds that are too much work to give exactly
    #[arg(long)]
    estimate: bool,
}

pub fn items(text: &str) -> Value {
    words(text).collect()
}

impl Roll {
    pub fn run(self) -> Result<String, String> {
        self.request
            .run(Mode::Roll, vec![("seed", self.seed.map(Value::from)), ("dice", self.dice.as_deref().map(items))])
    }
}

impl Odds {
    pub fn run(self) -> Result<String, String> {
        let events = self.event.iter().enumerate().map(|(index, event)| self.named(index, event));
        let flags = vec![
            ("fields", self.fields.as_deref().map(items)),
            ("events", (!self.event.is_empty()).then(|| events.collect())),
            ("estimate", self.estimate.then_some(true.into())),
        ];
        self.request.run(Mode::Odds, flags)
    }

    /// An event is named by its own words, where they make a name.
    fn named(&self, index: usize, event: &str) -> (String, Value) {
        let (words, written) = match &self.given {
            Some(given) => (format!("{event}, given {given}"), json!({"event": event, "given": given})),
            None => (event.into(), event.into()),
        };
        (event_name(words, index), written)
    }
}

/// An event on the command line is called by its own `words`, where those can be a name.
pub fn event_name(words: String, index: usize) -> String {
    if Events::is_a_name(&words) { words } else { format!("{} event", nth(index)) }
}

/// Answers as the service would.
pub fn answer(found: &Found, resolution: &str, mode: Mode, body: Value) -> Answer<Resolved> {
    let mut body = Body::read(body)?;
    let online = |at| Problem::refusal(at, "Only the service plays matches and signs receipts. Send this there.");
    if body.take_ticket(mode).is_some() {
        return Err(online("/match"));
    }
    if body.include.contains(&Include::Receipt) {
        return Err(online("/include"));
    }
    let job = Job::prepare(found, found.ruleset.resolution(resolution)?, mode, body)?;
    let mut resolved = job.run(&mut Budget::REQUEST.clone())?;
    messages::attach(&mut resolved, &job);
    Ok(resolved)
}

/// A built-in ruleset by its id, or a file's by its path.
pub fn load(name: &str) -> Result<Ruleset, String> {
    if !name.contains(['.', '/', '\\']) {
        let cure = || {
            format!(
                "{} For a file, give its path, with .toml.",
                suggest(built_in::newest_edition(name).unwrap_or(name), built_in::ids())
            )
        };
        return built_in::ruleset(&name.to_lowercase())
            .ok_or_else(|| format!("There is no built-in ruleset {}. {}", quote(name), cure()));
    }
    let file = File::at(Path::new(name)).map_err(|detail| terminal::one_line(&format!("{name}: {detail}")))?;
    file.load().map_err(|mistakes| terminal::block(&mistakes))
}

impl Request {
    /// `flags` are the fields of the body that the command line may give.
    fn run(&self, mode: Mode, flags: Vec<(&str, Option<Value>)>) -> Result<String, String> {
        let found = Found::fresh(Arc::new(load(&self.ruleset)?));
        let resolution = found.ruleset.resolution(&self.resolution).map_err(explain)?;
        let mut body = if self.example { resolution.example() } else { self.body()? };
        for (field, value) in flags.into_iter().filter_map(|(field, value)| Some((field, value?))) {
            body[field] = value;
        }
        Ok(match answer(&found, resolution.name, mode, body).map_err(explain)? {
            resolved if self.json => format!("{:#}\n", json!(resolved)),
            Resolved::Record(record) => text::record(&record),
            Resolved::Odds(odds) => text::odds(&odds),
        })
    }

    fn body(&self) -> Result<Value, String> {
        let bytes = terminal::read(self.file.as_deref(), "Name a JSON file, pipe one in, or give --example.")?;
        let value = Body::json(&bytes).map_err(explain)?;
        let is_a_request = value.as_object().is_some_and(|body| body.keys().any(|key| same(key, "input")));
        Ok(if is_a_request { value } else { json!({ "input": value }) })
    }
}
