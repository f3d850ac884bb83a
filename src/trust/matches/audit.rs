//! Checks on a match that need no store: that a turn's dice come from its chain, and that a log is whole.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::export::{HEAD, Head};
use super::review::{Marks, Review};
use super::state::{End, Terms};
use crate::input::pointer;
use crate::platform::clock;
use crate::trust::receipts::{Objection, PublicKeys, Refusal, digest};

const MOST_PROBLEMS: usize = 20;

/// What ties a roll or a note to the one before.
pub struct LogEntry {
    number: Option<u64>,
    previous: Option<String>,
    pub digest: String,
    /// A roll's digest of all that it repeats of the terms.
    terms: Option<String>,
    marks: Marks,
}

impl LogEntry {
    /// `roll` is without the fields that no digest covers.
    pub fn roll(roll: &Value) -> Self {
        let turn = &roll["match"];
        let terms = Some(digest(&[&turn["id"], &turn["commitment"], &roll["ruleset"]["id"], &roll["house_rules"]]));
        Self { terms, marks: Marks::of(roll), ..Self::new(digest(roll), &turn["turn"], &turn["previous"]) }
    }

    fn note(note: &Value) -> Self {
        Self::new(digest(note), &note["number"], &note["previous"])
    }

    fn new(digest: String, number: &Value, previous: &Value) -> Self {
        let number = number.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as u64);
        let previous = previous.as_str().map(String::from);
        Self { number, previous, digest, terms: None, marks: Marks::default() }
    }
}

/// What holds of an exported log as a whole.
#[derive(Serialize, ToSchema)]
#[schema(as = LogVerdict)]
pub struct Audit {
    /// Whether its rolls and notes are just those that its head counts, in order.
    pub valid: bool,
    /// Absent where the head is not good.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<SignedHead>,
    /// Up to 20. Their pointers start at the log.
    pub problems: Vec<Objection>,
    pub review: Review,
    /// The players who came after those of its terms.
    #[serde(skip)]
    pub joined: Vec<String>,
    /// The digests of the rolls that lead to the head.
    #[serde(skip)]
    pub vouched: HashSet<String>,
}

#[derive(Serialize, ToSchema)]
pub struct SignedHead {
    #[serde(rename = "match")]
    pub terms: Terms,
    pub rolls: u32,
    pub notes: u32,
    /// If not, the match may have had more rolls since `signed_at`.
    pub closed: bool,
    #[schema(format = DateTime)]
    pub signed_at: String,
}

impl Audit {
    pub fn of(head: &str, rolls: &[&LogEntry], notes: &[Value], keys: &PublicKeys) -> Self {
        Self::under_head(head, rolls, notes, keys).unwrap_or_else(|refusal| Self {
            valid: false,
            head: None,
            problems: vec![refusal.objection("head")],
            review: Review::default(),
            joined: Vec::new(),
            vouched: HashSet::new(),
        })
    }

    fn under_head(head: &str, rolls: &[&LogEntry], notes: &[Value], keys: &PublicKeys) -> Result<Self, Refusal> {
        let head: Head = keys.check(HEAD, head)?;
        let marks: Vec<_> = rolls.iter().filter_map(|roll| Some((roll.number?, &roll.marks))).collect();
        let (start, review) = (digest(&head.terms), Review::of(&marks, notes, &head.terms));
        let joined = notes.iter().filter(|note| note["kind"] == "join").filter_map(|note| note["player"].as_str());
        let joined = joined.map(String::from).collect();
        let repeated = digest(&["/id", "/commitment", "/ruleset/id", "/house_rules"].map(|at| head.terms.pointer(at)));
        let notes: Vec<LogEntry> = notes.iter().map(LogEntry::note).collect();
        let notes: Vec<&LogEntry> = notes.iter().collect();

        let rolls = List { at: "/rolls", noun: "Turn", entries: rolls, end: &head.rolls };
        let notes = List { at: "/notes", noun: "Note", entries: &notes, end: &head.notes };
        let mut problems = rolls.problems(&start, Some(&repeated));
        problems.extend(notes.problems(&start, None));
        problems.truncate(MOST_PROBLEMS);
        let vouched = rolls.vouched();
        let head = SignedHead {
            terms: serde_json::from_value(head.terms).map_err(|_| Refusal::Malformed)?,
            rolls: head.rolls.count,
            notes: head.notes.count,
            closed: head.closed,
            signed_at: clock::written(head.iat),
        };
        Ok(Self { valid: problems.is_empty(), head: Some(head), problems, review, joined, vouched })
    }
}

