"""examples/tournament.py, against the real service."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from umpire_client import AuthenticatedClient

from tournament import audit


def run(path: Path, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "examples/tournament.py", str(path)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)  # noqa: S603


class Tournament(unittest.TestCase):
    def setUp(self) -> None:
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "log.json"

    def test_it_plays_and_audits_a_match_and_no_other(self) -> None:
        done = run(self.path)
        assert done.returncode == 0, done.stderr
        log = json.loads(self.path.read_bytes())
        rolls, kinds = log["rolls"], [note["kind"] for note in log["notes"]]
        assert kinds == ["enrol", "enrol", "round", "dispute", "ruling", "result", "close"]
        match = rolls[0]["match"]
        *lines, north, south = done.stdout.splitlines()
        raiders, spears = lines.pop(6), lines.pop(6)
        assert raiders.startswith(f"North's Raiders: {rolls[3]['outcome']['defender_after']['stands']} stand"), raiders
        assert spears.startswith("South's Spears: "), spears
        assert lines == [
            f"Match {match['id']}, commitment {match['commitment']}",
            *(f"Turn {roll['match']['turn']}, {roll['match']['player']}: {roll['summary']}" for roll in rolls),
            "South disputes turn 3: 'Only two stands were in contact'",
            f"The log holds and is closed. Rolls replayed: {len(rolls)}.",
            "To review, disputes: [4]",
            "To review, rulings: [5]",
        ]
        assert re.fullmatch(r"North's luck: \d+ successes, [\d.]+ expected, z = [-+][\d.]+", north), north
        assert south.startswith("South's luck: "), south

        with (
            AuthenticatedClient(os.environ["UMPIRE_URL"], token=os.environ["UMPIRE_KEY"]) as umpire,
            self.assertRaisesRegex(SystemExit, "its commitment is not the one that was announced"),
        ):
            audit(umpire, match["id"], "0" * 64, self.path)

    def test_a_refusal_is_explained(self) -> None:
        done = run(self.path, UMPIRE_KEY="")
        assert (done.returncode, done.stdout) == (1, "")
        assert done.stderr.startswith("unauthorized: "), done.stderr
