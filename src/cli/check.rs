//! `umpire check`: each mistake in a ruleset's file, with its line and its cure.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::play::answer;
use super::terminal::{block, print};
use crate::answer::{Code, Problem};
use crate::games::{Example, Resolution};
use crate::input::{Fault, pointer, suggest};
use crate::request::Mode;
use crate::rulesets::{File, Found, Mistake};
use crate::words::count;

pub fn run(paths: &[PathBuf]) -> io::Result<()> {
    let mut faulty = 0;
    for path in paths {
        let reports = match File::paths(path) {
            Ok(files) => files.iter().map(|file| check(file)).collect(),
            Err(detail) => vec![Err(vec![format!("{}: {detail}", path.display())])],
        };
        for report in reports {
            faulty += i32::from(report.is_err());
            print(block(&report.map_or_else(|mistakes| mistakes, |line| vec![line])) + "\n")?;
        }
    }
    if faulty == 0 { Ok(()) } else { Err(io::Error::other(format!("{} to correct", count(faulty, "file")))) }
}

/// A line that says that the file is good, or one for each mistake.
fn check(path: &Path) -> Result<String, Vec<String>> {
    let file = File::at(path).map_err(|detail| vec![format!("{}: {detail}", path.display())])?;
    let found = Found::fresh(Arc::new(file.load()?));
    let (text, own) = (file.text(&file.id).ok().flatten().unwrap_or_default(), format!("/{}/", file.id));
    let (mut mistakes, mut ran, mut unsolved) = (Vec::new(), 0, 0);
    for resolution in found.ruleset.own_resolutions() {
        // Another file's examples were written for its own parameters.
        for example in resolution.examples.iter().filter(|example| example.at.starts_with(&own)) {
            let at = &example.at[own.len() - 1..];
            let faults = faults(&found, resolution, example, &mut unsolved).into_iter();
            mistakes.extend(faults.map(|fault| {
                file.show(&Mistake::at(&file.id, &text, &format!("{at}{}", fault.pointer), fault.detail))
            }));
            ran += 1;
        }
    }
    let resolutions = count(found.ruleset.own_resolutions().count() as i32, "resolution");
    let warning = match unsolved {
        0 => String::new(),
        _ => format!(
            ", but odds are too much work for {unsolved} of them. Read `sorted` or `successes` and not `faces`, or lower `times`."
        ),
    };
    if mistakes.is_empty() {
        Ok(format!("{}: ok ({resolutions}, {}){warning}", path.display(), count(ran, "example")))
    } else {
        Err(mistakes)
    }
}

/// `unsolved` counts the examples that roll but have no odds.
fn faults(found: &Found, resolution: &Resolution, example: &Example, unsolved: &mut i32) -> Vec<Fault> {
    let outcome =
        match answer(found, resolution.name, Mode::Roll, json!({"input": example.input, "dice": example.dice})) {
            Ok(resolved) => resolved.into_record().outcome.0,
            Err(problem) => return problem.errors,
        };
    let (_, schema) = resolution.standalone_schemas();
    let fields = || schema["properties"].as_object().into_iter().flatten().map(|(field, _)| field.as_str());
    let differs = |(field, wanted): (&String, &Value)| {
        let detail = match outcome.get(field) {
            _ if fields().all(|known| known != field) => {
                format!("There is no such field. {}", suggest(field, fields().collect::<Vec<_>>()))
            }
            Some(got) if alike(got, wanted) => return None,
            None if wanted == "none" => return None,
            got => format!(
                "The steps give {}, not {wanted}. Correct the example or the steps.",
                got.map_or("none".into(), Value::to_string)
            ),
        };
        Some(Fault { pointer: pointer("/outcome", field), detail })
    };
    let mut faults: Vec<Fault> = example.outcome.iter().filter_map(differs).collect();
    // The odds go down every way that the dice can fall, so they find mistakes that the example's own dice miss.
    match answer(found, resolution.name, Mode::Odds, json!({"input": example.input})).map_err(|problem| *problem) {
        Ok(_) => {}
        Err(Problem { code: Code::TooMuchWork, .. }) => *unsolved += 1,
        Err(Problem { errors, .. }) => faults.extend(
            errors.into_iter().map(|fault| Fault { detail: format!("With other dice: {}", fault.detail), ..fault }),
        ),
    }
    faults
}

/// 4 is 4.0, and 3.33 stands for a third of 10.
fn alike(got: &Value, wanted: &Value) -> bool {
    match (got, wanted) {
        (Value::Array(got), Value::Array(wanted)) => {
            got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| alike(a, b))
        }
        _ => got == wanted || got.as_f64().zip(wanted.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 0.005),
    }
}
