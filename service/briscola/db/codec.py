"""The stored form of a game and of its events: JSON objects with named fields.

A reader ignores the fields that it does not know and defaults those that are missing, so adding a rule, a field
or an event needs no rewrite. A pile of cards is a text with one letter for each card.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from datetime import datetime
from string import ascii_letters
from typing import Any, get_args

from briscola.engine import PACK, Card, Deal, Game, Outcome, Play, Result, Trick
from briscola.engine.events import Event, fields_of
from briscola.models import Json, Options, Reservation, Seat, Setup, frozen, shuffle_of

_LETTERS = dict(zip(PACK, ascii_letters, strict=False))
_CARDS = {letter: card for card, letter in _LETTERS.items()}
_EVENT_TYPES: dict[str, Any] = {kind.type: kind for kind in get_args(Event)}


@dataclass(frozen=True)
class UnknownEvent:
    """Written by a later release."""

    type: str


def encode_setup(setup: Setup) -> Json:
    options = setup.options.non_defaults()
    if setup.options.decks:
        options["decks"] = [pack_cards(deck) for deck in setup.options.decks]
    if setup.options.is_on_the_ladder:  # so a replica that cannot rate a bot plays it as an unrated game
        options["ladder"] = options.pop("rated")
    stored = _non_defaults(setup) | {"options": options, "secret": setup.secret.hex()}
    return stored | {"ends_at": setup.ends_at.isoformat()} if setup.ends_at else stored


def decode_setup(stored: Json) -> Setup:
    options = stored["options"] | {"decks": tuple(map(unpack_cards, stored["options"].get("decks", ())))}
    if "ladder" in options:
        options["rated"] = True
    values = _known(stored, Setup._fields)
    values |= {
        "options": Options.from_dict(options),
        "secret": bytes.fromhex(stored["secret"]),
        "resumes": frozen(stored.get("resumes")),
    }
    if ends_at := stored.get("ends_at"):
        values["ends_at"] = datetime.fromisoformat(ends_at)
    return Setup(**values)


def encode_seating(seats: tuple[Seat, ...], departed: tuple[str, ...]) -> Json:
    stored: Json = {"seats": [_encode_seat(seat) for seat in seats]}
    return stored | {"departed": departed} if departed else stored


def decode_seating(stored: Json) -> tuple[tuple[Seat, ...], tuple[str, ...]]:
    return tuple(map(_decode_seat, stored["seats"])), tuple(stored.get("departed", ()))


def _encode_seat(seat: Seat) -> Json:
    stored = _non_defaults(seat)
    return stored | {"reservation": _non_defaults(seat.reservation)} if seat.reservation else stored


def _decode_seat(stored: Json) -> Seat:
    values = _known(stored, Seat._fields)
    if reservation := values.get("reservation"):
        values["reservation"] = Reservation(**_known(reservation, Reservation._fields))
    return Seat(**values)


def encode_game(game: Game) -> Json:
    deal, last = game.deal, game.deal.last_trick
    return {
        "deal": deal.number,
        "dealer": deal.dealer,
        "trump_card": deal.trump_card,
        "turn": deal.turn,
        "points": deal.points,
        "stock": pack_cards(deal.stock),
        "played": pack_cards(deal.played),
        "hands": list(map(pack_cards, deal.hands)),
        "trick": _encode_plays(deal.trick),
        "last_trick": last and {**_encode_plays(last.cards), "winner": last.winner, "points": last.points},
        "next_move": game.next_move,
        "totals": game.totals,
        "wins": game.wins,
        "left": game.left,
        "results": [{"points": result.points, "winner": result.winner} for result in game.results],
        "outcome": game.outcome and game.outcome._asdict(),
    }


def decode_game(stored: Json, setup: Setup, seats: tuple[Seat, ...]) -> Game:
    last, outcome = stored.get("last_trick"), stored.get("outcome")
    deal = Deal(
        number=stored["deal"],
        dealer=stored["dealer"],
        trump_card=stored["trump_card"],
        stock=unpack_cards(stored["stock"]),
        hands=tuple(map(unpack_cards, stored["hands"])),
        points=tuple(stored["points"]),
        turn=stored["turn"],
        trick=_decode_plays(stored["trick"]),
        last_trick=Trick(_decode_plays(last), last["winner"], last["points"]) if last else None,
        played=unpack_cards(stored["played"]),
    )
    results = enumerate(stored.get("results", ()), 1)
    return Game(
        rules=setup.options.rules,
        shuffle=shuffle_of(setup, seats),
        bots=tuple([number for number, seat in enumerate(seats) if seat.bot]),
        deal=deal,
        totals=tuple(stored["totals"]),
        wins=tuple(stored["wins"]),
        next_move=stored["next_move"],
        results=tuple([Result(number, tuple(it["points"]), it["winner"]) for number, it in results]),
        left=tuple(stored.get("left", ())),
        outcome=Outcome(outcome["reason"], outcome["winner"], tuple(outcome["places"])) if outcome else None,
    )


def encode_events(events: Iterable[Event]) -> list[Json]:
    return [{"type": event.type, **fields_of(event)} for event in events]


def decode_event(stored: Json) -> Event | UnknownEvent:
    if (kind := _EVENT_TYPES.get(stored["type"])) is None:
        return UnknownEvent(stored["type"])
    event: Event = kind(
        **{name: frozen(value) for name, value in _known(stored, kind.__match_args__).items()}
    )
    return event


def _known(stored: Json, names: Container[str]) -> Json:
    return {name: value for name, value in stored.items() if name in names}


def _non_defaults(record: Seat | Setup | Reservation) -> Json:
    defaults = record._field_defaults
    return {name: value for name, value in record._asdict().items() if value != defaults.get(name, ...)}


def pack_cards(cards: Iterable[Card]) -> str:
    return "".join(map(_LETTERS.__getitem__, cards))


def unpack_cards(letters: str) -> tuple[Card, ...]:
    return tuple(map(_CARDS.__getitem__, letters))


def _encode_plays(plays: tuple[Play, ...]) -> Json:
    seats, cards = zip(*plays, strict=True) if plays else ((), ())
    return {"seats": seats, "cards": cards}


def _decode_plays(stored: Json) -> tuple[Play, ...]:
    return tuple(map(Play, stored["seats"], stored["cards"]))
