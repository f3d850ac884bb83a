"""Oversized, slow and heaviest-legal requests. They go straight to an instance, where no proxy softens them."""

import contextlib
import json
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from cluster import ROOT, Client, Json, expect, wait_until
from load import ITEM, ORDINARY
from refereed import CLASH

MEBIBYTE = 1 << 20
Request = tuple[str, bytes | None]


def encode(body: Json) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


def strikes(count: int, **more: object) -> Json:
    attacker = {"stands": 1, "clash": 3, "attacks": count, **more}
    return {"input": {"attacker": attacker, "defender": "1000 stands W1000 R2 D1"}}


def junk(count: int) -> Json:
    """The JSON that takes the most memory for its length."""
    return {"junk": [{"": 0}] * count}


def long_match(client: Client) -> str:
    """Plays a match up to its cap on size, and gives the path of its log."""
    match = client.ok("/v1/matches", {"ruleset": "conquest-2025", "players": ["North"]})
    for turn in range(1, 2001):
        ticket = {"id": match["id"], "token": match["tokens"]["North"], "turn": turn, "nonce": "n"}
        if expect(client.send(CLASH, strikes(1000) | {"match": ticket, "include": ["receipt"]}), {200, 409}) == 409:
            break
    return f"/v1/matches/{match['id']}/rolls"


def wide_table() -> Json:
    """The most cells, all distinct and each with its distributions."""
    attackers = [f"3 stands C{1 + n % 4} A{1 + n // 4 % 8}, Cleave {1 + n // 32}" for n in range(64)]
    defenders = [f"{3 + n // 16} stands W4 R{1 + n % 4} D{1 + n // 4 % 4}" for n in range(64)]
    return {"attackers": attackers, "defenders": defenders, "distributions": True, "fields": ["hits", "total_wounds"]}


def deep_table() -> Json:
    """Heavy cells, which together take more than one turn in the queue."""
    attack = json.loads((ROOT / "tests/cases/large-attack-40k.json").read_text())
    defenders = [f"20x T{3 + n % 6} Sv{3 + n // 6 % 3}+ W{2 + n // 18}, Feel No Pain 5+" for n in range(36)]
    return {"attackers": [attack["attacker"]], "defenders": defenders}


def army() -> Json:
    """A list of the most units, whose abilities have text enough to bring it near the largest file."""
    file: Json = json.loads((ROOT / "examples/lantern-guard.json").read_text())
    force = file["roster"]["forces"][0]
    unit = next(selection for selection in force["selections"] if selection["name"] == "Wardens")
    rule = {"name": "Long Watch", "description": "Each time this unit keeps watch, it does so all night. " * 300}
    force["selections"] = [unit | {"id": f"unit-{n}", "rules": [rule]} for n in range(200)]
    return file


def enrolment(client: Client) -> Request:
    """A player's most units in the largest body. Its match is new, since each enrolment counts towards its size."""
    match = client.ok("/v1/matches", {"ruleset": "conquest-2025", "players": ["North"]})
    units = {f"Unit {n}": {"stands": 3, "meta": junk(1400)} for n in range(100)}
    return f"/v1/matches/{match['id']}/units", encode({"token": match["tokens"]["North"], "units": units})


