//! The OpenAPI document, and the page that shows it.

use serde_json::{Value, json};

use crate::support::{Server, file, items, umpire, with};
use crate::trust::{Game, overflowing};

#[test]
fn the_committed_document_is_the_one_served_and_printed() {
    let printed = umpire(&[]).arg("openapi").output().unwrap().stdout;
    let committed = file("openapi/openapi.json");
    assert!(committed.as_bytes() == printed, "it has drifted; run: cargo run -- openapi > openapi/openapi.json");
    assert!(Server::start().get("/openapi.json").text == committed);
}

#[test]
fn each_resolution_is_typed_and_each_example_and_error_fits_its_schema() {
    let server = Server::start();
    let spec = server.get("/openapi.json").ok();
    assert_eq!(spec["openapi"], "3.1.0");
    for offer in server.catalogue() {
        for (suffix, answer) in [("", "outcome"), ("/odds", "odds")] {
            let route = if offer.resolution == "dice" { "{ruleset}/dice".into() } else { offer.route() };
            let operation = &spec["paths"][format!("/v1/rulesets/{route}{suffix}")]["post"];
            let follow = |schema: &Value| spec.pointer(&schema["$ref"].as_str().unwrap()[1..]).unwrap();
            let request = follow(&operation["requestBody"]["content"]["application/json"]["schema"]);
            let response = follow(&operation["responses"]["200"]["content"]["application/json"]["schema"]);
            assert!(
                [&request["properties"]["input"], &response["properties"][answer]]
                    .iter()
                    .all(|part| follow(part)["properties"].is_object())
            );
        }
    }

    let fits = |schema: &Value, value: &Value, path: &str| {
        let whole = json!({"allOf": [schema], "components": {"schemas": spec["components"]["schemas"]}});
        jsonschema::validate(&whole, value)
            .unwrap_or_else(|error| panic!("{path}: {error} at {}", error.instance_path()));
    };
    let game = Game::open(&server);
    for (turn, patch) in [(1, json!({"include": ["receipt"]})), (2, overflowing())] {
        game.roll(&server, turn, patch);
    }
    game.note(&server, "North", json!({"kind": "void", "turn": 2, "text": "Too many"})).ok();
    // A stream of events has no end, and has tests of its own.
    let paths = spec["paths"].as_object().unwrap().iter().filter(|(pattern, _)| !pattern.ends_with("/events"));
    for (pattern, (method, operation)) in
        paths.flat_map(|(pattern, item)| item.as_object().unwrap().iter().map(move |one| (pattern, one)))
    {
        assert!(operation["summary"].is_string() && operation["operationId"].is_string(), "{pattern}");
        let path =
            pattern.replace("{ruleset}", "conquest-1").replace("{resolution}", "clash").replace("{id}", &game.id);
        let body = &operation["requestBody"]["content"]["application/json"];
        let replies =
            if let Some(file) = operation["requestBody"]["content"]["application/octet-stream"]["example"].as_str() {
                vec![server.send("POST", &path, &[], file.as_bytes()), server.send("POST", &path, &[], b"<")]
            } else if method == "post" {
                fits(&body["schema"], &body["example"], &path);
                let token = json!({"token": body["example"]["token"].is_string().then(|| game.token("South"))});
                vec![
                    server.post(&path, &with(body["example"].clone(), token)),
                    server.post(&path, &json!({"input": {}, "dice": []})),
                    server.send("POST", &path, &[], b"{"),
                ]
            } else {
                vec![server.get(&path)]
            };
        assert_eq!(replies[0].status, 200, "{path}");
        for reply in replies.into_iter().filter(|_| path != "/metrics") {
            let response = &operation["responses"][reply.status.to_string()];
            let response = response["$ref"].as_str().map_or(response, |name| spec.pointer(&name[1..]).unwrap());
            let schema = &response["content"][reply.header("content-type")]["schema"];
            assert!(schema.is_object(), "{path} does not document its {}", reply.status);
            fits(schema, &reply.json, &path);
        }
    }
}

#[test]
fn the_docs_page_and_all_that_it_loads_come_from_the_binary() {
    let server = Server::start();
    assert_eq!(server.get("/docs").header("location"), "docs/");
    let page = server.get("/docs/").text;
    let parts: Vec<&str> = page.split('"').collect();
    let links: Vec<&str> = parts
        .windows(2)
        .filter(|pair| pair[0].ends_with("src=") || pair[0].ends_with("href="))
        .map(|pair| pair[1])
        .collect();
    assert!(links.len() >= 4);
    for link in links {
        assert_eq!(server.get(&format!("/docs/{}", link.trim_start_matches("./"))).status, 200, "{link}");
    }
    let setup = server.get("/docs/swagger-initializer.js").text;
    assert!(setup.contains("../openapi/old-world.json") && setup.contains(r#""validatorUrl": "none""#));
    server.get("/docs/nothing.js").problem(404, "not_found");
}

#[test]
fn the_parts_of_the_document_each_stand_alone_and_together_are_the_whole() {
    let server = Server::start();
    let (whole, mut paths) = (server.get("/openapi.json").ok(), json!({}));
    let rulesets = server.get("/v1/rulesets").ok();
    for name in items(&rulesets["rulesets"]).iter().map(|ruleset| ruleset["id"].as_str().unwrap()).chain(["common"]) {
        let reply = server.get(&format!("/openapi/{name}.json"));
        assert!(reply.text.len() < 600_000, "{name} has {} bytes", reply.text.len());
        for reference in reply.text.split("\"$ref\":\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
            assert!(
                reply.json.pointer(reference).is_some_and(|own| Some(own) == whole.pointer(reference)),
                "{name}: {reference}"
            );
        }
        for (path, item) in reply.ok()["paths"].as_object().unwrap() {
            assert!(paths[path].is_null() && (name == "common" || path.contains(name)), "{name}: {path}");
            paths[path] = item.clone();
        }
    }
    assert!(paths == whole["paths"]);
    assert!(
        server.get("/openapi/old-wrold.json").problem(404, "not_found")["detail"]
            .as_str()
            .unwrap()
            .contains("`old-world`?")
    );
}
