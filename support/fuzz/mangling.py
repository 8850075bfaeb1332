"""Ways to spoil a good request."""

import base64
import json
from dataclasses import dataclass, field
from random import Random
from typing import Any
from urllib.parse import quote

_NUMBERS = (0, 1, -1, 2, 3, 4, 61, 200, 1.5, 2.0, -0.0, 1e308, 2**31 - 1, 2**31, 2**63, -(2**63), 10**40)
_TEXTS = (
    *(
        "",
        " ",
        "\x00",
        "a\x00b",
        "\ud800",
        "\udfff\ud800",
        "\ufeff",
        "\u202e",
        "\uffff",
        "\r\nX: y",
        "\x1b[2J",
    ),
    *("é" * 41, "😀" * 40, "İß", "²", "٣", "1_0", "+1", "0x1", "1e3", "NaN", "null", "true", "x" * 3000),
    *("'; --", "%s{0}$1:a", "\\", '"', "{a,b}", "|", "../..", "%00", "%ff", "<b>", "A♥", "10H", " ah "),
    *(
        "g_",
        "g_\n",
        "p_x",
        "a_x",
        "me",
        "playing",
        "public",
        "deals",
        "forfeit",
        "casual",
        "/join/",
        "K7MQ2-XWD9P",
    ),
    *(
        "https://",
        "https://[",
        "https://[::1%25x]/",
        "https://a.test:99999",
        "https://..",
        "https://\u2100.test",
    ),
    *("https://" + "a" * 64 + ".test", "https://1.2.3.4.5", "https://xn--.test", "https://a.test/\ud800"),
)
_NAMES = (
    *(
        "seats",
        "format",
        "target",
        "race",
        "dealer",
        "bots",
        "visibility",
        "turn_seconds",
        "on_timeout",
        "pauses",
        "quiet_hours",
        "until",
        "challenges",
        "phrase",
        "text",
        "decks",
        *(
            "system",
            "rounds",
            "starts_at",
            "round_seconds",
            "duplicate",
            "places",
            "programs",
            "only_if_waiting",
        ),
    ),
    *(
        "entropy",
        "name",
        "label",
        "url",
        "card",
        "invite",
        "wait",
        "after",
        "limit",
        "cursor",
        "status",
        "turn",
    ),
)
_HEADERS = (
    *(
        "Authorization",
        "Briscola-Player",
        "Idempotency-Key",
        "If-None-Match",
        "Last-Event-ID",
        "Content-Type",
    ),
    *(
        "Host",
        "Origin",
        "Accept",
        "Cookie",
        "Range",
        "X-Forwarded-For",
        "X-Forwarded-Proto",
        "Content-Encoding",
    ),
)
_TIMES = ("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "2026-01-01T00:00:00Z")
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-7", "cp1252")


@dataclass
class Request:
    method: str
    segments: list[str]
    headers: dict[str, bytes]
    query: list[tuple[str, Any]] = field(default_factory=list)
    body: Any = None  # bytes are sent as they are

    def target(self) -> str:
        query = "&".join(f"{_quoted(name)}={_quoted(value)}" for name, value in self.query)
        return "/".join(map(_quoted, self.segments)) + (f"?{query}" if query else "")

    def content(self) -> bytes | None:
        return self.body if isinstance(self.body, bytes | None) else json.dumps(self.body).encode()


def mangle(request: Request, rng: Random) -> None:
    rng.choice((_path, _query, _query, _cursor, _header, _header, _field, _field, _field, _bytes))(
        request, rng
    )


def _raw(value: object) -> bytes:
    return str(value).encode(errors="surrogatepass")


def _quoted(value: object) -> str:
    return quote(_raw(value), safe="%")


def _value(rng: Random, depth: int = 0) -> Any:
    kind = rng.randrange(10 if depth < 3 else 8)
    if kind < 8:
        return rng.choice((_TEXTS, _TEXTS, _NUMBERS, (None, True, False, float("inf")))[kind % 4])
    items = [_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return items if kind == 8 else {rng.choice(_NAMES + _TEXTS): item for item in items}


def _path(request: Request, rng: Random) -> None:
    if rng.random() < 0.2:
        request.method = rng.choice(("HEAD", "OPTIONS", "GET", "PUT", "POST", "PATCH", "TRACE"))
    else:
        request.segments[-rng.randint(1, min(3, len(request.segments) - 1))] = str(_value(rng, 3))


def _query(request: Request, rng: Random) -> None:
    name, value = rng.choice(_NAMES[-6:] if rng.random() < 0.9 else _TEXTS), _value(rng, 3)
    if name == "wait" and isinstance(value, int | float) and 0 < value <= 60:
        value = 0.001
    request.query.append((name, value))


def _cursor(request: Request, rng: Random) -> None:
    """Well formed on the outside, so that it is read."""
    kind = rng.choice(("games", "inbox", "lobby", "tokens", "leaderboard", "events", request.segments[-1]))
    position = [rng.choice(_TIMES + _NUMBERS), rng.choice(("g_x", "p_x", _value(rng)))][
        : rng.choice((1, 2, 2))
    ]
    request.query.append(
        ("cursor", base64.urlsafe_b64encode(_raw(json.dumps([kind, *position]))).decode().strip("="))
    )


def _header(request: Request, rng: Random) -> None:
    value = _raw(_value(rng, 3)) if rng.random() < 0.8 else rng.randbytes(8)
    value = rng.choice((b"", b"", b"Bearer ", b"Bearer bk_", b'"', b"W/")) + value
    request.headers[rng.choice(_HEADERS)] = value.replace(b"\r", b"").replace(b"\n", b"")


def _field(request: Request, rng: Random) -> None:
    body = request.body if isinstance(request.body, dict) else {}
    name = rng.choice(list(body) if body and rng.random() < 0.7 else _NAMES + _TEXTS[:6])
    if isinstance(items := body.get(name), list) and items and rng.random() < 0.7:
        request.body = body | {name: [*items[1:], _value(rng)]}
    elif isinstance(items, dict) and items and rng.random() < 0.7:
        request.body = body | {name: items | {rng.choice(list(items)): _value(rng)}}
    elif name in ("until", "starts_at") and rng.random() < 0.5:
        request.body = body | {name: rng.choice(_TIMES)}
    else:
        request.body = body | {name: _value(rng)}


def _bytes(request: Request, rng: Random) -> None:
    content = request.content() or b"{}"
    at = rng.randrange(len(content))
    request.body = rng.choice(
        (
            content[:at],
            content[:at] + rng.randbytes(rng.randint(1, 4)) + content[at + 1 :],
            content[:at] + content[rng.randrange(at + 1) :],
            content.decode("latin-1").encode(rng.choice(_ENCODINGS), "replace"),
            json.dumps(_value(rng)).encode(),
        )
    )
