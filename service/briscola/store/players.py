"""Accounts."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from briscola.store.database import Session
from briscola.store.query import Query, named
from briscola.store.schema import players
from briscola.store.table import Person


class Player(NamedTuple):
    id: str
    name: str
    app_id: str | None
    app_user: str | None
    pool: str
    created_at: datetime


_THIS_ONE = (players.c.id == bindparam("player_id")) & players.c.erased_at.is_(None)
_COLUMNS = [players.c[name] for name in Player._fields]

_ADD = Query(
    insert(players)
    .values(named("id", "name", "app_id", "app_user", "pool"))
    .on_conflict_do_nothing(index_elements=["app_id", "app_user"])
)
_GET = Query(select(*_COLUMNS).where(_THIS_ONE))
_RENAME = Query(update(players).where(_THIS_ONE).values(named("name")))
_LOCK = Query("""
    SELECT name, app_id, app_user,
           ARRAY(SELECT owner_id FROM webhooks WHERE owner_id IN (p.id, p.app_id) AND disabled_at IS NULL)
    FROM players p WHERE id = :player_id AND erased_at IS NULL FOR NO KEY UPDATE
""")
_ERASE = Query("""
    WITH no_tokens AS (DELETE FROM tokens WHERE player_id = :player_id),
         no_keys AS (DELETE FROM idempotency_keys WHERE player_id = :player_id),
         off_the_board AS (UPDATE ratings SET pool = NULL WHERE player_id = :player_id)
    UPDATE players SET name = :name, app_user = NULL, erased_at = now() WHERE id = :player_id
""")


def add(
    session: Session, player_id: str, name: str, app_id: str | None, app_user: str | None, pool: str
) -> None:
    """Does nothing if the app has this user already."""
    session.run(_ADD, id=player_id, name=name, app_id=app_id, app_user=app_user, pool=pool)


def get(session: Session, player_id: str) -> Player | None:
    row = session.one(_GET, player_id=player_id)
    return None if row is None else Player(*row)


def rename(session: Session, player_id: str, name: str) -> None:
    session.run(_RENAME, player_id=player_id, name=name)


def lock(session: Session, player_id: str) -> Person | None:
    """Hold the account until the transaction ends. None if it has been erased."""
    row = session.one(_LOCK, player_id=player_id)
    return None if row is None else Person(*row)


def erase(session: Session, player_id: str, name: str) -> None:
    session.run(_ERASE, player_id=player_id, name=name)
