"""An army builder's table of every regiment against every other, beside Icepool's time for one row of it."""

from collections.abc import Sequence
from statistics import median

from cases import FIELDS, regiments
from checks import agree, chances, require
from client import Client, batch
from programs import umpire
from report import Report, ms, table
from timing import in_turns, ratio, time_icepool
from workloads import LARGEST_BATCH, odds_item

SIDE = 40
# In each round Icepool solves every eighth row, from a new start, so that in the end every cell has been checked.
ROUNDS = 8


def run() -> Report:
    rows, ratios = [], {}
    with umpire() as server:
        for name, fields in ((f"{len(FIELDS)} fields", FIELDS), ("`total_wounds` alone", ("total_wounds",))):
            one_row, whole = measure(server.client, fields)
            rows.append((name, ms(median(whole)), ms(median(one_row))))
            ratios[f"a 40 by 40 table: time against one row in Icepool, {name}"] = ratio(whole, one_row)
    return Report([table(("40 by 40 real profiles", "Umpire, the table", "Icepool, one row"), rows)], ratios)


def measure(client: Client, fields: Sequence[str]) -> list[list[float]]:
    profiles = list(regiments().values())
    require(len(profiles) == SIDE, f"there are {len(profiles)} profiles")
    pairs = [{"attacker": attacker, "defender": defender} for attacker in profiles for defender in profiles]
    items = [odds_item("conquest-2025", pair, fields) for pair in pairs]
    parts = [items[start : start + LARGEST_BATCH] for start in range(0, len(items), LARGEST_BATCH)]
    calls = [batch(part) for part in parts]
    first = [client.send(call) for call in calls]
    found = [chances(one) for reply, part in zip(first, parts, strict=True) for one in reply.results(len(part))]
    starts = iter(range(ROUNDS))

    def theirs() -> float:
        rows = range(next(starts), SIDE, ROUNDS)
        cells = [row * SIDE + column for row in rows for column in range(SIDE)]
        seconds, answers = time_icepool([items[cell] for cell in cells])
        for cell, answer in zip(cells, answers, strict=True):
            agree(" against ".join(side["name"] for side in pairs[cell].values()), found[cell], answer)
        return seconds / len(rows)

    def ours() -> float:
        replies = [client.send(call) for call in calls]
        require([one.body for one in replies] == [one.body for one in first], "the table differs from the first one")
        return sum(reply.seconds for reply in replies)

    return in_turns(ROUNDS, theirs, ours)
