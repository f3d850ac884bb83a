"""Two instances on one Redis, behind HAProxy, all on loopback."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Json = dict[str, Any]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(what: str, done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"this never happened: {what}")
        time.sleep(0.05)


class Client:
    """One kept connection. It never sends a request again, so it hides no failure."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def send(self, path: str, body: Json | bytes | None = None) -> tuple[int, bytes]:
        """Gives the status and the body. The status is 0 where there was no answer."""
        data = json.dumps(body, separators=(",", ":")).encode() if isinstance(body, dict) else body
        try:
            self.connection.request("GET" if data is None else "POST", path, data)
            response = self.connection.getresponse()
            return response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            return 0, repr(error).encode()

    def ok(self, path: str, body: Json | None = None) -> Json:
        status, text = self.send(path, body)
        if status != 200:
            raise RuntimeError(f"{path} gave {status}: {text[:300]!r}")
        answer: Json = json.loads(text)
        return answer


def expect(answer: tuple[int, bytes], statuses: set[int]) -> int:
    if answer[0] not in statuses:
        raise RuntimeError(f"got {answer[0]}: {answer[1][:300]!r}")
    return answer[0]


class Program:
    """A process that can be stopped and started again. Its output goes to one log."""

    def __init__(self, log: Path, command: list[str], settings: dict[str, str] | None = None) -> None:
        self.log, self.command, self.settings = log, command, settings or {}
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            environment = os.environ | self.settings
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=environment)  # noqa: S603

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Instance(Program):
    def __init__(self, name: str, folder: Path, binary: Path, redis_port: int) -> None:
        self.name, self.port, self.earlier_peak = name, free_port(), 0.0
        settings = {
            "UMPIRE_LISTEN": f"127.0.0.1:{self.port}",
            "UMPIRE_REDIS_URL": f"redis://127.0.0.1:{redis_port}",
            "UMPIRE_SIGNING_KEY_FILE": str(folder / "key.json"),
            # As the manifests set it.
            "UMPIRE_WORKERS": "2",
            # All the load comes from one address.
            "UMPIRE_CALLER_SHARE": "100",
        }
        super().__init__(folder / f"{name}.log", [str(binary)], settings)

    def await_redis(self) -> None:
        wait_until(f"{self.name} is up", lambda: b"umpire_redis_up 1" in Client(self.port).send("/metrics")[1])

    def mebibytes(self, field: str = "VmRSS") -> float:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024

    def peak(self) -> float:
        return max(self.earlier_peak, self.mebibytes("VmHWM"))


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.programs: list[Program] = []

    def start(self, binary: Path) -> None:
        folder, redis_port = self.folder, free_port()
        subprocess.run([binary, "keygen", folder / "key.json"], check=True)  # noqa: S603
        place = ["--bind", "127.0.0.1", "--port", str(redis_port), "--dir", str(folder)]
        self.redis = Program(folder / "redis.log", ["redis-server", str(ROOT / "deploy/redis.conf"), *place])
        self.programs.append(self.redis)
        self.instances = [Instance(name, folder, binary, redis_port) for name in ("one", "two")]
        self.programs += self.instances
        # With no retries, a request that an instance drops is one that fails.
        lines = [
            f"global\n  maxconn 400\n  stats socket {folder}/admin level admin",
            "defaults\n  mode http\n  retries 0\n  timeout connect 10s\n  timeout client 60s\n  timeout server 60s",
            f"listen umpire\n  bind 127.0.0.1:{self.port}\n  http-reuse always",
            *(f"  server {one.name} 127.0.0.1:{one.port}" for one in self.instances),
        ]
        (folder / "haproxy.cfg").write_text("\n".join(lines) + "\n")
        self.programs.append(Program(folder / "haproxy.log", ["haproxy", "-db", "-f", str(folder / "haproxy.cfg")]))
        self.await_redis()
        wait_until("the proxy is up", lambda: Client(self.port).send("/health/ready")[0] == 200)

    def await_redis(self) -> None:
        for instance in self.instances:
            instance.await_redis()

    def restart(self, instance: Instance) -> None:
        """As Kubernetes does it: out of the proxy, a pause, SIGTERM, and back in once it is ready."""
        self.route(instance, "maint")
        time.sleep(1)
        instance.earlier_peak = instance.peak()
        instance.process.terminate()
        if instance.process.wait(30) != 0:
            raise RuntimeError(f"{instance.name} did not stop cleanly")
        instance.start()
        instance.await_redis()
        self.route(instance, "ready")

    def route(self, instance: Instance, state: str) -> None:
        with socket.socket(socket.AF_UNIX) as admin:
            admin.connect(str(self.folder / "admin"))
            admin.sendall(f"set server umpire/{instance.name} state {state}\n".encode())
            if refusal := admin.recv(1024).strip():
                raise RuntimeError(f"HAProxy said {refusal!r}")

    def stop(self) -> None:
        for program in self.programs:
            program.kill()


def memory_limit() -> int:
    """The manifest's, in MiB."""
    found = re.search(r"limits:\s+memory: (\d+)Mi", (ROOT / "k8s/base/deployment.yaml").read_text())
    if found is None:
        raise RuntimeError("k8s/base/deployment.yaml has no memory limit in Mi")
    return int(found[1])
