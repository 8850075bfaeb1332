from functools import partial

import orjson
from flask import Response
from marshmallow import ValidationError

from briscola.api import waiting
from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.resource import Resource
from briscola.api.schemas import examples
from briscola.api.schemas.events import EventList
from briscola.api.schemas.requests import EventsQuery, StreamQuery
from briscola.games import reading
from briscola.games.errors import invalid

resource = Resource("events", "What has happened in a game, as a list or as a stream.")

_EVENT_NUMBER = StreamQuery().fields["after"]
_STREAM_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
_FRAME = f"id: 4\ndata: {orjson.dumps(examples.EVENT).decode()}\n\n"


@resource.operation(
    "GET",
    "/v1/games/{id}/events",
    {200: Reply("A page of events.", EventList)},
    auth="optional",
    query=EventsQuery,
)
def list_events(call: Call, game_id: str) -> Response:
    """List what has happened

    Oldest first, as you may see it. To catch up, pass the `version` that you have as `after`; add `wait`
    to hold the reply until there is something.
    """
    after = max(call.query.get("after", 0), *(call.cursor("events", int) or (0,)))
    read = partial(reading.read_events, call.service, call.maybe, game_id, after, call.query["limit"])
    return call.reply_page("events", waiting.for_version(call, game_id, after, read))


@resource.operation(
    "GET",
    "/v1/games/{id}/stream",
    {
        200: Reply(
            "Server-sent events: `id` is the number, and `data` the `Event`.",
            text=("text/event-stream", _FRAME),
        ),
        204: Reply("The game is over, and you have its last event."),
    },
    auth="optional",
    query=StreamQuery,
    headers=["Last-Event-ID"],
)
def stream_events(call: Call, game_id: str) -> Response:
    """Follow a game as server-sent events

    The same events as the list, as they happen. A comment comes every 15 seconds, and the stream closes
    after the game's last event. If it closes sooner, connect again with `Last-Event-ID`. A browser's
    `EventSource` cannot send a token: read the stream with `fetch`.
    """
    after = call.query.get("after", 0)
    if last_seen := call.environ.get("HTTP_LAST_EVENT_ID"):
        try:
            after = _EVENT_NUMBER.deserialize(last_seen)
        except ValidationError:
            detail = "Give the id of the last event that you received: a whole number."
            raise invalid({"parameter": "Last-Event-ID", "detail": detail}) from None
    frames = waiting.stream(call, game_id, after)
    if frames is None:
        return call.reply_nothing()
    return Response(frames, headers=_STREAM_HEADERS, content_type="text/event-stream; charset=utf-8")
