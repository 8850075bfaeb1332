"""Opening a table, sitting down at one, and getting up."""

import hashlib
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from briscola.bots import THINKING
from briscola.config import Settings
from briscola.engine.deal import with_item
from briscola.engine.events import Events, GameCancelled, SeatLeft, SeatTaken
from briscola.games import access, ids, limits, turns
from briscola.games.changes import change
from briscola.games.errors import Refusal, no_such_game, unauthenticated
from briscola.games.service import Service
from briscola.games.views import Json, game_view
from briscola.store import codec, games, idempotency, players, seats
from briscola.store.callers import Caller, Credential
from briscola.store.database import Session
from briscola.store.table import Options, Person, Seat, Setup, Table

_DEPARTED_KEPT = 16


class Guest:
    """A player who is about to sit down. Their account is locked until the transaction ends."""

    def __init__(self, settings: Settings, session: Session, caller: Caller, entropy: str) -> None:
        self._settings, self._session, self._caller, self._entropy = settings, session, caller, entropy
        self.id = access.player_id_of(caller)
        person = players.lock(session, self.id)
        if person is None:
            raise unauthenticated()
        self._person: Person = person

    def open_table(
        self,
        options: Options,
        *,
        game_id: str | None = None,
        chairs: tuple[Seat, ...] | None = None,
        after: Table | None = None,
    ) -> Table:
        """`after` is the game whose rematch this is, and `chairs` its seats."""
        if chairs is None:
            people = options.rules.seats - len(options.bots)
            chairs = (Seat(),) * people + tuple(Seat(bot=bot) for bot in options.bots)
        limits.spend(self._settings, self._session, "new_games", self._caller)
        if THINKING.intersection(options.bots):
            limits.spend(self._settings, self._session, "thinking_games", self._caller)
        app_id, pool = (
            (after.setup.app_id, after.setup.pool) if after else (self._caller.app_id, self._caller.pool)
        )
        setup = Setup(options, secrets.token_bytes(32), self.id, app_id, pool, after and after.id)
        now = self._session.now()
        return self.sit(Table(game_id or ids.new_id("g"), ids.new_invite(), setup, chairs, {}, now, now, now))

    def sit(self, table: Table, wish: int | None = None) -> Table:
        """Take seat `wish` if it is free, or else the lowest. Someone who is seated stays where they are."""
        return change(self._settings, self._session, table, partial(self._take_seat, wish=wish))[0]

    def once(self, key: str | None, request: tuple[object, ...], act: Callable[[], Table]) -> Table:
        """Act, unless this `Idempotency-Key` has been used: then give the game that it led to."""
        if key is None:
            return act()
        fingerprint = hashlib.sha256(codec.to_json([*request, self._entropy]).encode()).digest()
        if earlier := idempotency.recall(self._session, self.id, key):
            if earlier[0] != fingerprint:
                detail = "This Idempotency-Key came with another request: use a new key for each new game."
                raise Refusal("idempotency_key_reused", detail)
            if table := games.load(self._session, earlier[1]):
                return table
        table = act()
        idempotency.remember(self._session, self.id, key, fingerprint, table.id)
        return table

    def _is_free(self, seat: Seat) -> bool:
        """No seat is kept for an account that has been erased."""
        return seat.empty and not (seat.reserved_for and players.get(self._session, seat.reserved_for))

    def _check_room(self) -> None:
        if not self._settings.rate_limits:
            return
        held = seats.count_open_games(self._session, self.id)
        if held >= self._settings.max_open_games:  # only then is it worth finding those that go on without us
            playing = seats.newest(self._session, self.id, "playing", seats.LAST, held)
            held -= sum(table.active_seat_of(self.id) is None for table in playing)
        limits.cap(self._settings, "open_games", held)

    def _take_seat(self, table: Table, wish: int | None) -> turns.Step | None:
        if table.seat_of(self.id) is not None:
            return None
        if table.status == "cancelled":
            raise _no_such_invite()
        number = table.seat_kept_for(self.id)
        if number is None:
            free = [n for n, seat in enumerate(table.seats) if self._is_free(seat)]
            number = wish if wish in free else min(free, default=None)
        if number is None:
            raise Refusal("game_full", "Every seat is taken: ask for another invite, or open a table.")
        self._check_room()

        events: Events = (SeatTaken(number),)
        if table.version == 0:
            events += tuple(SeatTaken(n) for n, seat in enumerate(table.seats) if seat.bot)
        table = table._replace(
            seats=with_item(table.seats, number, Seat(self.id, entropy=self._entropy)),
            people={**table.people, self.id: self._person},
        )
        if any(seat.empty for seat in table.seats):
            return table, events
        table, dealing = turns.deal_first_hands(table)
        return table, events + dealing


