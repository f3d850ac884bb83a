"""The machine is noisy, so whatever is compared takes turns, and a ratio is the median of each round's."""

import os
import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import TypeVar

from cases import Chances, Json
from client import Client, Reply
from icepool_model import solve
from programs import CALLER_CORE, SERVER_CORE

T = TypeVar("T")


def in_turns(rounds: int, *sides: Callable[[], T]) -> list[list[T]]:
    """Gives each side's results. The order reverses every round, so that no side always goes first."""
    results: list[list[T]] = [[] for _ in sides]
    order = list(zip(sides, results, strict=True))
    for _ in range(rounds):
        for side, found in order:
            found.append(side())
        order.reverse()
    return results


def ratio(above: Iterable[float], below: Iterable[float]) -> float:
    return median(one / other for one, other in zip(above, below, strict=True))


def timed(client: Client, encoded: bytes, check: Callable[[Reply], None], calls: int = 1) -> float:
    """The median of some calls, which are checked afterwards."""
    replies = [client.send(encoded) for _ in range(calls)]
    for reply in replies:
        check(reply)
    return median(reply.seconds for reply in replies)


def time_icepool(items: list[Json]) -> tuple[float, list[Chances]]:
    """Solves the items of a batch, on the core where the service solves them."""
    os.sched_setaffinity(0, {SERVER_CORE})
    started = time.perf_counter()
    answers = [solve(item["ruleset"], item["input"], item["fields"]) for item in items]
    seconds = time.perf_counter() - started
    os.sched_setaffinity(0, {CALLER_CORE})
    return seconds, answers
