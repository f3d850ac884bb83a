"""The numbers that a Conquest clash is rolled against, apart from the dice. It shares no code with the service.

It has the rules that the benchmarks' regiments use, and ignores any other.
"""

import re
from dataclasses import dataclass

from cases import Json

RULE = re.compile(r"(.+?)(?: \(?(\d+)\)?)?")
SIZE_BONUS_FROM = (4, 7, 10)


class Regiment:
    def __init__(self, given: Json, ruleset: str) -> None:
        given = given | given.get("characteristics", {})
        self.type: str = given.get("type", "infantry")
        self.models = 4 if ruleset == "conquest-1" and self.type == "infantry" else 1
        self.stands: int = given["stands"]
        self.engaged: int = given.get("engaged_stands", min(self.stands, 3))
        self.clash: int = given.get("clash", 0)
        self.attacks: int = given.get("attacks", 0) * self.models
        self.holds: int = given.get("wounds", 0) * self.models
        self.resolve: int = given.get("resolve", 0)
        self.defence: int = given.get("defence", given.get("defense", 0))
        self.evasion: int = given.get("evasion", 0)
        self.wounds_taken: int = given.get("wounds_taken", 0)
        self.inspired: bool = given.get("inspired", False)
        self.break_point: int = (
            self.stands if given.get("broken") else given.get("stands_at_round_start", self.stands) // 2
        )
        listed = (RULE.fullmatch(text) for text in given.get("special_rules", given.get("specialRules", [])))
        self.rules = {rule[1]: int(rule[2] or (2 if rule[1] == "Support" else 1)) for rule in listed if rule}

    def x(self, *names: str) -> int:
        """The highest X among these rules: 1 for a rule with none, and 0 if it has none of them."""
        return max(self.rules.get(name, 0) for name in names)

    def stands_left(self, wounds: int) -> int:
        left = self.stands - (self.wounds_taken + wounds) // self.holds
        return left if left > self.break_point // 2 else 0


@dataclass
class Clash:
    ruleset: str
    attacker: Regiment
    defender: Regiment
    facing: str

    @classmethod
    def read(cls, ruleset: str, given: Json) -> "Clash":
        attacker, defender = (Regiment(given[side], ruleset) for side in ("attacker", "defender"))
        return cls(ruleset, attacker, defender, given.get("facing", "front"))

    def strikes(self) -> int:
        attacker = self.attacker
        support = (attacker.stands - attacker.engaged) * (attacker.x("Support") or 1)
        extra = attacker.x("Fury") * attacker.engaged if self.ruleset == "conquest-1" else attacker.x("Leader")
        return attacker.engaged * attacker.attacks + support + extra

    def to_hit(self) -> tuple[int, range]:
        """The Clash, and the faces that are rolled again."""
        attacker, clash, lowest_rerolled = self.attacker, self.attacker.clash, 7
        if (attacker.inspired or attacker.x("Inspired")) and not attacker.x("Automaton"):
            if self.ruleset == "conquest-1" or clash < 4:
                clash += 1
            else:
                lowest_rerolled = 6
        if (
            attacker.x("Flurry")
            or (attacker.x("Fiend Hunter") and self.defender.type in {"monster", "brute"})
            or (attacker.x("Opportunists") and self.facing != "front")
        ):
            lowest_rerolled = clamp(clash) + 1
        return clash, range(7 if self.defender.x("Parry") else lowest_rerolled, 7)

    def save(self, *, flawless: bool) -> int:
        attacker, defender = self.attacker, self.defender
        defence = defender.defence - max(0, attacker.x("Cleave") - defender.x("Hardened"))
        if self.facing == "front":
            defence += defender.x("Phalanx") + (0 if attacker.x("Linebreaker") else defender.x("Shield"))
        return min(5, max(0 if flawless or attacker.x("Smite") else defence, defender.evasion))

    def resolve(self, wounds: int) -> int | None:
        """The morale target after these wounds, if there is a test."""
        defender, left = self.defender, self.defender.stands_left(wounds)
        if left == 0 or defender.x("Animate Vessel", "Automaton"):
            return None
        size = sum(left >= stands for stands in SIZE_BONUS_FROM) if left > defender.break_point else 0
        phalanx = defender.x("Phalanx") if self.facing == "front" else 0
        terror = 0 if defender.x("Fearless", "Bravery") else self.attacker.x("Terrifying", "Animate Vessel")
        return clamp(defender.resolve + size + phalanx - terror)

    def morale_facing(self) -> str:
        return "front" if self.defender.x("Iron Discipline") else self.facing

    def morale_wounds(self, failures: int) -> int:
        failures = max(0, failures - self.defender.x("Indomitable"))
        return (failures + 1) // 2 if self.defender.x("Oblivious") else failures


def clamp(target: int) -> int:
    """A 1 always passes and a 6 always fails."""
    return min(5, max(1, target))
