"""A sensible relative: saves trumps for points, ducks with worthless cards, and does not count."""

from random import Random

from briscola.engine import POINTS, STRENGTH, Card, View, beats, suit, winning_play

_WORTH_A_TRUMP = 4
_TRUMP_RELUCTANCE = 5  # in points: a king goes before a small trump does, an ace after


def casual(view: View, rng: Random) -> Card:
    trump = view.trump

    def cost(card: Card) -> tuple[int, int, float]:
        return POINTS[card] + _TRUMP_RELUCTANCE * (suit(card) == trump), STRENGTH[card], rng.random()

    cheapest = min(view.hand, key=cost)
    if not view.trick:
        return cheapest

    best = winning_play(view.trick, trump).card
    at_stake = sum(POINTS[play.card] for play in view.trick)
    winners = [card for card in view.hand if beats(card, best, trump)]
    plain = [card for card in winners if suit(card) != trump]
    if plain and len(view.trick) == view.rules.seats - 1:
        richest = max(plain, key=POINTS.__getitem__)
        if at_stake + POINTS[richest] > 0:
            return richest
    if winners and at_stake + POINTS[cheapest] >= _WORTH_A_TRUMP:
        return min(winners, key=cost)
    return cheapest
