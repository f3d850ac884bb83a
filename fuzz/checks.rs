//! What the targets run. Each feeds one of our parsers, and panics if what comes out does not hold together.

mod matchups;
mod units;

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};
pub use units::units;

use crate::answer::Answer;
use crate::armies;
use crate::discord::bot::pairs;
use crate::discord::messages;
use crate::engine::Budget;
use crate::request::{Body, Job, Lookups, Mode, Resolved, json};
use crate::rulesets::{Found, built_in, chain};
use crate::trust::receipts::PublicKeys;
use crate::trust::verify::Evidence;

/// Enough for every step of a rule, and little enough for many runs a second.
const BUDGET: Budget = Budget { dice: 2_000, work: 20_000, sampling: 20_000 };

/// One ruleset of each game whose units have special rules and can be written on one line.
const GAMES: [&str; 4] = ["conquest-2026", "old-world", "40k-11", "age-of-sigmar-4"];

static RULESETS: LazyLock<Lookups> =
    LazyLock::new(|| built_in::all().into_iter().map(|one| (one.stamp.id.clone(), Ok(Found::fresh(one)))).collect());

fn built_in(id: &str) -> Option<&'static Found> {
    RULESETS.get(id)?.as_ref().ok()
}

fn prepare(found: &Found, resolution: &str, mode: Mode, mut body: Body) -> Answer<Job> {
    // A drawn seed would keep a find from happening again.
    body.seed = body.seed.or((mode == Mode::Roll && body.dice.is_none()).then(|| "fuzz".into()));
    Job::prepare(found, found.ruleset.resolution(resolution)?, mode, body)
}

/// Gives the answer. A roll must replay, which also shows that its canonical input is read as the first was.
fn finish(found: &Found, job: &Job) -> Answer<Value> {
    let mut resolved = job.run(&mut BUDGET.clone())?;
    messages::attach(&mut resolved, job);
    let answer = json!(resolved);
    if matches!(resolved, Resolved::Record(_)) {
        let lookups = Lookups::from([(found.ruleset.stamp.id.clone(), Ok(found.clone()))]);
        let sent = json(json!({"records": [answer]}).to_string().as_bytes()).expect("a record parses");
        let exhibit = Evidence::read(sent, 1, &PublicKeys::default()).expect("it is a list").exhibits.remove(0);
        let verdict = exhibit.judge(&lookups, &mut Budget::REQUEST.clone());
        assert!(verdict.valid, "{} of {answer}", json!(verdict));
    }
    Ok(answer)
}

fn play(found: &Found, resolution: &str, mode: Mode, body: Body) -> Option<()> {
    finish(found, &prepare(found, resolution, mode, body).ok()?).ok().map(drop)
}

/// From a first line such as `conquest-1/clash/odds`: the ruleset, the resolution and any last part. Then the body.
fn routed(data: &[u8]) -> Option<(&'static Found, &str, Option<&str>, &[u8])> {
    let (route, body) = data.split_at(data.iter().position(|&byte| byte == b'\n')?);
    let mut route = str::from_utf8(route).ok()?.split('/');
    Some((built_in(route.next()?)?, route.next()?, route.next(), &body[1..]))
}

/// Reads a clash's example with `value` in one field. What is understood of it must be understood the same again.
fn read_clash(ruleset: &str, at: &str, field: &str, value: Value) {
    let found = built_in(ruleset).expect("it is built in");
    let clash = found.ruleset.resolution("clash").expect("it has a clash");
    let read = |input: &Value| {
        let body = Body { input: input.clone(), ..Body::default() };
        Job::prepare(found, clash, Mode::Odds, body).map(|job| job.echo.input)
    };
    let mut input = clash.examples[0].input.clone();
    input.pointer_mut(at).expect("the example has it")[field] = value;
    if let Ok(understood) = read(&input) {
        assert_eq!(read(&understood).expect("it is read again"), understood);
    }
}

/// A first line such as `conquest-1/clash`, with `/odds` or `/matchups` if it is no roll, and then the body.
pub fn request(data: &[u8]) -> Option<()> {
    match routed(data)? {
        (found, resolution, Some("matchups"), body) => matchups::table(found, resolution, body),
        (found, resolution, last, body) => {
            play(found, resolution, last.map_or(Mode::Roll, |_| Mode::Odds), Body::parse(body).ok()?)
        }
    }
}

pub fn special_rules(data: &[u8]) -> Option<()> {
    let rules: Value = str::from_utf8(data).ok()?.split('\0').collect();
    for ruleset in GAMES {
        read_clash(ruleset, "/attacker", "special_rules", rules.clone());
    }
    for ruleset in ["40k-11", "age-of-sigmar-4"] {
        read_clash(ruleset, "/attacker/weapons/0", "special_rules", rules.clone());
    }
    Some(())
}

/// What is typed on one line: the bot's pairs, a unit of each game, and dice.
pub fn line(data: &[u8]) -> Option<()> {
    static SCHEMAS: LazyLock<[Value; 2]> = LazyLock::new(|| {
        let schema = |id| Some(built_in(id)?.ruleset.resolution("clash").ok()?.standalone_schemas().0);
        ["warhammer-8", "confrontation-3"].map(|id| schema(id).expect("it has a clash"))
    });
    let text = str::from_utf8(data).ok()?;
    SCHEMAS.iter().for_each(|schema| drop(pairs::read(text, schema, &["Armour Piercing"])));
    for ruleset in GAMES {
        read_clash(ruleset, "", "attacker", text.into());
        units::read_alone(ruleset, &text.into());
    }
    for mode in [Mode::Roll, Mode::Odds] {
        dice(text, mode);
    }
    Some(())
}

