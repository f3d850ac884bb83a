"""The known clashes, solved by one batch and by Icepool."""

from statistics import median

from cases import FIELDS, clash_cases, known
from checks import agree, chances
from client import Reply, batch
from programs import umpire
from report import Report, ms, table
from timing import in_turns, ratio, time_icepool, timed
from workloads import odds_item

ROUNDS = 11
# One call is over in milliseconds, so a round takes the median of several.
CALLS = 9


def run() -> Report:
    cases = clash_cases()
    items = [odds_item(case["ruleset"], case["body"]["input"], FIELDS) for case in cases]
    encoded = batch(items)

    def theirs() -> float:
        seconds, answers = time_icepool(items)
        for case, answer in zip(cases, answers, strict=True):
            agree(f"Icepool's {case['name']}", answer, known(case))
        return seconds

    def check(reply: Reply) -> None:
        for case, answer in zip(cases, reply.results(len(cases)), strict=True):
            agree(case["name"], chances(answer), known(case))

    with umpire() as server:
        icepool, service = in_turns(ROUNDS, theirs, lambda: timed(server.client, encoded, check, CALLS))
    rows = [
        (name, ms(median(times)), ms(min(times)), ms(max(times)))
        for name, times in (("Icepool", icepool), ("Umpire, in one batch", service))
    ]
    return Report(
        [table((f"{len(cases)} clashes, {len(FIELDS)} fields each", "median", "best round", "worst round"), rows)],
        {"exact odds: speed against Icepool": ratio(icepool, service)},
    )
