"""Ratings, and the order in which games were rated."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from briscola.store.codec import to_json
from briscola.store.database import Session
from briscola.store.games import COLUMNS, from_row
from briscola.store.query import Query
from briscola.store.table import Table


class Standing(NamedTuple):
    mu: float
    sigma: float
    rating: int
    settled: bool
    tallies: dict[str, list[int]]  # table size -> played, won, drawn


_STANDING = "r.mu, r.sigma, r.rating, r.settled, r.tallies"

# Rows are locked in the order of their ids, so that two games that end together cannot deadlock.
_LOCK = Query(f"""
    INSERT INTO ratings AS r (player_id, pool, mu, sigma, rating, settled, tallies)
    SELECT id, CASE WHEN erased_at IS NULL THEN pool END, :mu, :sigma, :rating, :settled, :tallies
    FROM players WHERE id = ANY(CAST(:player_ids AS text[])) ORDER BY id
    ON CONFLICT (player_id) DO UPDATE SET settled = r.settled RETURNING r.player_id, {_STANDING}
""")
_SAVE = Query("""
    UPDATE ratings r SET mu = n.mu, sigma = n.sigma, rating = n.rating, settled = n.settled, tallies = n.tallies
    FROM json_populate_recordset(CAST(NULL AS ratings), :standings) n WHERE r.player_id = n.player_id
""")
_MARK_RATED = Query("INSERT INTO rated_games (game_id) VALUES (:game_id)")
_GET = Query(f"SELECT {_STANDING} FROM ratings r WHERE r.player_id = :player_id")
_BOARD = Query(f"""
    SELECT p.id, p.name, {_STANDING} FROM ratings r JOIN players p ON p.id = r.player_id
    WHERE r.settled AND r.pool = :pool AND (r.rating, r.player_id) < (:rating, :id) AND p.erased_at IS NULL
    ORDER BY r.rating DESC, r.player_id DESC LIMIT :limit
""")
_LOCK_ALL = Query("LOCK TABLE ratings IN EXCLUSIVE MODE")
_LAST_RATED = Query("SELECT coalesce(max(number), 0) FROM rated_games")
_RATED_BETWEEN = Query(f"""
    SELECT r.number, {COLUMNS} FROM rated_games r JOIN games g ON g.id = r.game_id
    WHERE r.number > :after AND r.number <= :last ORDER BY r.number LIMIT 1000
""")


def lock(session: Session, player_ids: list[str], newcomer: Standing) -> dict[str, Standing]:
    """Hold these players' standings until the transaction ends."""
    start: dict[str, Any] = newcomer._asdict() | {"tallies": to_json(newcomer.tallies)}
    return {row[0]: Standing(*row[1:]) for row in session.all(_LOCK, player_ids=player_ids, **start)}


def save(session: Session, standings: Mapping[str, Standing]) -> None:
    rows = [{"player_id": player_id, **standing._asdict()} for player_id, standing in standings.items()]
    session.run(_SAVE, standings=to_json(rows))


def mark_rated(session: Session, game_id: str) -> None:
    session.run(_MARK_RATED, game_id=game_id)


def get(session: Session, player_id: str) -> Standing | None:
    row = session.one(_GET, player_id=player_id)
    return None if row is None else Standing(*row)


def board(session: Session, pool: str, below: tuple[int, str], limit: int) -> list[tuple[str, str, Standing]]:
    """Ids, names and standings, best first."""
    rows = session.all(_BOARD, pool=pool, rating=below[0], id=below[1], limit=limit)
    return [(row[0], row[1], Standing(*row[2:])) for row in rows]


def lock_all(session: Session) -> int:
    """Keep rated games from finishing until the transaction ends.

    Returns the number of the last one rated. No lower number can still be on its way to a commit.
    """
    session.run(_LOCK_ALL)
    return int(session.value(_LAST_RATED))


def rated_games(session: Session, after: int, last: int) -> Iterator[Table]:
    while rows := session.all(_RATED_BETWEEN, after=after, last=last):
        after = rows[-1][0]
        yield from (from_row(row[1:]) for row in rows)
