"""Rate limits, shared by all replicas: the generic cell rate algorithm, one row for each key."""

from datetime import timedelta

from briscola.config import Rate
from briscola.store.database import Session
from briscola.store.query import Query

_SPEND = Query("""
    INSERT INTO allowances AS a (key, full_at) VALUES (:key, clock_timestamp() + :cost)
    ON CONFLICT (key) DO UPDATE SET full_at = greatest(a.full_at, clock_timestamp()) + :cost
    WHERE a.full_at + :cost <= clock_timestamp() + :period
""")
_WAIT = Query("SELECT full_at + :cost - :period - clock_timestamp() FROM allowances WHERE key = :key")


def _terms(rate: Rate) -> dict[str, timedelta]:
    period = timedelta(seconds=rate.seconds)
    return {"cost": period // rate.allowed, "period": period}


def spend(session: Session, key: str, rate: Rate) -> bool:
    """Use up one, unless none is left."""
    return session.run(_SPEND, key=key, **_terms(rate)) == 1


def seconds_until_allowed(session: Session, key: str, rate: Rate) -> float:
    wait: timedelta | None = session.value(_WAIT, key=key, **_terms(rate))
    return max(wait.total_seconds(), 0.0) if wait else 0.0
