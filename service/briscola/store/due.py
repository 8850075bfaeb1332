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


def claim_clocks(session: Session, limit: int, lease: timedelta) -> list[str]:
    """Games whose reminder, deadline or expiry may have come."""
    return [game_id for (game_id,) in session.all(_CLAIM_CLOCKS, limit=limit, lease=lease)]


def claim_bot_turns(session: Session, limit: int, lease: timedelta) -> list[str]:
    """Games in which a thinking bot is to play, the longest waiting first."""
    return [game_id for (game_id,) in session.all(_CLAIM_BOT_TURNS, limit=limit, lease=lease)]
