"""Reading a game's log."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select

from briscola.engine.events import CardPlayed, Event
from briscola.store.codec import decode_event
from briscola.store.database import Session
from briscola.store.query import Query, sql
from briscola.store.schema import log


class Logged(NamedTuple):
    number: int
    at: datetime
    event: Event


_BETWEEN = Query(
    select(log.c.version, log.c.at, log.c.events)
    .where(log.c.game_id == bindparam("game_id"), log.c.version > bindparam("after"))
    .order_by(log.c.version)
    .limit(bindparam("rows"))
)
# Backwards, because a repeated move is nearly always a recent one.
_WITH_MOVE = Query(
    select(log.c.events)
    .where(log.c.game_id == bindparam("game_id"), log.c.first_move <= bindparam("number"))
    .order_by(log.c.version.desc())
    .limit(sql("1"))
)


def between(session: Session, game_id: str, after: int, last: int) -> list[Logged]:
    """The events numbered from `after + 1` to `last`."""
    if last <= after:
        return []
    return [
        Logged(number, at, decode_event(stored))
        for version, at, events in session.all(_BETWEEN, game_id=game_id, after=after, rows=last - after)
        for number, stored in enumerate(events, version - len(events) + 1)
        if after < number <= last
    ]


def move(session: Session, game_id: str, number: int) -> CardPlayed | None:
    events = map(decode_event, session.value(_WITH_MOVE, game_id=game_id, number=number) or ())
    return next((event for event in events if isinstance(event, CardPlayed) and event.move == number), None)
