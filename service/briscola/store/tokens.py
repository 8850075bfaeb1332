"""Players' tokens, of which only digests are kept."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, tuple_

from briscola.store.database import Session
from briscola.store.query import Query, named
from briscola.store.schema import Time, tokens
from briscola.store.seats import Position


class Token(NamedTuple):
    id: str
    label: str | None
    created_at: datetime


_COLUMNS = [tokens.c[name] for name in Token._fields]
_OWN = tokens.c.player_id == bindparam("player_id")

_ADD = Query(insert(tokens).values(named("digest", "id", "player_id", "label")).returning(*_COLUMNS))
_COUNT = Query(select(func.count()).where(_OWN))
_LIST = Query(
    select(*_COLUMNS)
    .where(
        _OWN, tuple_(tokens.c.created_at, tokens.c.id) > tuple_(bindparam("at", type_=Time), bindparam("id"))
    )
    .order_by(tokens.c.created_at, tokens.c.id)
    .limit(bindparam("limit"))
)
_REMOVE = Query(delete(tokens).where(_OWN, tokens.c.id == bindparam("id")))


def add(session: Session, player_id: str, token_id: str, digest: bytes, label: str | None) -> Token:
    (row,) = session.all(_ADD, digest=digest, id=token_id, player_id=player_id, label=label)
    return Token(*row)


def count(session: Session, player_id: str) -> int:
    return int(session.value(_COUNT, player_id=player_id))


def oldest(session: Session, player_id: str, after: Position, limit: int) -> list[Token]:
    return [
        Token(*row) for row in session.all(_LIST, player_id=player_id, at=after[0], id=after[1], limit=limit)
    ]


def remove(session: Session, player_id: str, token_id: str) -> bool:
    return session.run(_REMOVE, player_id=player_id, id=token_id) == 1
