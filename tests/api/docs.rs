//! The examples in the README and in docs/ run as written, and their links lead somewhere.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, Server, file, items};

/// Each fenced block's language and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let block = |block: &str| block.split_once('\n').map(|(language, text)| (language.to_owned(), text.to_owned()));
    file(page).split("```").skip(1).step_by(2).filter_map(block).collect()
}

/// Whether `shown` is an excerpt of `real`. It may leave out keys and list items, and round numbers.
fn is_excerpt(shown: &Value, real: &Value) -> bool {
    match (shown, real) {
        (Value::Object(shown), Value::Object(_)) => shown.iter().all(|(key, shown)| is_excerpt(shown, &real[key])),
        (Value::Array(shown), Value::Array(real)) => {
            let mut rest = real.iter();
            shown.iter().all(|shown| rest.any(|real| is_excerpt(shown, real)))
        }
        (Value::Number(shown), Value::Number(real)) => {
            (shown.as_f64().unwrap() - real.as_f64().unwrap()).abs() <= 0.0005
        }
        _ => shown == real,
    }
}

/// Runs each curl command of a page, and checks the answer shown after it. Gives the number of commands.
fn run(page: &str, server: &Server) -> usize {
    let blocks = blocks(page);
    let commands: Vec<_> = blocks
        .iter()
        .enumerate()
        .filter(|(_, (language, text))| language == "sh" && text.starts_with("curl"))
        .collect();
    for (index, (_, command)) in &commands {
        let output = Command::new("sh")
            .args(["-c", &command.replace("localhost:8080", &server.address)])
            .env("no_proxy", "*")
            .output()
            .unwrap();
        let mut answer: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{page}: {command} gave {output:?}"));
        let shown = blocks
            .get(index + 1)
            .filter(|(language, _)| language == "json")
            .unwrap_or_else(|| panic!("{page}: show the answer to {command}"));
        let shown: Value = serde_json::from_str(&shown.1).unwrap();
        // The service drew the seed that the page shows, so roll that seed again.
        if answer["source"] == "random" {
            let route =
                format!("{}/{}", answer["ruleset"]["id"].as_str().unwrap(), answer["resolution"].as_str().unwrap());
            answer = server.ask(&route, json!({"input": answer["input"], "seed": shown["seed"]})).ok();
            answer["source"] = "random".into();
        }
        assert!(is_excerpt(&shown, &answer), "{page} shows {shown}\nbut the answer is {answer}");
    }
    commands.len()
}

#[test]
fn the_readme_example_gives_the_answer_shown() {
    assert_eq!(run("README.md", &Server::start()), 1);
}

#[test]
fn the_guides_examples_give_the_answers_shown() {
    let folder = Folder::new();
    folder
        .write("our-club", &blocks("docs/rulesets.md").into_iter().find(|(language, _)| language == "toml").unwrap().1);
    let server = Server::with(&[("UMPIRE_RULESETS", folder.path())]);
    for page in [
        "api",
        "army-lists",
        "games/conquest/README",
        "games/conquest/regiments",
        "games/warhammer/README",
        "games/warhammer/units",
        "games/warhammer-40k",
        "games/age-of-sigmar",
        "special-rules",
        "games/confrontation",
        "games/clash-of-armor",
        "games/charges",
        "rulesets",
    ] {
        assert!(run(&format!("docs/{page}.md"), &server) > 0, "{page}");
    }
}

/// What a script prints, run in `folder` with `umpire` on its path.
fn printed(script: &str, folder: &Folder) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_umpire")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("exec 2>&1; {script}")])
        .current_dir(folder.path())
        .env("PATH", path)
        .env("no_proxy", "*");
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs jq"]
fn the_match_pages_example_gives_the_output_shown() {
    let (server, blocks) = (Server::start(), blocks("docs/matches.md"));
    assert_eq!(printed(&blocks[0].1.replace("localhost:8080", &server.address), &Folder::new()), blocks[1].1);
}

#[test]
#[ignore = "needs jq"]
fn the_army_builders_examples_give_the_answers_shown() {
    let page = "docs/army-builders.md";
    assert_eq!(run(page, &Server::start()), 1);
    assert!(file(page).contains(&file("tests/clients/matchups.txt")), "scripts/clients checks that output");
}

#[test]
fn the_tutorial_gives_the_output_shown() {
    let (folder, blocks) = (Folder::new(), blocks("docs/tutorial.md"));
    let (mut id, mut text, mut commands) = ("", String::new(), 0);
    for [(language, block), (_, shown)] in blocks.array_windows() {
        if language == "toml" {
            if let Some(rest) = block.strip_prefix("id = \"") {
                (id, text) = (rest.split('"').next().unwrap(), String::new());
            }
            text += &format!("{block}\n");
            folder.write(id, &text);
        } else if language == "sh" && !block.starts_with("curl") {
            assert_eq!(printed(block, &folder), *shown, "{block}");
            commands += 1;
        }
    }
    assert_eq!([commands, run("docs/tutorial.md", &Server::with(&[("UMPIRE_RULESETS", folder.path())]))], [5, 1]);
}

#[test]
fn the_conquest_page_names_every_rule_that_is_written_in_rust() {
    let (page, document) =
        (file("docs/games/conquest/special-rules.md"), Server::start().get("/v1/rulesets/conquest-1").ok());
    for rule in items(&document["special_rules"]).iter().filter(|rule| rule["acts_in"].is_array()) {
        assert!(page.contains(rule["name"].as_str().unwrap()), "{rule}");
    }
}

/// The Markdown files at or below `path`.
fn pages(path: &str) -> Vec<String> {
    let Ok(folder) = Path::new(env!("CARGO_MANIFEST_DIR")).join(path).read_dir() else {
        return if path.ends_with(".md") { vec![path.to_owned()] } else { Vec::new() };
    };
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.flat_map(|name| pages(&format!("{path}/{name}"))).collect()
}

/// A page without its fenced blocks, in which a `#` starts no heading.
fn prose(page: &str) -> String {
    file(page).split("```").step_by(2).collect()
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

/// Whether a relative link on `page` leads to a file or a folder, and to any heading that it names.
fn resolves(page: &str, link: &str) -> bool {
    let (path, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { Path::new(page).to_path_buf() } else { Path::new(page).with_file_name(path) };
    if !Path::new(env!("CARGO_MANIFEST_DIR")).join(&target).exists() {
        return false;
    }
    heading.is_empty()
        || prose(target.to_str().unwrap()).lines().any(|line| line.starts_with('#') && anchor(line) == heading)
}

#[test]
fn every_relative_link_leads_to_a_file_and_its_heading() {
    assert!(resolves("docs/api.md", "../README.md#games"));
    assert!(!resolves("docs/api.md", "Cargo.toml") && !resolves("docs/api.md", "#games"));

    let pages = [pages("README.md"), pages("docs")].concat();
    assert!(pages.iter().any(|page| page == "docs/games/conquest/README.md"), "{pages:?}");
    let mut broken = Vec::new();
    for page in &pages {
        let text = prose(page);
        for rest in text.split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            if !link.contains("://") && !resolves(page, link) {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
