"""Running totals of each player's finished games, in all and against each opponent."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.postgresql import insert

from briscola.db.expressions import as_text
from briscola.db.tables.ratings import stats

ANYONE = ""


class Totals(NamedTuple):
    played: int = 0
    won: int = 0
    drawn: int = 0
    deals: int = 0
    points: int = 0


_ROW = insert(stats)
_ADD = as_text(
    _ROW.on_conflict_do_update(
        index_elements=stats.primary_key.columns,
        set_={name: stats.c[name] + _ROW.excluded[name] for name in Totals._fields},
    )
)


def add(connection: Connection, seats: int, public: bool, results: Iterable[tuple[str, str, Totals]]) -> None:
    """Each result is a player's, against an opponent or ANYONE."""
    rows = [
        {
            "player_id": player_id,
            "opponent_id": opponent_id,
            "seats": seats,
            "public": public,
            **totals._asdict(),
        }
        for player_id, opponent_id, totals in sorted(results)  # so that two games cannot deadlock
    ]
    connection.execute(_ADD, rows)


def by_seats(
    connection: Connection, player_id: str, opponent_id: str, public_only: bool
) -> dict[int, Totals]:
    query = select(stats.c.seats, *(func.sum(stats.c[name]) for name in Totals._fields))
    query = query.filter_by(player_id=player_id, opponent_id=opponent_id).group_by(stats.c.seats)
    rows = connection.execute(query.where(stats.c.public) if public_only else query)
    return {seats: Totals(*map(int, sums)) for seats, *sums in rows}
