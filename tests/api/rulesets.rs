//! An operator's folder of rulesets.

use serde_json::{Value, json};

use crate::support::{Folder, Reply, Server, assert_holds, eventually, items, notices};

fn serve(folder: &Folder) -> Server {
    Server::with(&[("UMPIRE_RULESETS", folder.path()), ("UMPIRE_RULESET_TTL", "1")])
}

/// A morale check that fails by 2: `broken` under the built-in margin of 4, and `routed` under a margin of 2.
pub fn fail_by_two(server: &Server, ruleset: &str) -> Reply {
    server.ask(&format!("{ruleset}/morale-check"), json!({"input": {"morale_level": 5}, "dice": [7]}))
}

pub fn result(server: &Server, ruleset: &str) -> Value {
    fail_by_two(server, ruleset).ok()["outcome"]["result"].clone()
}

#[test]
fn a_ruleset_extends_another_and_an_edit_to_its_parent_goes_live() {
    let folder = Folder::new();
    folder.extend("club", "clash-of-armor", "rout_margin = 2");
    folder.write("league", "\u{feff}ID = 'league'\r\nTitle = 'League'\r\nversion = '3'\r\nextends = 'club'\r\n[Parameters.assault_values]\r\nEngineer = 6\r\n");
    let server = serve(&folder);
    let record = fail_by_two(&server, "league").ok();
    assert_holds(
        &record,
        json!({"ruleset": {"id": "league", "version": "3"}, "outcome": {"result": "routed"}, "notices": []}),
    );
    let document = server.get("/v1/rulesets/league").ok();
    let parameters = json!({"rout_margin": 2, "assault_values": {"engineer": 6, "infantry": 4}});
    assert_holds(
        &document,
        json!({"digest": record["ruleset"]["digest"], "parameters": parameters, "basis": {"assault_values": "stand-in", "rout_margin": null}}),
    );
    assert_eq!(server.verify(std::slice::from_ref(&record))["valid"], true);

    folder.extend("club", "clash-of-armor", "rout_margin = 3");
    eventually("the edit is live", || result(&server, "league") == "broken");
    assert_eq!(server.verify(&[record])["results"][0]["problems"][0]["code"], "ruleset_changed");
}

#[test]
fn a_faulty_source_leaves_the_last_good_copy_and_only_a_deleted_file_is_unknown() {
    let folder = Folder::new();
    folder.extend("club", "clash-of-armor", "rout_margin = 2");
    let server = serve(&folder);
    let stale = || notices(&fail_by_two(&server, "club").ok(), "stale_ruleset").concat();
    assert_eq!(stale(), "");

    folder.write("club", "id = 'club'\ntitle = ");
    eventually("the broken file is noticed", || stale().contains("club.toml:2:"));
    let away = folder.0.path().with_extension("away");
    std::fs::rename(folder.path(), &away).unwrap();
    eventually("the lost folder is noticed", || stale().contains("cannot be read"));
    assert!(result(&server, "club") == "routed" && !stale().contains(folder.path()));
    std::fs::rename(away, folder.path()).unwrap();
    assert!(server.lookups("source", "fault") >= 2.0);

    folder.remove("club");
    eventually("the deletion is noticed", || fail_by_two(&server, "club").status == 404);
    folder.extend("club", "clash-of-armor", "");
    eventually("the new file is noticed", || fail_by_two(&server, "club").status == 200);
}

