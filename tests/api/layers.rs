//! Imports run one way: up the table in docs/architecture.md, and never from one game to another.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::file;

/// The path and the text of each Rust file at or below `path`, without its comment lines.
fn sources(path: &str) -> Vec<(String, String)> {
    let Ok(folder) = Path::new(env!("CARGO_MANIFEST_DIR")).join(path).read_dir() else {
        let text = file(path);
        let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        return vec![(path.into(), code.join("\n"))];
    };
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = names.filter(|name| name.ends_with(".rs") || !name.contains('.'));
    names.flat_map(|name| sources(&format!("{path}/{name}"))).collect()
}

/// "src/games/warhammer/mod.rs" as `["games", "warhammer"]`.
fn module(path: &str) -> Vec<&str> {
    path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').skip(1).collect()
}

/// The paths that `text` starts with: one, or several where it has braces.
fn paths(text: &str) -> Vec<Vec<&str>> {
    let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut paths, mut path, mut groups, mut rest) = (Vec::new(), Vec::new(), Vec::new(), text);
    loop {
        let (name, after) = rest.split_at(rest.find(|c| !is_in_a_name(c)).unwrap_or(rest.len()));
        path.push(name);
        if let Some(after) = after.strip_prefix("::{") {
            groups.push(path.len());
            rest = after.trim_start();
        } else if let Some(after) = after.strip_prefix("::") {
            rest = after;
        } else {
            paths.push(path.clone());
            let next = after.find(',').unwrap_or(after.len());
            groups.truncate(groups.len().saturating_sub(after[..next].matches('}').count()));
            let Some(&shared) = groups.last() else { return paths };
            path.truncate(shared);
            rest = after[next + 1..].trim_start();
        }
    }
}

/// Each path in a file that starts with `crate` or `super`, from the root of the crate.
fn imports<'a>(path: &'a str, code: &'a str) -> Vec<Vec<&'a str>> {
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let starts = starts.filter(|&(at, _)| !code[..at].ends_with("::"));
    let from_the_root = |written: Vec<&'a str>| {
        let mut whole = module(path);
        for name in written {
            match name {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                _ => whole.push(name),
            }
        }
        whole
    };
    starts.flat_map(|(at, _)| paths(&code[at..])).map(from_the_root).collect()
}

/// `forbidden` is given a file's own module and a path that it imports.
#[track_caller]
fn assert_no_import(folder: &str, forbidden: impl Fn(&[&str], &[&str]) -> bool) {
    let mut found = Vec::new();
    for (path, code) in sources(folder) {
        let wrong = imports(&path, &code).into_iter().filter(|import| forbidden(&module(&path), import));
        found.extend(wrong.map(|import| format!("{path} imports {}", import.join("::"))));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    // The first column of the manual's table, in which "discord/bot" is a layer of its own.
    let manual = file("docs/architecture.md");
    let rows = manual.lines().skip_while(|line| !line.starts_with("| In `src/`")).take_while(|line| !line.is_empty());
    let layers: Vec<Vec<&str>> = rows.skip(2).map(|row| row.split('`').nth(1).unwrap().split('/').collect()).collect();
    let place = |path: &[&str]| {
        let place = layers.iter().position(|layer| path.starts_with(layer));
        assert!(place.is_some() || matches!(path, ["lib" | "main" | "discord"]), "{path:?} is in no layer");
        place.unwrap_or(layers.len())
    };
    assert_no_import("src", |own, import| place(import) > place(own));
}

#[test]
fn no_game_imports_from_another() {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games");
    let game = |path: &[&str]| match path {
        ["games", "rules" | "datasheet" | "units", ..] => None,
        ["games", name, ..] => Some(games.join(name)).filter(|folder| folder.is_dir()),
        _ => None,
    };
    assert_no_import("src/games", |own, import| game(import).is_some() && game(import) != game(own));
}

/// The file that an import names: the longest start of its path that is a module.
fn file_of<'a>(import: &[&str], files: &'a [(String, String)]) -> Option<&'a str> {
    let holders = files.iter().map(|(path, _)| path.as_str()).filter(|path| import.starts_with(&module(path)));
    holders.max_by_key(|path| module(path).len())
}

#[test]
fn no_files_of_a_game_import_each_other_in_a_circle() {
    for game in ["conquest", "warhammer", "warhammer_40k", "age_of_sigmar", "confrontation", "clash_of_armor"] {
        let files = sources(&format!("src/games/{game}"));
        let imported = |path, code| imports(path, code).iter().filter_map(|import| file_of(import, &files)).collect();
        let mut left: BTreeMap<&str, Vec<&str>> =
            files.iter().map(|(path, code)| (path.as_str(), imported(path, code))).collect();
        assert!(left.values().flatten().count() > files.len(), "the imports of {game} were not found");
        // Whatever imports nothing that is left is in no circle.
        while let Some((&free, _)) = left
            .iter()
            .find(|(path, imported)| imported.iter().all(|other| other == *path || !left.contains_key(other)))
        {
            left.remove(free);
        }
        assert!(left.is_empty(), "these are in a circle, or import one: {:#?}", left.keys());
    }
}
