"""What every benchmark demands of its answers. None is an `assert`, which `python -O` would drop."""

from cases import Chances, Json

TOLERANCE = 1e-9


class WrongAnswerError(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise WrongAnswerError(otherwise)


def chances(answer: Json) -> Chances:
    """Reads the service's odds, each of which must add up to 1."""
    require("odds" in answer, f"these are not odds: {answer!s:.500}")
    found = {field: {row["value"]: row["p"] for row in odds["distribution"]} for field, odds in answer["odds"].items()}
    require(found, "the odds have no field")
    for field, each in found.items():
        # Each chance may be off by the tolerance.
        require(abs(sum(each.values()) - 1) <= TOLERANCE * len(each), f"the chances of {field} do not add up to 1")
    return found


def agree(name: str, found: Chances, expected: Chances) -> None:
    require(found.keys() == expected.keys(), f"{name} has the fields {list(found)}, not {list(expected)}")
    for field, each in expected.items():
        for value in each.keys() | found[field].keys():
            got, wanted = found[field].get(value, 0), each.get(value, 0)
            require(abs(got - wanted) <= TOLERANCE, f"{name}: {field} is {value} with chance {got}, not {wanted}")


def has_mean_hits(answer: Json, mean: float) -> None:
    found = sum(hits * chance for hits, chance in chances(answer)["hits"].items())
    require(abs(found - mean) < 1e-6, f"the mean of the hits is {found}, not {mean}")


def whole_record(record: Json) -> None:
    """It has an outcome, and a trail that shows each of its dice."""
    require(record.get("outcome") and record.get("dice"), f"this is not a roll: {record!s:.500}")
    shown = sorted((die["index"], die["face"]) for entry in record["trail"] for die in entry["dice"])
    require(shown == list(enumerate(record["dice"])), f"the trail does not show the dice {record['dice']}")
