"""Puts two instances through faults under load, and prints the figures. Linux, with haproxy and redis-server.

cargo build --profile dist && python3 tests/faults
"""

import argparse
import resource
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import abuse
from cluster import ROOT, Client, Cluster, memory_limit
from load import Load

# What the allocator's own ups and downs stay under.
FLAT_MEBIBYTES = 3
# The cache of events that followers share, which fills during the steady load.
EVENTS_MEBIBYTES = 8


class Trial:
    def __init__(self, cluster: Cluster, steady_seconds: int) -> None:
        self.cluster, self.steady_seconds, self.load = cluster, steady_seconds, Load(cluster.port)
        self.remarks: list[str] = []
        self.log = ""

    def phase(self, name: str, act: Callable[[], None]) -> None:
        load, started = self.load, time.monotonic()
        rolls, failures, refused = len(load.rolls), len(load.failures), load.refused()
        act()
        time.sleep(2)
        times = sorted(1000 * took for took in load.rolls[rolls:])
        peak = max(instance.peak() for instance in self.cluster.instances)
        cells = [time.monotonic() - started, len(times), len(load.failures) - failures]
        cells += [times[len(times) * 99 // 100], times[-1], load.refused() - refused, peak]
        print(f"| {name} | " + " | ".join(f"{cell:,.0f}" for cell in cells) + " |", flush=True)

    def steady(self) -> None:
        samples = []
        for _ in range(50):
            time.sleep(self.steady_seconds / 50)
            samples.append([instance.mebibytes() for instance in self.cluster.instances])
        for instance, own in zip(self.cluster.instances, zip(*samples, strict=True), strict=True):
            fifths = [statistics.median(own[start : start + 10]) for start in range(0, 50, 10)]
            self.remarks.append(f"Steady MiB of {instance.name}, by fifths: " + ", ".join(f"{x:.1f}" for x in fifths))
            if fifths[-1] - fifths[1] > FLAT_MEBIBYTES + EVENTS_MEBIBYTES:
                self.load.failures.append(f"the memory of {instance.name} grows")

    def restarts(self) -> None:
        for instance in self.cluster.instances * 2:
            self.cluster.restart(instance)
            time.sleep(1)

    def kill_redis(self) -> None:
        self.cluster.redis.kill()
        time.sleep(5)
        self.cluster.redis.start()
        self.cluster.await_redis()

    def freeze_redis(self) -> None:
        # For longer than a ruleset stays in memory, so that a lookup meets it.
        self.cluster.redis.process.send_signal(signal.SIGSTOP)
        time.sleep(65)
        self.cluster.redis.process.send_signal(signal.SIGCONT)
        self.cluster.await_redis()

    def oversized(self) -> None:
        for instance in self.cluster.instances:
            abuse.oversized(instance.port)

    def slow(self) -> None:
        self.log = abuse.long_match(Client(self.cluster.port))
        for instance in self.cluster.instances:
            abuse.slow(instance.port, self.log)

    def heaviest(self) -> None:
        answers = Counter[str]()
        for instance in self.cluster.instances:
            requests = abuse.heaviest(Client(self.cluster.port), self.log)
            # Alone, each must be answered: else it is not legal, and the flood would show nothing.
            for name, request in requests.items():
                status, body = Client(instance.port).send(*request)
                if not abuse.is_answered(name, status, body):
                    self.load.failures.append(f"{name} alone gave {status}: {body[:300]!r}")
                answers += abuse.flood(instance.port, {name: request}, 5)
            answers += abuse.flood(instance.port, requests, 12)
        self.remarks.append("Answers in the floods: " + ", ".join(f"{key}: {n}" for key, n in sorted(answers.items())))

    def run(self) -> list[str]:
        print(
            "| Phase | Seconds | Plain rolls | Failures | p99, ms | Slowest, ms | Turns with 503 | Peak so far, MiB |"
        )
        print("|---" * 8 + "|")
        self.phase("Steady load", self.steady)
        self.phase("Each instance restarts twice", self.restarts)
        self.phase("Redis is killed", self.kill_redis)
        self.phase("Redis is frozen", self.freeze_redis)
        self.phase("Oversized requests", self.oversized)
        self.phase("Slow clients", self.slow)
        self.phase("Heaviest requests", self.heaviest)
        self.load.stop()
        print("", *self.remarks, f"Answered turns found in valid logs: {self.load.audit():,}", sep="\n")
        for follower in self.load.followers:
            events = sum(map(len, follower.seen.values()))
            print(f"A follower had {events:,} events, and resumed {follower.resumed:,} times.")
        failures = self.load.failures
        for instance in self.cluster.instances:
            if "panicked" in instance.log.read_text():
                failures.append(f"{instance.name} panicked")
            if instance.peak() >= memory_limit():
                failures.append(f"{instance.name} reached {instance.peak():.0f} MiB of {memory_limit()}")
        return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/dist/umpire")
    parser.add_argument("--steady", type=int, default=540, metavar="SECONDS", help="the length of the steady phase")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start(arguments.binary)
            failures = Trial(cluster, arguments.steady).run()
        finally:
            cluster.stop()
    print(*failures[:20], "Failed." if failures else "Passed.", sep="\n")
    return int(bool(failures))


sys.exit(main())
