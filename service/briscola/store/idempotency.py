"""Idempotency keys. The caller holds the player's lock, so repeats of one request take turns."""

from datetime import timedelta

from sqlalchemy import Interval, bindparam, func, select
from sqlalchemy.dialects.postgresql import insert

from briscola.store.database import Session
from briscola.store.query import Query, named
from briscola.store.schema import idempotency_keys as keys

KEPT_FOR = timedelta(hours=24)

_RECALL = Query(
    select(keys.c.fingerprint, keys.c.game_id).where(
        keys.c.player_id == bindparam("player_id"),
        keys.c.key == bindparam("key"),
        keys.c.created_at > func.now() - bindparam("kept_for", type_=Interval),
    )
)
_REMEMBER = Query(
    insert(keys)
    .values(named("player_id", "key", "fingerprint", "game_id"))
    .on_conflict_do_update(
        index_elements=["player_id", "key"], set_=named("fingerprint", "game_id") | {"created_at": func.now()}
    )
)


def recall(session: Session, player_id: str, key: str) -> tuple[bytes, str] | None:
    """The fingerprint of the request that used this key, and its game's id."""
    row = session.one(_RECALL, player_id=player_id, key=key, kept_for=KEPT_FOR)
    return None if row is None else (row[0], row[1])


def remember(session: Session, player_id: str, key: str, fingerprint: bytes, game_id: str) -> None:
    session.run(_REMEMBER, player_id=player_id, key=key, fingerprint=fingerprint, game_id=game_id)
