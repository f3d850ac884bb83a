"""A long match: its turns, its export, its newest rolls and its verification, each against a roll outside any match."""

import json
import os
import secrets
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from cases import Json
from checks import require, whole_record
from client import Client, Reply, compact, request
from programs import pinned
from report import figure, ms, table
from timing import in_turns, ratio, timed
from workloads import CLASH, example

ROUNDS = 3
# The turns at each end that count as early and as late.
ENDS = 50
# The turns that a caller who polls has missed.
NEWEST = 10


def run(client: Client) -> str:
    rows = [row for turns in (200, 2000) for row in measure(client, turns)]
    return table(("a match", "time", "for each turn, against a roll outside a match"), rows)


def turn_request(match: Json, turn: int, body: Json) -> bytes:
    ticket = {"id": match["id"], "token": match["tokens"]["North"], "turn": turn, "nonce": secrets.token_hex(16)}
    return request(CLASH, body | {"match": ticket})


def measure(client: Client, turns: int) -> list[tuple[str, ...]]:
    body = example(client)
    match = client.ask("/v1/matches", {"ruleset": "conquest-1", "players": ["North", "South"]})
    require("in_memory" not in json.dumps(match), "the match is not in Redis")

    def roll(calls: int = 51) -> float:
        return timed(client, request(CLASH, body), lambda reply: whole_record(reply.json()), calls)

    records, taken, plain = [], [], []
    for turn in range(1, turns + 1):
        reply = client.send(turn_request(match, turn, body))
        records.append(reply.json())
        taken.append(reply.seconds)
        plain.append(roll(1))
    rows: list[tuple[str, ...]] = [
        (f"of {turns:,} turns: {name}", ms(median(taken[part])), figure(ratio(taken[part], plain[part])))
        for name, part in (("an early turn", slice(ENDS)), ("a late turn", slice(-ENDS, None)))
    ]

    export = request(f"/v1/matches/{match['id']}/rolls")
    log, keys = client.send(export).body, client.ask("/.well-known/jwks.json")
    newest = request(f"/v1/matches/{match['id']}/rolls?after={turns - NEWEST}")

    def check_newest(reply: Reply) -> None:
        require(reply.json()["rolls"] == records[-NEWEST:], f"these are not the last {NEWEST} rolls")

    exports, verifications, polls, rolls = in_turns(
        ROUNDS,
        lambda: timed(client, export, lambda reply: require(reply.json()["rolls"] == records, "the log has changed")),
        lambda: verify(log, keys, match["commitment"], turns),
        lambda: timed(client, newest, check_newest, 21),
        roll,
    )
    for name, times in ((f"the export, {figure(len(log) / 2**20)} MiB", exports), ("`umpire verify`", verifications)):
        rows.append((f"of {turns:,} turns: {name}", ms(median(times)), figure(ratio(times, rolls) / turns)))
    name = f"of {turns:,} turns: the last {NEWEST}, by `rolls?after=N`"
    rows.append((name, ms(median(polls)), figure(ratio(polls, rolls) / NEWEST)))
    return rows


def verify(log: bytes, keys: Json, commitment: str, turns: int) -> float:
    """By the command, whose start is counted, since the route takes only 1,000 records."""
    with TemporaryDirectory() as folder:
        Path(folder, "log").write_bytes(log)
        Path(folder, "keys").write_bytes(compact(keys))
        command = [os.environ["UMPIRE"], "verify", f"{folder}/log", "--jwks", f"{folder}/keys", "--json"]
        started = time.perf_counter()
        ended = subprocess.run(pinned([*command, "--commitment", commitment]), capture_output=True, check=False)
        seconds = time.perf_counter() - started
    require(ended.returncode == 0, f"the log does not verify: {ended.stderr[:500]!r} {ended.stdout[:500]!r}")
    proven = sum({"replay", "match"} <= set(result["proves"]) for result in json.loads(ended.stdout)["results"])
    require(proven == turns, f"{proven} of {turns} turns are proven")
    return seconds
