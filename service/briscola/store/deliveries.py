"""The queue of webhook deliveries."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from briscola.store.codec import to_json
from briscola.store.database import Session
from briscola.store.news import DELIVERIES_CHANNEL
from briscola.store.query import Query


class Notice(NamedTuple):
    id: str
    owner_id: str
    type: str
    body: str


class Claimed(NamedTuple):
    id: str
    owner_id: str
    body: str
    attempts: int  # before this one
    late: timedelta
    url: str | None  # None if the webhook has since been removed or disabled
    secret: str | None


class Delivery(NamedTuple):
    id: str
    type: str
    attempts: int
    created_at: datetime
    attempted_at: datetime | None
    next_attempt_at: datetime | None
    http_status: int | None
    error: str | None


_QUEUE = Query("""
    INSERT INTO deliveries (id, owner_id, type, body, due_at, created_at)
    SELECT n ->> 0, n ->> 1, n ->> 2, n ->> 3, clock_timestamp(), clock_timestamp()
    FROM json_array_elements(:notices) n
""")
_CLAIM = Query("""
    UPDATE deliveries d SET due_at = now() + :lease FROM (
        SELECT id, owner_id, due_at FROM deliveries
        WHERE due_at <= now() AND owner_id <> ALL(CAST(:busy AS text[]))
        ORDER BY due_at LIMIT :limit FOR UPDATE SKIP LOCKED
    ) due LEFT JOIN webhooks w ON w.owner_id = due.owner_id AND w.disabled_at IS NULL
    WHERE d.id = due.id RETURNING d.id, d.owner_id, d.body, d.attempts, now() - due.due_at, w.url, w.secret
""")
_RECORD = Query("""
    UPDATE deliveries SET attempts = attempts + 1, attempted_at = now(), http_status = :http_status,
        error = :error, due_at = now() + CAST(:retry_in AS interval)
    WHERE id = :id AND attempts = :attempts
""")
_RETRY_NOW = Query("""
    UPDATE deliveries SET due_at = now() WHERE id IN (
        SELECT id FROM deliveries WHERE owner_id = :owner_id AND due_at > now()
            AND (attempts > 0 OR error IS NOT NULL)
        FOR UPDATE SKIP LOCKED)
""")
_SET_ASIDE = Query("""
    UPDATE deliveries SET due_at = now() + :pause, error = :error WHERE id = ANY(ARRAY(
        SELECT id FROM deliveries WHERE due_at <= now() AND owner_id = :owner_id
        ORDER BY due_at LIMIT 2000 FOR UPDATE SKIP LOCKED))
""")
_RECENT = Query("""
    SELECT id, type, attempts, created_at, attempted_at, due_at, http_status, error
    FROM deliveries WHERE owner_id = :owner_id ORDER BY created_at DESC LIMIT :limit
""")
_PENDING = Query("SELECT count(*) FROM deliveries WHERE owner_id = :owner_id AND due_at IS NOT NULL")


def queue(session: Session, notices: Sequence[Notice]) -> None:
    session.run(_QUEUE, notices=to_json(notices))
    session.announce(DELIVERIES_CHANNEL)


def claim(session: Session, busy: Collection[str], limit: int, lease: timedelta) -> list[Claimed]:
    """Take due deliveries, but none of the `busy` owners'. Unless recorded, each comes back after `lease`."""
    return [Claimed(*row) for row in session.all(_CLAIM, busy=list(busy), limit=limit, lease=lease)]


def record(
    session: Session, claimed: Claimed, http_status: int | None, error: str | None, retry_in: timedelta | None
) -> None:
    session.run(
        _RECORD,
        id=claimed.id,
        attempts=claimed.attempts,
        http_status=http_status,
        error=error,
        retry_in=retry_in,
    )


def set_aside(session: Session, owner_id: str, pause: timedelta, error: str) -> None:
    """Postpone a batch of an owner's due deliveries, which every claim would otherwise have to walk past."""
    session.run(_SET_ASIDE, owner_id=owner_id, pause=pause, error=error)


def retry_now(session: Session, owner_id: str) -> None:
    if session.run(_RETRY_NOW, owner_id=owner_id):
        session.announce(DELIVERIES_CHANNEL)


def recent(session: Session, owner_id: str, limit: int) -> list[Delivery]:
    return [Delivery(*row) for row in session.all(_RECENT, owner_id=owner_id, limit=limit)]


def count_pending(session: Session, owner_id: str) -> int:
    return int(session.value(_PENDING, owner_id=owner_id))
