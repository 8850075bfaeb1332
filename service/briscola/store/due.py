"""Games that need the worker. A claim is a lease: if its holder dies or fails, the game comes back."""

from datetime import timedelta

from briscola.store.database import Session
from briscola.store.query import Query

_CLAIM = """
    UPDATE games SET {column} = now() + :lease WHERE id = ANY(ARRAY(
        SELECT id FROM games WHERE {column} <= now() ORDER BY {column} LIMIT :limit FOR NO KEY UPDATE SKIP LOCKED
    )) RETURNING id"""
_CLAIM_CLOCKS = Query(_CLAIM.format(column="wake_at"))
_CLAIM_BOT_TURNS = Query(_CLAIM.format(column="think_at"))
_OVERDUE = Query("""
    SELECT now() - (SELECT min(wake_at) FROM games), now() - (SELECT min(think_at) FROM games),
           now() - (SELECT min(due_at) FROM deliveries)
""")


def claim_clocks(session: Session, limit: int, lease: timedelta) -> list[str]:
    """Games whose reminder, deadline or expiry may have come."""
    return [game_id for (game_id,) in session.all(_CLAIM_CLOCKS, limit=limit, lease=lease)]


def claim_bot_turns(session: Session, limit: int, lease: timedelta) -> list[str]:
    """Games in which a thinking bot is to play, the longest waiting first."""
    return [game_id for (game_id,) in session.all(_CLAIM_BOT_TURNS, limit=limit, lease=lease)]


def overdue_seconds(session: Session) -> dict[str, float]:
    """For each kind of work, how long its oldest due item has been waiting for a worker."""
    (row,) = session.all(_OVERDUE)
    kinds = ("deadlines", "bots", "deliveries")
    return {
        kind: max(late.total_seconds(), 0.0) if late else 0.0 for kind, late in zip(kinds, row, strict=True)
    }
