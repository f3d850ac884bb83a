"""Keeps the benchmarks' rival right between their runs."""

import unittest

from cases import FIELDS, clash_cases, known
from checks import WrongAnswerError, agree
from icepool_model import solve


class IcepoolModel(unittest.TestCase):
    def test_it_gives_the_known_odds(self) -> None:
        cases = clash_cases()[::5]
        assert len({case["ruleset"] for case in cases}) == 3
        for case in cases:
            agree(case["name"], solve(case["ruleset"], case["body"]["input"], FIELDS), known(case))

    def test_a_small_error_is_caught(self) -> None:
        case = clash_cases()[0]
        wrong = known(case)
        wrong["wounds"][0] += 2e-9
        with self.assertRaises(WrongAnswerError):
            agree(case["name"], wrong, known(case))
