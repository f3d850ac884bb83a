//! The OpenAPI document: utoipa's for the handlers, with request bodies, errors and the typed operations added.

use serde_json::{Map, Value, json};
use utoipa::OpenApi;

use super::errors::PROBLEM_JSON;
use super::{armies, events, matches, matchups, operations, probes, routes};
use crate::answer::Problem;
use crate::answer::matchups::Matchups;
use crate::input::schema::{Schemas, reference};
use crate::request::{Body, List, MatchupsBody, Mode, ReadUnit, UnitRequest};
use crate::rulesets::{Ruleset, built_in};
use crate::service::{BatchItem, BatchResults, Catalogue, REQUESTS, RulesetDescription};
use crate::trust::matches::{
    Log, MatchRequest, Note, NoteRequest, Opened, RoundRequest, Standing, Units, UnitsRequest,
};
use crate::trust::receipts::Jwks;
use crate::trust::verify::{RECORDS, Verdicts};

pub(super) const ROLL: &str = "/v1/rulesets/{ruleset}/{resolution}";
const NOTES: &str = "/v1/matches/{id}/notes";
const UNITS: &str = "/v1/matches/{id}/units";
const ROUNDS: &str = "/v1/matches/{id}/rounds";

/// Each status, with the name of its response and what it means.
const ERRORS: [(&str, &str, &str); 10] = [
    ("400", "MalformedJson", "`malformed_json`"),
    ("401", "Unauthorized", "`unauthorized`: the service needs an API key"),
    ("403", "Forbidden", "`forbidden`: the token is not the match's, or does not allow this"),
    (
        "404",
        "Unknown",
        "`unknown_match`, or `unknown_ruleset` or `unknown_resolution` with those that exist in `known`",
    ),
    ("408", "TooSlow", "`too_slow`: the body did not arrive in time"),
    ("409", "Conflict", "`wrong_turn` with `next_turn`, `match_over` or `ruleset_changed`"),
    ("413", "TooLarge", "`too_large`"),
    ("422", "Unprocessable", "`invalid_input`, `too_much_work`, or `more_dice_needed` with `needed` and `trail`"),
    ("429", "RateLimited", "`rate_limited`"),
    ("503", "Unavailable", "`unavailable`: the queue is full, or the ruleset or the match cannot be loaded or stored"),
];

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Umpire",
        description = "Resolves the dice procedures of tabletop wargames, with an audit trail of every die, and gives \
                       their exact odds. Schemas show each input's canonical form; other spellings are read too."
    ),
    servers((url = "/")),
    paths(
        routes::list_rulesets, routes::get_ruleset, routes::roll, routes::odds, routes::matchups, routes::batch,
        routes::verify,
        matches::open_match, matches::get_match, matches::export_match, events::follow_match,
        matches::get_units, matches::enrol_units, matches::begin_round, matches::add_note, matches::public_keys,
        armies::read_army, routes::read_unit,
        probes::live, probes::ready, probes::metrics,
    ),
    tags(
        (name = "catalogue", description = "The rulesets and what each offers"),
        (name = "any ruleset", description = "Rolls, odds, matchups and batches, untyped"),
        (name = "armies", description = "Army lists, read into units"),
        (name = "trust", description = "Matches, signing keys and the checking of records"),
        (name = "operations", description = "Probes and metrics"),
    ),
)]
struct Handlers;

/// The document as it is served and committed.
pub fn spec() -> String {
    let mut spec = json!(Handlers::openapi());
    // The empty choice is for a service with no keys.
    spec["security"] = json!([{}, {"key": []}]);
    spec["components"]["securitySchemes"]["key"] =
        json!({"type": "http", "scheme": "bearer", "description": "One of UMPIRE_API_KEYS, where any are set"});
    if let Some(info) = spec["info"].as_object_mut() {
        info.shift_remove("license");
    }
    // `Schemas` writes flattened structs as one object, which the typed operations can then copy.
    let mut schemas = Schemas::default();
    for add in [
        Schemas::of::<BatchResults>,
        Schemas::of::<Matchups>,
        Schemas::of::<Verdicts>,
        Schemas::of::<Catalogue>,
        Schemas::of::<RulesetDescription>,
        Schemas::of::<Opened>,
        Schemas::of::<Standing>,
        Schemas::of::<Log>,
        Schemas::of::<Note>,
        Schemas::of::<Units>,
        Schemas::of::<ReadUnit>,
        Schemas::of::<Jwks>,
        Schemas::of::<Problem>,
        Schemas::of::<probes::Health>,
    ] {
        add(&mut schemas);
    }
    add_requests(&mut spec, &mut schemas);
    armies::describe(&mut spec, &mut schemas);
    add_errors(&mut spec);
    suit_clients(&mut spec, &mut schemas);

    let rulesets = built_in::all();
    let mut paths = Map::new();
    let mut tags = Vec::new();
    for ruleset in &rulesets {
        paths.extend(operations::typed(ruleset, &spec["paths"], &mut schemas));
        tags.push(json!({"name": operations::tag(&ruleset.stamp.id), "description": ruleset.title}));
    }
    paths.extend(operations::any_dice(&rulesets[0], &spec["paths"], &mut schemas));
    add_examples(&mut spec, &paths, &rulesets[0]);
    paths.extend(spec["paths"].as_object().cloned().unwrap_or_default());
    tags.extend(spec["tags"].as_array().cloned().unwrap_or_default());
    spec["paths"] = paths.into();
    // Some are only ever flattened into others.
    schemas.components = schemas.used_by(&[&spec["paths"], &spec["components"]["responses"]]);
    schemas.components.sort_keys();
    schemas.components.values_mut().for_each(suit_generators);
    spec["tags"] = tags.into();
    spec["components"]["schemas"] = schemas.components.into();
    format!("{spec:#}\n")
}

