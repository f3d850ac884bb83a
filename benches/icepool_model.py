"""The Conquest clash in Icepool, in the fastest of the forms that were tried.

One strike is followed through its saves, and that small die is summed. Rolling all the hits and then all their saves,
or carrying a joint outcome, takes longer. `star` is always given, which spares Icepool a look at each signature.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any

from icepool import Die, Vector, d

from cases import Chances, Json
from clash_rules import Clash, clamp


def solve(ruleset: str, given: Json, fields: Iterable[str]) -> Chances:
    # Sums are remembered by each die, and the d6 is the only die that would outlive a clash.
    d.cache_clear()
    model = Model(Clash.read(ruleset, given))
    dice: dict[str, Die[int]] = {field: getattr(model, field) for field in fields}
    return {field: {value: ways / die.denominator() for value, ways in die.items()} for field, die in dice.items()}


class Model:
    """Each field of the outcome is a property, so only what is asked for is solved."""

    def __init__(self, clash: Clash) -> None:
        self.clash, self.attacker, self.defender = clash, clash.attacker, clash.defender
        # Wounds with the same target share one die, and so its sums.
        self.tested = cache(self.tested_wound)
        self.total = cache(self.total_after)

    @cached_property
    def strike(self) -> Die[tuple[int, int]]:
        """The ordinary and the flawless hits of one strike."""
        clash, rerolled = self.clash.to_hit()
        flawless = self.attacker.x("Flawless Strikes")
        on_a_one = (2 if clash >= 6 or self.attacker.x("Relentless Blows") else 1) - flawless, flawless
        return roll(rerolled).map(lambda face: on_a_one if face == 1 else (int(face <= clamp(clash)), 0), star=False)

    def failed_save(self, *, flawless: bool) -> Die[int]:
        """The wounds from one hit."""
        target, on_a_six = self.clash.save(flawless=flawless), 1 + self.attacker.x("Deadly Blades")
        die = roll(range(6, 7) if self.defender.x("Untouchable") else range(0))
        return die.map(lambda face: on_a_six if face == 6 else int(face > target), star=False)

    def sum_of_saves(self, count: Callable[[Die[int]], Die[Any]]) -> Die[Any]:
        """Adds up what `count` makes of each hit's wounds."""
        ordinary = count(self.failed_save(flawless=False))
        one: Die[Any]
        if self.attacker.x("Flawless Strikes"):
            bare = count(self.failed_save(flawless=True))
            one = self.strike.map(lambda hits, flawless: hits @ ordinary + flawless @ bare, star=True)
        else:
            one = self.strike.marginals[0] @ ordinary
        return self.clash.strikes() @ one.simplify()

    def tested_wound(self, target: int) -> Die[int]:
        """One wound, and another if its morale test fails."""
        facing = self.clash.morale_facing()
        if facing == "rear" and self.clash.ruleset == "conquest-2026":
            return Die([2])
        die = roll(range(0) if facing == "front" else range(1, target + 1))
        return die.map(lambda face: 1 + (face > target), star=False).simplify()

    def total_after(self, wounds: int) -> Die[int]:
        target = self.clash.resolve(wounds)
        if target is None:
            return Die([wounds])
        total = wounds @ self.tested(target)
        if self.defender.x("Indomitable", "Oblivious"):
            return total.map(lambda total: wounds + self.clash.morale_wounds(total - wounds), star=False)
        return total

    @property
    def strikes(self) -> Die[int]:
        return Die([self.clash.strikes()])

    @property
    def hits(self) -> Die[int]:
        return self.clash.strikes() @ self.strike.map(sum, star=False).simplify()

    @cached_property
    def wounds(self) -> Die[int]:
        tenacious = self.defender.x("Tenacious")
        if tenacious and self.attacker.x("Deadly Blades"):
            # Tenacious cancels double wounds first, so only here must they be counted apart.
            failed = self.sum_of_saves(lambda save: save.map(lambda w: Vector((int(w == 1), w // 2)), star=False))
            return failed.map(
                lambda ones, twos: max(0, ones - max(0, tenacious - twos)) + 2 * max(0, twos - tenacious), star=True
            )
        wounds = self.sum_of_saves(lambda save: save)
        return wounds.map(lambda wounds: max(0, wounds - tenacious), star=False) if tenacious else wounds

    @property
    def morale_wounds(self) -> Die[int]:
        return self.wounds.map(
            lambda wounds: self.total(wounds).map(lambda total: total - wounds, star=False), star=False
        )

    @cached_property
    def total_wounds(self) -> Die[int]:
        return self.wounds.map(self.total, star=False)

    @cached_property
    def stands_left(self) -> Die[int]:
        return self.total_wounds.map(self.defender.stands_left, star=False)

    @property
    def stands_lost(self) -> Die[int]:
        return self.defender.stands - self.stands_left

    @property
    def broken(self) -> Die[bool]:
        return self.stands_left.map(lambda left: left <= self.defender.break_point, star=False)

    @property
    def destroyed(self) -> Die[bool]:
        return self.stands_left.map(lambda left: left == 0, star=False)


def roll(rerolled: range) -> Die[int]:
    return d(6).reroll(rerolled, depth=1) if rerolled else d(6)
