"""A stored game: the engine's game, and the table around it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from briscola.engine import Card, Game, Rules, Shuffle
from briscola.engine.shuffle import salt_of

Status = Literal["waiting", "playing", "finished", "cancelled"]
OVER: tuple[Status, ...] = ("finished", "cancelled")
Visibility = Literal["private", "public"]
OnTimeout = Literal["autoplay", "forfeit"]


class Options(NamedTuple):
    rules: Rules
    bots: tuple[str, ...] = ()
    dealer: int | None = None
    visibility: Visibility = "private"
    turn_seconds: int | None = None
    on_timeout: OnTimeout = "autoplay"
    decks: tuple[tuple[Card, ...], ...] = ()

    @property
    def rated(self) -> bool:
        return self.visibility == "public" and not self.bots and not self.decks


class Setup(NamedTuple):
    """What is fixed when the table opens."""

    options: Options
    secret: bytes
    host_id: str
    app_id: str | None  # the host's, like `pool`
    pool: str
    rematch_of: str | None = None


class Seat(NamedTuple):
    player_id: str | None = None
    bot: str | None = None
    entropy: str = ""
    reserved_for: str | None = None
    timeouts: int = 0  # in a row

    @property
    def empty(self) -> bool:
        return self.player_id is None and self.bot is None


class Person(NamedTuple):
    name: str
    app_id: str | None
    app_user: str | None
    webhooks: list[str]  # the owners of the working webhooks that cover this person


class Table(NamedTuple):
    id: str
    invite: str
    setup: Setup
    seats: tuple[Seat, ...]
    people: Mapping[str, Person]
    now: datetime  # the database's clock when this was read
    created_at: datetime
    updated_at: datetime
    status: Status = "waiting"
    revision: int = 0
    version: int = 0
    departed: tuple[str, ...] = ()  # the latest people to give up a seat before the first deal
    game: Game | None = None
    deadline: datetime | None = None
    reminded: bool = False
    wake_at: datetime | None = None
    think_at: datetime | None = None
    rematch_id: str | None = None

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def player_ids(self) -> list[str]:
        return [seat.player_id for seat in self.seats if seat.player_id]

    @property
    def listed(self) -> bool:
        """Whether the lobby offers this table while it waits."""
        return self.options.visibility == "public" and self.setup.rematch_of is None

    @property
    def next_move(self) -> int | None:
        return self.game.next_move if self.game and not self.game.outcome else None

    @property
    def to_play(self) -> Seat:
        """The seat in turn; an empty one unless the game is in play."""
        return self.seats[self.game.deal.turn] if self.game and not self.game.outcome else _NOBODY

    @property
    def turn_app_id(self) -> str | None:
        player_id = self.to_play.player_id
        return self.people[player_id].app_id if player_id else None

    def seat_of(self, player_id: str | None) -> int | None:
        """Where this person sat, even if they have left since."""
        if player_id:
            for number, seat in enumerate(self.seats):
                if seat.player_id == player_id:
                    return number
        return None

    def offered_by(self, player_id: str | None) -> bool:
        """Whether this is a table for the lobby, which this player's presence keeps there."""
        return self.status == "waiting" and self.listed and player_id == self.setup.host_id

    def seat_kept_for(self, player_id: str) -> int | None:
        return next(
            (number for number, seat in enumerate(self.seats) if seat.reserved_for == player_id), None
        )

    def active_seat_of(self, player_id: str | None) -> int | None:
        seat = self.seat_of(player_id)
        return None if self.game and seat in self.game.left else seat

    def __repr__(self) -> str:
        return f"Table({self.id!r}, version={self.version})"


_NOBODY = Seat()


def shuffle_of(setup: Setup, seats: tuple[Seat, ...]) -> Shuffle:
    return Shuffle(setup.secret, salt_of([seat.entropy for seat in seats]), setup.options.decks)
