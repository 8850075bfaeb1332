"""Games that need the worker."""

from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, select, union_all

from briscola.db.queries.uptime import LAST_ALIVE
from briscola.db.queue import Queue
from briscola.db.tables.games import games
from briscola.models.table import PROGRAMS_SHARE

DEADLINES = Queue("deadlines", games.c.wake_at)
BOTS = Queue("bots", games.c.think_at)
# A deadline counts only once the service has been able to take a move since.
WAS_ALIVE = games.c.wake_at <= LAST_ALIVE

_BOT_TURNS_SEEN = 10_000


class BotTurn(NamedTuple):
    game_id: str
    player_id: str
    watched: bool
    since: datetime

    @property
    def is_of_programs(self) -> bool:
        return self.player_id.startswith(PROGRAMS_SHARE)


def bot_turns(connection: Connection) -> list[BotTurn]:
    """The longest waiting turn of each player, among their watched games and among their others."""
    return [BotTurn(*row) for row in connection.execute(_bot_turns())]


@cache
def _bot_turns() -> Select[Any]:
    due = select(*games.c["id", "think_for", "watched", "think_at"]).where(games.c.think_at <= func.now())
    oldest, of_programs = (
        due.order_by(games.c.think_at).limit(_BOT_TURNS_SEEN),
        games.c.think_for.startswith(PROGRAMS_SHARE),
    )
    # Apart, so that no backlog of one kind hides the other.
    queue = union_all(oldest.where(of_programs), oldest.where(~of_programs)).subquery()
    group = (queue.c.think_for, queue.c.watched)
    return select(queue).distinct(*group).order_by(*group, queue.c.think_at)


def is_game(game_id: str) -> ColumnElement[bool]:
    return games.c.id == game_id