#[test]
fn a_broken_ruleset_says_why_and_takes_no_other_with_it() {
    let folder = Folder::new();
    folder.extend("good", "conquest-1", "");
    folder.extend("hen", "egg", "");
    folder.extend("egg", "hen", "");
    folder.extend("orphan", "nobody", "");
    folder.extend("climber", "../good", "");
    folder.extend("typo", "clash-of-armor", "route_margin = 2");
    folder.extend("clash-of-armor", "conquest-1", "");
    folder.write("misnamed", "id = 'other'\ntitle = 't'\nversion = '1'\nextends = 'good'");
    folder.write("bare", "id = 'bare'\ntitle = 't'\nversion = '1'\ngame = 'conquest'");
    folder.write("huge", &"#".repeat(300_000));
    (1..=8).for_each(|link| {
        folder.extend(&format!("z{link}"), &if link == 8 { "conquest-1".into() } else { format!("z{}", link + 1) }, "")
    });
    let server = serve(&folder);
    let faults = [
        ("hen", "hen extends egg extends hen, which is a cycle"),
        ("orphan", "nobody, which does not exist"),
        ("climber", "Write a ruleset's id"),
        ("typo", "typo.toml:6: At /parameters/route_margin: There is no field"),
        ("misnamed", "as in the file's name"),
        ("bare", "`counts_models` is required"),
        ("huge", "256 KiB"),
        ("z1", "more than 8 documents"),
    ];
    for (id, why) in faults {
        let problem = server.get(&format!("/v1/rulesets/{id}")).problem(503, "unavailable");
        assert!(problem["detail"].as_str().unwrap().contains(why), "{problem}");
    }
    let listed = server.get("/v1/rulesets").ok();
    let listed: Vec<&Value> = items(&listed["rulesets"]).iter().map(|ruleset| &ruleset["id"]).collect();
    let built_in = items(&Server::start().get("/v1/rulesets").ok()["rulesets"]).len();
    assert_eq!(listed[built_in..][..2], ["good", "z2"]);
    assert_eq!(result(&server, "clash-of-armor"), "broken", "a file never replaces a built-in ruleset");
    server.get("/v1/rulesets/.%2Fgood").problem(404, "unknown_ruleset");
}

#[test]
fn concurrent_misses_load_once_and_unknown_ids_are_remembered() {
    let folder = Folder::new();
    folder.extend("club", "clash-of-armor", "rout_margin = 2");
    let server = Server::with(&[("UMPIRE_RULESETS", folder.path())]);
    std::thread::scope(|scope| {
        (0..16).for_each(|_| drop(scope.spawn(|| assert_eq!(result(&server, "club"), "routed"))))
    });
    assert_eq!(server.lookups("source", "hit"), 2.0, "the ruleset and its parent");
    (0..3).for_each(|_| drop(fail_by_two(&server, "nope").problem(404, "unknown_ruleset")));
    assert_eq!(server.lookups("source", "miss"), 1.0);
}

#[test]
fn a_description_has_an_etag() {
    let server = Server::start();
    let tag = server.get("/v1/rulesets/conquest-1").header("etag").to_owned();
    let status = |id: &str| server.send("GET", &format!("/v1/rulesets/{id}"), &[("if-none-match", &tag)], b"").status;
    assert_eq!((status("conquest-1"), status("clash-of-armor")), (304, 200));
}

#[test]
fn large_rulesets_are_listed_and_played_though_memory_holds_only_a_few() {
    const COUNT: usize = 12;
    let folder = Folder::new();
    // A file weighs by its length, and a comment takes no time to compile.
    (0..COUNT).for_each(|number| {
        folder.extend(&format!("club-{number}"), "clash-of-armor", &format!("# {}", "x".repeat(200_000)))
    });
    let server = Server::with(&[("UMPIRE_RULESETS", folder.path())]);
    let (listed, reads) =
        (|| server.get("/v1/rulesets").text.matches("\"id\":\"club-").count(), || server.lookups("source", "hit"));
    assert_eq!(listed(), COUNT);
    let cold = reads();
    // Only one that is kept as a last good copy and no longer as a fresh one is read again.
    assert!(listed() == COUNT && reads() - cold < 7.0, "{}", reads() - cold);

    let item = |number| serde_json::json!({"ruleset": format!("club-{number}"), "resolution": "dice", "input": {"roll": "d6"}});
    let results = server.batch(&(0..COUNT).map(item).collect::<Vec<_>>(), COUNT);
    assert_eq!(results.iter().filter(|result| result["error"]["code"] == "too_much_work").count(), COUNT - 6);
    let before = reads();
    assert!((0..COUNT).all(|number| result(&server, &format!("club-{number}")) == "broken"));
    assert!(reads() - before >= (COUNT - 6) as f64, "no more than six fit");
}
