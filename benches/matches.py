"""Matches on a real Redis: a long one, turns that name enrolled units, and many followers."""

import json
import resource
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

import long_match
from cases import Json
from checks import require, whole_record
from client import Client, Reply
from long_match import turn_request
from programs import Server, redis, umpire
from report import Report, figure, ms, table
from timing import in_turns, ratio
from workloads import example

TURNS = 200
FOLLOWERS = 500
# Before the followers come, and again while they listen.
FOLLOWED_TURNS = 20
TERMS: Json = {"ruleset": "conquest-1", "players": ["North", "South"]}
# The defender outlasts the match.
STANDS = 1000


def run() -> Report:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with redis() as url:
        with umpire(UMPIRE_REDIS_URL=url) as server:
            long = long_match.run(server.client)
            named, plain = enrolled(server.client)
        with umpire(UMPIRE_REDIS_URL=url) as server:
            memory = followed(server)
    rows = [("with its units in the request", ms(median(plain))), ("with two enrolled units", ms(median(named)))]
    return Report(
        [long, table(("a turn", "time"), rows), table(("resident memory", "MiB"), memory)],
        {"a turn with enrolled units: time against a plain turn": ratio(named, plain)},
    )


def enrolled(client: Client) -> tuple[list[float], list[float]]:
    """The times of the same clash in two matches, of which the first keeps the units."""
    given = example(client)["input"]
    given["defender"]["stands"] = STANDS
    units = {"North": {"Raiders": given["attacker"]}, "South": {"Wall": given["defender"]}}
    keeping, plain = client.ask("/v1/matches", TERMS | {"units": units}), client.ask("/v1/matches", TERMS)

    def play(match: Json, sent: Json, replies: list[Reply]) -> float:
        replies.append(client.send(turn_request(match, len(replies) + 1, {"input": sent})))
        return replies[-1].seconds

    kept: list[Reply] = []
    others: list[Reply] = []
    named = {"attacker": "@raiders", "defender": "@wall"}
    times = in_turns(TURNS, partial(play, keeping, named, kept), partial(play, plain, given, others))
    for reply in kept + others:
        whole_record(record := reply.json())
        require(record["outcome"]["strikes"] == 15, "the clash does not have 15 strikes")
    wall = client.ask(f"/v1/matches/{keeping['id']}/units")["units"]["Wall"]["unit"]
    lost = (STANDS - wall["stands"]) * wall["models_per_stand"] * wall["wounds"] + wall["wounds_taken"]
    dealt = sum(reply.json()["outcome"]["wounds_removed"] for reply in kept)
    require(lost == dealt > 0, f"the enrolled unit has lost {lost} wounds, not {dealt}")
    return times[0], times[1]


def followed(server: Server) -> list[tuple[str, str]]:
    """Each follower must get every roll: those before it came, and those after."""
    client, records = server.client, list[Json]()
    match, body = client.ask("/v1/matches", TERMS), example(client)

    def play() -> None:
        for _ in range(FOLLOWED_TURNS):
            records.append(client.send(turn_request(match, len(records) + 1, body)).json())

    def catch_up(streams: list[Iterator[bytes]], seen: int) -> None:
        for stream in streams:
            for number, record in enumerate(records[seen:], seen + 1):
                start, _, data = next(stream, b"").partition(b"data: ")
                is_next = start == f"id: {number}\nevent: roll\n".encode()
                require(is_next and json.loads(data) == record, f"a follower's event {number} is not that turn")

    play()
    before = server.mebibytes("VmRSS")
    with ExitStack() as stack:
        followers = [stack.enter_context(closing(Client(server.port))) for _ in range(FOLLOWERS)]
        streams = [follower.events(f"/v1/matches/{match['id']}/events") for follower in followers]
        catch_up(streams, 0)
        play()
        catch_up(streams, FOLLOWED_TURNS)
        after = server.mebibytes("VmRSS")
    return [("with no followers", figure(before)), (f"with {FOLLOWERS} followers of one match", figure(after))]
