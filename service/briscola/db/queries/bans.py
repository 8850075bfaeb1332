"""Bans. A banned player keeps their tokens, which open nothing, so that they can be told why and come back."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, update

from briscola.db.queries import account_locks
from briscola.db.queries.tokens import UNEXPIRED
from briscola.db.tables.accounts import players, tokens
from briscola.db.tables.ratings import ratings


class Ban(NamedTuple):
    player_id: str
    reason: str | None
    until: datetime | None
    has_ended: bool


_HAS_ENDED = players.c.banned_until <= func.now()
_BANS = select(*players.c["id", "ban_reason", "banned_until"], _HAS_ENDED.is_(True)).where(
    players.c.banned_at.is_not(None)
)


def of_player(connection: Connection, player_id: str) -> Ban | None:
    row = connection.execute(_BANS.where(players.c.id == player_id)).first()
    return None if row is None else Ban(*row)


def of_token(connection: Connection, digest: bytes) -> Ban | None:
    row = connection.execute(_BANS.join(tokens).where(tokens.c.digest == digest, UNEXPIRED)).first()
    return None if row is None else Ban(*row)


def ended(connection: Connection, limit: int) -> list[str]:
    """The players whose ban has had its time, and is yet to be lifted."""
    return list(connection.scalars(select(players.c.id).where(_HAS_ENDED).limit(limit)))


def impose(connection: Connection, player_id: str, reason: str | None, until: datetime | None) -> None:
    """Run it in a transaction, like the next three. A ban that stands keeps its reason, unless there is a new one."""
    account_locks.change(
        connection,
        player_id,
        update(players)
        .filter_by(erased_at=None)
        .values(
            banned_at=func.least(players.c.banned_at, func.now()),  # Citus allows no `now()` in COALESCE
            ban_reason=reason or players.c.ban_reason,
            banned_until=until,
        ),
    )
    hide_rating(connection, player_id)


def hide_rating(connection: Connection, player_id: str) -> None:
    if of_player(connection, player_id):
        connection.execute(update(ratings).filter_by(player_id=player_id).values(community=None))


def lift(connection: Connection, player_id: str, *conditions: ColumnElement[bool]) -> None:
    lifting = update(players).filter_by(erased_at=None).where(*conditions)
    lifting = lifting.values(banned_at=None, ban_reason=None, banned_until=None)
    community = account_locks.change(connection, player_id, lifting.returning(players.c.community)).scalar()
    if community is not None:
        connection.execute(update(ratings).filter_by(player_id=player_id).values(community=community))


def lift_if_ended(connection: Connection, player_id: str) -> None:
    lift(connection, player_id, _HAS_ENDED)
