"""Rolls and odds of the resolution `dice`. The odds are checked against Icepool, and each roll against its faces."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from icepool import Die, d6

from cases import Json
from checks import agree, chances, require
from client import Client, Reply, batch
from programs import umpire
from report import Report, figure, table
from timing import in_turns, timed
from workloads import check_rolls

ROUNDS = 11
COPIES = 64
# Each roll's notation, its outcome field, that field from its faces, and its die in Icepool.
ROLLS: tuple[tuple[str, str, Callable[[list[int]], int], Die[Any]], ...] = (
    ("2d6+1", "total", lambda faces: sum(faces) + 1, 2 @ d6 + 1),
    ("4d6 drop lowest", "total", lambda faces: sum(faces) - min(faces), d6.highest(4, 3)),
    ("10d6>=4", "successes", lambda faces: sum(face >= 4 for face in faces), 10 @ (d6 >= 4)),
    # A die that is rolled again has failed, so its first face counts for nothing.
    ("100d6>=4 reroll failed", "successes", lambda faces: sum(face >= 4 for face in faces), 100 @ Die([0, 1, 1, 1])),
    ("100d6", "total", sum, 100 @ d6),
)


def run() -> Report:
    with umpire() as server:
        rows = [measure(server.client, *roll) for roll in ROLLS]
    return Report([table(("`dice`, each in a batch", "a roll", "its odds"), rows)])


def measure(client: Client, roll: str, field: str, read: Callable[[list[int]], int], die: Die[Any]) -> list[str]:
    item: Json = {"ruleset": "old-world", "resolution": "dice", "input": {"roll": roll}}
    expected = {field: {value: count / die.denominator() for value, count in die.items()}}

    def check_records(reply: Reply) -> None:
        records = reply.results(COPIES)
        check_rolls(client, records)
        for record in records:
            require(record["outcome"][field] == read(record["dice"]), f"{roll} is misread: {record['summary']}")

    def check_odds(reply: Reply) -> None:
        for answer in reply.results(COPIES):
            agree(roll, chances(answer), expected)

    times = in_turns(
        ROUNDS,
        partial(timed, client, batch([item] * COPIES), check_records),
        partial(timed, client, batch([item | {"odds": True, "fields": [field]}] * COPIES), check_odds),
    )
    return [f"`{roll}`", *(f"{figure(median(each) / COPIES * 1e6)} µs" for each in times)]
