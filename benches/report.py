"""What a section found, and its Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Report:
    tables: list[str]
    # How many times one thing is another, by what is compared.
    ratios: dict[str, float] = field(default_factory=dict)


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def ms(seconds: float) -> str:
    return f"{figure(seconds * 1e3)} ms"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    top, *rest = (f"| {' | '.join(row)} |" for row in (head, *rows))
    return "\n".join([top, "|---" * len(head) + "|", *rest])


def markdown(reports: dict[str, Report]) -> str:
    rows = [(what, figure(times)) for report in reports.values() for what, times in report.ratios.items()]
    parts = ["## Ratios", table(("what", "times"), rows)] if rows else []
    for name, report in reports.items():
        parts += [f"## {name.capitalize()}", *report.tables]
    return "\n\n".join(parts)
