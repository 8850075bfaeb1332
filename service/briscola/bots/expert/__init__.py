"""Tries each card in many deals of the unseen cards, and plays the one that wins most of them."""

from random import Random

from briscola.bots.casual import casual
from briscola.engine import PACK, Card, Deal, View
from briscola.engine.deal import draw, lay

_WORLDS = 12


def expert(view: View, rng: Random) -> Card:
    if len(view.hand) == 1:
        return view.hand[0]
    worlds = [_imagine(view, rng) for _ in range(_WORLDS)]
    seat = worlds[0].turn
    return max(
        view.hand, key=lambda card: sum(_lead(_finish(_after(w, card), view, rng), seat) for w in worlds)
    )


def _imagine(view: View, rng: Random) -> Deal:
    assert view.seat is not None
    under = (view.trump_card,) if view.stock else ()
    unseen = [card for card in PACK if card not in (*view.hand, *view.played, *under)]
    rng.shuffle(unseen)
    hands = tuple(
        view.hand if seat == view.seat else tuple(unseen.pop() for _ in range(size))
        for seat, size in enumerate(view.hand_sizes)
    )
    return Deal(1, view.dealer, view.trump_card, (*unseen, *under), hands, view.points, view.seat, view.trick)


def _after(deal: Deal, card: Card) -> Deal:
    deal = lay(deal, card)
    return deal if deal.trick else draw(deal)[0]


def _finish(deal: Deal, view: View, rng: Random) -> Deal:
    while any(deal.hands):
        hand = deal.hands[deal.turn]
        if not deal.stock and len(deal.hands) == 2:
            ends = [_finish(_after(deal, card), view, rng) for card in hand]
            return max(ends, key=lambda end: end.points[deal.turn])
        deal = _after(deal, casual(view._replace(hand=hand, trick=deal.trick), rng))
    return deal


def _lead(deal: Deal, seat: int) -> int:
    return deal.points[seat] - max(points for other, points in enumerate(deal.points) if other != seat)
