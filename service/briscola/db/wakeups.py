"""Wakeups: what one process tells the others through NOTIFY. Each is only a hint to look again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import orjson
from sqlalchemy import JSON, Connection, bindparam, func, select

WAITERS_CHANNEL = "briscola_waiters"
BOTS_CHANNEL = "briscola_bots"
DELIVERIES_CHANNEL = "briscola_deliveries"
MATCHMAKING_CHANNEL = "briscola_matchmaking"

# JSON, since the driver is slow to quote a long text in an array.
_BATCH = func.json_array_elements(bindparam("batches", type_=JSON), type_=JSON).column_valued("batch")
_SEND = select(func.pg_notify(_BATCH[0].as_string(), _BATCH[1].as_string()))


class Wakeup(NamedTuple):
    """Enough for a waiter to know whether a change concerns it."""

    topic: str  # a subject, a colon and a name, such as `game:` and a game's id
    type: str = "changed"
    payload: Mapping[str, Any] = MappingProxyType({})

    def encode(self) -> str:
        return f"{self.topic} {self.type} {orjson.dumps(dict(self.payload)).decode()}"

    @classmethod
    def decode(cls, message: str) -> Self:
        topic, kind, payload = message.split(" ", 2)
        return cls(topic, kind, orjson.loads(payload))


def topic_in(message: str) -> str:
    return message.partition(" ")[0]


def collect(connection: Connection) -> list[tuple[str, str]]:
    """Start the list of what this use case has to tell."""
    pending: list[tuple[str, str]] = []
    connection.info["wakeups"] = pending
    return pending


def publish(connection: Connection, *wakeups: Wakeup) -> None:
    """Tell every replica's waiters. It is sent when the use case is over, and so after its commit."""
    connection.info["wakeups"] += [(WAITERS_CHANNEL, it.encode()) for it in wakeups]


def wake_workers(connection: Connection, channel: str) -> None:
    connection.info["wakeups"].append((channel, ""))


@contextmanager
def dropped_on_failure(connection: Connection) -> Iterator[None]:
    pending = connection.info["wakeups"]
    committed = len(pending)
    try:
        yield
    except BaseException:
        del pending[committed:]
        raise


def send(connection: Connection, batches: list[tuple[str, str]]) -> None:
    connection.execute(_SEND, {"batches": batches})


def game_topic(game_id: str) -> str:
    return f"game:{game_id}"


def player_topic(player_id: str) -> str:
    return f"player:{player_id}"


def app_topic(app_id: str) -> str:
    return f"app:{app_id}"
