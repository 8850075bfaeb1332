"""When each thing in a player's activity last changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Select,
    Subquery,
    Text,
    bindparam,
    cast,
    delete,
    false,
    func,
    null,
    select,
    true,
    union_all,
)
from sqlalchemy.dialects.postgresql import insert

from briscola.db.expressions import as_text
from briscola.db.queries import lists
from briscola.db.queries.games import CHANGED_NOW
from briscola.db.queries.operator_log import LAST_RESTORE
from briscola.db.queries.uptime import LAST_ALIVE
from briscola.db.tables.base import Time
from briscola.db.tables.games import closed_games, games, invitations, seats
from briscola.db.tables.matchmaking import IS_OPEN, searches

KEPT_FOR = timedelta(days=30)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Change(NamedTuple):
    at: int  # in microseconds since 1970, like every time here
    id: str
    is_open: bool


class Changes(NamedTuple):
    changes: list[Change]  # oldest first
    alive_at: int  # the latest heartbeat that had been committed when they were read
    restored_at: int  # the latest restore, or 0


class Source(NamedTuple):
    """Rows of things that are open to a player. Once one is not, `record_closed` says when it last changed."""

    player_id: ColumnElement[str]
    id: ColumnElement[str]
    changed_at: ColumnElement[datetime]
    only: ColumnElement[bool] = true()


def looked_up_in(changed_at: Column[datetime], key: Column[str]) -> ColumnElement[datetime]:
    """For a source whose time is in the table that `key` refers to. Each row is then found by its key."""
    return select(changed_at).where(changed_at.table.c.id == key).correlate(key.table).scalar_subquery()


OF_GAMES = (
    Source(
        seats.c.player_id, seats.c.game_id, looked_up_in(games.c.changed_at, seats.c.game_id), lists.IS_OPEN
    ),
    Source(
        invitations.c.player_id,
        invitations.c.game_id,
        looked_up_in(games.c.changed_at, invitations.c.game_id),
    ),
    Source(searches.c.player_id, searches.c.id, searches.c.changed_at, IS_OPEN),
)
_CLOSED = Source(closed_games.c.player_id, closed_games.c.game_id, closed_games.c.changed_at)


def _microseconds(time: ColumnElement[datetime]) -> ColumnElement[int]:
    return cast(func.extract("epoch", time) * 1_000_000, BigInteger)


_ALIVE_AT = func.coalesce(_microseconds(LAST_ALIVE), 0)
_RESTORED_AT = func.coalesce(_microseconds(LAST_RESTORE), 0)
_LAST_ALIVE = select(_ALIVE_AT)
_ROW = insert(closed_games).values(
    game_id=bindparam("game_id"), player_id=bindparam("player_id"), changed_at=CHANGED_NOW
)
_RECORD = as_text(
    _ROW.on_conflict_do_update(
        index_elements=closed_games.primary_key.columns, set_={"changed_at": _ROW.excluded.changed_at}
    )
)


class Reader:
    """The two statements that read some sources. Every wait runs them, so build it only once."""

    def __init__(self, sources: Sequence[Source]) -> None:
        player_id = bindparam("player_id", type_=Text)
        times = {True: bindparam("open_since", type_=Time), False: bindparam("closed_since", type_=Time)}
        own = _changes(sources, player_id, times.__getitem__)
        # One statement, so that the heartbeat and the changes come from one snapshot.
        times_row = select(_ALIVE_AT, null(), null(), _RESTORED_AT)
        self._since = as_text(union_all(times_row, select(*own.c[Change._fields], null())))

        # A join, so that the index leads past the month of closed games that each player has before their horizon.
        pairs = func.json_each_text(bindparam("horizons", type_=JSON)).table_valued("key", "value")
        asked = (
            select(pairs.c.key, cast(pairs.c.value, Time).label("horizon"))
            .cte("asked")
            .prefix_with("MATERIALIZED")
        )
        many = _changes(sources, asked.c.key, lambda _: asked.c.horizon)
        self._checksums = select(many.c.player_id, func.sum(many.c.at)).group_by(many.c.player_id)

    def since(self, connection: Connection, player_id: str, at: int, closed_at: int) -> Changes:
        """What is open and changed after `at`, and what is not and changed after `closed_at`."""
        parameters = {"player_id": player_id, "open_since": _time_of(at), "closed_since": _time_of(closed_at)}
        rows = connection.execute(self._since, parameters).all()
        [(alive_at, _, _, restored_at)] = (row for row in rows if row[1] is None)
        return Changes(sorted(Change(*row[:3]) for row in rows if row[1]), alive_at, restored_at)

    def checksums(self, connection: Connection, horizons: Mapping[str, int]) -> dict[str, int]:
        """For each player, the sum of the times of their changes after their horizon."""
        times = {player_id: _time_of(at) for player_id, at in horizons.items()}
        rows = connection.execute(self._checksums, {"horizons": times})
        return {player_id: int(total) for player_id, total in rows}


def _changes(
    sources: Sequence[Source], player_id: ColumnElement[str], since: Callable[[bool], ColumnElement[datetime]]
) -> Subquery:
    """`since` takes whether a row is open."""

    def rows(source: Source, is_open: bool) -> Select[Any]:
        return select(
            _microseconds(source.changed_at).label("at"),
            source.id.label("id"),
            (true() if is_open else false()).label("is_open"),
            source.player_id.label("player_id"),
        ).where(source.player_id == player_id, source.only, source.changed_at > since(is_open))

    return union_all(*(rows(it, True) for it in sources), rows(_CLOSED, False)).subquery()


def record_closed(connection: Connection, closed_id: str, player_ids: Iterable[str]) -> None:
    record_each_closed(connection, [(closed_id, it) for it in player_ids])


def record_each_closed(connection: Connection, ids_and_players: Iterable[tuple[str, str]]) -> None:
    if rows := [{"game_id": key, "player_id": player_id} for key, player_id in sorted(set(ids_and_players))]:
        connection.execute(_RECORD, rows)


def alive_at(connection: Connection) -> int:
    return connection.execute(_LAST_ALIVE).scalar_one()


def lately_closed(connection: Connection, player_id: str, within: timedelta) -> set[str]:
    own = select(closed_games.c.game_id).filter_by(player_id=player_id)
    return set(connection.scalars(own.where(closed_games.c.changed_at > func.now() - within)))


def remove_all(connection: Connection, player_id: str) -> None:
    connection.execute(delete(closed_games).filter_by(player_id=player_id))


def _time_of(microseconds: int) -> datetime:
    return _EPOCH + timedelta(microseconds=microseconds)
