"""Reading and writing a game's row. These are a move's two statements, so they are built only once."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import (
    ARRAY,
    JSON,
    Connection,
    Executable,
    Integer,
    Select,
    Text,
    any_,
    bindparam,
    case,
    cast,
    column,
    func,
    insert,
    select,
    text,
    update,
)

from briscola.clock import Clock, Schedule
from briscola.db import codec, durability
from briscola.db.engine import CLOCK, database_time
from briscola.db.expressions import as_text, is_among, looked_up
from briscola.db.functions import KEPT_UNLESS_GIVEN, MOVE_COLUMNS, SAVE_MOVE
from briscola.db.queries import callers, uptime
from briscola.db.queries.players import PERSON
from briscola.db.tables.accounts import players
from briscola.db.tables.base import Time
from briscola.db.tables.games import event_log, games
from briscola.engine.events import CardPlayed, Event
from briscola.models import Caller, Credential, Json, Person, Table

# The fields of a Table that are stored as they are, in columns of the same name.
_TIMES = ("created_at", "updated_at", "wake_at", "think_at", "finished_at", "offered_until")
_PLAIN = (
    "id",
    "invite",
    "status",
    "row_version",
    "version",
    "rematch_id",
    "private_rematches",
    "tag",
    "tournament_name",
    "cancelled_reason",
    "watched",
    "rating_changes",
    "messages",
    *_TIMES,
)
_CLOCK = ("turn_began_at", "deadline", "reminded", "credited_at", "turn_pauses")
_NO_CLOCK = (None, None, False, None, None)
_NOT_IN_A_VIEW = {"row_version", "wake_at", "think_at", "think_for", "watched", "reminded", "offered_until"}
# Not the transaction's time, which may be much earlier than its commit.
CHANGED_NOW = func.statement_timestamp(type_=Time)

_PERSON = (*PERSON, players.c.erased_at.is_not(None))
_PEOPLE = select(func.json_object_agg(players.c.id, func.json_build_array(*_PERSON), type_=JSON))
_SAME = games.alias("same")


def _tables(people: Select[Any]) -> Select[Any]:
    """One value each, since the driver and SQLAlchemy spend more on a column of a result than JSON does on a field."""
    fields = (
        *games.c["setup", "seating", "state"],
        people.scalar_subquery(),
        CLOCK,
        uptime.around(func.coalesce(games.c.credited_at, games.c.turn_began_at)),
        *games.c[*_CLOCK, *_PLAIN],
    )
    return select(func.json_build_array(*fields, type_=JSON)).select_from(games)


# Across shards, Citus reads a subquery that has subqueries only if it starts from a sharded table.
TABLES = _tables(
    _PEOPLE.join_from(_SAME, players, players.c.id == any_(_SAME.c.player_ids)).where(
        _SAME.c.id == games.c.id
    )
)
_LOAD = _tables(_PEOPLE.where(players.c.id == any_(games.c.player_ids))).where(games.c.id == bindparam("id"))
_LOAD_MANY = TABLES.where(games.c.id == any_(bindparam("ids", type_=ARRAY(Text))))
_LOAD_AS = {
    is_app_key: as_text(
        query.with_only_columns(
            func.json_build_array(
                *query.selected_columns, _LOAD.correlate(None).scalar_subquery(), type_=JSON
            )
        )
    ).columns(column("found"))
    for is_app_key, query in callers.CALLER.items()
}


_OF_A_MOVE = frozenset(MOVE_COLUMNS + KEPT_UNLESS_GIVEN)
_SAVE_MOVE = (
    text(f"SELECT {SAVE_MOVE}(:saved_id, :old_row_version, :change, :state, :logged_move, :logged_events)")
    .bindparams(*(bindparam(name, type_=JSON) for name in ("change", "state", "logged_events")))
    .columns(column("saved"))
)


_IS_RETIMED = (games.c.turn_player_id == bindparam("retimed_id", type_=Text)) & games.c.deadline.is_not(None)
_STAMP = (
    update(games)
    .where(games.c.id == bindparam("stamped_id"))
    .values(
        # So that a move which read the game before this reads it again.
        row_version=games.c.row_version + 1,
        changed_at=CHANGED_NOW,
        wake_at=case((_IS_RETIMED, bindparam("now")), else_=games.c.wake_at),
    )
)


def decode(stored: list[Any]) -> Table:
    """From a value of `TABLES`."""
    setup, seating, state, people, now, stretches = stored[:6]
    clock, plain = stored[6:11], stored[11:]
    setup = codec.decode_setup(setup)
    seats, departed = codec.decode_seating(seating)
    fields = dict(zip(_PLAIN, plain, strict=True))
    for name in _TIMES:
        fields[name] = _time(fields[name])
    return Table(
        setup=setup,
        seats=seats,
        departed=departed,
        clock=clock[0] and _decode_clock(*clock),
        outages=uptime.outages_in(*stretches) if stretches and stretches[1] else (),
        game=state and codec.decode_game(state, setup, seats),
        people={player_id: Person(*person) for player_id, person in (people or {}).items()},
        now=datetime.fromisoformat(now),
        **fields,
    )


def _decode_clock(
    began_at: str, deadline: str | None, reminded: bool, credited_at: str | None, pauses: Json | None
) -> Clock:
    return Clock(
        datetime.fromisoformat(began_at),
        _time(deadline),
        reminded,
        _time(credited_at),
        Schedule.from_dict(pauses),
    )


def _encode_clock(clock: Clock | None) -> tuple[Any, ...]:
    return (*clock[:-1], clock.schedule.to_dict() if any(clock.schedule) else None) if clock else _NO_CLOCK


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None


def load_all(connection: Connection, query: Executable, parameters: Json | None = None) -> list[Table]:
    """`query` is `TABLES`, narrowed."""
    return [decode(stored) for stored in connection.scalars(query, parameters)]


def load(connection: Connection, game_id: str) -> Table | None:
    return next(iter(load_all(connection, _LOAD, {"id": game_id})), None)


def load_many(connection: Connection, game_ids: Collection[str]) -> list[Table]:
    return load_all(connection, _LOAD_MANY, {"ids": list(game_ids)}) if game_ids else []


def listed(page: Select[Any], newest_first: bool = False) -> Select[Any]:
    """For `load_all`. `page` gives a time and a game's id for each game, and the result is in their order."""
    time, game_id = page.subquery().c
    order = (time.desc(), game_id.desc()) if newest_first else (time, game_id)
    return TABLES.join(game_id.table, game_id == games.c.id).order_by(*order)


