//! One checked request, and its answer. Pure: it can run on any thread, and run again with a larger budget.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::body::{Body, Include, Mode};
use super::next::Last;
use super::{Question, Solution, Use};
use crate::answer::{Answer, Code, Echo, Enrolled, NextRoll, Odds, Problem, Record, Source};
use crate::engine::{self, Budget, Faces, Halt, Luck, Outcome, Procedure, Tables, draw_seed};
use crate::games::{Resolution, SideRole};
use crate::input::{Findings, Notice, NoticeCode, children, pointer};
use crate::rulesets::{Found, Rules};
use crate::words::count;

/// More than one request's body can hold. An input is copied several times, so an item of a list may not be far larger.
const MOST_VALUES: usize = 40_000;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Resolved {
    Record(Box<Record>),
    Odds(Box<Odds>),
}

impl Resolved {
    /// For the answer of a roll.
    pub fn into_record(self) -> Box<Record> {
        match self {
            Self::Record(record) => record,
            Self::Odds(_) => unreachable!("a roll gives a record"),
        }
    }
}

pub struct Job {
    pub echo: Echo,
    rules: Rules,
    pub resolution: Arc<Resolution>,
    procedure: Box<dyn Procedure>,
    notices: Vec<Notice>,
    task: Task,
    include: Vec<Include>,
    /// The units of a match's turn. `None` outside a match.
    uses: Option<Vec<Use>>,
}

enum Task {
    Roll(DiceSource),
    Odds(Question),
}

enum DiceSource {
    Seed(String, Source),
    Supplied(Vec<u8>),
}

impl Job {
    pub fn prepare(found: &Found, resolution: &Arc<Resolution>, mode: Mode, mut body: Body) -> Answer<Self> {
        let in_house_rules = body.house_rules.iter().flat_map(Map::values).map(size).sum();
        let room = MOST_VALUES.saturating_sub(in_house_rules);
        check_size(&body.input, room)?;
        let mut findings = Findings::strict(body.strict);
        findings.notices.extend(found.notice());
        let task = Task::check(mode, &mut body, resolution, &mut findings);
        let rules = found.ruleset.rules.with_house_rules(body.house_rules.as_ref(), &mut findings);
        let prepared =
            rules.and_then(|rules| Some((resolution.prepare(&body.input, &rules.parameters, &mut findings)?, rules)));
        let (prepared, rules) = Problem::unless(prepared, &mut findings)?;
        // Its defaults count too, since a record's input must be good to send again.
        let input = (prepared.input)();
        check_size(&input, room)?;
        let echo = Echo {
            ruleset: found.ruleset.stamp.clone(),
            resolution: resolution.name,
            input,
            house_rules: body.house_rules,
            label: body.label,
        };
        Ok(Self {
            echo,
            rules,
            resolution: Arc::clone(resolution),
            procedure: prepared.procedure,
            notices: findings.notices,
            task,
            include: body.include,
            uses: None,
        })
    }

    /// As a match's turn, whose dice come from `seed` unless the caller rolled real ones.
    pub fn for_turn(mut self, seed: &str) -> Self {
        if let Task::Roll(dice_source @ DiceSource::Seed(..)) = &mut self.task {
            *dice_source = DiceSource::Seed(seed.into(), Source::Match);
        }
        self
    }

    /// With the units of a match, which `Roster::expand` has put into its input.
    pub fn with_units(mut self, uses: Vec<Use>) -> Self {
        self.notices.extend(uses.iter().filter_map(Use::notice));
        Self { uses: Some(uses), ..self }
    }

    pub fn uses(&self) -> &[Use] {
        self.uses.as_deref().unwrap_or_default()
    }

    /// The player of the enrolled unit that has this role.
    pub fn owner(&self, role: SideRole) -> Option<String> {
        let field = self.resolution.unit_of(role, &self.rules.game).filter(|_| !self.uses().is_empty())?;
        self.uses().iter().filter(|one| one.is_in(field)).find_map(|one| Some(one.before.as_ref()?.player.clone()))
    }

    /// The enrolled units that the outcome hands back, as their match is to keep them.
    pub fn units_after(&self, outcome: &Value) -> Vec<(String, Enrolled)> {
        self.uses().iter().filter_map(|one| one.after(outcome, &self.rules)).collect()
    }

    pub fn includes(&self, field: Include) -> bool {
        self.include.contains(&field)
    }

    pub fn supplied(&self) -> Option<&[u8]> {
        match &self.task {
            Task::Roll(DiceSource::Supplied(dice)) => Some(dice),
            _ => None,
        }
    }

    /// A body that asks for the same roll, but for its house rules and its seed.
    pub fn request(&self) -> Value {
        json!({"input": self.echo.input, "label": self.echo.label, "dice": self.supplied(), "include": self.include})
    }

    /// Runs a turn as far as its first die from the seed. Up to there, all that happens follows from the request.
    pub fn rehearse(&self) -> Answer<()> {
        let mut budget = Budget::of_dice(Budget::TURN_DICE);
        let rolled = engine::roll(&*self.procedure, Faces::supplied(self.supplied().unwrap_or_default()), &mut budget);
        match rolled {
            Err(Halt::MoreDice { .. }) if self.supplied().is_none() => Ok(()),
            rolled => self.check_none_is_left(rolled?.0.dice.len()),
        }
    }

