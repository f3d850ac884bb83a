"""Followers of the refereed matches. Whatever ends a stream, they resume it, and must get each event once."""

import contextlib
import http.client
import json
import threading
import time
from collections import defaultdict
from collections.abc import Iterator

from cluster import Json
from refereed import Match

# Its id, its type and its data.
Event = tuple[int, str, bytes]


def events(response: http.client.HTTPResponse) -> Iterator[Event]:
    """An event that is cut short lacks its blank line, and so is left out."""
    fields: dict[bytes, bytes] = {}
    for line in response:
        if line != b"\n":
            name, _, value = line.rstrip(b"\n").partition(b": ")
            fields[name] = value
        elif b"data" in fields:
            yield int(fields.pop(b"id")), fields.pop(b"event").decode(), fields.pop(b"data")


def in_order(log: Json) -> list[tuple[int, str, Json]]:
    """The events that a log stands for."""
    placed = [((turn, 0), "roll", roll) for turn, roll in enumerate(log["rolls"], 1)]
    placed += [((note["after_turn"], note["number"]), "note", note) for note in log["notes"]]
    placed.sort(key=lambda one: one[0])
    return [(number, kind, entry) for number, (_, kind, entry) in enumerate(placed, 1)]


class Follower(threading.Thread):
    """Follows each match until it closes. With `patience`, it also hangs up after each so many events."""

    def __init__(self, port: int, matches: list[Match], patience: int | None, failures: list[str]) -> None:
        super().__init__(daemon=True)
        self.port, self.matches, self.patience, self.failures = port, matches, patience, failures
        self.seen = defaultdict[str, list[Event]](list)
        self.finished = self.resumed = 0

    def run(self) -> None:
        while True:
            if self.finished < len(self.matches):
                with contextlib.suppress(OSError, http.client.HTTPException):
                    self.listen(self.matches[self.finished].path)
            time.sleep(0.2)

    def listen(self, path: str) -> None:
        seen = self.seen[path]
        # A heartbeat comes every 15 seconds.
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", f"{path}/events", headers={"Last-Event-ID": str(seen[-1][0])} if seen else {})
            response = connection.getresponse()
            if response.status != 200:
                if response.status != 503:
                    self.failures.append(f"a follower got {response.status}: {response.read()[:300]!r}")
                return
            self.resumed += bool(seen)
            for count, (number, kind, data) in enumerate(events(response), 1):
                seen.append((number, kind, data))
                if kind == "note" and json.loads(data)["kind"] == "close":
                    self.finished += 1
                    return
                if count == self.patience:
                    return

    def audit(self, match: Match, log: Json) -> None:
        seen, logged = [(number, kind, json.loads(data)) for number, kind, data in self.seen[match.path]], in_order(log)
        if seen != logged:
            raise ValueError(f"a follower's {len(seen)} events are not the {len(logged)} of its log")
