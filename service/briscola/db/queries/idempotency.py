"""Idempotency keys. The caller holds the player's lock, so repeats of one request take turns."""

from datetime import timedelta

from sqlalchemy import Connection, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from briscola.db.tables.games import closed_games
from briscola.db.tables.games import idempotency_keys as keys
from briscola.errors import DatabaseUnavailable

KEPT_FOR = timedelta(hours=24)
_IN_DOUBT_FOR = timedelta(hours=1)


def recall(connection: Connection, caller_id: str, key: str) -> tuple[bytes, str] | None:
    """The fingerprint of the request that used this key, and its game's id."""
    query = select(keys.c.fingerprint, keys.c.game_id).filter_by(caller_id=caller_id, key=key)
    row = connection.execute(query.where(keys.c.created_at > func.now() - KEPT_FOR)).first()
    return None if row is None else (row.fingerprint, row.game_id)


def remember(connection: Connection, caller_id: str, key: str, fingerprint: bytes, game_id: str) -> None:
    """Fails if the key is in use. On a cluster, a crash can end the lock before the first request's commit."""
    values = {"fingerprint": fingerprint, "game_id": game_id, "created_at": func.now()}
    row = insert(keys).values(caller_id=caller_id, key=key, **values)
    storing = row.on_conflict_do_update(
        index_elements=["caller_id", "key"],
        set_={name: row.excluded[name] for name in values},
        where=row.excluded.created_at - keys.c.created_at >= KEPT_FOR,
    )
    if connection.scalar(storing.returning(keys.c.key)) is None:
        raise DatabaseUnavailable("An earlier request with this Idempotency-Key is still being committed.")


def release(connection: Connection, caller_id: str, key: str, game_id: str) -> None:
    """Its game is not there. Free the key, unless that may be because the game's node has yet to commit it."""
    has_gone = exists().where(closed_games.c.game_id == game_id) | (
        keys.c.created_at < func.now() - _IN_DOUBT_FOR
    )
    connection.execute(delete(keys).filter_by(caller_id=caller_id, key=key).where(has_gone))


def forget(connection: Connection, caller_id: str) -> None:
    connection.execute(delete(keys).filter_by(caller_id=caller_id))
