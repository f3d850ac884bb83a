//! One record under examination: its replay, its receipt and its place in a match.

use std::sync::LazyLock;

use serde_json::Value;

use super::replay::Claim;
use super::{Proof, Verdict};
use crate::answer::{Answer, Code, Problem, Source};
use crate::engine::Budget;
use crate::input::{Findings, Shape, pointer, same};
use crate::request::{Lookups, read};
use crate::rulesets::Found;
use crate::trust::matches::{Audit, Fairness, LogEntry, Matches};
use crate::trust::receipts::{Objection, PublicKeys, covered, difference};

pub const UNANCHORED: &str = "unanchored";

static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<Claim>(&[]));

pub struct Exhibit {
    claim: Answer<Claim>,
    receipt: Option<Result<(), Objection>>,
    /// For a roll of a log, or one that claims a turn.
    pub entry: Option<LogEntry>,
    /// For a record that claims a turn: whether its dice follow from the commitment.
    fair: Option<Result<(), Objection>>,
    logged: Logged,
    /// Whether a ruleset that cannot be found counts as a change of rules. Offline, it may only be out of reach.
    pub may_outlive_its_ruleset: bool,
}

/// Anyone can make up a chain, so a turn counts only where the service vouches for it.
enum Logged {
    Yes,
    No,
    Unknown(&'static str, String),
}

impl Exhibit {
    /// Signatures and digests cover the record as it is written, so they are checked before it is made canonical.
    pub fn read(value: Value, findings: Findings, in_a_log: bool, keys: &PublicKeys, fairness: &mut Fairness) -> Self {
        let attested = |receipt: &str| keys.attested(receipt).map_err(|refusal| refusal.objection("receipt"));
        // A receipt may stand in the place of its record.
        let (value, alone) = match value.as_str().map(attested) {
            Some(Ok(record)) => (record, Some(Ok(()))),
            Some(Err(objection)) => (Value::Null, Some(Err(objection))),
            None => (value, None),
        };
        let has = |field| value.as_object().into_iter().flatten().any(|(key, _)| same(key, field));
        let is_a_turn = in_a_log || has("match");
        let written = if is_a_turn || has("receipt") { covered(value.clone()) } else { Value::Null };
        let entry = is_a_turn.then(|| LogEntry::roll(&written));
        let claim: Answer<Claim> = read(&SHAPE, &value, findings);
        let receipt = claim.as_ref().ok().and_then(|claim| claim.receipt.as_deref());
        let receipt = alone.or_else(|| receipt.map(|receipt| check_signed(&attested(receipt)?, &written)));
        let logged = Logged::Unknown(UNANCHORED, "It has no receipt, and is in no signed log.".into());
        let fair = claim
            .as_ref()
            .ok()
            .and_then(|claim| Some(fairness.check(claim.turn.as_ref()?, claim.source, claim.seed.as_deref())));
        Self { claim, receipt, entry, fair, logged, may_outlive_its_ruleset: true }
    }

    pub fn ruleset(&self) -> Option<&str> {
        self.claim.as_ref().ok().map(|claim| claim.ruleset.id.as_str())
    }

    pub fn is_signed(&self) -> bool {
        self.receipt.is_some()
    }

    pub fn solves(&self) -> bool {
        self.claim.as_ref().is_ok_and(|claim| claim.luck.is_some())
    }

    pub fn seek_under(&mut self, log: &Audit) {
        self.logged = match &self.entry {
            Some(entry) if log.vouched.contains(&entry.digest) => Logged::Yes,
            _ => Logged::Unknown(UNANCHORED, "No unbroken chain leads from it to a good head.".into()),
        };
    }

    pub async fn seek_in(&mut self, matches: &Matches) {
        let (Ok(Claim { turn: Some(turn), .. }), Some(entry)) = (&self.claim, &self.entry) else { return };
        self.logged = match matches.digest(&turn.id, turn.turn).await {
            Ok(digest) if digest.as_ref() == Some(&entry.digest) => Logged::Yes,
            Ok(_) => Logged::No,
            Err(problem) if problem.code == Code::UnknownMatch => Logged::Unknown(UNANCHORED, problem.detail),
            Err(problem) => Logged::Unknown(problem.code.into(), "The store of matches does not answer.".into()),
        };
    }

