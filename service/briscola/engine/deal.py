"""One deal: forty cards, from the first hand to the last trick."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from briscola.engine.cards import Card, suit
from briscola.engine.events import CardDrawn
from briscola.engine.trick import Play, Trick, take

HAND_SIZE = 3
T = TypeVar("T")


class Deal(NamedTuple):
    number: int
    dealer: int
    trump_card: Card
    stock: tuple[Card, ...]  # drawn from the front; the face-up trump is last
    hands: tuple[tuple[Card, ...], ...]
    points: tuple[int, ...]
    turn: int
    trick: tuple[Play, ...] = ()
    last_trick: Trick | None = None
    played: tuple[Card, ...] = ()


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def deal_out(number: int, dealer: int, seats: int, deck: Sequence[Card]) -> Deal:
    first = (dealer + 1) % seats
    dealt = HAND_SIZE * seats
    hands = tuple(tuple(deck[(seat - first) % seats : dealt : seats]) for seat in range(seats))
    return Deal(number, dealer, deck[-1], tuple(deck[dealt:]), hands, (0,) * seats, turn=first)


def lay(deal: Deal, card: Card) -> Deal:
    """Play `card` for the seat in turn. If that completes the trick, it is scored and `trick` is empty."""
    seat, seats = deal.turn, len(deal.hands)
    hands = with_item(deal.hands, seat, tuple([held for held in deal.hands[seat] if held != card]))
    plays = (*deal.trick, Play(seat, card))
    played = (*deal.played, card)
    if len(plays) < seats and any(hands):
        return deal._replace(hands=hands, trick=plays, played=played, turn=(seat + 1) % seats)

    trick = take(plays, suit(deal.trump_card))
    points = with_item(deal.points, trick.winner, deal.points[trick.winner] + trick.points)
    leader = trick.winner
    if not hands[leader]:
        # At three seats one card outlasts trick 13, and its holder plays it whoever won.
        leader = next((holder for holder, hand in enumerate(hands) if hand), leader)
    return deal._replace(hands=hands, trick=(), last_trick=trick, played=played, points=points, turn=leader)


def draw(deal: Deal, duplicate: bool = False) -> tuple[Deal, tuple[CardDrawn, ...]]:
    """Refill the hands after a trick, its winner first, while the stock lasts.

    In a `duplicate` the cards fall as they were dealt, from the dealer's left, until the face-up one is among them.
    """
    seats = len(deal.hands)
    cards = deal.stock[:seats]
    if duplicate and len(deal.stock) > seats:
        winners = (deal.turn - deal.dealer - 1) % seats
        cards = cards[winners:] + cards[:winners]
    draws = tuple(
        CardDrawn((deal.turn + offset) % seats, card, face_up=card == deal.trump_card)
        for offset, card in enumerate(cards)
    )
    hands = list(deal.hands)
    for drawn in draws:
        hands[drawn.seat] += (drawn.card,)
    return deal._replace(hands=tuple(hands), stock=deal.stock[seats:]), draws
