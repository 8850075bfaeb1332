"""When the service could take a move."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, literal, literal_column, select, update
from sqlalchemy.dialects.postgresql import insert

from briscola.clock import Pause
from briscola.db.tables.games import uptime

SHORTEST_OUTAGE = timedelta(seconds=3)
LAST_ALIVE = select(func.max(uptime.c.alive_at)).scalar_subquery()

# Not if it is in the future, as after a failover to a slower clock: it must then be pulled back.
_IS_RECORDED = select(LAST_ALIVE.between(func.now() - timedelta(seconds=0.5), func.now()))
_EXTEND = (
    update(uptime)
    .where(uptime.c.alive_at > func.now() - SHORTEST_OUTAGE)
    .where(uptime.c.started_at == select(func.max(uptime.c.started_at)).correlate(None).scalar_subquery())
    .values(alive_at=func.now())
)


def record_alive(connection: Connection) -> None:
    """However many processes call it, few write: on Citus, each write takes turns across the cluster."""
    if not connection.scalar(_IS_RECORDED) and not connection.execute(_EXTEND).rowcount:
        connection.execute(
            insert(uptime).values(started_at=func.now(), alive_at=func.now()).on_conflict_do_nothing()
        )


def around(since: ColumnElement[datetime]) -> ColumnElement[Any]:
    """The arguments of `outages_in`. They are read with every game, so each is one look at the index."""
    before = (
        select(uptime.c.alive_at).where(uptime.c.started_at <= since).order_by(uptime.c.started_at.desc())
    )
    later = select(func.json_build_array(*uptime.c["started_at", "alive_at"])).where(
        uptime.c.started_at > since
    )
    return func.json_build_array(
        before.limit(literal_column("1")).correlate_except(uptime).scalar_subquery(),
        func.array(later.correlate_except(uptime).scalar_subquery()),
    )


def outages_in(alive_at: str | None, restarts: list[list[str]]) -> tuple[Pause, ...]:
    """The gaps before each later stretch of uptime, oldest first."""
    outages, last = [], datetime.fromisoformat(alive_at) if alive_at else None
    for started_at, until in sorted(tuple(map(datetime.fromisoformat, it)) for it in restarts):
        if last and started_at - last >= SHORTEST_OUTAGE / 2:
            outages.append(Pause(last, started_at))
        last = max(last or until, until)
    return tuple(outages)


def outages_since(connection: Connection, since: datetime) -> tuple[Pause, ...]:
    return outages_in(*connection.execute(select(around(literal(since)))).scalar_one())


def last_alive(connection: Connection) -> datetime | None:
    alive_at: datetime | None = connection.scalar(select(LAST_ALIVE))
    return alive_at
