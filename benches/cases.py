"""The known clashes and the real profiles, and the shapes that both sides' answers take."""

import json
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FIELDS = ("strikes", "hits", "wounds", "morale_wounds", "total_wounds", "stands_lost", "broken", "destroyed")

Json = dict[str, Any]
# For each field, the chance of each value.
Chances = dict[str, dict[Any, float]]


def clash_cases() -> list[Json]:
    files = (ROOT / f"tests/cases/odds-conquest-{number}.jsonl" for number in (1, 2))
    cases = (json.loads(line) for file in files for line in file.read_text().splitlines())
    return [case for case in cases if case["resolution"] == "clash"]


def known(case: Json) -> Chances:
    return {field: dict(pairs) for field, pairs in case["odds"].items()}


def regiments() -> dict[str, Json]:
    """Real profiles by name, each at its smallest size."""
    profiles = json.loads((ROOT / "benches/profiles.json").read_text())["regiments"]
    return {one["name"]: one | {"stands": 1 if one["type"] in {"monster", "chariot"} else 3} for one in profiles}
