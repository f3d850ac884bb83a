//! Known answers from tests/cases/, and stored records that every later build must still verify.

use serde_json::Value;

use crate::rules::support::checks::{chance, number};
use crate::rules::support::{Umpire, file, holds, items};

fn lines(path: &str) -> Vec<Value> {
    file(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs a file of cases, which must have `expected` lines.
pub fn run(name: &str, expected: usize) {
    let (umpire, cases) = (Umpire::new(), lines(&format!("tests/cases/{name}.jsonl")));
    assert_eq!(cases.len(), expected);
    for case in cases {
        let route = format!("{}/{}", case["ruleset"].as_str().unwrap(), case["resolution"].as_str().unwrap());
        let Some(known) = case["odds"].as_object() else {
            let outcome = &umpire.ask(&route, case["body"].clone()).ok()["outcome"];
            assert!(holds(outcome, &case["outcome"]), "{}: {outcome}", case["name"]);
            continue;
        };
        let odds = &umpire.ask(&format!("{route}/odds"), case["body"].clone()).ok()["odds"];
        let tolerance = case["tolerance"].as_f64().unwrap_or(1e-9);
        for (field, pair) in known.iter().flat_map(|(field, pairs)| items(pairs).iter().map(move |pair| (field, pair)))
        {
            let found = chance(&odds[field], &pair[0]);
            assert!((found - number(&pair[1])).abs() <= tolerance, "{}: {field} {pair}, found {found}", case["name"]);
        }
    }
}

/// This fails when a rule changes and its ruleset's `version` does not. See docs/adding-a-procedure.md.
#[test]
fn stored_records_replay_under_their_version() {
    let umpire = Umpire::new();
    for offer in umpire.catalogue() {
        let path = format!("tests/stored/{}.jsonl", offer.game());
        let mut records = lines(&path);
        records.retain(|record| record["ruleset"]["id"] == offer.ruleset && record["resolution"] == offer.resolution);
        let is_current = |record: &Value| record["ruleset"]["version"] == offer.document["version"];
        assert!(records.iter().any(is_current), "add a record of {} to {path}", offer.route());
        for (record, verdict) in records.iter().zip(items(&umpire.verify(&records)["results"])) {
            let was_corrected = !is_current(record) && verdict["problems"][0]["code"] == "ruleset_changed";
            assert!(verdict["valid"] == true || was_corrected, "{verdict} for {record}");
        }
    }
}