fn dice(roll: &str, mode: Mode) -> Option<()> {
    play(built_in(GAMES[0])?, "dice", mode, Body { input: json!({"roll": roll}), ..Body::default() })
}

/// A file that loads has its examples rolled and solved.
pub fn ruleset(data: &[u8]) -> Option<()> {
    let text = str::from_utf8(data).ok()?;
    let fetch = |id: &str| Ok(if id == "fuzz" { Some(text) } else { built_in::text(id) }.map(String::from));
    let found = Found::fresh(Arc::new(chain::read("fuzz", fetch).map_err(|mistakes| mistakes.to_string()).ok()??));
    for (resolution, mode) in found.ruleset.resolutions().iter().flat_map(|one| [(one, Mode::Roll), (one, Mode::Odds)])
    {
        let body = Body { input: resolution.examples[0].input.clone(), ..Body::default() };
        play(&found, resolution.name, mode, body);
    }
    Some(())
}

/// The keys are those of the stored log and receipts, so that changes to them get past the signatures.
pub fn verify(data: &[u8]) -> Option<()> {
    static KEYS: LazyLock<PublicKeys> =
        LazyLock::new(|| PublicKeys::read(include_bytes!("../tests/stored/trust/jwks.json")).expect("it is a JWKS"));
    let mut exhibits = Evidence::read(json(data).ok()?, 10, &KEYS).ok()?.exhibits;
    exhibits.retain(|exhibit| exhibit.ruleset().is_none_or(|id| RULESETS.contains_key(id)));
    exhibits.into_iter().for_each(|exhibit| drop(exhibit.judge(&RULESETS, &mut BUDGET.clone())));
    Some(())
}

/// Each unit of a list that is read must be good to send, whichever option is taken of any one of its choices.
pub fn army(data: &[u8]) -> Option<()> {
    let army = armies::read(data).ok()?;
    let found = built_in(army.ruleset).expect("it is built in");
    let clash = found.ruleset.resolution("clash").expect("it has a clash");
    for entry in &army.units {
        let choices = entry.choices.iter().flat_map(|choice| choice.options.iter().map(move |option| (choice, option)));
        let switched = choices.map(|(choice, option)| {
            let mut unit = entry.unit.clone();
            let place = choice.at.split('/').skip(1).fold(&mut unit, |within, step| match step.parse::<usize>() {
                Ok(index) => &mut within[index],
                Err(_) => &mut within[step],
            });
            let (Some(old), Some(new)) = (choice.options[choice.chosen].value.as_array(), option.value.as_array())
            else {
                *place = option.value.clone();
                return unit;
            };
            let mut items = place.as_array().cloned().unwrap_or_default();
            for item in old {
                items.remove(items.iter().position(|own| own == item).expect("the unit has what is chosen"));
            }
            *place = items.into_iter().chain(new.iter().cloned()).collect();
            unit
        });
        for unit in [entry.unit.clone()].into_iter().chain(switched) {
            let body = Body { input: json!({"attacker": unit, "defender": entry.unit}), ..Body::default() };
            let refused = Job::prepare(found, clash, Mode::Odds, body).err();
            assert!(refused.is_none(), "{refused:?} of {unit}");
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A target that turned every input away at its door would find nothing.
    #[test]
    fn each_target_takes_a_good_input() {
        let drill = include_str!("../tests/stored/rulesets/drill.toml").replace("\"drill\"", "\"fuzz\"");
        let taken = [
            request(b"clash-of-armor/morale-check\n{\"input\": {\"morale_level\": 7}}"),
            special_rules(b"Barrage (3) (12\")\0Fury"),
            line(b"3 stands C3 A5"),
            ruleset(drill.as_bytes()),
            verify(include_bytes!("../tests/stored/trust/log.json")),
            army(include_bytes!("../examples/lantern-guard.json")),
        ];
        assert_eq!(taken, [Some(()); 6]);
    }

    #[test]
    fn lines_of_each_game_and_dice_are_taken() {
        let lines = ["3 stands C3 A5", "20 Spearmen, 5 wide, WS3 S3 T3", "10x T4 Sv3+ W2", "10x Health2 Sv4+ Ward5+"];
        for (ruleset, text) in GAMES.into_iter().zip(lines) {
            assert_eq!(units::read_alone(ruleset, &text.into()), Some(()), "{ruleset}");
        }
        assert_eq!([Mode::Roll, Mode::Odds].map(|mode| dice("3d6kh2 + 1", mode)), [Some(()); 2]);
    }

    #[test]
    fn rolls_tables_and_named_units_of_each_game_are_taken() {
        for ruleset in GAMES {
            let input = &built_in(ruleset).unwrap().ruleset.resolution("clash").unwrap().examples[0].input;
            let (attacker, defender) = (&input["attacker"], &input["defender"]);
            let sent = |route: &str, body: Value| format!("{ruleset}/{route}\n{body}").into_bytes();
            let named = json!({"attacker": {"unit": "@one", "charged": true}, "defender": "@two"});
            let taken = [
                request(&sent("clash", json!({"input": input, "include": ["next"]}))),
                request(&sent("clash/matchups", json!({"attackers": [attacker], "defenders": [defender, attacker]}))),
                units(&sent("clash", json!({"units": {"One": attacker, "Two": defender}, "input": named}))),
            ];
            assert_eq!(taken, [Some(()); 3], "{ruleset}");
        }
    }
}
