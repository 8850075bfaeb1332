"""Games that need the worker. A claim is a lease: if its holder dies or fails, the game comes back."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from briscola.db import locks
from briscola.db.expressions import batch
from briscola.db.queries.uptime import LAST_ALIVE
from briscola.db.tables.coach import reviews
from briscola.db.tables.games import games
from briscola.db.tables.matchmaking import matchmaking_checks
from briscola.db.tables.notify import deliveries
from briscola.db.tables.tournaments import tournaments

_BOT_TURNS_SEEN = 10_000
_QUEUES = {
    "deadlines": games.c.wake_at,
    "bots": games.c.think_at,
    "deliveries": deliveries.c.due_at,
    "matchmaking": matchmaking_checks.c.due_at,
    "reviews": reviews.c.due_at,
    "tournaments": tournaments.c.wake_at,
}


class BotTurn(NamedTuple):
    game_id: str
    player_id: str
    watched: bool
    since: datetime


def claim_clocks(connection: Connection, limit: int, lease: timedelta) -> list[str]:
    """Games whose reminder, deadline or expiry has come, and since when the service has been able to take a move."""
    has_come = (games.c.wake_at <= func.now(), games.c.wake_at <= LAST_ALIVE)
    if connection.scalar(select(games.c.id).where(*has_come).order_by(games.c.wake_at).limit(1)) is None:
        return []  # across shards, even a write that finds nothing is a commit on every node
    due = batch(games.c.wake_at, limit, *has_come)
    with locks.batch_of(connection, games.name):
        return list(
            connection.scalars(
                update(games).where(due).values(wake_at=func.now() + lease).returning(games.c.id)
            )
        )


def bot_turns(connection: Connection) -> list[BotTurn]:
    """The longest waiting turn of each player, among their watched games and among their others."""
    due = select(*games.c["id", "think_for", "watched", "think_at"]).where(games.c.think_at <= func.now())
    queue = due.order_by(games.c.think_at).limit(_BOT_TURNS_SEEN).subquery()
    group = (queue.c.think_for, queue.c.watched)
    return [
        BotTurn(*row)
        for row in connection.execute(select(queue).distinct(*group).order_by(*group, queue.c.think_at))
    ]


def claim_bot_turn(connection: Connection, game_id: str, lease: timedelta) -> bool:
    still_due = (games.c.id == game_id, games.c.think_at <= func.now())
    return (
        connection.execute(update(games).where(*still_due).values(think_at=func.now() + lease)).rowcount == 1
    )


def overdue_seconds(connection: Connection) -> dict[str, float]:
    """For each kind of work, how long its oldest due item has been waiting for a worker."""
    ages = (func.now() - select(func.min(column)).scalar_subquery() for column in _QUEUES.values())
    row = connection.execute(select(*ages)).one()
    return {
        kind: max(late.total_seconds(), 0.0) if late else 0.0 for kind, late in zip(_QUEUES, row, strict=True)
    }
