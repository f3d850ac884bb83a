"""The bounded load that runs through every fault: plain rolls, odds, batches and matches."""

import itertools
import json
import secrets
import threading
import time
from collections.abc import Callable

from cluster import Client, Json

CLASH = "/v1/rulesets/conquest-2025/clash"
ITEM: Json = {"ruleset": "conquest-2025", "resolution": "clash"}
ORDINARY: Json = {"attacker": "3 stands C3 A6, Cleave 1, Flurry", "defender": "5 stands W4 R3 D3, Shield"}
TURNS_A_MATCH = 500


class Load:
    def __init__(self, port: int) -> None:
        self.port = port
        self.stopping = threading.Event()
        # The seconds that each plain roll took, and what went wrong with any.
        self.rolls: list[float] = []
        self.failures: list[str] = []
        self.match: Json = {}
        self.answered: dict[str, list[Json]] = {}
        self.turns_refused = 0
        callers = [(50, self.roll)] * 4 + [(20, self.odds), (1, self.batch), (10, self.turn)]
        self.threads = [threading.Thread(target=self.repeat, args=caller, daemon=True) for caller in callers]
        for thread in self.threads:
            thread.start()

    def repeat(self, per_second: int, call: Callable[[Client, int], None]) -> None:
        client = Client(self.port)
        for count in itertools.count():
            started = time.monotonic()
            try:
                call(client, count)
            except (RuntimeError, ValueError, KeyError) as error:
                self.failures.append(f"{call.__name__}: {error!r}")
            if self.stopping.wait(max(0, started + 1 / per_second - time.monotonic())):
                return

    def stop(self) -> None:
        self.stopping.set()
        for thread in self.threads:
            thread.join()

    def roll(self, client: Client, count: int) -> None:
        started = time.monotonic()
        include = ["receipt", "discord"] if count % 10 == 0 else []
        record = client.ok(CLASH, {"input": ORDINARY, "label": secrets.token_hex(8), "include": include})
        self.rolls.append(time.monotonic() - started)
        if record["outcome"]["strikes"] != 18:
            raise ValueError(record["summary"])

    def odds(self, client: Client, count: int) -> None:
        """Each is new, and some name no ruleset, so that anything that remembers requests would grow."""
        body = {"input": ORDINARY | {"attacker": f"3 stands C{count % 5 + 1} A{count % 7 + 1}, Rule {count}"}}
        expect(client.send(f"{CLASH}/odds", body), {200, 503})
        expect(client.send(f"/v1/rulesets/no-{count}/clash", body), {404})

    def batch(self, client: Client, _: int) -> None:
        expect(client.send("/v1/batch", {"requests": [ITEM | {"input": ORDINARY, "odds": True}] * 20}), {200, 503})

    def turn(self, client: Client, _: int) -> None:
        """After a 503 the next call sends the same turn again."""
        if not self.match or len(self.answered[self.match["id"]]) == TURNS_A_MATCH:
            opened = client.send("/v1/matches", {"ruleset": "conquest-2025", "players": ["North", "South"]})
            if expect(opened, {200, 503}) == 200:
                self.match = json.loads(opened[1])
                self.answered[self.match["id"]] = []
            return
        turns = self.answered[self.match["id"]]
        ticket = {"id": self.match["id"], "token": self.match["tokens"]["North"], "turn": len(turns) + 1}
        answer = client.send(CLASH, {"input": ORDINARY, "match": ticket | {"nonce": f"turn {len(turns)}"}})
        if expect(answer, {200, 503}) == 200:
            turns.append(json.loads(answer[1]))
        else:
            self.turns_refused += 1

    def audit(self) -> int:
        """Checks that each answered turn is in a log that verifies, and gives their number."""
        client = Client(self.port)
        for match, turns in self.answered.items():
            log = client.ok(f"/v1/matches/{match}/rolls")
            if log["rolls"][: len(turns)] != turns or not client.ok("/v1/verify", log)["valid"]:
                self.failures.append(f"the log of {match} is not what was answered")
        return sum(map(len, self.answered.values()))


def expect(answer: tuple[int, bytes], statuses: set[int]) -> int:
    if answer[0] not in statuses:
        raise RuntimeError(f"got {answer[0]}: {answer[1][:300]!r}")
    return answer[0]