    pub fn judge(self, rulesets: &Lookups, budget: &mut Budget) -> Verdict {
        let claim = match self.claim {
            Ok(claim) => claim,
            Err(problem) => {
                let problems = self.receipt.and_then(Result::err).map_or_else(|| objections(*problem), |own| vec![own]);
                return Verdict { valid: false, proves: Vec::new(), problems, rules_changed: false };
            }
        };
        let turn = check_turn(&claim, self.fair, self.logged, matches!(self.receipt, Some(Ok(()))));
        let found = &rulesets[&claim.ruleset.id];
        let rules_changed = match found {
            Ok(found) => found.ruleset.stamp.digest != claim.ruleset.digest,
            Err(problem) => self.may_outlive_its_ruleset && problem.code == Code::UnknownRuleset,
        };
        let is_vouched_for = [&self.receipt, &turn].into_iter().any(|check| matches!(check, Some(Ok(()))));
        let replayed = match replay(claim, found, budget) {
            Err(_) if rules_changed && is_vouched_for => None,
            replayed => Some(replayed),
        };

        let (mut proves, mut problems) = (Vec::new(), Vec::new());
        let alone =
            |check: Option<Result<(), Objection>>| check.map(|check| check.map_err(|objection| vec![objection]));
        for (proof, check) in
            [(Proof::Replay, replayed), (Proof::Receipt, alone(self.receipt)), (Proof::Match, alone(turn))]
        {
            match check {
                Some(Ok(())) => proves.push(proof),
                Some(Err(objections)) => problems.extend(objections),
                None => {}
            }
        }
        Verdict {
            valid: problems.is_empty(),
            proves,
            problems,
            rules_changed: rules_changed && (found.is_ok() || is_vouched_for),
        }
    }
}

/// Whether today's rules give the record's facts.
fn replay(claim: Claim, found: &Answer<Found>, budget: &mut Budget) -> Result<(), Vec<Objection>> {
    let found = found.as_ref().map_err(|problem| objections(*problem.clone()))?;
    if let Some(objection) = claim.contradiction() {
        return Err(vec![objection]);
    }
    let (then, now) = (claim.ruleset.clone(), &found.ruleset.stamp);
    let changed =
        |field, detail| Err(vec![Objection::new(Code::RulesetChanged.into(), &pointer("/ruleset", field), detail)]);
    if then.digest == now.digest && then.version != now.version {
        return changed("version", format!("The rules that have this digest are version {}.", now.version));
    }
    let mismatches = claim.replay(found, budget).unwrap_or_else(|problem| objections(*problem));
    match mismatches.first() {
        None => Ok(()),
        Some(_) if then.digest == now.digest => Err(mismatches),
        Some(Objection { pointer: at, detail, .. }) => changed(
            if then.version == now.version { "digest" } else { "version" },
            format!(
                "The rules have changed since this record, and no receipt or match vouches for it. Under today's, \
                 version {}, it fails at {at}: {detail}",
                now.version
            ),
        ),
    }
}

fn check_signed(signed: &Value, record: &Value) -> Result<(), Objection> {
    match difference(signed, record) {
        Some(at) => Err(Objection::mismatch(&at, "The record differs here from the one that its receipt holds.")),
        None => Ok(()),
    }
}

/// `None` for a record that claims no turn. A turn is stored before it is answered, so its receipt vouches for it too.
fn check_turn(
    claim: &Claim,
    fair: Option<Result<(), Objection>>,
    logged: Logged,
    signed: bool,
) -> Option<Result<(), Objection>> {
    let Some(turn) = &claim.turn else {
        let lacking = || Err(Objection::mismatch("/match", "This source has a `match`, but the record has none."));
        return (claim.source == Source::Match).then(lacking);
    };
    Some(fair?.and_then(|()| match logged {
        Logged::No => Err(Objection::mismatch("/match", format!("The match's log has no such turn {}.", turn.turn))),
        Logged::Unknown(code, why) if !signed => {
            let detail = format!("Nothing shows that the service logged this turn. {why} Verify the exported log.");
            Err(Objection::new(code, "/match", detail))
        }
        _ => Ok(()),
    }))
}

fn objections(problem: Problem) -> Vec<Objection> {
    let code = problem.code.into();
    if problem.errors.is_empty() {
        let at = if problem.code == Code::UnknownResolution { "/resolution" } else { "/ruleset/id" };
        return vec![Objection::new(code, at, problem.detail)];
    }
    problem.errors.into_iter().map(|fault| Objection::new(code, &fault.pointer, fault.detail)).collect()
}
