"""How the time grows with a clash and a batch, and what the heaviest requests cost."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from cases import FIELDS, Json, regiments
from checks import agree, chances, has_mean_hits, require, whole_record
from client import Client, Reply, batch, request
from programs import umpire
from report import Report, figure, ms, table
from timing import in_turns, ratio, time_icepool, timed
from workloads import (
    CLASH,
    DEADLY_SIXES,
    HARD_RULES,
    TOO_MUCH_WORK,
    WORST_CLASH,
    check_live,
    check_refusal,
    check_worst_clash,
    example,
    large_clash,
    odds_item,
)

ROUNDS = 5
LIVE = request("/health/live")
Row = tuple[str, ...]


def run() -> Report:
    with umpire() as server:
        client, memory = server.client, [server.mebibytes("VmRSS")]
        batched = batches(client)
        memory.append(server.mebibytes("VmRSS"))
        clashes = [strikes(client, "plain", count, count / 2, icepool=True) for count in (10, 50, 100)]
        clashes.append(strikes(client, "plain", 500, 250, icepool=False))
        hard = HARD_RULES, ["Tenacious (2)", "Untouchable"]
        clashes += [strikes(client, "hard", count, count, *hard, icepool=count == 10) for count in (10, 50, 100)]
        heaviest = heavy(client)
        memory.append(server.mebibytes("VmHWM"))
    moments = "idle, just started", "idle, after the batches", "peak, over all the odds above"
    return Report(
        [
            table(("odds of a clash", "time", "against `/health/live`", "Icepool", "speed against Icepool"), clashes),
            table(("other odds", "time", "against `/health/live`"), heaviest),
            table(("items in a batch", "each roll", "against one alone", "each odds", "against one alone"), batched),
            table(("resident memory", "MiB"), zip(moments, map(figure, memory), strict=True)),
        ]
    )


def against_live(client: Client, *sides: Callable[[], float]) -> tuple[Row, list[list[float]]]:
    """The first side's time and ratio, and the times of all."""
    *times, live = in_turns(ROUNDS, *sides, partial(timed, client, LIVE, check_live, 51))
    return (ms(median(times[0])), figure(ratio(times[0], live))), times


def strikes(client: Client, kind: str, count: int, hits: float, *rules: Sequence[str], icepool: bool) -> Row:
    given, name = large_clash(count, *rules), f"{kind}, {count} strikes"
    house_rules = DEADLY_SIXES if rules else {}
    encoded = request(f"{CLASH}/odds", {"input": given, "fields": FIELDS, **house_rules})
    ours = partial(timed, client, encoded, lambda reply: has_mean_hits(reply.json(), hits), 5)
    if not icepool:
        return name, *against_live(client, ours)[0], "", ""
    answer = chances(client.send(encoded).json())

    def theirs() -> float:
        seconds, [expected] = time_icepool([odds_item("conquest-1", given, FIELDS)])
        agree(name, answer, expected)
        return seconds

    cells, (service, rival) = against_live(client, ours, theirs)
    return name, *cells, ms(median(rival)), figure(ratio(rival, service))


def heavy(client: Client) -> list[Row]:
    profiles = regiments()
    fight = {"attacker": profiles["Order of the Crimson Tower"], "defender": profiles["Steel Legion"] | {"stands": 6}}
    requests: dict[str, tuple[bytes, Callable[[Reply], None]]] = {
        f"an engagement to round {rounds}": (
            request("/v1/rulesets/conquest-2025/engagement/odds", {"input": fight | {"distance": 8, "rounds": rounds}}),
            partial(check_engagement, rounds),
        )
        for rounds in (1, 3, 10)
    }
    requests["the hard clash of 100 strikes against Tenacious (100), Brittle"] = WORST_CLASH, check_worst_clash
    requests["refusing a melee of 4 vehicles against 4"] = TOO_MUCH_WORK, check_refusal
    return [(name, *against_live(client, partial(timed, client, *sent))[0]) for name, sent in requests.items()]


def check_engagement(rounds: int, reply: Reply) -> None:
    fought = chances(reply.json())["rounds_fought"]
    require(min(rounds, 3) <= max(fought) <= rounds, f"an engagement to round {rounds} lasted {list(fought)}")


def batches(client: Client) -> list[Row]:
    body = example(client)
    # The Icepool model has no single re-roll, which the first edition's Leader gives.
    body["input"]["attacker"]["special_rules"].remove("Leader")
    _, [expected] = time_icepool([odds_item("conquest-1", body["input"], FIELDS)])
    kinds: list[tuple[str, Json, Callable[[Json], None]]] = [
        (CLASH, body, whole_record),
        (f"{CLASH}/odds", body | {"fields": FIELDS}, lambda answer: agree("the example", chances(answer), expected)),
    ]
    return [
        (str(count), *(cell for kind in kinds for cell in each_item(client, count, *kind)))
        for count in (1, 4, 16, 64, 256)
    ]


def each_item(client: Client, count: int, path: str, body: Json, check: Callable[[Json], None]) -> Row:
    item = body | {"ruleset": "conquest-1", "resolution": "clash", "odds": path.endswith("/odds")}

    def check_all(reply: Reply) -> None:
        for result in reply.results(count):
            check(result)

    together, alone = in_turns(
        ROUNDS,
        partial(timed, client, batch([item] * count), check_all, 5),
        partial(timed, client, request(path, body), lambda reply: check(reply.json()), 21),
    )
    each = [seconds / count for seconds in together]
    return ms(median(each)), figure(ratio(each, alone))
