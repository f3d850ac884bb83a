"""Rolls beside a stream of the heaviest odds, against rolls beside a process that spins on the same core."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import median

from cases import Json
from client import Client, Reply
from programs import Server, running, umpire
from report import Report, figure, ms, table
from timing import in_turns, ratio
from workloads import CLASH, TOO_MUCH_WORK, WORST_CLASH, check_clashes, check_refusal, check_worst_clash, example
from wrk import Round, hammer

ROUNDS = 5
# With one connection the worker often sleeps, and must get the core back. With 32 it must keep its share.
LOADS = {"one connection": 1, "32 connections": 32}


def run() -> Report:
    rows, ratios = [], {}
    with umpire() as server:
        body = example(server.client)
        for name, connections in LOADS.items():
            sides = (partial(beside, server, body, connections) for beside in (beside_odds, beside_spinning))
            odds, spinning = in_turns(ROUNDS, *sides)
            check_clashes(server.client, [reply for one in odds + spinning for reply in one.samples])
            for neighbour, rounds in (("the heaviest odds", odds), ("a spin loop", spinning)):
                p99, rate = median(one.p99 for one in rounds), median(one.per_second for one in rounds)
                rows.append((name, neighbour, ms(p99), figure(rate)))
            measured = ratio((one.p99 for one in odds), (one.p99 for one in spinning))
            ratios[f"a roll's p99 beside the heaviest odds against a spin loop, {name}"] = measured
    return Report([table(("rolls on", "beside", "p99", "rolls a second"), rows)], ratios)


def beside_spinning(server: Server, body: Json, connections: int) -> Round:
    with running([sys.executable, "-c", "while True: pass"]):
        return hammer(server, CLASH, body, connections)


def beside_odds(server: Server, body: Json, connections: int) -> Round:
    stopping = threading.Event()

    def stream(encoded: bytes, check: Callable[[Reply], None]) -> None:
        with closing(Client(server.port)) as client:
            while not stopping.is_set():
                check(client.send(encoded))

    with ThreadPoolExecutor() as threads:
        # With two callers, a solve is always waiting when another ends.
        streams = [
            threads.submit(stream, TOO_MUCH_WORK, check_refusal),
            threads.submit(stream, WORST_CLASH, check_worst_clash),
        ]
        try:
            found = hammer(server, CLASH, body, connections)
        finally:
            stopping.set()
        for one in streams:
            one.result()
    return found
