"""One kept connection, timed from the first byte sent to the last byte read.

http.client is not used, since it spends longer on a reply's headers than the service spends on a roll.
"""

import json
import re
import socket
import time
from collections.abc import Iterator
from dataclasses import dataclass

from cases import Json
from checks import require

LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
CHUNKED = re.compile(rb"transfer-encoding: *chunked", re.IGNORECASE)


def compact(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()


def request(path: str, body: Json | None = None) -> bytes:
    if body is None:
        return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    return upload(path, compact(body))


def upload(path: str, data: bytes) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(data)}"
    return f"{head}\r\n\r\n".encode() + data


def batch(items: list[Json]) -> bytes:
    return request("/v1/batch", {"requests": items})


@dataclass
class Reply:
    status: int
    body: bytes
    seconds: float

    def json(self, status: int = 200) -> Json:
        require(self.status == status, f"got {self.status}, not {status}: {self.body[:500]!r}")
        answer: Json = json.loads(self.body)
        return answer

    def results(self, count: int) -> list[Json]:
        results: list[Json] = self.json()["results"]
        require(len(results) == count, f"got {len(results)} results, not {count}")
        return results


class Client:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = self.socket.makefile("rb")

    def send(self, encoded: bytes) -> Reply:
        started = time.perf_counter()
        head = self.start(encoded)
        if length := LENGTH.search(head):
            body = self.reader.read(int(length[1]))
        elif CHUNKED.search(head):
            body = b"".join(self.chunks())
        else:
            raise ConnectionError(f"the reply has no length: {head!r}")
        seconds = time.perf_counter() - started
        return Reply(int(head.split()[1]), body, seconds)

    def start(self, encoded: bytes) -> bytes:
        """Sends a request, and gives the head of its reply."""
        self.socket.sendall(encoded)
        head = b""
        while (line := self.reader.readline()).strip():
            head += line
        return head

    def chunks(self) -> Iterator[bytes]:
        while size := int(self.reader.readline(), 16):
            yield self.reader.read(size)
            self.reader.readline()
        self.reader.readline()

    def events(self, path: str) -> Iterator[bytes]:
        """Asks at once for server-sent events, and gives the lines of each that is not a comment."""
        head = self.start(request(path))
        require(head.startswith(b"HTTP/1.1 200") and CHUNKED.search(head), f"this is no stream: {head!r}")

        def split() -> Iterator[bytes]:
            rest, deadline = b"", time.monotonic() + 120
            for chunk in self.chunks():
                # Heartbeats keep the socket from timing out.
                require(time.monotonic() < deadline, "an event never came")
                *whole, rest = (rest + chunk).split(b"\n\n")
                yield from (event for event in whole if not event.startswith(b":"))

        return split()

    def ask(self, path: str, body: Json | None = None) -> Json:
        return self.send(request(path, body)).json()

    def close(self) -> None:
        self.reader.close()
        self.socket.close()
