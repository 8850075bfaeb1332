"""The stored format of a game and of its events.

Values are JSON arrays in the order written here, and a pile of cards is a text with one letter for each
card. Changing either needs a migration.
"""

from collections.abc import Iterable
from string import ascii_letters
from typing import Any, get_args

import orjson

from briscola.engine import PACK, Card, Deal, Game, Outcome, Play, Result, Rules, Trick
from briscola.engine.events import DealEnded, DealStarted, Event
from briscola.store.table import Options, Seat, Setup, shuffle_of

_LETTERS = dict(zip(PACK, ascii_letters, strict=False))
_CARDS = {letter: card for card, letter in _LETTERS.items()}
_EVENT_TYPES: dict[str, Any] = {kind.type: kind for kind in get_args(Event)}


def to_json(value: Any) -> str:
    return orjson.dumps(value, default=tuple).decode()


def _pack(cards: Iterable[Card]) -> str:
    return "".join(map(_LETTERS.__getitem__, cards))


def _unpack(letters: str) -> tuple[Card, ...]:
    return tuple(map(_CARDS.__getitem__, letters))


def encode_setup(setup: Setup) -> str:
    options, rules = setup.options, setup.options.rules
    return to_json(
        [
            [rules.seats, rules.format, rules.target, rules.race],
            [options.bots, options.dealer, options.visibility, options.turn_seconds, options.on_timeout],
            [_pack(deck) for deck in options.decks],
            [setup.secret.hex(), setup.host_id, setup.app_id, setup.pool, setup.rematch_of],
        ]
    )


def decode_setup(stored: list[Any]) -> Setup:
    rules, (bots, dealer, visibility, turn_seconds, on_timeout), decks, (secret, *origin) = stored
    options = Options(
        Rules(*rules), tuple(bots), dealer, visibility, turn_seconds, on_timeout, tuple(map(_unpack, decks))
    )
    return Setup(options, bytes.fromhex(secret), *origin)


def encode_seating(seats: tuple[Seat, ...], departed: tuple[str, ...]) -> str:
    return to_json([seats, departed])


def decode_seating(stored: list[Any]) -> tuple[tuple[Seat, ...], tuple[str, ...]]:
    seats, departed = stored
    return tuple(map(Seat._make, seats)), tuple(departed)


def encode_game(game: Game) -> str:
    deal = game.deal
    return to_json(
        [
            [deal.number, deal.dealer, deal.trump_card, deal.turn, deal.points, deal.trick, deal.last_trick],
            [_pack(pile) for pile in (deal.stock, deal.played, *deal.hands)],
            [game.next_move, game.totals, game.wins, game.left, game.results, game.outcome],
        ]
    )


def decode_game(stored: list[Any], setup: Setup, seats: tuple[Seat, ...]) -> Game:
    number, dealer, trump_card, turn, points, trick, last = stored[0]
    stock, played, *hands = map(_unpack, stored[1])
    next_move, totals, wins, left, results, outcome = stored[2]
    deal = Deal(
        number,
        dealer,
        trump_card,
        stock,
        tuple(hands),
        tuple(points),
        turn,
        tuple(map(Play._make, trick)),
        last and Trick(tuple(map(Play._make, last[0])), last[1], last[2]),
        played,
    )
    return Game(
        setup.options.rules,
        shuffle_of(setup, seats),
        tuple([index for index, seat in enumerate(seats) if seat.bot]),
        deal,
        tuple(totals),
        tuple(wins),
        next_move,
        tuple([Result(index, tuple(scores), winner) for index, scores, winner in results]),
        tuple(left),
        outcome and Outcome(outcome[0], outcome[1], tuple(outcome[2])),
    )


def encode_events(events: Iterable[Event]) -> str:
    return to_json([[event.type, *vars(event).values()] for event in events])


def decode_event(stored: list[Any]) -> Event:
    match stored:
        case [DealStarted.type, deal, dealer, trump_card, hands]:
            return DealStarted(deal, dealer, trump_card, tuple(map(tuple, hands)))
        case [DealEnded.type, deal, scores, winner]:
            return DealEnded(deal, tuple(scores), winner)
    event: Event = _EVENT_TYPES[stored[0]](*stored[1:])
    return event
