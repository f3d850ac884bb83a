//! Units that are sent to be enrolled in a match: by name, in a list, or as /v1/armies gave them.

use serde_json::Value;

use super::Roster;
use super::naming::with_fields;
use crate::answer::{Answer, Enrolled, Problem};
use crate::games::{ALONE, UnitKind};
use crate::input::{Findings, Notice, NoticeCode, describe, fold, pointer, same};
use crate::rulesets::{Rules, Ruleset};
use crate::words::quote;

const MOST_AT_ONCE: usize = 100;
const LONGEST_NAME: usize = 60;
/// In bytes of JSON. Every turn that names a unit reads it and writes it.
const LARGEST_UNIT: usize = 32 * 1024;
const MOST_ABILITIES: usize = 50;
const LONGEST_ABILITY: usize = 100;

/// One unit that has been read.
pub struct Entrant {
    pub name: String,
    /// Its pointer in the request.
    pub at: String,
    /// `None` takes it out of the match.
    pub unit: Option<Enrolled>,
}

pub struct Entrants {
    pub units: Vec<Entrant>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// Whether an unknown special rule is a fault.
    pub strict: bool,
    /// Whether a list's unit is always a new one. If not, it replaces the player's unit of that name, as a retry should.
    pub adds: bool,
}

struct Reader<'a> {
    ruleset: &'a Ruleset,
    rules: &'a Rules,
    roster: &'a Roster,
    player: &'a str,
    adds: bool,
    findings: Findings,
}

impl Entrants {
    /// Reads `player`'s units, which stand at the pointer `at`. `rules` are the ruleset's with the match's house rules.
    pub fn read(
        sent: &Value,
        at: &str,
        player: &str,
        (ruleset, rules): (&Ruleset, &Rules),
        roster: &Roster,
        Manner { strict, adds }: Manner,
    ) -> Answer<Self> {
        let mut reader = Reader { ruleset, rules, roster, player, adds, findings: Findings::strict(strict) };
        let is_an_army = sent["units"].is_array() && sent["ruleset"].is_string();
        let (units, at) = if is_an_army { (&sent["units"], pointer(at, "units")) } else { (sent, at.into()) };
        let all: Vec<(Option<&str>, String, &Value)> = match units {
            Value::Object(units) => {
                units.iter().map(|(name, unit)| (Some(&**name), pointer(&at, name), unit)).collect()
            }
            Value::Array(units) => {
                units.iter().enumerate().map(|(index, unit)| (None, pointer(&at, index), unit)).collect()
            }
            other => {
                let detail = format!("Found {}. Give each unit under its name, or a list of units.", describe(other));
                return Err(Problem::refusal(&at, detail));
            }
        };
        if all.len() > MOST_AT_ONCE {
            return Err(Problem::refusal(&at, format!("A player has up to {MOST_AT_ONCE} units. Send fewer.")));
        }
        for unread in sent["unread"]
            .as_array()
            .into_iter()
            .flatten()
            .take(MOST_AT_ONCE)
            .filter_map(|unread| unread["name"].as_str())
        {
            reader.findings.notice(
                NoticeCode::NotApplied,
                format!("{} was not read from its list, so it is not enrolled.", quote(unread)),
            );
        }
        let mut units = Vec::new();
        for (name, at, unit) in all {
            units.extend(reader.entrant(name, at, unit, &units));
        }
        let units = Problem::unless(Some(units), &mut reader.findings)?;
        Ok(Self { units, notices: reader.findings.notices })
    }
}

