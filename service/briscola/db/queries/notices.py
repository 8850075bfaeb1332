"""The notices that stand. Rows are written in the order of their keys, so that two changes cannot deadlock."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Text,
    any_,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    update,
)

from briscola.db import locks
from briscola.db.expressions import is_among
from briscola.db.queries import activity
from briscola.db.queries.activity import Source
from briscola.db.queries.games import CHANGED_NOW
from briscola.db.queue import Queue, batch
from briscola.db.tables.notify import notices
from briscola.db.wakeups import Wakeup, player_topic, publish
from briscola.models import Json

QUEUE = Queue("notices", notices.c.due_at)
SOURCE = Source(notices.c.player_id, notices.c.id, notices.c.changed_at)


class Notice(NamedTuple):
    topic: str
    player_id: str
    id: str
    type: str
    key: str
    data: Json
    words: Json
    at: datetime

    @property
    def named_ids(self) -> list[str]:
        return sorted({name for value in self.words.values() if isinstance(value, list) for name in value})


_KEY = ("topic", "player_id", "id")
_BY_KEY = [notices.c[name] == bindparam(f"its_{name}") for name in _KEY]
_ADD = insert(notices).values(changed_at=CHANGED_NOW, due_at=CHANGED_NOW)
_CHANGE = update(notices).where(*_BY_KEY).values(changed_at=CHANGED_NOW)
_END = delete(notices).where(*_BY_KEY)
_NOTICES = select(*notices.c[Notice._fields])
_IS_THEIRS = notices.c.player_id == any_(bindparam("player_ids", type_=ARRAY(Text)))
_HAS_A_TYPE = notices.c.type == any_(bindparam("types", type_=ARRAY(Text)))
_OF_TOPIC = _NOTICES.where(notices.c.topic == bindparam("topic"))
_OF_PLAYERS = _OF_TOPIC.where(_IS_THEIRS)  # the index leads straight to their rows
_OF_PLAYERS_OR_TYPES = _OF_TOPIC.where(_IS_THEIRS | _HAS_A_TYPE)


def of_topic(
    connection: Connection, topic: str, types: Collection[str], player_ids: Collection[str]
) -> list[Notice]:
    """Those that have one of these types, and those that are for one of these players."""
    parameters = {"topic": topic, "types": list(types), "player_ids": list(player_ids)}
    rows = connection.execute(_OF_PLAYERS_OR_TYPES if types else _OF_PLAYERS, parameters)
    return [Notice(*row) for row in rows]


def of_player(
    connection: Connection, player_id: str, notice_ids: Collection[str] | None = None
) -> list[Notice]:
    """Oldest first."""
    chosen = [] if notice_ids is None else [is_among(notices.c.id, notice_ids)]
    return sorted(_read(connection, notices.c.player_id == player_id, *chosen), key=lambda it: (it.at, it.id))


def naming(connection: Connection, named_id: str) -> list[Notice]:
    return _read(connection, notices.c.named_ids.op("@>", is_comparison=True)(cast([named_id], ARRAY(Text))))


def over_cap(connection: Connection, player_ids: Collection[str], most: int) -> list[str]:
    counts = select(notices.c.player_id).where(is_among(notices.c.player_id, player_ids))
    return list(connection.scalars(counts.group_by(notices.c.player_id).having(func.count() > most)))


def with_keys(connection: Connection, keys: Collection[tuple[str, str]]) -> list[Notice]:
    """Each is a topic and an id."""
    if not keys:
        return []
    topics, notice_ids = zip(*keys, strict=True)
    return _read(connection, is_among(notices.c.topic, set(topics)), is_among(notices.c.id, notice_ids))


def add(connection: Connection, added: Sequence[Notice]) -> None:
    if added:
        connection.execute(_ADD, [it._asdict() | {"named_ids": it.named_ids} for it in added])
        _wake(connection, added)


def replace(connection: Connection, notice: Notice) -> bool:
    """False if it has ended meanwhile."""
    values = {"data": notice.data, "words": notice.words, "named_ids": notice.named_ids, "at": notice.at}
    _wake(connection, [notice])
    return connection.execute(_CHANGE, _key_of(notice) | values).rowcount == 1


def touch(connection: Connection, changed: Sequence[Notice]) -> None:
    """Their texts have changed."""
    if changed:
        connection.execute(_CHANGE, [_key_of(it) for it in _in_order(changed)])
        _wake(connection, changed)


def look_again_after(connection: Connection, kept: Sequence[Notice], age: timedelta) -> None:
    """It skips any that another change holds, since waiting could deadlock. Those come back when their lease ends."""
    if kept:
        chosen = (
            is_among(notices.c.topic, {it.topic for it in kept}),
            is_among(notices.c.id, [it.id for it in kept]),
        )
        moving = update(notices).where(batch(connection, notices.c.at, len(kept), *chosen))
        # In UTC, since Citus refuses to write a value that depends on both the row and the session's time zone.
        due_at = func.timezone("UTC", func.timezone("UTC", notices.c.at) + age)
        with locks.batch_of(connection, notices.name):
            connection.execute(moving.values(due_at=due_at))


def end(connection: Connection, ended: Iterable[Notice]) -> None:
    """Run it in a transaction."""
    if ended := _in_order(ended):
        connection.execute(_END, [_key_of(it) for it in ended])
        activity.record_each_closed(connection, [(it.id, it.player_id) for it in ended])
        _wake(connection, ended)


def remove_all(connection: Connection, player_id: str) -> None:
    if own := of_player(connection, player_id):
        connection.execute(_END, [_key_of(it) for it in _in_order(own)])


def _read(connection: Connection, *conditions: ColumnElement[bool]) -> list[Notice]:
    return [Notice(*row) for row in connection.execute(_NOTICES.where(*conditions))]


def _in_order(found: Iterable[Notice]) -> list[Notice]:
    return sorted(found, key=lambda it: it[:3])


def _key_of(notice: Notice) -> Json:
    return {f"its_{name}": value for name, value in zip(_KEY, notice, strict=False)}


def _wake(connection: Connection, changed: Iterable[Notice]) -> None:
    publish(connection, *(Wakeup(player_topic(it)) for it in {notice.player_id for notice in changed}))
