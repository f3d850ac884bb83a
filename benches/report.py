"""What a section found, and its Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Target:
    what: str
    wanted: str
    measured: str
    met: bool


def at_least(what: str, measured: float, limit: float, unit: str = " times") -> Target:
    return Target(what, f"at least {limit:g}{unit}", figure(measured) + unit, measured >= limit)


def at_most(what: str, measured: float, limit: float, unit: str = " times") -> Target:
    return Target(what, f"at most {limit:g}{unit}", figure(measured) + unit, measured <= limit)


@dataclass
class Report:
    tables: list[str]
    targets: list[Target] = field(default_factory=list)


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def ms(seconds: float) -> str:
    return f"{figure(seconds * 1e3)} ms"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    top, *rest = (f"| {' | '.join(row)} |" for row in (head, *rows))
    return "\n".join([top, "|---" * len(head) + "|", *rest])


def markdown(reports: dict[str, Report]) -> str:
    targets = [target for report in reports.values() for target in report.targets]
    rows = [(one.what, one.wanted, one.measured, "met" if one.met else "**missed**") for one in targets]
    parts = ["## Targets", table(("what", "target", "measured", "result"), rows)] if rows else []
    for name, report in reports.items():
        parts += [f"## {name.capitalize()}", *report.tables]
    return "\n\n".join(parts)
