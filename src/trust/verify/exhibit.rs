//! One record under examination: its replay, its receipt and its place in a match.

use std::sync::LazyLock;

use serde_json::Value;

use super::replay::Claim;
use super::{Proof, Verdict};
use crate::answer::{Answer, Code, Problem, Source};
use crate::engine::Budget;
use crate::input::{Findings, Shape, same};
use crate::request::{Lookups, read};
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
        Self { claim, receipt, entry, fair, logged }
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
                return Verdict { valid: false, proves: Vec::new(), problems };
            }
        };
        let turn = check_turn(&claim, self.fair, self.logged, matches!(self.receipt, Some(Ok(()))));
        let replayed = rulesets[&claim.ruleset.id].clone().and_then(|found| claim.replay(&found, budget));
        let mut problems = replayed.unwrap_or_else(|problem| objections(*problem));
        let mut proves: Vec<Proof> = problems.is_empty().then_some(Proof::Replay).into_iter().collect();
        for (proof, result) in [(Proof::Receipt, self.receipt), (Proof::Match, turn)] {
            match result {
                Some(Ok(())) => proves.push(proof),
                Some(Err(objection)) => problems.push(objection),
                None => {}
            }
        }
        Verdict { valid: problems.is_empty(), proves, problems }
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