def load_listed(connection: Connection, page: Select[Any], newest_first: bool = False) -> list[Table]:
    return load_all(connection, listed(page, newest_first))


def load_people(connection: Connection, player_ids: list[str]) -> dict[str, Person]:
    rows = connection.execute(select(players.c.id, *_PERSON).where(is_among(players.c.id, player_ids)))
    return {player_id: Person(*person) for player_id, *person in rows}


def load_by_invite(connection: Connection, invite: str) -> Table | None:
    found = load_all(connection, TABLES.where(games.c.invite == invite))
    return max(found, key=lambda table: table.created_at, default=None)


def load_as(
    connection: Connection, credential: Credential, game_id: str
) -> tuple[Caller | None, Table | None]:
    """Who is asking, and the game, in one round trip."""
    parameters = callers.parameters(credential) | {"id": game_id}
    found = connection.scalar(_LOAD_AS[credential.is_app_key], parameters)
    if found is None:
        return None, None
    *caller, stored = found
    return Caller(*caller), stored and decode(stored)


def save(connection: Connection, before: Table, after: Table, events: Sequence[Event]) -> bool:
    """Write what has changed, and the events, in one statement. False if someone else has saved since `before`."""
    clock = dict(zip(_CLOCK, _encode_clock(after.clock), strict=True))
    changes = _changes(before, after, clock)
    parameters: Json = {
        "saved_id": after.id,
        "old_row_version": before.row_version,
        "logged_events": codec.encode_events(events),
        "logged_move": next((event.move for event in events if isinstance(event, CardPlayed)), None),
    }
    if parameters["logged_move"] and _OF_A_MOVE.issuperset(changes):
        return _save_move(connection, parameters, clock | _turn_columns(after) | changes)
    parameters |= {f"new_{name}": value for name, value in changes.items()}
    return connection.execute(_save(tuple(changes), bool(events)), parameters).rowcount == 1


def _save_move(connection: Connection, parameters: Json, columns: Json) -> bool:
    parameters["state"] = columns.pop("state")
    parameters["change"] = {name: value for name, value in columns.items() if value is not None}
    saved: bool = connection.scalar(_SAVE_MOVE, parameters)
    # To SQLAlchemy it was a read.
    durability.note_statement(saved, committed=not connection.info.get("in_transaction"))
    return saved


