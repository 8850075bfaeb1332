"""Apps: back ends that act for many users with one key."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from briscola.store.database import Session
from briscola.store.query import Query, named, sql
from briscola.store.schema import apps, players


class App(NamedTuple):
    id: str
    name: str
    shared: bool
    revoked: bool
    users: int
    created_at: datetime


_USERS = select(func.count()).where(players.c.app_id == apps.c.id, players.c.erased_at.is_(None))
_SELECT = select(
    apps.c.id,
    apps.c.name,
    apps.c.pool == sql("''"),
    apps.c.digest.is_(None),
    _USERS.scalar_subquery(),
    apps.c.created_at,
)

_ADD = Query(insert(apps).values(named("id", "name", "digest", "pool")).on_conflict_do_nothing())
_LIST = Query(_SELECT.order_by(apps.c.created_at))
_FIND = Query(_SELECT.where((apps.c.id == bindparam("word")) | (apps.c.name == bindparam("word"))))
_SET_KEY = Query(update(apps).where(apps.c.id == bindparam("app_id")).values(named("digest")))
_REVOKE = Query("""
    WITH users AS (SELECT id FROM players WHERE app_id = :app_id),
         no_tokens AS (DELETE FROM tokens WHERE player_id IN (SELECT id FROM users)),
         no_webhooks AS (DELETE FROM webhooks WHERE owner_id IN (SELECT id FROM users UNION SELECT :app_id))
    UPDATE apps SET digest = NULL WHERE id = :app_id
""")
_SET_POOL = Query("""
    WITH users AS (UPDATE players SET pool = :pool WHERE app_id = :app_id RETURNING id),
         board AS (UPDATE ratings SET pool = :pool WHERE pool IS NOT NULL AND player_id IN (SELECT id FROM users))
    UPDATE apps SET pool = :pool WHERE id = :app_id
""")


def add(session: Session, app_id: str, name: str, digest: bytes, pool: str) -> bool:
    """False if the name is taken."""
    return session.run(_ADD, id=app_id, name=name, digest=digest, pool=pool) == 1


def every(session: Session) -> list[App]:
    return [App(*row) for row in session.all(_LIST)]


def find(session: Session, id_or_name: str) -> App | None:
    row = session.one(_FIND, word=id_or_name)
    return None if row is None else App(*row)


def set_key(session: Session, app_id: str, digest: bytes) -> None:
    session.run(_SET_KEY, app_id=app_id, digest=digest)


def revoke(session: Session, app_id: str) -> None:
    """Also ends all that the key could have set up: its users' tokens, and the webhooks."""
    session.run(_REVOKE, app_id=app_id)


def set_pool(session: Session, app_id: str, pool: str) -> None:
    session.run(_SET_POOL, app_id=app_id, pool=pool)
