"""Steer Schemathesis past the first refusal: chance alone finds no match, no token and few playable units."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import httpx
import schemathesis
from schemathesis import Case, HookContext, Response

SPEC = json.loads(Path("openapi/openapi.json").read_bytes())
ANSWERS = Path("target/clients/answers.jsonl")
umpire = httpx.Client(
    base_url=os.environ["UMPIRE_URL"], headers={"Authorization": f"Bearer {os.environ['UMPIRE_KEY']}"}, timeout=120
)


def ticket(ruleset: str) -> dict[str, Any]:
    match = (
        umpire.post("/v1/matches", json={"ruleset": ruleset, "players": ["North", "South"]}).raise_for_status().json()
    )
    return {"id": match["id"], "token": match["tokens"]["North"], "turn": 1}


def played() -> dict[str, Any]:
    """A match with a roll and a note, so that its log has something to check."""
    match = ticket("clash-of-armor")
    roll = {"input": {"morale_level": 7}, "match": match | {"nonce": "fuzz"}}
    umpire.post("/v1/rulesets/clash-of-armor/morale-check", json=roll).raise_for_status()
    umpire.post(
        f"/v1/matches/{match['id']}/notes", json={"token": match["token"], "kind": "confirm"}
    ).raise_for_status()
    return match


def laid_over(example: object, generated: object) -> object:
    """The example, with the generated values for some of its fields and for a few that it lacks."""
    if not (isinstance(example, dict) and isinstance(generated, dict)):
        return example if isinstance(example, dict) or generated is None else generated
    kept = {key: value for key, value in generated.items() if isinstance(value, dict) or one_in(3, [key, generated])}
    return example | {key: laid_over(example.get(key), value) for key, value in kept.items()}


def one_in(count: int, value: object) -> bool:
    """Choose by content, so that a seed still gives the same run."""
    return zlib.crc32(ascii(value).encode()) % count == 0


def make_playable(case: Case[Any], body: dict[str, Any]) -> dict[str, Any]:
    if "{ruleset}" in case.path:
        case.path_parameters = {"ruleset": "conquest-1", "resolution": "clash"}
    path = case.path.format(**case.path_parameters)
    example = SPEC["paths"][path if path in SPEC["paths"] else case.path]["post"]["requestBody"]["content"][
        "application/json"
    ]["example"]
    playable: dict[str, Any] = {key: body[key] for key in ("label", "include", "fields") if key in body}
    playable["input"] = laid_over(example["input"], body.get("input"))
    if isinstance(body.get("match"), dict):
        playable["match"] = ticket(path.split("/")[3]) | {"nonce": body["match"].get("nonce")}
    elif not path.endswith("/odds"):
        playable["seed"] = body.get("seed") or "fuzz"
    return playable


@schemathesis.hook
def before_call(_context: HookContext, case: Case[Any], **_kwargs: object) -> None:
    body = case.body if isinstance(case.body, dict) else {}
    if case.path == "/v1/armies" and one_in(2, case.body):
        case.body = Path("examples/mire-brood.ros").read_bytes()
    # The spec's examples go as they are, and so do a third of the rest.
    if (case.meta and case.meta.phase.name == "examples") or one_in(3, [case.path_parameters, body]):
        return
    if "{id}" in case.path:
        match = played()
        case.path_parameters = {"id": match["id"]}
        if "token" in body:
            units: dict[str, Any] = {"units": {"a": {"hits": 1}}} if "units" in body and one_in(2, body) else {}
            case.body = body | {"token": match["token"]} | units
    elif case.path == "/v1/verify" and "head" in body:
        case.body = umpire.get(f"/v1/matches/{played()['id']}/rolls").raise_for_status().json()
    elif case.path.endswith("/matchups"):
        if "{ruleset}" in case.path:
            case.path_parameters = {"ruleset": "conquest-1", "resolution": "clash"}
        example = SPEC["paths"][case.path]["post"]["requestBody"]["content"]["application/json"]["example"]
        case.body = example | {key: body[key] for key in ("attackers", "distributions", "label") if key in body}
    elif case.path.startswith("/v1/rulesets/") and "input" in body:
        case.body = make_playable(case, body)


@schemathesis.hook
def after_call(_context: HookContext, case: Case[Any], response: Response) -> None:
    turn = response.status_code == 200 and isinstance(case.body, dict) and bool(case.body.get("match"))
    with ANSWERS.open("a") as answers:
        print(json.dumps({"path": case.path, "status": response.status_code, "turn": turn}), file=answers)