/// What a generated client needs, and the Rust types do not say.
fn suit_clients(spec: &mut Value, schemas: &mut Schemas) {
    // It is left out and never null, and discord.js refuses a type that may be null.
    schemas.components["DiscordEmbed"]["properties"]["description"]["type"] = "string".into();
    // A client that parsed these times would write them back in another spelling, and so break a log's digests.
    for name in ["MatchTurn", "Note"] {
        if let Some(at) = schemas.components[name]["properties"]["at"].as_object_mut() {
            at.shift_remove("format");
            at.insert("description".into(), "An RFC 3339 time. It is signed as text, so keep its spelling.".into());
        }
    }
    if let Some(parameters) = spec["paths"]["/v1/rulesets/{ruleset}"]["get"]["parameters"].as_array_mut() {
        parameters.push(json!({"name": "If-None-Match", "in": "header", "schema": {"type": "string"}}));
    }
    let link = |operation| (operation, json!({"operationId": operation, "parameters": {"id": "$response.body#/id"}}));
    spec["paths"]["/v1/matches"]["post"]["responses"]["200"]["links"] =
        ["get_match", "export_match", "get_units", "enrol_units", "begin_round", "add_note"]
            .into_iter()
            .map(link)
            .collect();
}

/// Rewrites the forms that client generators misread, with no change of meaning.
fn suit_generators(schema: &mut Value) {
    // Some take an object that lists no properties for one that may have none.
    let kind = &schema["type"];
    let is_an_object = kind == "object" || kind.as_array().is_some_and(|kinds| kinds.contains(&json!("object")));
    if is_an_object && schema.get("properties").is_none() && schema.get("additionalProperties").is_none() {
        schema["additionalProperties"] = true.into();
    }
    // openapi-generator loses the type of a choice that has a description beside its `$ref`.
    let choices = schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten();
    let mut references = choices.filter_map(Value::as_object_mut).filter(|choice| choice.contains_key("$ref"));
    if let Some(description) = references.find_map(|choice| choice.shift_remove("description")) {
        schema["description"] = description;
    }
    match schema {
        Value::Object(parts) => parts.values_mut().for_each(suit_generators),
        Value::Array(parts) => parts.iter_mut().for_each(suit_generators),
        _ => {}
    }
}

