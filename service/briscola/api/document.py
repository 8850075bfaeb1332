"""The parts of the OpenAPI document that flask-smorest does not derive."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from briscola.api import problems
from briscola.api.call import MAX_APP_USER, MAX_IDEMPOTENCY_KEY
from briscola.api.schemas import examples
from briscola.api.schemas.fields import Described, Request
from briscola.api.schemas.problem import Problem

INTRODUCTION = """\
Briscola for two, three or four players, each for themselves.

1. **Every call about a game returns the same thing:** the game as the caller may see it.
2. **Every write is safe to repeat.** If a reply is lost, send the request again; to open a game, with
   the same `Idempotency-Key`.
3. **No client needs a standing connection.** Add `?wait=25` and the reply comes when it is your turn.

Start with `POST /v1/players`, then `POST /v1/games`, then `PUT /v1/games/{id}/moves/{n}`.

A body is read as JSON whatever its `Content-Type`. Unknown fields and parameters are refused by name.
Cards, option words and invites are read in any letter case. Errors are RFC 9457 problems: tell them apart
by `code`. Later releases may add fields, event types and error codes.
"""

SECURITY_SCHEME = {
    "type": "http",
    "scheme": "bearer",
    "description": "A player's token, or an app key together with the `Briscola-Player` header.",
}


class Reply(NamedTuple):
    description: str
    schema: type[Described] | None = None
    headers: Sequence[str] = ()
    text: tuple[str, str] | None = None  # the media type and an example of a body that is not JSON


def _text(description: str, example: str, **schema: Any) -> dict[str, Any]:
    return {"description": description, "schema": {"type": "string", **schema}, "example": example}


_HEADERS = {
    "Briscola-Player": _text(
        "With an app key only: the app's own id for the user whom it acts for, who is created on first use.",
        "telegram:81234",
        minLength=1,
        maxLength=MAX_APP_USER,
    ),
    "Idempotency-Key": _text(
        "Any unique text, quoted or bare. For 24 hours, a repeat with the same key gives the same game.",
        "0b9d5c1e-6f0a-4d8e-9a57-3c2f1b7e4d10",
        minLength=1,
        maxLength=MAX_IDEMPOTENCY_KEY,
    ),
    "If-None-Match": _text(
        "The `ETag` of the view that you have: 304 if it is still current.", '"5d41402abc4b"'
    ),
    "Last-Event-ID": _text("The number of the last event that you have. It overrides `after`.", "9"),
    "ETag": _text("Names this view of the game.", '"5d41402abc4b"'),
    "Location": _text("The path of what was created.", f"/v1/games/{examples.GAME_ID}"),
    "Retry-After": _text("Seconds to wait before trying again.", "1"),
}
_IDS = {
    "games": _text("The game's id.", examples.GAME_ID),
    "players": _text("The player's id.", examples.PLAYER["id"]),
    "tokens": _text("The token's id, not the token itself.", examples.TOKEN["id"]),
}
_MOVE_NUMBER = {
    "description": "The move's number: the game's `next_move`.",
    "schema": {"type": "integer", "minimum": 1},
    "example": 1,
}


def path_parameters(path: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "in": "path", "required": True, **(_MOVE_NUMBER if name == "n" else _IDS[collection])}
        for collection, name in re.findall(r"(\w+)/\{(\w+)\}", path)
    ]


def operation(
    name: str,
    path: str,
    replies: Mapping[int, Reply],
    auth: str,
    body: type[Request] | None,
    query: type[Request] | None,
    headers: Sequence[str],
    errors: Sequence[str],
) -> dict[str, Any]:
    codes = {
        *errors,
        "malformed_request",
        "request_timeout",
        "too_large",
        "invalid_request",
        "internal_error",
    }
    if path.startswith("/v1/"):
        codes.add("unavailable")
    if "{" in path:
        codes.add("not_found")
    if auth != "none":
        codes |= {"unauthenticated", "rate_limited"}  # an app's new user counts as a sign-up
        headers = (*headers, "Briscola-Player")

    security: dict[str, list[Any]] = {
        "required": [{"bearer": []}],
        "optional": [{"bearer": []}, {}],
        "none": [],
    }
    described: dict[str, Any] = {
        "operationId": name,
        "security": security[auth],
        "parameters": [{"name": header, "in": "header", **_HEADERS[header]} for header in headers],
        "responses": {str(status): _reply(reply) for status, reply in replies.items()} | _problems(codes),
    }
    if query:
        described["parameters"].insert(0, {"in": "query", "schema": query})
    if body:
        required = any(field.required for field in body().fields.values())
        described["requestBody"] = {"required": required, "content": json_content(body)}
    return described


def json_content(schema: type[Described]) -> dict[str, Any]:
    return {"application/json": {"schema": schema, "example": schema.EXAMPLE}}


def _reply(reply: Reply) -> dict[str, Any]:
    described: dict[str, Any] = {"description": reply.description}
    if reply.schema:
        described["content"] = json_content(reply.schema)
    if reply.text:
        described["content"] = {reply.text[0]: {"schema": {"type": "string"}, "example": reply.text[1]}}
    if reply.headers:
        described["headers"] = {name: _HEADERS[name] for name in reply.headers}
    return described


def _problems(codes: set[str]) -> dict[str, Any]:
    replies = {}
    listed = [code for code in problems.KINDS if code in codes]
    for status, group in groupby(listed, key=lambda code: problems.KINDS[code].status):
        its_codes = list(group)
        shown = {code: {"$ref": f"#/components/examples/{code}"} for code in its_codes}
        replies[str(status)] = {
            "description": " ".join(f"`{code}`: {problems.KINDS[code].meaning}" for code in its_codes),
            "content": {problems.MEDIA_TYPE: {"schema": Problem, "examples": shown}},
        } | ({"headers": {"Retry-After": _HEADERS["Retry-After"]}} if status in (429, 503) else {})
    return replies


def problem_examples() -> dict[str, Any]:
    return {
        code: {
            "value": {
                "type": f"/problems/{code}",
                "title": kind.title,
                "status": kind.status,
                "code": code,
                "detail": kind.cure,
            }
        }
        for code, kind in problems.KINDS.items()
    }
