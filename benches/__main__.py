"""Runs the sections that are named, or all, and prints their tables. scripts/bench provides what it needs."""

import os
import sys
import time

import armies
import datasheets
import dice
import fairness
import growth
import load
import matches
import matchups
import odds
import scripted
from programs import CALLER_CORE
from report import markdown

SECTIONS = {
    section.__name__: section.run
    for section in (odds, matchups, armies, datasheets, dice, load, fairness, scripted, growth, matches)
}


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in SECTIONS]:
        sys.exit(f"There is no section {unknown[0]}. Choose among {', '.join(SECTIONS)}.")
    os.sched_setaffinity(0, {CALLER_CORE})
    reports = {}
    try:
        for name in names or SECTIONS:
            started = time.monotonic()
            reports[name] = SECTIONS[name]()
            print(f"bench: {name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    finally:
        # A section that fails does not cost the tables before it.
        print(markdown(reports))


if __name__ == "__main__":
    main(sys.argv[1:])