def create_game(
    service: Service, credential: Credential, options: Options, entropy: str = "", key: str | None = None
) -> Json:
    with service.db.session() as session:
        caller = access.identify(service, session, credential)
        with session.transaction():
            guest = Guest(service.settings, session, caller, entropy)
            table = guest.once(key, ("create", options), lambda: guest.open_table(options))
    return game_view(table, caller)


def join_game(service: Service, credential: Credential, invite: str, entropy: str, address: str) -> Json:
    with service.db.session() as session:
        caller = access.identify(service, session, credential)
        player_id = access.player_id_of(caller)
        with _counting_misses(service.settings, session, caller, address):
            code = ids.read_invite(invite)
            table = games.load_by_invite(session, code) if code else None
            if table is None or not (player_id in table.people or access.may_join(table, caller)):
                raise _no_such_invite()
        with session.transaction():
            table = Guest(service.settings, session, caller, entropy).sit(table)
    return game_view(table, caller)


def leave_game(service: Service, credential: Credential, game_id: str) -> Json:
    with service.db.session() as session:
        caller, table = access.find_game(service, session, credential, game_id)
        if table is None or not (caller.player_id in table.departed or access.may_read(table, caller)):
            raise no_such_game()
        player_id = access.player_id_of(caller)
        if player_id not in (*table.departed, *table.people) and table.seat_kept_for(player_id) is None:
            access.seat_for_acting(table, caller)
        table = get_up(service.settings, session, table, player_id)
    return game_view(table, caller)


def get_up(settings: Settings, session: Session, table: Table, player_id: str) -> Table:
    """Resign, free a seat, decline a rematch or cancel the table: whichever leaving means here."""

    def decide(table: Table) -> turns.Step | None:
        seat = table.active_seat_of(player_id)
        if table.status == "playing" and seat is not None:
            return turns.resign(table, seat, "left")
        if table.status != "waiting":
            return None
        if player_id == table.setup.host_id:
            return cancel(table)
        seat = table.seat_kept_for(player_id) if seat is None else seat
        if seat is None:
            return None
        departed = (*table.departed, player_id)[-_DEPARTED_KEPT:]
        return table._replace(seats=with_item(table.seats, seat, Seat()), departed=departed), (
            SeatLeft(seat, "left"),
        )

    return change(settings, session, table, decide, player_id)[0]


def cancel(table: Table) -> turns.Step:
    return table._replace(status="cancelled", updated_at=table.now), (GameCancelled(),)


@contextmanager
def _counting_misses(settings: Settings, session: Session, caller: Caller, address: str) -> Iterator[None]:
    """Checked first, so that someone who has used up their guesses learns nothing from a right one."""
    # Accounts are cheap, so guesses also count against the address, unless an app vouches for the player.
    guessers: list[Caller | str] = [caller] if caller.app_id else [caller, address]
    for guesser in guessers:
        limits.check(settings, session, "bad_invites", guesser)
    try:
        yield
    except Refusal:
        for guesser in guessers:
            limits.spend(settings, session, "bad_invites", guesser)
        raise


def _no_such_invite() -> Refusal:
    return Refusal(
        "not_found", "No open table has this invite: check the code, which looks like K7MQ2-XWD9P."
    )
