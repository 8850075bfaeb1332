"""From the bytes of a request to checked values, or a refusal that names the cause."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import accumulate, islice
from typing import Any, NoReturn
from urllib.parse import parse_qsl

from marshmallow import Schema, ValidationError

from briscola.games.errors import Refusal, invalid

MAX_DEPTH = 16
MAX_DIGITS = 30
MAX_ERRORS = 20

_STRINGS = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_CURES = (
    (r"['\"]?\{?['‘’]", 'JSON needs plain double quotes; in cmd.exe, write "{\\"name\\": \\"Ada\\"}".'),
    (r"\{\s*\w", "Names and text need double quotes. Your shell may have removed them."),
    (r"[\w-]+=", 'This looks like a form: send JSON, such as {"name": "Ada"}.'),
    (r"```", "Send the JSON alone, without the Markdown fence around it."),
    (r"(?s)(.*[\s,{])?/[/*]", "JSON has no comments: remove them."),
    (r"(?s).*[“”]", "Use plain double quotes, not curly ones."),
    (r"(?s).*,\s*[]}]", "Remove the comma before the closing bracket."),
)


class _Repeated(dict[str, Any]):
    """An object in which `names` came more than once."""

    names: list[str]


def read_body(raw: bytes, schema: Schema) -> dict[str, Any]:
    data = _read_json(raw)
    if not isinstance(data, dict):
        raise invalid({"pointer": "#", "detail": "The body must be a JSON object, in curly brackets."})
    return _load(schema, data, getattr(data, "names", []), "pointer")


def read_query(query_string: str, schema: Schema) -> dict[str, Any]:
    pairs = parse_qsl(query_string, keep_blank_values=True)
    return _load(schema, dict(pairs), _repeats(pairs), "parameter")


def read_header(name: str, raw: str | None, most: int) -> str | None:
    """A header that holds a client's own text."""
    if raw is None:
        return None
    try:
        text = raw.encode("latin-1").decode().strip()
    except UnicodeError:
        text = raw.strip()  # browsers and many libraries send Latin-1
    if not 0 < len(text) <= most or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        detail = f"Give 1 to {most} characters, with no control characters."
        raise invalid({"parameter": name, "detail": detail})
    return text


def _read_json(raw: bytes) -> Any:
    if not raw:
        return {}
    try:
        encoding = (
            "utf-16" if raw[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else json.detect_encoding(raw)
        )
        text = raw.decode(encoding).lstrip("\ufeff").strip()
    except UnicodeError:
        raise _malformed("The body is not UTF-8 or UTF-16 text: save or send it in one of those.") from None
    if text.count("[") + text.count("{") > MAX_DEPTH and _depth(text) > MAX_DEPTH:
        raise _malformed(f"The body is nested more than {MAX_DEPTH} levels deep.")
    try:
        return _DECODER.decode(text or "{}")
    except json.JSONDecodeError as error:
        cure = next((cure for pattern, cure in _CURES if re.match(pattern, text)), "")
        where = f"line {error.lineno}, column {error.colno}"
        raise _malformed(
            f"The body is not JSON: {error.msg.removesuffix(' at')} at {where}. {cure}".strip()
        ) from None


def _malformed(detail: str) -> Refusal:
    return Refusal("malformed_request", detail)


def _depth(text: str) -> int:
    brackets = re.findall(r"[][{}]", _STRINGS.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


def _repeats(pairs: list[tuple[str, Any]]) -> list[str]:
    return [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) == len(pairs):
        return data
    repeated = _Repeated(data)
    repeated.names = _repeats(pairs)
    return repeated


def _integer(digits: str) -> int | float:
    # Infinity is out of every field's range, so the field itself gets to refuse it by name.
    return int(digits) if len(digits) <= MAX_DIGITS else float("inf")


def _constant(word: str) -> NoReturn:
    raise _malformed(f"The body is not JSON: {word} is not a JSON number.")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant)


def _load(schema: Schema, data: dict[str, Any], repeated: list[str], place: str) -> dict[str, Any]:
    faults = [([name], "This is given more than once: keep one.") for name in repeated]
    unknown = [name for name in data if name not in schema.fields]
    faults += [([name], _unknown(name, schema)) for name in unknown[:MAX_ERRORS]]
    try:
        values: dict[str, Any] = schema.load(data, unknown="exclude")
        if not faults:
            return values
    except ValidationError as error:
        faults += islice(_flatten(error.messages, []), MAX_ERRORS)
    raise invalid(*({place: _name(place, path), "detail": detail} for path, detail in faults[:MAX_ERRORS]))


def _unknown(name: str, schema: Schema) -> str:
    if close := get_close_matches(name[:40].strip().lower(), schema.fields, n=1):
        return f"This is not known here: did you mean {close[0]}?"
    known = ", ".join(schema.fields)
    return f"This is not known here: use only {known}." if known else "This call takes none: leave it out."


def _flatten(messages: Any, path: list[str]) -> Iterator[tuple[list[str], str]]:
    if isinstance(messages, Mapping):
        for key, inner in messages.items():
            yield from _flatten(inner, [*path, str(key)])
    else:
        yield path, messages[0]


def _name(place: str, path: list[str]) -> str:
    parts = [part[:100].encode(errors="replace").decode() for part in path]
    if place == "parameter":
        return parts[0]
    return "#/" + "/".join(part.replace("~", "~0").replace("/", "~1") for part in parts)
