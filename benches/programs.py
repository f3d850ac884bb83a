"""Starts and stops what is measured. All of it shares one core, and the callers have another where there is one."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from cases import ROOT
from client import Client

CALLER_CORE, SERVER_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))


@dataclass
class Server:
    pid: int
    port: int
    client: Client

    def mebibytes(self, field: str) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def pinned(command: list[str]) -> list[str]:
    return ["taskset", "--cpu-list", str(SERVER_CORE), *command]


@contextmanager
def running(command: list[str], settings: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    # A caller's own settings would change what is measured.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("UMPIRE_")}
    with TemporaryFile() as log:
        process = subprocess.Popen(pinned(command), stdout=log, stderr=log, env=environment | (settings or {}))
        try:
            yield process
        finally:
            ended = process.poll() is not None
            process.kill()
            process.wait()
            if ended:
                log.seek(0)
                raise RuntimeError(f"{command[0]} stopped by itself: {log.read()[-2000:].decode(errors='replace')}")


@contextmanager
def serving(port: int, command: list[str], settings: dict[str, str] | None = None) -> Iterator[Server]:
    with running(command, settings) as process, closing(connect(port, process)) as client:
        yield Server(process.pid, port, client)


def connect(port: int, process: subprocess.Popen[bytes]) -> Client:
    deadline = time.monotonic() + 30
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return Client(port)
        except ConnectionRefusedError:
            time.sleep(0.02)
    raise TimeoutError(f"nothing listens on port {port}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def umpire(**settings: str) -> AbstractContextManager[Server]:
    port = free_port()
    # All its callers have one address.
    fixed = {"UMPIRE_LISTEN": f"127.0.0.1:{port}", "UMPIRE_WORKERS": "1", "UMPIRE_CALLER_SHARE": "100"}
    return serving(port, [os.environ["UMPIRE"]], settings | fixed)


def bare(reply_bytes: int) -> AbstractContextManager[Server]:
    port = free_port()
    return serving(port, [os.environ["BARE"], f"127.0.0.1:{port}", str(reply_bytes)])


@contextmanager
def redis() -> Iterator[str]:
    """Gives its URL. It is set up as it is deployed, so each write waits for the disk."""
    port = free_port()
    with TemporaryDirectory() as folder:
        place = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder]
        with serving(port, ["redis-server", str(ROOT / "deploy/redis.conf"), *place]):
            yield f"redis://127.0.0.1:{port}"