fn add_requests(spec: &mut Value, schemas: &mut Schemas) {
    let mut set = |path: &str, schema: Value| {
        spec["paths"][path]["post"]["requestBody"] =
            json!({"required": true, "content": {"application/json": {"schema": schema}}});
    };
    let item = schemas.of::<BatchItem>();
    for name in ["Body", "BatchItem"] {
        schemas.components[name]["properties"]["input"]["type"] = "object".into();
    }
    let body = schemas.components["Body"].clone();
    for (mode, name, path) in
        [(Mode::Roll, "RollRequest", ROLL.to_owned()), (Mode::Odds, "OddsRequest", format!("{ROLL}/odds"))]
    {
        let mut body = body.clone();
        if let Some(properties) = body["properties"].as_object_mut() {
            properties.retain(|field, _| !mode.refuses().contains(&field.as_str()));
        }
        set(&path, schemas.add(name, body));
    }
    set(matchups::PATH, schemas.of::<MatchupsBody>());
    let unit =
        json!({"oneOf": [{"type": "object"}, {"type": "string"}, {"type": "array", "items": {"type": "object"}}]});
    for list in ["attackers", "defenders"] {
        schemas.components["MatchupsRequest"]["properties"][list]["items"] = unit.clone();
    }
    set("/v1/batch", schemas.add("BatchRequest", list_of(&REQUESTS, item)));
    let receipt = json!({"type": "string", "description": "A receipt, which holds its record."});
    let record = json!({"oneOf": [reference("Record"), reference("FailedTurn"), receipt]});
    // A generator would call an unnamed body VerifyRequest, which is taken.
    let evidence = json!({"oneOf": [schemas.add("VerifyRequest", list_of(&RECORDS, record)), reference("MatchLog")]});
    set("/v1/verify", schemas.add("Evidence", evidence));
    set("/v1/matches", schemas.of::<MatchRequest>());
    set(NOTES, schemas.of::<NoteRequest>());
    set("/v1/units", schemas.of::<UnitRequest>());
    schemas.components["UnitRequest"]["properties"]["unit"]["oneOf"] = json!([{"type": "object"}, {"type": "string"}]);
    set(ROUNDS, schemas.of::<RoundRequest>());
    set(UNITS, schemas.of::<UnitsRequest>());
    schemas.components["UnitsRequest"]["properties"]["units"]["oneOf"] =
        json!([{"type": "object"}, {"type": "array", "items": {"type": "object"}, "maxItems": 100}]);
}

fn list_of(List { key, count }: &List, item: Value) -> Value {
    let list = json!({"type": "array", "items": item, "minItems": count.start(), "maxItems": count.end()});
    json!({"type": "object", "required": [key], "properties": {*key: list}})
}

fn add_errors(spec: &mut Value) {
    for (_, name, description) in ERRORS {
        let content = json!({PROBLEM_JSON: {"schema": reference("Problem")}});
        spec["components"]["responses"][name] = json!({"description": description, "content": content});
    }
    let responses = &mut spec["components"]["responses"];
    for name in ["RateLimited", "Unavailable"] {
        responses[name]["headers"] =
            json!({"Retry-After": {"description": "Seconds to wait", "schema": {"type": "integer"}}});
    }
    responses["Unprocessable"]["content"][PROBLEM_JSON]["example"] =
        json!(Body::parse(br#"{"input": {}, "sead": "x"}"#).err());

    for (path, item) in spec["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            let (posts, looks_up) =
                (method == "post", path.contains("{ruleset}") || path.contains("/matches") || path == "/v1/units");
            if !path.starts_with("/v1/") {
                operation["security"] = json!([]);
            }
            for (status, name, _) in ERRORS {
                let applies = match status {
                    "401" | "429" | "503" => path.starts_with("/v1/"),
                    "403" | "409" => posts && (path == ROLL || path.starts_with("/v1/matches")),
                    "422" => posts || path.ends_with("/rolls") || path.ends_with("/events"),
                    "404" => looks_up,
                    _ => posts,
                };
                if applies {
                    operation["responses"][status] = json!({"$ref": format!("#/components/responses/{name}")});
                }
            }
        }
    }
}

/// The untyped operations borrow the example of the first typed one.
fn add_examples(spec: &mut Value, typed: &Map<String, Value>, ruleset: &Ruleset) {
    let resolution = &ruleset.resolutions()[0];
    let roll = &typed[&format!("/v1/rulesets/{}/{}", ruleset.stamp.id, resolution.name)]["post"];
    let record = &roll["responses"]["200"]["content"]["application/json"]["example"];
    let input = resolution.example()["input"].take();
    let item = |odds| json!({"ruleset": ruleset.stamp.id, "resolution": resolution.name, "odds": odds, "input": input});
    let examples = [
        (ROLL.to_owned(), resolution.example()),
        (format!("{ROLL}/odds"), resolution.example()),
        (matchups::PATH.into(), matchups::example(resolution).unwrap_or_default()),
        ("/v1/batch".into(), json!({"requests": [item(false), item(true)]})),
        ("/v1/verify".into(), json!({"records": [record]})),
        ("/v1/matches".into(), json!({"ruleset": ruleset.stamp.id, "players": ["North", "South"]})),
        (NOTES.into(), json!({"token": "the player's token", "kind": "confirm"})),
        (UNITS.into(), json!({"token": "the player's token", "units": {"guard": input["defender"]}})),
        ("/v1/units".into(), json!({"ruleset": ruleset.stamp.id, "unit": resolution.line(&input["attacker"])})),
        (ROUNDS.into(), json!({"token": "the player's token"})),
    ];
    for (path, example) in examples {
        spec["paths"][path]["post"]["requestBody"]["content"]["application/json"]["example"] = example;
    }
}
