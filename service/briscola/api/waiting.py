"""`?wait=` and the event stream."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import orjson

from briscola.api.call import Call
from briscola.games import access, ids, reading
from briscola.games.errors import Refusal
from briscola.games.pages import Page
from briscola.games.reading import Glance
from briscola.games.views import Json
from briscola.store.callers import Caller
from briscola.store.database import Unavailable
from briscola.store.news import News
from briscola.store.table import OVER

T = TypeVar("T")

STREAM_BATCH = 200


def for_turn(call: Call, game_id: str, first: Callable[[], tuple[Json, Glance]] | None = None) -> Json:
    """The game, once it is the caller's turn or over. `first` stands for the first read: it makes a move."""

    def ready(game: Json, glance: Glance) -> bool:
        return glance.over or bool(game["you"] and game["you"]["your_turn"])

    def concerns(glance: Glance, news: News) -> bool:
        return news.status in OVER or news.turn_player_id == glance.caller.player_id

    return _hold(
        call, game_id, lambda: reading.read_game(call.service, call.maybe, game_id), ready, concerns, first
    )


def for_version(call: Call, game_id: str, after: int, read: Callable[[], tuple[T, Glance]]) -> T:
    """What `read` gives, once the game's version is above `after`."""
    return _hold(
        call, game_id, read, lambda _, glance: glance.version > after, lambda _, news: news.version > after
    )


def for_inbox(call: Call, read: Callable[[], Page]) -> Page:
    if not call.query.get("wait"):
        return read()
    caller = reading.identify(call.service, call.credential)
    glance = Glance(caller, version=0, over=False, hosting=False)
    topic = access.owner_id_of(caller)
    return _hold(call, topic, lambda: (read(), glance), lambda page, _: bool(page.items), lambda *_: True)


def stream(call: Call, game_id: str, after: int) -> Iterator[bytes] | None:
    """The events after `after`, as server-sent events. None if the game is over and there are none."""
    _, glance = reading.read_events(call.service, call.maybe, game_id, after, 0)
    if glance.over and glance.version <= after:
        return None
    return _events(call, game_id, after, _holder(call, glance.caller))


def _hold(
    call: Call,
    topic: str,
    read: Callable[[], tuple[T, Glance]],
    ready: Callable[[T, Glance], bool],
    concerns: Callable[[Glance, News], bool],
    first: Callable[[], tuple[T, Glance]] | None = None,
) -> T:
    if not call.query.get("wait") or not ids.ID_PATTERN.fullmatch(topic):
        return (first or read)()[0]
    until = time.monotonic() + call.query["wait"]

    def wakes(news: News) -> bool:
        return news.version > glance.version and concerns(glance, news)

    with call.hub.watch(topic) as watch:
        result, glance = (first or read)()
        if ready(result, glance):
            return result
        try:
            with call.hub.place(_holder(call, glance.caller)):
                while (
                    not ready(result, glance) and not watch.stopped and (left := until - time.monotonic()) > 0
                ):
                    call.ticket.leave()
                    waking = watch.sleep(_nap(call, glance, left), wakes, call.client)
                    if waking == "stop" and not (watch.latest and watch.latest.version > glance.version):
                        break  # nothing has changed, and thousands may be leaving at once
                    call.ticket.enter()
                    result, glance = read()
        except (Refusal, Unavailable):
            if not first:  # once a move is made, no limit or error may hide that
                raise
        return result


def _events(call: Call, game_id: str, after: int, holder: str) -> Iterator[bytes]:
    heartbeat = call.service.settings.heartbeat_seconds

    def is_new(news: News) -> bool:
        return news.version > after or news.status in OVER

    # On an error the stream just ends: the client resumes, and is then told what is wrong.
    with call.hub.watch(game_id) as watch, call.hub.place(holder), suppress(Refusal, Unavailable):
        yield b": open\n\n"
        while not watch.stopped:
            with call.ticket.inside():
                page, glance = reading.read_events(call.service, call.maybe, game_id, after, STREAM_BATCH)
            if page.items:
                after = page.items[-1]["number"]
                yield b"".join(map(_frame, page.items))
            if page.next:
                continue
            if glance.over:
                return
            while watch.sleep(_nap(call, glance, heartbeat), is_new, call.client) == "timeout":
                yield b": heartbeat\n\n"
                if glance.hosting:
                    break


def _frame(event: dict[str, Any]) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (event["number"], orjson.dumps(event, option=orjson.OPT_UTC_Z))


def _nap(call: Call, glance: Glance, seconds: float) -> float:
    """A host reads again before the table goes stale, since a read keeps it in the lobby."""
    return min(seconds, call.service.settings.lobby_fresh_seconds / 3) if glance.hosting else seconds


def _holder(call: Call, caller: Caller) -> str:
    """Whose allowance of waits this one counts against. Refuses if that is used up."""
    holder = caller.player_id or caller.app_id or call.address
    call.hub.check_room(holder, whole_app=holder == caller.app_id)
    return holder