impl Reader<'_> {
    fn entrant(&mut self, key: Option<&str>, at: String, sent: &Value, earlier: &[Entrant]) -> Option<Entrant> {
        let key = key.map(|key| key.trim().trim_start_matches('@').trim());
        if let Some(key) = key.filter(|_| sent.is_null()) {
            return Some(Entrant { name: self.name(key, &at, earlier)?, at, unit: None });
        }
        // An army's unit, like one that a match gives, has its profile in `unit`.
        let is_wrapped = sent["unit"].is_object();
        let mut unit = if is_wrapped { self.unit(&sent["unit"], &pointer(&at, "unit")) } else { self.unit(sent, &at) }?;
        if is_wrapped {
            unit.not_applied = abilities(sent);
        }
        let name = match (key, sent["name"].as_str().or(unit.unit["name"].as_str())) {
            (Some(key), _) => self.name(key, &at, earlier)?,
            (None, own) => self.name(&self.numbered(own.unwrap_or_default(), earlier), &at, earlier)?,
        };
        if unit.kind.is_some() && unit.unit["name"].is_null() {
            unit.unit["name"] = name.as_str().into();
        }
        if unit.unit.to_string().len() > LARGEST_UNIT {
            self.findings
                .fault(&at, format!("An enrolled unit has up to {} KiB. Send less in `meta`.", LARGEST_UNIT / 1024));
        }
        Some(Entrant { name, at, unit: Some(unit) })
    }

    /// A list may have the same unit twice, and so may the enemy's.
    fn numbered(&self, name: &str, earlier: &[Entrant]) -> String {
        let name: String = name.trim().trim_start_matches('@').chars().take(LONGEST_NAME - 4).collect();
        let others =
            self.roster.listed.iter().filter(|(_, player)| self.adds || player != self.player).map(|(name, _)| name);
        let taken: Vec<String> =
            others.chain(earlier.iter().map(|entrant| &entrant.name)).map(|name| fold(name)).collect();
        let mut all = [name.clone()].into_iter().chain((2..).map(|number| format!("{} {number}", name.trim_end())));
        all.find(|name| !taken.contains(&fold(name))).unwrap_or_default()
    }

    /// A unit that is enrolled already keeps the spelling that it has.
    fn name(&mut self, name: &str, at: &str, earlier: &[Entrant]) -> Option<String> {
        let fault = if fold(name).is_empty() {
            "This unit has no name with a letter or a figure in it. Give it one.".into()
        } else if name.chars().count() > LONGEST_NAME {
            format!("A unit's name has up to {LONGEST_NAME} characters. Shorten it.")
        } else if earlier.iter().any(|entrant| same(&entrant.name, name)) {
            format!("Two units are called {}. Give each a name of its own.", quote(name))
        } else {
            let mut listed = self.roster.listed.iter().map(|(known, _)| known.as_str());
            return Some(listed.find(|known| same(known, name)).unwrap_or(name.trim()).into());
        };
        self.findings.fault(at, fault);
        None
    }

    fn unit(&mut self, sent: &Value, at: &str) -> Option<Enrolled> {
        let (game, mut not_applied) = (&self.rules.game, Vec::new());
        let (sent, kinds) = match self.roster.reference(sent) {
            Some((name, given)) => {
                let (_, base) = self.roster.find(&name, at, &mut self.findings)?;
                let kind = game.kind(base.kind.as_deref());
                not_applied.clone_from(&base.not_applied);
                let (mut unit, given) =
                    with_fields(&base.unit, given, kind.map(|kind| &*kind.shape), at, &mut self.findings);
                kind.inspect(|kind| kind.reconcile(&mut unit, &given, &self.rules.parameters));
                (unit, Vec::from_iter(kind))
            }
            None => (sent.clone(), game.units.iter().collect()),
        };
        let attempts = if game.units.is_empty() {
            self.as_a_scripts(&sent)
        } else {
            kinds.into_iter().map(|kind| self.as_one_of(kind, &sent)).collect()
        };
        let Some((unit, found)) = attempts.into_iter().min_by_key(|(_, found)| found.faults.len()) else {
            self.findings.fault(at, "No resolution of this ruleset takes a unit. Send its values with each roll.");
            return None;
        };
        for fault in &found.faults {
            self.findings
                .fault(&format!("{at}{}", fault.pointer.strip_prefix(ALONE).unwrap_or_default()), &fault.detail);
        }
        self.findings.refused_rules.extend(found.refused_rules);
        found.notices.into_iter().for_each(|notice| self.findings.add(notice));
        unit.map(|unit| Enrolled { not_applied, ..unit })
    }

    fn enrolled(&self, unit: Value) -> Enrolled {
        let (kind, summary, out_of_play, not_applied) = Default::default();
        Enrolled { player: self.player.into(), unit, kind, summary, out_of_play, not_applied }
    }

    fn as_one_of(&self, kind: &UnitKind, sent: &Value) -> (Option<Enrolled>, Findings) {
        let mut findings = Findings::strict(self.findings.strict);
        let unit = kind.check(sent, &self.rules.parameters, &mut findings);
        let whole =
            |unit| Enrolled { kind: Some(kind.title.to_string()), summary: kind.summary(&unit), ..self.enrolled(unit) };
        (unit.map(whole), findings)
    }

    /// Each of a script's resolutions has fields and defaults of its own, so a unit that fits one is kept as it was sent.
    fn as_a_scripts(&self, sent: &Value) -> Vec<(Option<Enrolled>, Findings)> {
        let shapes =
            self.ruleset.resolutions().iter().flat_map(|resolution| {
                resolution.slots(&self.rules.game).iter().filter_map(|slot| slot.shape(resolution))
            });
        let attempts = shapes.map(|shape| {
            let mut findings = Findings::default();
            let fits = shape
                .canonical(sent, ALONE, &mut findings)
                .and_then(|_| shape.read_patch(sent.clone(), ALONE, &mut findings));
            (fits.map(|unit| self.enrolled(unit)), findings)
        });
        attempts.collect()
    }
}

/// Those that an army's unit names as not applied, or that a match's unit does.
fn abilities(wrapped: &Value) -> Vec<String> {
    let notices = wrapped["notices"].as_array().into_iter().flatten().filter(|notice| notice["code"] == "not_applied");
    let lists = notices.map(|notice| &notice["rules"]).chain([&wrapped["not_applied"]]).filter_map(Value::as_array);
    let names = lists.flatten().filter_map(Value::as_str).take(MOST_ABILITIES);
    names.map(|name| name.chars().take(LONGEST_ABILITY).collect()).collect()
}
