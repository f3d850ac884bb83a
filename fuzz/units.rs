//! A unit by itself, and the units of a match.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{built_in, finish, prepare, routed};
use crate::answer::Enrolled;
use crate::input::{Findings, Shape, children};
use crate::request::{Body, Entrants, Manner, Mode, Roster, UnitRequest, read};
use crate::rulesets::Found;
use crate::trust::matches::renewed;

/// What is understood of a unit with no errors must be understood the same again.
pub(super) fn read_alone(ruleset: &str, unit: &Value) -> Option<()> {
    static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<UnitRequest>(&[]));
    let found = built_in(ruleset).expect("it is built in");
    let understand = |unit: &Value| {
        let request: UnitRequest =
            read(&SHAPE, &json!({"ruleset": ruleset, "unit": unit}), Findings::default()).ok()?;
        let mut answer = json!(request.read(&found.ruleset).ok()?);
        (answer["errors"] == json!([])).then(|| answer["unit"].take())
    };
    let understood = understand(unit)?;
    assert_eq!(understand(&understood), Some(understood));
    Some(())
}

/// A first line such as `40k-11/shoot`, and then an object with the `units` to enrol, perhaps `edits` to enrol after
/// them, and the `input` of a turn. Whatever a match would keep of its units must be good for its next round.
pub fn units(data: &[u8]) -> Option<()> {
    let (found, resolution, _, body) = routed(data)?;
    let (resolution, mut sent) = (found.ruleset.resolution(resolution).ok()?, Body::json(body).ok()?);
    for unit in children(&sent["units"]) {
        read_alone(&found.ruleset.stamp.id, unit);
    }
    let mut kept = Vec::new();
    enrol(found, &sent["units"], &mut kept)?;
    enrol(found, &sent["edits"], &mut kept);

    let mut input = sent.get_mut("input")?.take();
    let uses = roster(&kept).expand(&mut input, resolution, &found.ruleset.rules).ok()?;
    let body = Body::read(json!({"input": input, "include": ["next", "discord"]})).ok()?;
    let job = prepare(found, resolution.name, Mode::Roll, body).ok()?.with_units(uses);
    let record = finish(found, &job).ok()?;
    check_kept(found, &job.units_after(&record["outcome"]));
    Some(())
}

fn roster(kept: &[(String, Enrolled)]) -> Roster {
    let listed = kept.iter().map(|(name, unit)| (name.clone(), unit.player.clone())).collect();
    Roster { listed, read: kept.to_vec() }
}

fn enrol(found: &Found, sent: &Value, kept: &mut Vec<(String, Enrolled)>) -> Option<()> {
    let rules = (&*found.ruleset, &found.ruleset.rules);
    for entrant in Entrants::read(sent, "/units", "North", rules, &roster(kept), Manner::default()).ok()?.units {
        kept.retain(|(name, _)| *name != entrant.name);
        kept.extend(entrant.unit.map(|unit| (entrant.name, unit)));
    }
    check_kept(found, kept);
    Some(())
}

fn check_kept(found: &Found, kept: &[(String, Enrolled)]) {
    let refused = renewed(roster(kept), &found.ruleset.rules).err();
    assert!(refused.is_none(), "{refused:?} of {}", json!(kept));
}
