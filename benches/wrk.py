"""One round of load from wrk, with some replies sampled beside it."""

import json
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cases import Json
from checks import require
from client import Client, Reply, compact, request
from programs import Server

SECONDS = 2
SAMPLES_A_SECOND = 10


@dataclass
class Round:
    per_second: float
    p99: float
    # The server's share of its core. Well under 1 with nothing beside it, wrk was the limit.
    busy: float
    samples: list[Reply]


def hammer(server: Server, path: str, body: Json | None = None, connections: int = 32) -> Round:
    script, url = Path(__file__).with_suffix(".lua"), f"http://127.0.0.1:{server.port}{path}"
    command = ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}s", "--latency", f"--script={script}", url]
    command += [] if body is None else ["--", compact(body).decode()]
    encoded, samples, spent = request(path, body), [], server.cpu_seconds()
    with closing(Client(server.port)) as client, subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            samples.append(client.send(encoded))
            time.sleep(1 / SAMPLES_A_SECOND)
        output = process.communicate()[0]
    require(process.returncode == 0, f"wrk failed: {output!r}")
    found = json.loads(output.splitlines()[-1])
    require(found["requests"] and not found["bad_statuses"] and not found["socket_errors"], f"{path} gave {found}")
    seconds = found["microseconds"] / 1e6
    return Round(found["requests"] / seconds, found["p99"] / 1e6, (server.cpu_seconds() - spent) / seconds, samples)
