"""A trick, and who takes it."""

from collections.abc import Sequence
from typing import NamedTuple

from briscola.engine.cards import POINTS, STRENGTH, Card, suit


class Play(NamedTuple):
    seat: int
    card: Card


class Trick(NamedTuple):
    cards: tuple[Play, ...]
    winner: int
    points: int


def beats(card: Card, best: Card, trump: str) -> bool:
    """Whether `card` takes a trick that `best` is winning."""
    if suit(card) == suit(best):
        return STRENGTH[card] > STRENGTH[best]
    return suit(card) == trump


def winning_play(plays: Sequence[Play], trump: str) -> Play:
    best = plays[0]
    for play in plays[1:]:
        if beats(play.card, best.card, trump):
            best = play
    return best


def take(plays: tuple[Play, ...], trump: str) -> Trick:
    return Trick(plays, winning_play(plays, trump).seat, sum(POINTS[play.card] for play in plays))
