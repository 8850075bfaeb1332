"""The order in which a list's finished games are exported.

Each list has its own time for a game, `exportable_at`, which may be long after the game ended. Times are not in
commit order, so whoever sets one holds the list's shared lock, and an export reads only as far as a time at which
nobody did. No game can then appear behind a record that has been exported.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, bindparam, select, tuple_, update

from briscola.db import locks
from briscola.db.expressions import is_among
from briscola.db.queries import games as game_queries
from briscola.db.queries.lists import listing_owner_ids
from briscola.db.tables.games import games, listings, seats
from briscola.models import Position, Table

_ADD = {
    table: update(table)
    .where(table.c.game_id == bindparam("finished_id"), table.c.exportable_at.is_(None))
    .values(exportable_at=bindparam("now"))
    for table in (seats, listings)
}


def add(connection: Connection, tables: Sequence[Table]) -> None:
    """Put these finished games at the end of their lists' exports, if they are not there. Run it in a transaction."""
    owners = {
        seats: {it for table in tables for it in table.player_ids},
        listings: {it for table in tables for it in listing_owner_ids(table)},
    }
    now = end_of(connection, set().union(*owners.values()))
    for rows, owner_ids in owners.items():
        for table in tables if owner_ids else ():
            connection.execute(_ADD[rows], {"finished_id": table.id, "now": now})


def end_of(connection: Connection, owner_ids: Collection[str]) -> datetime:
    """The `exportable_at` for what this transaction adds to these lists."""
    return locks.take(connection, (f"exports {it}" for it in owner_ids), shared=True)


def horizon(connection: Connection, owner_id: str) -> datetime:
    """Every game that this list will ever have up to this time is committed. Run it outside a transaction."""
    return locks.take(connection, [f"exports {owner_id}"])


def page(
    connection: Connection, owner_id: str, after: Position, until: datetime, limit: int
) -> list[tuple[Position, Table | None]]:
    """A table is None if it has just been pruned."""
    owner = _owner_column(owner_id)
    time, game_id = owner.table.c["exportable_at", "game_id"]
    query = select(time, game_id).where(owner == owner_id, tuple_(time, game_id) > after, time <= until)
    rows = connection.execute(query.order_by(time, game_id).limit(limit)).all()
    tables = {it.id: it for it in game_queries.load_many(connection, [row.game_id for row in rows])}
    return [((row.exportable_at, row.game_id), tables.get(row.game_id)) for row in rows]


def first_position(connection: Connection, owner_id: str, game_ids: Sequence[str]) -> Position | None:
    """Of the earliest of these games that is in the list's export."""
    owner = _owner_column(owner_id)
    time, game_id = owner.table.c["exportable_at", "game_id"]
    rows = connection.execute(select(time, game_id).where(owner == owner_id, is_among(game_id, game_ids)))
    return min(((at, name) for at, name in rows if at), default=None)


def finished_at(connection: Connection, time: datetime) -> list[str]:
    """The ids of the games that ended at this very microsecond."""
    return list(connection.scalars(select(games.c.id).filter_by(finished_at=time)))


def _owner_column(owner_id: str) -> Column[Any]:
    return listings.c.owner_id if owner_id.startswith("a_") else seats.c.player_id
