"""Webhooks, one for each player or app."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, null, select, update
from sqlalchemy.dialects.postgresql import insert

from briscola.store.database import Session
from briscola.store.query import Query, named
from briscola.store.schema import deliveries, webhooks


class Webhook(NamedTuple):
    url: str
    secret: str
    disabled_at: datetime | None


_OWN = webhooks.c.owner_id == bindparam("owner_id")
_COLUMNS = [webhooks.c[name] for name in Webhook._fields]

_PUT = Query(
    insert(webhooks)
    .values(named("owner_id", "url", "secret"))
    .on_conflict_do_update(index_elements=["owner_id"], set_=named("url") | {"disabled_at": null()})
    .returning(*_COLUMNS)
)
_GET = Query(select(*_COLUMNS).where(_OWN))
_DISABLE = Query(
    update(webhooks).where(_OWN, webhooks.c.url == bindparam("gone")).values(disabled_at=func.now())
)
_REMOVE = Query(
    delete(webhooks)
    .where(_OWN)
    .add_cte(delete(deliveries).where(deliveries.c.owner_id == bindparam("owner_id")).cte("no_deliveries"))
)


def put(session: Session, owner_id: str, url: str, secret: str) -> Webhook:
    """An existing webhook keeps its secret, so that repeating the call changes nothing."""
    (row,) = session.all(_PUT, owner_id=owner_id, url=url, secret=secret)
    return Webhook(*row)


def get(session: Session, owner_id: str) -> Webhook | None:
    row = session.one(_GET, owner_id=owner_id)
    return None if row is None else Webhook(*row)


def disable(session: Session, owner_id: str, url: str) -> None:
    session.run(_DISABLE, owner_id=owner_id, gone=url)


def remove(session: Session, owner_id: str) -> None:
    session.run(_REMOVE, owner_id=owner_id)