/// A log's rolls or its notes, with the end that its head gives them.
struct List<'a> {
    at: &'static str,
    noun: &'static str,
    entries: &'a [&'a LogEntry],
    end: &'a End,
}

/// The index at which each number first stands in a list.
type Places = BTreeMap<u64, usize>;

impl List<'_> {
    /// Empty only if the entries are numbered 1 to the count, and each digest is the one that the next entry holds.
    fn problems(&self, start: &str, terms: Option<&str>) -> Vec<Objection> {
        let (places, mut problems) = self.places(terms);
        for (&number, &index) in &places {
            if self.is_edited(number, &places, start) {
                let detail = format!("{} {number} does not have the digest that the log holds for it.", self.noun);
                problems.push(self.objection("edited", index, detail));
            }
        }
        problems.extend(self.gaps(&places));
        problems
    }

    fn count(&self) -> u64 {
        self.end.count.into()
    }

    fn objection(&self, code: &'static str, index: usize, detail: impl Into<String>) -> Objection {
        Objection::new(code, &pointer(self.at, index), detail)
    }

    /// Also objects to each entry that is foreign, repeated or out of order.
    fn places(&self, terms: Option<&str>) -> (Places, Vec<Objection>) {
        let (mut places, mut problems, mut last, noun) = (Places::new(), Vec::new(), 0, self.noun);
        for (index, entry) in self.entries.iter().enumerate() {
            let mut object = |code, detail: String| problems.push(self.objection(code, index, detail));
            let belongs = |number: &u64| (1..=self.count()).contains(number) && entry.terms.as_deref() == terms;
            match entry.number.filter(belongs) {
                None => object("foreign", "This is not of the match, the rules or the time of the head.".into()),
                Some(number) if places.contains_key(&number) => {
                    object("repeated", format!("{noun} {number} is here more than once."));
                }
                Some(number) => {
                    if number < last {
                        object("reordered", format!("{noun} {number} stands after {last}."));
                    }
                    places.insert(number, index);
                    last = number;
                }
            }
        }
        (places, problems)
    }

    /// Where the next entry is missing, nothing holds this one's digest, and only the gap is a problem.
    fn is_edited(&self, number: u64, places: &Places, start: &str) -> bool {
        let entry = self.entries[places[&number]];
        let differs = match places.get(&(number + 1)) {
            Some(&next) => self.entries[next].previous.as_ref() != Some(&entry.digest),
            None => number == self.count() && self.end.digest != entry.digest,
        };
        differs || (number == 1 && entry.previous.as_deref() != Some(start))
    }

    fn gaps(&self, places: &Places) -> Vec<Objection> {
        let (highest, count) = (places.keys().copied().max().unwrap_or(0), self.count());
        let dropped = |number| Objection::new("dropped", self.at, format!("{} {number} is missing.", self.noun));
        let mut gaps: Vec<Objection> =
            (1..highest).filter(|number| !places.contains_key(number)).map(dropped).collect();
        if highest < count {
            let detail = format!("The head counts {count}, but the log ends at {highest}.");
            gaps.push(Objection::new("cut_off", self.at, detail));
        }
        gaps
    }

    /// The digests of the entries that the head reaches, going back.
    fn vouched(&self) -> HashSet<String> {
        let mut before: HashMap<&String, _> =
            self.entries.iter().map(|entry| (&entry.digest, entry.previous.as_ref())).collect();
        let (mut vouched, mut next) = (HashSet::new(), Some(&self.end.digest));
        while let Some((digest, previous)) = next.and_then(|digest| before.remove_entry(digest)) {
            vouched.insert(digest.clone());
            next = previous;
        }
        vouched
    }
}