    fn check_none_is_left(&self, used: usize) -> Answer<()> {
        let Some(over) = self.supplied().map(|dice| dice.len() - used).filter(|&over| over > 0) else { return Ok(()) };
        let detail = format!("The roll took {}. Remove the {over} left over from here on.", count(used as i32, "die"));
        Err(Problem::refusal(&pointer("/dice", used), detail))
    }

    pub fn run(&self, budget: &mut Budget) -> Answer<Resolved> {
        Ok(match &self.task {
            Task::Roll(dice_source) => Resolved::Record(Box::new(self.roll(dice_source, budget)?)),
            Task::Odds(question) => Resolved::Odds(Box::new(self.odds(question, budget)?)),
        })
    }

    fn odds(&self, question: &Question, budget: &mut Budget) -> Answer<Odds> {
        let Solution { odds, events, estimate, forbidden, notices, relied_on } =
            question.answer(&*self.procedure, &mut Tables::new(), budget)?;
        let notices = [self.notices(&relied_on), notices].concat();
        Ok(Odds { echo: self.echo.clone(), notices, forbidden, odds, events, estimate, discord: None })
    }

    fn roll(&self, dice_source: &DiceSource, budget: &mut Budget) -> Answer<Record> {
        let (faces, source, seed) = match dice_source {
            DiceSource::Seed(seed, source) => (Faces::seeded(seed), *source, Some(seed.clone())),
            DiceSource::Supplied(dice) => (Faces::supplied(dice), Source::Supplied, None),
        };
        let spare = if source == Source::Match { budget.dice.saturating_sub(Budget::TURN_DICE) } else { 0 };
        let (rolled, relied_on) =
            budget.keeping(Budget::of_dice(spare), |own| engine::roll(&*self.procedure, faces, own))?;
        self.check_none_is_left(rolled.dice.len())?;
        let mut notices = self.notices(&relied_on);
        let wants_luck = self.includes(Include::Luck);
        let luck = wants_luck.then(|| self.luck(&rolled.outcome, budget)).flatten();
        if wants_luck && luck.is_none() {
            let detail = "The roll stands, but its `luck` was too much work for this request.";
            notices.push(Notice::new(NoticeCode::LuckUnavailable, detail));
        }
        let next = self.includes(Include::Next).then(|| self.next(&rolled.outcome));
        let (dice, trail, outcome, summary) = (rolled.dice, rolled.trail, rolled.outcome, rolled.summary);
        let (echo, turn, receipt, discord) = (self.echo.clone(), None, None, None);
        Ok(Record { echo, source, seed, turn, dice, trail, outcome, summary, notices, luck, next, receipt, discord })
    }

    fn next(&self, outcome: &Outcome) -> Vec<NextRoll> {
        let (rules, resolution, input) = (&self.rules, &*self.resolution, &self.echo.input);
        Last { rules, resolution, input, outcome: &json!(outcome), uses: self.uses.as_deref() }.next()
    }

    fn luck(&self, outcome: &Outcome, budget: &mut Budget) -> Option<BTreeMap<&'static str, Luck>> {
        let numbers = self.resolution.fields().filter_map(|field| Some((field, outcome.0.get(field)?.as_f64()?)));
        let (fields, rolled): (Vec<_>, Vec<_>) = numbers.unzip();
        let (odds, _) = engine::solve(&*self.procedure, &fields, budget).ok()?;
        Some(fields.into_iter().zip(odds.iter().zip(rolled).map(|(odds, rolled)| odds.luck(rolled))).collect())
    }

    fn notices(&self, relied_on: &[&'static str]) -> Vec<Notice> {
        let rules = &self.rules;
        self.notices.iter().cloned().chain(rules.bases.notices(relied_on, &rules.game, &rules.words)).collect()
    }
}

impl Task {
    fn check(mode: Mode, body: &mut Body, resolution: &Resolution, findings: &mut Findings) -> Self {
        let given = [
            ("seed", body.seed.is_some()),
            ("dice", body.dice.is_some()),
            ("match", body.ticket.is_some()),
            ("fields", body.fields.is_some()),
            ("events", body.events.is_some()),
            ("estimate", body.estimate),
        ];
        for (field, _) in given.into_iter().filter(|(field, given)| *given && mode.refuses().contains(field)) {
            let other = if mode == Mode::Odds { "a roll" } else { "odds" };
            findings.fault(&pointer("", field), format!("`{field}` is for {other}. Leave it out, or ask for {other}."));
        }
        if mode == Mode::Odds {
            let (fields, events) = (body.fields.as_deref(), body.events.as_ref());
            return Self::Odds(Question::check(fields, events, body.estimate, resolution, findings));
        }
        let dice_source = match (body.seed.take(), body.dice.take()) {
            (None, None) => DiceSource::Seed(draw_seed(), Source::Random),
            (None, Some(dice)) => DiceSource::Supplied(dice.into_iter().map(|face| face.0).collect()),
            (Some(seed), dice) => {
                if dice.is_some() {
                    findings.fault("/dice", "`seed` and `dice` exclude each other. Keep one.");
                }
                DiceSource::Seed(seed, Source::Seed)
            }
        };
        Self::Roll(dice_source)
    }
}

/// How many values it holds, itself among them.
pub(super) fn size(value: &Value) -> usize {
    1 + children(value).map(size).sum::<usize>()
}

fn check_size(input: &Value, room: usize) -> Answer<()> {
    if size(input) <= room {
        return Ok(());
    }
    let detail = format!("An input and its house rules may hold {MOST_VALUES} values. Send less in `meta`.");
    Err(Problem::at(Code::TooLarge, "/input", detail))
}
