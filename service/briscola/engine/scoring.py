"""Who takes a deal, and how the seats are placed at the end."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from briscola.engine.rules import WINNING_POINTS, Rules


class Result(NamedTuple):
    number: int
    points: tuple[int, ...]
    winner: int | None


class Outcome(NamedTuple):
    reason: Literal["played", "forfeit"]
    winner: int | None
    places: tuple[int, ...]


def deal_winner(rules: Rules, scores: Sequence[int], left: Sequence[int]) -> int | None:
    """The seat that gains a win. `scores` are the deal's points plus any running totals."""
    staying = [seat for seat in range(rules.seats) if seat not in left]
    best = max(scores[seat] for seat in staying)
    leaders = [seat for seat in staying if scores[seat] == best]
    if len(leaders) > 1 or (rules.format == "running_total" and best < WINNING_POINTS):
        return None
    return leaders[0]


def rank(reason: Literal["played", "forfeit"], scores: Sequence[int], left: Sequence[int]) -> Outcome:
    """Place those who stayed by `scores`, and below them the leavers, the earliest last."""
    merits = [(0, left.index(seat)) if seat in left else (1, score) for seat, score in enumerate(scores)]
    places = tuple(1 + sum(other > merit for other in merits) for merit in merits)
    return Outcome(reason, places.index(1) if places.count(1) == 1 else None, places)
