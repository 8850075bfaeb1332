"""What the clients sent, and what they were told."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from support.client import Client
from support.following import Follower
from support.receiver import Post

Json: TypeAlias = dict[str, Any]


class Acknowledged(NamedTuple):
    game_id: str
    number: int
    seat: int
    card: str
    created: bool  # 201, not the 200 of a repeat


class Sighting(NamedTuple):
    """What any reply said of a game. All of it must still be true at the end."""

    game_id: str
    version: int
    played: tuple[str, ...]  # in the deal of the time
    left: frozenset[int]
    seated: frozenset[tuple[int, str]]
    over: bool


@dataclass
class Search:
    player_id: str
    ids: list[str] = field(default_factory=list)  # one from each reply: its own, or its game's
    left: bool = False  # before any deal


class Pause(NamedTuple):
    """A time for which a player's clocks are known to stand still. The real one may be longer."""

    kind: str
    player_id: str
    start: datetime  # when it was acknowledged
    end: datetime


def seating_of(table: Json) -> tuple[str | None, ...]:
    """At one table of a tournament's round."""
    return tuple(seat.get("id") for seat in table["players"])


@dataclass
class History:
    people: dict[str, Client] = field(default_factory=dict)  # by id
    notified: set[str] = field(default_factory=set)  # those of them whom a webhook covers
    posts: list[Post] = field(default_factory=list)  # what the webhooks' receiver got
    sent: set[tuple[str, int, str]] = field(default_factory=set)  # game, move number, card
    acknowledged: list[Acknowledged] = field(default_factory=list)
    sightings: set[Sighting] = field(default_factory=set)
    followers: list[Follower] = field(default_factory=list)  # some people's activity, read throughout
    surprises: list[str] = field(default_factory=list)  # replies that no fault can excuse
    retries: Counter[str] = field(default_factory=Counter)  # by cause
    searches: list[Search] = field(default_factory=list)
    entrants: dict[str, set[str]] = field(default_factory=dict)  # by tournament
    tournament_versions: set[tuple[str, int]] = field(default_factory=set)
    pairings: set[tuple[str, int, str, tuple]] = field(
        default_factory=set
    )  # tournament, round, game, seating
    pauses: list[Pause] = field(default_factory=list)
    # These two are by a game's id, and its version when the turn began.
    cut_turns: dict[tuple[str, int], int] = field(default_factory=dict)  # the seconds that the turn was given
    deadlines: dict[tuple[str, int], str] = field(default_factory=dict)  # as shown during a pause

    def seconds_for_turn(self, game: Json, version: int) -> int:
        return self.cut_turns.get((game["id"], version), game["rules"]["turn_seconds"])

    def saw_tournament(self, tournament: Json) -> None:
        self.tournament_versions.add((tournament["id"], tournament["version"]))

    def saw_round(self, tournament_id: str, number: int, tables: list[Json]) -> None:
        self.pairings.update(
            (tournament_id, number, it["game_id"], seating_of(it)) for it in tables if it["game_id"]
        )

    def saw(self, game: Json) -> None:
        if "search" in game:  # it is no game, and may never become one
            return
        seats = game["seats"]
        self.sightings.add(
            Sighting(
                game["id"],
                game["version"],
                tuple(game["deal"]["played"]) if game["deal"] else (),
                frozenset(seat["seat"] for seat in seats if seat["left"]),
                frozenset((seat["seat"], seat["player"]["id"]) for seat in seats if seat["player"]),
                game["status"] in ("finished", "cancelled"),
            )
        )
