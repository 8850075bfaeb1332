"""Deleting what nobody needs any more, a small batch at a time."""

from datetime import timedelta

from briscola.store import idempotency
from briscola.store.database import Session
from briscola.store.query import Query

BATCH = 500
DELIVERIES_KEPT_FOR = timedelta(days=7)


def _old_rows(table: str, column: str, condition: str = "TRUE") -> Query:
    return Query(f"""
        DELETE FROM {table} WHERE ctid = ANY(ARRAY(
            SELECT ctid FROM {table} WHERE {column} < now() - :age AND {condition}
            ORDER BY {column} LIMIT {BATCH} FOR UPDATE SKIP LOCKED))
    """)


_CHORES = (
    (_old_rows("idempotency_keys", "created_at"), idempotency.KEPT_FOR),
    (_old_rows("deliveries", "created_at", "(due_at IS NULL OR error IS NOT NULL)"), DELIVERIES_KEPT_FOR),
    (_old_rows("lobby", "fresh_until"), timedelta()),
    (_old_rows("allowances", "full_at"), timedelta()),
)
_DROP_GAME = Query("""
    WITH dropped AS (DELETE FROM games WHERE id = :game_id AND status = 'cancelled' RETURNING id)
    DELETE FROM log WHERE game_id IN (SELECT id FROM dropped)
""")


def prune(session: Session) -> bool:
    """One batch of each kind. True if more may be left."""
    return BATCH in [session.run(query, age=age) for query, age in _CHORES]


def drop_cancelled_game(session: Session, game_id: str) -> None:
    session.run(_DROP_GAME, game_id=game_id)
