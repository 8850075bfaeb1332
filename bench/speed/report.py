"""Figures, and the Markdown tables that show them."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any, NamedTuple


class Report(NamedTuple):
    tables: list[str]
    figures: dict[Any, Any]  # every round's own, for the JSON file


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [columns, ["---"] + ["---:"] * (len(columns) - 1)]
    lines += [[cell if isinstance(cell, str) else number(cell) for cell in row] for row in rows]
    return f"{title}:\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def number(value: float) -> str:
    if math.isnan(value):
        return "none"
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 100 else f"{value:.1f}"


def spread(values: Sequence[float]) -> str:
    """The median round, then the lowest and the highest."""
    return f"{number(median(values))} ({number(min(values))}–{number(max(values))})"


def ratio(tops: Iterable[float], bottoms: Iterable[float]) -> str:
    """Taken within each round, so that a drift in the machine's speed cancels."""
    ratios = [top / bottom if bottom else float("inf") for top, bottom in zip(tops, bottoms, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"


def percentile_ms(seconds: Sequence[float], percent: float) -> float:
    if not seconds:
        return float("nan")
    return sorted(seconds)[min(len(seconds) - 1, int(len(seconds) * percent / 100))] * 1000


def delays(seconds: Sequence[float]) -> dict[str, float]:
    return {"median_ms": percentile_ms(seconds, 50), "p99_ms": percentile_ms(seconds, 99)}
