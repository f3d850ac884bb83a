"""Runs programs and servers for the checks, on loopback only."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = Any
Env = Mapping[str, str]

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
UMPIRE = os.environ["UMPIRE"]
# How long the service may take over the requests in hand after SIGTERM.
DRAIN_SECONDS = 25
ROLL = "/v1/rulesets/conquest-1/clash"
CLASH = {
    "input": {
        "attacker": {"stands": 1, "clash": 2, "attacks": 1},
        "defender": {"stands": 3, "wounds": 1, "resolve": 2, "defence": 2},
    }
}
MATCH = {"ruleset": "conquest-1", "players": ["North", "South"]}


def environment(env: Env | None) -> Env:
    """None of the caller's settings, proxies or clusters reach a program."""
    return {"PATH": os.environ["PATH"], **(env or {})}


def attempt(
    *command: str | Path, stdin: str = "", env: Env | None = None, cwd: Path = ROOT
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, input=stdin, env=environment(env), cwd=cwd, capture_output=True, text=True, timeout=120, check=False
    )


def run(*command: str | Path, stdin: str = "", env: Env | None = None, cwd: Path = ROOT) -> str:
    done = attempt(*command, stdin=stdin, env=env, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)


@contextmanager
def server(
    command: Sequence[str | Path], port: int, folder: Path, env: Env | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    log = folder / f"{Path(command[0]).name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=environment(env), cwd=folder, stdout=output, stderr=output)
    try:
        wait(str(command[0]), lambda: process.poll() is not None or listening(port))
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.kill()
        process.wait()


def call(port: int, path: str, body: Json = None, headers: Env | None = None) -> tuple[int, str]:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", data, dict(headers or {}))
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as answer:
            return answer.status, answer.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()


def follow_manual(phrase: str, folder: Path, env: Env | None = None, until: str | None = None) -> str:
    """Runs the block of docs/deployment.md that has the phrase, up to any line that starts with `until`."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)
    [block] = [block for block in blocks if phrase in block]
    script = block[: block.index(f"\n{until}")] if until else block
    return run("bash", "-euo", "pipefail", "-c", f'umpire() {{ "{UMPIRE}" "$@"; }}\n{script}', env=env, cwd=folder)


def redis_cli(port: int, password: str, *command: str) -> str:
    return run("redis-cli", "-e", "-p", str(port), *command, env={"REDISCLI_AUTH": password})


def check_redis(port: int, password: str, limit: int, probe: Sequence[str]) -> None:
    """A running Redis has the settings that matches need, and its probe passes only with the password."""

    def setting(name: str) -> str:
        return redis_cli(port, password, "config", "get", name).split()[1]

    assert list(map(setting, ["maxmemory-policy", "appendonly", "appendfsync"])) == ["noeviction", "yes", "always"]
    assert 0 < int(setting("maxmemory")) * 2.5 <= limit, "A rewrite needs twice maxmemory, and some to spare"
    ask = [probe[0], "-p", str(port), *probe[1:]]
    run(*ask, env={"REDISCLI_AUTH": password})
    assert attempt(*ask).returncode != 0


def check_service(port: int, metrics_port: int) -> None:
    """A running service has a lasting key, keeps matches in Redis, and shows metrics on their own port alone."""
    status, record = call(port, ROLL, CLASH | {"include": ["receipt"]})
    assert status == 200 and "temporary_key" not in record, record
    status, opened = call(port, "/v1/matches", MATCH)
    assert status == 200 and "in_memory" not in opened, opened
    assert call(port, "/metrics")[0] == 404
    assert "umpire_redis_up 1" in call(metrics_port, "/metrics")[1]