def heaviest(client: Client, log: str) -> dict[str, Request]:
    rules = "Flawless Strikes, Relentless Blows, Deadly Blades, Flurry"
    attacker = {"stands": 1, "type": "monster", "clash": 3, "attacks": 100, "special_rules": rules, "meta": junk(9000)}
    defender = "100 stands W1 R2 D3 E1, Tenacious (100), Brittle"
    hard = {"input": {"attacker": attacker, "defender": defender, "facing": "rear"}}
    tanks = [{"fire_value": 5, "penetration": 4, "casualty_value": 4, "front_armour": 9, "side_armour": 6}] * 4
    melee = {"input": {"kind": "vehicle_melee", "attackers": tanks, "defenders": tanks}}
    record = client.ok(CLASH, strikes(1000))
    signed = ITEM | strikes(200) | {"include": ["receipt", "discord"]}
    return {
        "hard odds": ("/v1/rulesets/conquest-1/clash/odds", encode(hard)),
        "odds past the budget": ("/v1/rulesets/clash-of-armor/clash/odds", encode(melee)),
        "batch of dice": ("/v1/batch", encode({"requests": [signed] * 256})),
        "batch of junk": ("/v1/batch", encode({"requests": [ITEM | strikes(1, meta=junk(19_000))] * 8})),
        "verify": ("/v1/verify", encode({"records": [record] * (4 * MEBIBYTE // (len(encode(record)) + 99))})),
        "export": (log, None),
        "wide matchups": (f"{CLASH}/matchups", encode(wide_table())),
        "deep matchups": ("/v1/rulesets/40k-11/shoot/matchups", encode(deep_table())),
        "army": ("/v1/armies", encode(army())),
        "enrolment": enrolment(client),
    }


def is_answered(name: str, status: int, body: bytes) -> bool:
    """A table whose cells are refused, or a list whose units are, is a 200 too."""
    if status != 200:
        return status == 422 and "budget" in name
    if "matchups" in name:
        return all("means" in cell for row in json.loads(body)["cells"] for cell in row)
    return len(json.loads(body)["units"]) == 200 if name == "army" else "budget" not in name


def flood(port: int, requests: dict[str, Request], copies: int) -> Counter[str]:
    """Sends each request many times at once, and counts the answers. A 503 may close the connection on a body."""

    def send(name: str) -> str:
        path, body = requests[name]
        return f"{name} {expect(Client(port).send(path, body), {0, 200, 422, 503} if body else {200, 503})}"

    with ThreadPoolExecutor(len(requests) * copies) as pool:
        return Counter(pool.map(send, list(requests) * copies))


def connect(port: int, sent: bytes) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), timeout=40)
    # The service may refuse before all is sent.
    with contextlib.suppress(ConnectionError):
        connection.sendall(sent)
    return connection


def post(path: str, length: int) -> bytes:
    return f"POST {path} HTTP/1.1\r\nhost: a\r\ncontent-length: {length}\r\n\r\n".encode()


def oversized(port: int) -> None:
    swelling = encode({"requests": [junk(500_000)]})
    requests = [
        (post(CLASH, 100_000) + b" " * 100_000, b"413"),
        (post("/v1/batch", 1 << 40) + b" " * 5 * MEBIBYTE, b"413"),
        (post("/v1/batch", len(swelling)) + swelling, b"413"),
        (post(CLASH, 60_000) + b"[" * 60_000, b"400"),
        (b"GET / HTTP/1.1\r\nx: " + b"x" * 140_000, b"431"),
    ]
    for sent, status in requests * 5:
        with connect(port, sent) as connection:
            if (answer := connection.recv(12)) != b"HTTP/1.1 " + status:
                raise RuntimeError(f"{sent[:40]!r} gave {answer!r}")


def slow(port: int, log: str) -> None:
    """Stalls in heads, in bodies and in reading answers, until the service has dropped them all."""
    body = post(CLASH, 65_000) + encode({"input": ORDINARY}).ljust(64_000)
    readers = [
        connect(port, f"GET {path} HTTP/1.1\r\nhost: a\r\n\r\n".encode() * 4) for path in [log, "/openapi.json"] * 6
    ]
    time.sleep(2)
    stalls = [b"GET / HTTP/1.1\r\nx: " + b"x" * 60_000, body] * 200 + [
        post("/v1/batch", 4 * MEBIBYTE) + b" " * 4_000_000
    ] * 30
    for connection in [connect(port, sent) for sent in stalls]:
        with connection, contextlib.suppress(ConnectionError):
            while connection.recv(4096):
                pass
    wait_until("the room is free", lambda: b'room="buffers"} 0\n' in Client(port).send("/metrics")[1])
    for reader in readers:
        reader.close()
