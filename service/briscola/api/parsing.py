"""The webargs parser behind `@blp.arguments`. It ignores Content-Type, and its refusals name the cause."""

from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Any, NoReturn, TypeAlias

from flask import Request, request
from marshmallow import EXCLUDE, Schema, ValidationError
from marshmallow.exceptions import SCHEMA
from marshmallow.fields import Field, Nested
from webargs.flaskparser import FlaskParser

from briscola.errors import Coded, invalid

MAX_ERRORS = 20

_NOTHING = Schema()

Fields: TypeAlias = dict[str, Field[Any]]


class Parser(FlaskParser):
    def __init__(self) -> None:
        super().__init__(unknown=EXCLUDE)  # `_check_names` has seen to those, with a better message
        # For each schema, its own fields and those of its view's other schemas for the same location.
        self._known_names: dict[Schema, Fields] = {}

    def declare(self, view: Callable[..., Any], location: str, schema: Schema) -> None:
        allowed = self._known_names[schema] = declared_by(view).setdefault(location, {})
        allowed |= _fields_of(schema)

    def load_json(self, req: Request, schema: Schema) -> dict[str, Any]:
        data = req.get_json()
        if not isinstance(data, dict):
            detail = Coded("wrong_type", "The body must be a JSON object, in curly brackets.")
            raise invalid({"pointer": "#", "detail": detail})
        return self._check_names(schema, data, getattr(data, "names", []))

    def load_querystring(self, req: Request, schema: Schema) -> dict[str, Any]:
        if not req.query_string:
            return {}
        repeated = [name for name, values in req.args.lists() if len(values) > 1]
        return self._check_names(schema, req.args.to_dict(), repeated)

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> NoReturn:
        assert isinstance(error.messages, dict)
        ((location, messages),) = error.messages.items()
        place = "pointer" if location == "json" else "parameter"
        faults = islice(_flatten(messages, []), MAX_ERRORS)
        raise invalid(*({place: _name(place, path), "detail": detail} for path, detail in faults))

    def refuse_unread_input(self, declared: Collection[str]) -> None:
        """An operation of the API that declares no body, or no query, takes none."""
        if "query" not in declared and request.query_string and _is_ours(request.path):
            self.parse(_NOTHING, location="query")
        if "json" not in declared and request.get_data() and _is_ours(request.path):
            self.parse(_NOTHING, location="json")

    def _check_names(self, schema: Schema, data: dict[str, Any], repeated: list[str]) -> dict[str, Any]:
        if faults := _faulty_names(self._known_names.get(schema, {}), data, repeated):
            known = _fields_of(schema)
            others = schema.validate({name: value for name, value in data.items() if name in known})
            raise ValidationError(faults | {name: it for name, it in others.items() if name not in faults})
        return data


parser = Parser()


def declared_by(view: Callable[..., Any]) -> dict[str, Fields]:
    """By location. A view and the decorators that wrap it share one."""
    declared: dict[str, Fields] = vars(view).setdefault("declared_fields", {})
    return declared


def _faulty_names(known: Fields, data: dict[str, Any], repeated: list[str]) -> dict[str, Any]:
    faults: dict[str, Any] = {
        name: [Coded("repeated", "This is given more than once: keep one.")] for name in repeated
    }
    unknown = islice((name for name in data if name not in known), MAX_ERRORS)
    faults |= {name: [Coded("unknown_field", _unknown(name, known))] for name in unknown}
    for name, value in data.items():
        if (
            isinstance(value, dict)
            and isinstance(field := known.get(name), Nested)
            and (inner := _faulty_names(_fields_of(field.schema), value, getattr(value, "names", [])))
        ):
            faults.setdefault(name, inner)
    return faults


def _fields_of(schema: Schema) -> Fields:
    """By the names that clients use."""
    return {field.data_key or name: field for name, field in schema.fields.items()}


def _unknown(name: str, known: Collection[str]) -> str:
    if close := get_close_matches(name[:40].strip().lower(), known, n=1):
        return f"This is not known here: did you mean {close[0]}?"
    return (
        f"This is not known here: use only {', '.join(known)}."
        if known
        else "This call takes none: leave it out."
    )


def _flatten(messages: Any, path: list[str]) -> Iterator[tuple[list[str], str]]:
    if isinstance(messages, Mapping):
        for key, inner in messages.items():
            yield from _flatten(inner, path if path and key == SCHEMA else [*path, str(key)])
    else:
        yield path, messages[0]


def _name(place: str, path: list[str]) -> str:
    parts = [part[:100].encode(errors="replace").decode() for part in path]
    if place == "parameter":
        return parts[0]
    return "#/" + "/".join(part.replace("~", "~0").replace("/", "~1") for part in parts)


def _is_ours(path: str) -> bool:
    """A route that someone adds elsewhere may read its request as it likes."""
    return path.startswith("/v1/") or path in ("/healthz", "/readyz")
