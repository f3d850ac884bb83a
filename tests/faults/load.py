"""The bounded load that runs through every fault: plain rolls, odds, batches, matches and their followers."""

import itertools
import json
import secrets
import threading
import time
from collections.abc import Callable

from cluster import Client, Json, expect, wait_until
from followers import Follower
from refereed import CLASH, Referee

ITEM: Json = {"ruleset": "conquest-2025", "resolution": "clash"}
ORDINARY: Json = {"attacker": "3 stands C3 A6, Cleave 1, Flurry", "defender": "5 stands W4 R3 D3, Shield"}
TURNS_A_MATCH = 500
SHOOTING: Json = {"attacker": "5x A2 BS3+ S4 AP-1 D1, Lethal Hits", "defender": "10x T4 Sv3+ W2"}
FIGHT: Json = {"attacker": "5x A3 Hit3+ Wnd4+ Rend1 D1, Crit (Mortal)", "defender": "10x Health2 Sv4+ Ward5+"}
COMBAT: Json = dict.fromkeys(("attacker", "defender"), "20 Spearmen, 5 wide, WS3 S3 T3 W1 I3 A1 Ld7, shields")
# Each plain roll's path and input, and what must hold of its outcome.
ROLLS: list[tuple[str, Json, Callable[[Json], bool]]] = [
    (CLASH, ORDINARY, lambda outcome: outcome["strikes"] == 18),
    ("/v1/rulesets/40k-11/shoot", SHOOTING, lambda outcome: outcome["attacks"] == 10),
    ("/v1/rulesets/age-of-sigmar-4/clash", FIGHT, lambda outcome: outcome["attacks"] == 15),
    (
        "/v1/rulesets/old-world/clash",
        COMBAT,
        lambda outcome: outcome["defender_after"]["models"] == 20 - outcome["defender_casualties"],
    ),
    ("/v1/rulesets/40k-11/dice", {"roll": "3d6 keep highest 2 + 10"}, lambda outcome: 12 <= outcome["total"] <= 22),
]
# After how many events each follower hangs up. Two stay until a fault ends their streams.
PATIENCE = (None, None, 7, 40)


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
        self.referee = Referee()
        self.followers = [Follower(port, self.referee.matches, patience, self.failures) for patience in PATIENCE]
        callers = [(50, self.roll)] * 4 + [(20, self.odds), (1, self.batch), (10, self.turn), (5, self.referee.play)]
        self.threads = [threading.Thread(target=self.repeat, args=caller, daemon=True) for caller in callers]
        for thread in self.threads + self.followers:
            thread.start()

    def refused(self) -> int:
        return self.turns_refused + self.referee.turns_refused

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
        path, given, holds = ROLLS[count % len(ROLLS)]
        include = ["receipt", "discord", "next"] if count // len(ROLLS) % 10 == 0 else []
        record = client.ok(path, {"input": given, "label": secrets.token_hex(8), "include": include})
        self.rolls.append(time.monotonic() - started)
        if not holds(record["outcome"]):
            raise ValueError(f"{path}: {record['summary']}")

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
        return sum(map(len, self.answered.values())) + self.audit_refereed(client)

    def audit_refereed(self, client: Client) -> int:
        matches = self.referee.matches
        wait_until("the last match is closed", lambda: self.referee.close(client))
        try:
            wait_until("the followers catch up", lambda: all(one.finished == len(matches) for one in self.followers))
        except TimeoutError as error:
            self.failures.append(str(error))
        for match in matches:
            try:
                log = self.referee.audit(client, match)
                for follower in self.followers:
                    follower.audit(match, log)
            except (RuntimeError, ValueError) as error:
                self.failures.append(f"{match.path}: {error}")
        return sum(len(match.turns) for match in matches)
