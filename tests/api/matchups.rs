//! The route of matchups and `umpire matchups`. tests/rules/matchups.rs has what a table holds.

use serde_json::{Value, json};

use crate::support::{CLASH, Folder, Server, clash, eventually, file, items, melee, run, with};

const ROUTE: &str = "conquest-2026/clash/matchups";
const LISTS: [&str; 2] = ["examples/lantern-guard.json", "examples/mire-brood.ros"];
const SPEARS: &str = "3 stands C2 A4 W4 R2 D1";

/// Distinct sides whose melees are all past one request's budget.
fn heavy(count: usize) -> Value {
    let side = |number: usize| {
        let mut tanks = melee(4)["input"]["attackers"].take();
        tanks[0]["name"] = number.to_string().into();
        tanks
    };
    json!({"attackers": (0..count).map(side).collect::<Value>(), "defenders": [side(0)], "input": {"kind": "vehicle_melee"}})
}

#[test]
fn equal_cells_are_solved_once_and_a_repeated_key_spoils_only_its_unit() {
    let server = Server::start();
    let work = || server.metric("umpire_solver_work_total", &[]);
    server.ask(ROUTE, json!({"attackers": [SPEARS], "defenders": [SPEARS]})).ok();
    let for_one = work();
    let many = vec![SPEARS; 64];
    let cells = server.ask(ROUTE, json!({"attackers": many, "defenders": many})).ok()["cells"].take();
    assert!(for_one > 0.0 && work() == 2.0 * for_one && cells[63][63]["means"].is_object());
    assert_eq!(server.metric("umpire_resolutions_total", &[("kind", "matchups")]), 2.0);

    let body = format!(r#"{{"attackers": ["{SPEARS}", {{"stands": 1, "stands": 2}}], "defenders": ["{SPEARS}"]}}"#);
    let answer = server.send("POST", &format!("/v1/rulesets/{ROUTE}"), &[], body.as_bytes()).ok();
    assert_eq!(answer["cells"][0][0], cells[0][0]);
    assert_eq!(answer["cells"][1][0]["error"]["errors"][0]["pointer"], "/attackers/1/stands");
}

#[test]
fn a_table_counts_against_the_rate_limit_by_its_work() {
    let server = Server::with(&[("UMPIRE_RATE_LIMIT", "2")]);
    server.ask("clash-of-armor/clash/matchups", heavy(1)).ok();
    let refused = server.get("/v1/rulesets");
    assert!((20..=31).contains(&refused.header("retry-after").parse::<u32>().unwrap()));
    refused.problem(429, "rate_limited");
}

#[test]
fn a_long_table_has_a_budget_that_grows_and_lets_rolls_and_other_odds_through() {
    let server = Server::with(&[("UMPIRE_WORKERS", "1")]);
    let work = || server.metric("umpire_solver_work_total", &[]);
    let light = json!({"ruleset": "conquest-1", "resolution": "clash", "odds": true, "input": clash(json!({}))});
    let mut body = heavy(4);
    body["defenders"] = body["attackers"].clone();
    std::thread::scope(|scope| {
        let table = scope.spawn(|| server.ask("clash-of-armor/clash/matchups", body).ok());
        eventually("the table starts", || server.metric("umpire_queued_jobs", &[("queue", "solves")]) > 0.0);
        server.ask(CLASH, json!({"input": light["input"]})).ok();
        assert!(server.batch(&[light], 1)[0]["odds"].is_object());
        let so_far = work();
        let cells = table.join().unwrap()["cells"].take();
        assert!(items(&cells).iter().flat_map(items).all(|cell| cell["error"]["code"] == "too_much_work"));
        assert!(so_far < work(), "the batch was answered between two slices");
        assert!((40e6..=44.1e6).contains(&work()), "{}", work());
    });
}

#[test]
fn the_command_prints_the_routes_table_as_json_as_text_and_as_csv() {
    let (server, folder) = (Server::start(), Folder::new());
    let units = LISTS.map(|list| -> Value {
        let army = server.send("POST", "/v1/armies", &[], file(list).as_bytes()).ok();
        items(&army["units"]).iter().map(|entry| entry["unit"].clone()).collect()
    });
    let body = json!({"attackers": units[0], "defenders": units[1], "fields": ["casualties", "destroyed"]});
    let answer = server.ask("40k-11/shoot/matchups", with(body, json!({"input": {"cover": true}}))).ok();
    let paths = [folder.save("a.json", file(LISTS[0])), folder.save("b.ros", file(LISTS[1]))];
    let asked = ["matchups", &paths[0], &paths[1], "--resolution", "shoot", "--fields", "casualties,destroyed"];
    let print = |more: &[&str]| run(&[&asked, &["--input", r#"{"cover": true}"#][..], more].concat(), "").ok();
    assert_eq!(serde_json::from_str::<Value>(&print(&["--json"])).unwrap(), answer);

    let (mean, names) = (answer["cells"][1][0]["means"]["casualties"].as_f64().unwrap(), &answer["attackers"]);
    let sheet = print(&["--csv"]);
    let row = format!("{},{},{mean:.6},", names[1]["name"], answer["defenders"][0]["name"]);
    assert!(
        sheet.starts_with(r#""attacker","defender","casualties","destroyed","margin","note""#) && sheet.contains(&row),
        "{sheet}"
    );

    let page = file("docs/army-builders.md");
    let shown = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let (out, notes) = run(&["matchups", &paths[0], &paths[1], "--fields", "points_lost"], "").ended(0);
    assert_eq!(out, shown);
    assert!(notes.contains("Wardens: not applied: Hold the Quay"), "{}", notes);
}

#[test]
fn a_name_stays_text_in_a_spreadsheet_and_on_a_terminal() {
    let folder = Folder::new();
    let names = ["=1+1", " @SUM(A1)", "＋A1", "007", "\t=A3", "a\",\n=b;=c\u{202e}\u{1b}[2J"];
    let unit =
        |name| json!({"name": name, "stands": 3, "C": 2, "A": 4, "W": 4, "R": 2, "D": 1, "rules": ["Jug\ngling"]});
    let list = folder.save("list.json", json!(names.map(unit)).to_string());
    let asked = ["matchups", &list, &list, "--ruleset", "conquest-2026", "--fields", "hits"];
    let sheet = run(&[&asked[..], &["--csv"]].concat(), "").ok();
    let rows: Vec<_> = csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap).collect();
    let read: Vec<_> = rows[..names.len()].iter().map(|row| &row[1]).collect();
    assert_eq!(read, ["'=1+1", "' @SUM(A1)", "'＋A1", "'007", "\\u0009=A3", "a\",\\u000a=b;=c\\u202e\\u001b[2J"]);
    let (out, notes) = run(&asked, "").ended(0);
    assert_eq!(out.lines().count(), 4 + 2 * names.len(), "{}", out);
    assert!(!(out + &notes).contains(['\u{1b}', '\u{202e}', '\t']));
}

#[test]
fn the_command_shows_progress_and_fails_where_a_pair_has_no_odds() {
    let (folder, body) = (Folder::new(), heavy(3));
    let [attackers, defenders] = ["attackers", "defenders"].map(|side| folder.save(side, body[side].to_string()));
    let asked =
        ["matchups", &attackers, &defenders, "--ruleset", "clash-of-armor", "--input", &body["input"].to_string()];
    let (out, error) = run(&asked, "").failed();
    assert!(
        out.contains("Unit 1") && error.contains(" of 3 pairs\n") && error.contains("no odds for 3 pairs"),
        "{error}"
    );
    assert!(run(&["matchups", &attackers, &defenders], "").failed().1.contains("--ruleset"));
}
