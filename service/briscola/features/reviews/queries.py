"""Reviews. One that is not finished is claimed under a lease, a deal at a time."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, update
from sqlalchemy.dialects.postgresql import insert

from briscola.db.expressions import is_among
from briscola.db.queue import Queue
from briscola.db.wakeups import Wakeup, publish, wake_workers
from briscola.features.reviews.tables import reviews
from briscola.models import Json

QUEUE = Queue("reviews", reviews.c.due_at, order=reviews.c.rank)
CHANNEL = "briscola_reviews"
# Each claim sends it further back, so neither a long match nor one that keeps failing holds up others.
ON_CLAIM: Json = {"also_set": {"rank": reviews.c.rank + 1}, "also_read": reviews.c["deals", "edition"]}


class Claimed(NamedTuple):
    game_id: str
    seat: int
    due_at: datetime
    deals: list[Json]
    edition: int


class Stored(NamedTuple):
    deals: list[Json]
    edition: int
    finished: bool


def topic(game_id: str, seat: int) -> str:
    """What those who wait for this review subscribe to."""
    return f"review:{game_id}:{seat}"


def load(connection: Connection, game_id: str, seat: int) -> Stored | None:
    found = select(reviews.c.deals, reviews.c.edition, reviews.c.due_at.is_(None)).where(_is(game_id, seat))
    row = connection.execute(found).first()
    return None if row is None else Stored(*row)


def finished(connection: Connection, keys: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    """Of these pairs of a game's id and a seat, those whose review is ready."""
    ready = (is_among(reviews.c.game_id, [game_id for game_id, _ in keys]), reviews.c.due_at.is_(None))
    return list(connection.execute(select(reviews.c.game_id, reviews.c.seat).where(*ready)).tuples())


def queue(connection: Connection, game_id: str, seat: int, asker: str) -> bool:
    """False if someone has asked for it already."""
    adding = insert(reviews).values(game_id=game_id, seat=seat, **_waiting(connection, asker))
    wake_workers(connection, CHANNEL)
    return connection.scalar(adding.on_conflict_do_nothing().returning(reviews.c.seat)) is not None


def queue_again(connection: Connection, game_id: str, seat: int, asker: str, edition: int) -> None:
    """Replace a finished review of that edition, unless someone has asked for that already."""
    outdated = _is(game_id, seat) & (reviews.c.edition == edition) & reviews.c.due_at.is_(None)
    connection.execute(update(reviews).where(outdated).values(**_waiting(connection, asker)))
    wake_workers(connection, CHANNEL)


def renew(connection: Connection, claimed: Claimed, lease: timedelta) -> None:
    connection.execute(update(reviews).where(_as_claimed(claimed)).values(due_at=func.now() + lease))


def save(connection: Connection, claimed: Claimed, deals: list[Json], edition: int, finished: bool) -> None:
    """Does nothing if another worker has saved since the claim."""
    following = {"due_at": None, "asker": None} if finished else {"due_at": func.now()}
    connection.execute(
        update(reviews).where(_as_claimed(claimed)).values(deals=deals, edition=edition, **following)
    )
    if finished:
        publish(connection, Wakeup(topic(claimed.game_id, claimed.seat)))


def _waiting(connection: Connection, asker: str) -> Json:
    ahead = connection.scalar(select(func.count()).where(reviews.c.asker == asker))
    return {"deals": [], "due_at": func.now(), "asker": asker, "rank": ahead}


def _is(game_id: str, seat: int) -> ColumnElement[bool]:
    return (reviews.c.game_id == game_id) & (reviews.c.seat == seat)


def _as_claimed(claimed: Claimed) -> ColumnElement[bool]:
    unchanged = func.json_array_length(reviews.c.deals) == len(claimed.deals)
    return _is(claimed.game_id, claimed.seat) & unchanged & reviews.c.due_at.is_not(None)
