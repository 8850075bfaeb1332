"""Server-sent events."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from flask import Response, current_app, request

from briscola.api import extension
from briscola.api.load_shedding import ticket
from briscola.api.long_poll import credential_for_later, give_up_place, holder_of
from briscola.errors import DatabaseUnavailable, Refusal
from briscola.models import Caller
from briscola.services.topics import Reading

_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}


class Batch(NamedTuple):
    events: list[tuple[int | str, Any]]  # each one's id, and its data
    more: bool


def event_stream(caller: Caller, topic: str, read_next: Callable[[], Reading[Batch]]) -> Response:
    """`read_next` goes on from its last batch. It runs outside the request's context."""
    briscola, place, dumps = extension.of(), ticket(), current_app.json.dumps
    heartbeat, socket = briscola.service.settings.heartbeat_seconds, request.environ.get("gunicorn.socket")
    holder, credential = holder_of(caller), credential_for_later()

    def frames(topic: str) -> Iterator[str]:
        with (
            ExitStack() as stack,
            briscola.subscriptions.counted(holder),
            suppress(Refusal, DatabaseUnavailable),  # the client resumes, and is then told what is wrong
        ):
            subscription = stack.enter_context(briscola.subscriptions.subscribe(topic, credential))
            yield ": open\n\n"
            while not subscription.stopped:
                with place.inside():
                    latest = read_next()
                if events := latest.body.events:
                    yield "".join(f"id: {name}\ndata: {dumps(data)}\n\n" for name, data in events)
                if latest.watch.topic != topic:  # the id was a search's, and stands for its game
                    topic = latest.watch.topic
                    subscription = stack.enter_context(briscola.subscriptions.subscribe(topic, credential))
                elif latest.over and not latest.body.more:
                    return
                elif not latest.body.more:
                    read_at = time.monotonic() + (latest.read_again_in or math.inf)
                    while (left := read_at - time.monotonic()) > 0 and subscription.sleep(
                        min(heartbeat, left), latest.watch, latest.is_outdated_by, socket
                    ) == "timeout":
                        yield ": heartbeat\n\n"

    give_up_place()
    return Response(frames(topic), headers=_HEADERS, mimetype="text/event-stream")
