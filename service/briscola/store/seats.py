"""Who sits where: a player's games, and the inboxes. Each list is one query."""

from datetime import datetime
from typing import TypeAlias

from briscola.store.database import Session
from briscola.store.games import COLUMNS, NO_DEADLINE, from_row
from briscola.store.query import Query
from briscola.store.table import Status, Table

Position: TypeAlias = tuple[datetime, str]
FIRST: Position = (datetime.fromisoformat("0001-01-02T00:00Z"), "")
LAST: Position = (NO_DEADLINE, "")

_SYNC = Query("""
    WITH gone AS (DELETE FROM seats WHERE game_id = :game_id AND player_id <> ALL(CAST(:player_ids AS text[])))
    INSERT INTO seats (game_id, player_id, status, created_at)
    SELECT :game_id, unnest(CAST(:player_ids AS text[])), :status, :created_at
    ON CONFLICT (game_id, player_id) DO UPDATE SET status = excluded.status WHERE seats.status <> excluded.status
""")
_NEWEST = f"""
    SELECT {COLUMNS} FROM (
        SELECT game_id, created_at FROM seats
        WHERE player_id = :player_id {{status}} AND (created_at, game_id) < (:at, :id)
        ORDER BY created_at DESC, game_id DESC LIMIT :limit
    ) s JOIN games g ON g.id = s.game_id ORDER BY s.created_at DESC, s.game_id DESC"""
_ANY_STATUS = Query(_NEWEST.format(status=""))
_ONE_STATUS = Query(_NEWEST.format(status="AND status = :status"))
_PLAYER_INBOX = Query(f"""
    SELECT {COLUMNS} FROM (
        SELECT g.*, coalesce(g.deadline, :no_deadline) AS inbox_at FROM seats s JOIN games g ON g.id = s.game_id
        WHERE s.player_id = :owner_id AND s.status = 'playing' AND g.turn_player_id = :owner_id
          AND (coalesce(g.deadline, :no_deadline), g.id) > (:at, :id)
        ORDER BY inbox_at, g.id LIMIT :limit
    ) g ORDER BY g.inbox_at, g.id
""")
_APP_INBOX = Query(f"""
    SELECT {COLUMNS} FROM games g
    WHERE g.turn_app_id = :owner_id AND (g.app_inbox_at, g.id) > (:at, :id)
    ORDER BY g.app_inbox_at, g.id LIMIT :limit
""")
_OPEN = "FROM seats WHERE player_id = :player_id AND status IN ('waiting', 'playing')"
_OPEN_IDS = Query(f"""
    SELECT game_id {_OPEN} UNION
    SELECT successor.id FROM seats s JOIN games g ON g.id = s.game_id
        JOIN games successor ON successor.id = g.rematch_id
    WHERE s.player_id = :player_id AND s.status = 'finished' AND successor.status = 'waiting'
""")
_OPEN_COUNT = Query(f"SELECT count(*) {_OPEN}")


def sync(session: Session, table: Table) -> None:
    session.run(
        _SYNC, game_id=table.id, player_ids=table.player_ids, status=table.status, created_at=table.created_at
    )


def newest(
    session: Session, player_id: str, status: Status | None, before: Position, limit: int
) -> list[Table]:
    query = _ONE_STATUS if status else _ANY_STATUS
    rows = session.all(query, player_id=player_id, status=status, at=before[0], id=before[1], limit=limit)
    return [from_row(row) for row in rows]


def inbox(session: Session, owner_id: str, whole_app: bool, after: Position, limit: int) -> list[Table]:
    """The games that await a player's card, or that of any of an app's users, nearest deadline first."""
    query = _APP_INBOX if whole_app else _PLAYER_INBOX
    rows = session.all(
        query, owner_id=owner_id, no_deadline=NO_DEADLINE, at=after[0], id=after[1], limit=limit
    )
    return [from_row(row) for row in rows]


def open_game_ids(session: Session, player_id: str) -> set[str]:
    """Also the waiting rematches, in which a seat may be kept for this player."""
    return {game_id for (game_id,) in session.all(_OPEN_IDS, player_id=player_id)}


def count_open_games(session: Session, player_id: str) -> int:
    return int(session.value(_OPEN_COUNT, player_id=player_id))