def _turn_columns(table: Table) -> Json:
    """Those of `MOVE_COLUMNS` that a move may leave as they were. The function writes them all the same."""
    return {
        "updated_at": table.updated_at,
        "wake_at": table.wake_at,
        "think_at": table.think_at,
        "think_for": table.think_for,
    }


def annotate(connection: Connection, game_id: str, **columns: Any) -> None:
    """Write what no move depends on, so that it needs no new `row_version`."""
    connection.execute(update(games).filter_by(id=game_id).values(columns))


def stamp(connection: Connection, game_ids: Collection[str], retimed_id: str | None) -> None:
    """Their views have changed. The worker is to look at those that await `retimed_id`.

    Row by row and in order, so that two players who share games cannot deadlock.
    """
    if game_ids:
        values = {"retimed_id": retimed_id, "now": database_time(connection)}
        connection.execute(_STAMP, [values | {"stamped_id": it} for it in sorted(game_ids)])


def lapsing(connection: Connection) -> list[tuple[str, str]]:
    """The id and the creator of each invitation that needs its creator's presence. Each lasts only minutes."""
    query = select(games.c.id, games.c.setup["host_id"].as_string()).where(games.c.offered_until > func.now())
    return list(connection.execute(query).tuples())


def extend_offer(connection: Connection, game_id: str, until: datetime) -> None:
    """Does nothing if it has lapsed, or been answered."""
    running = (games.c.id == game_id, games.c.offered_until > func.now())
    connection.execute(update(games).where(*running).values(offered_until=until))


def behind(connection: Connection, known: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    """Of these pairs of a game's id and a `row_version`, those whose game has been saved since."""
    lowest = dict(sorted(known, reverse=True))
    is_later = games.c.row_version > cast(looked_up(lowest, games.c.id), Integer)
    rows = connection.execute(
        select(games.c.id, games.c.row_version).where(is_among(games.c.id, lowest), is_later)
    )
    versions = dict(rows.tuples().all())
    return [(game_id, version) for game_id, version in known if versions.get(game_id, 0) > version]


def _changes(before: Table, after: Table, clock: Json) -> Json:
    """The columns that differ; all of them for a new table. `clock` is the later one's, encoded."""
    is_new = not before.is_stored
    changes = {
        name: getattr(after, name)
        for name in _PLAIN
        if is_new or getattr(after, name) != getattr(before, name)
    }
    if is_new or after.clock != before.clock:
        fields = zip(_CLOCK, before.clock or _NO_CLOCK, after.clock or _NO_CLOCK, strict=True)
        changes |= {name: clock[name] for name, old, new in fields if is_new or new != old}
    if is_new or after.setup != before.setup:
        changes["setup"] = codec.encode_setup(after.setup)
    if is_new or (after.seats, after.departed) != (before.seats, before.departed):
        changes["seating"] = codec.encode_seating(after.seats, after.departed)
        changes["player_ids"] = after.player_ids + [it.player_id for it in after.reservations.values()]
    if "think_at" in changes:
        changes["think_for"] = after.think_for
    if after.game and (after.game != before.game or after.status != before.status):
        changes["state"] = codec.encode_game(after.game)
        changes["turn_player_id"] = after.to_play.player_id
        changes["turn_app_id"] = after.turn_app_id
    return changes


@cache
def _save(columns: tuple[str, ...], with_events: bool) -> Executable:
    values: Json = {name: bindparam(f"new_{name}", type_=games.c[name].type) for name in columns}
    if not _NOT_IN_A_VIEW.issuperset(columns):
        values["changed_at"] = CHANGED_NOW
    unchanged = (games.c.id == bindparam("saved_id")) & (games.c.row_version == bindparam("old_row_version"))
    write = insert(games).values(values) if "id" in columns else update(games).where(unchanged).values(values)
    if not with_events:
        return write
    saved = write.returning(games.c.id, games.c.version, games.c.updated_at).cte("saved")
    entry = select(saved, bindparam("logged_move", type_=Integer), bindparam("logged_events", type_=JSON))
    return (
        insert(event_log)
        .from_select(["game_id", "version", "at", "first_move", "events"], entry)
        .execution_options(preserve_rowcount=True)
    )
