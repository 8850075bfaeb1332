"""flask-smorest's Blueprint, with this API's parser, and decorators for its credentials and errors."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

import flask_smorest
from marshmallow import Schema

from briscola.api.auth import with_credential
from briscola.api.parsing import declared_by, parser
from briscola.api.schemas import examples
from briscola.api.schemas.headers import described

View: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[View], View]


def path_id(description: str, example: str, name: str = "id") -> list[dict[str, Any]]:
    return [{"name": name, "in": "path", **described(description, example)}]


GAME_ID = path_id("The game's id.", examples.GAME_ID)
PLAYER_ID = path_id("The player's id.", examples.PLAYER["id"])


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = parser

    def __init__(self, name: str, import_name: str, tag: str | None = None, **options: Any) -> None:
        """With `tag`, the document lists its operations among those of the blueprint with that name."""
        super().__init__(name, import_name, **options)
        self._tags = [tag] if tag else None

    def route(self, rule: str, **options: Any) -> Decorator:
        return super().route(rule, **{"tags": self._tags} | options)  # type: ignore[no-any-return]

    def authenticated(self, optional: bool = False) -> Decorator:
        """Goes above `arguments`, so that a missing token is reported before bad input is."""
        security: list[dict[str, Any]] = [{"bearer": []}, *([{}] if optional else [])]
        return lambda view: self.doc(security=security)(with_credential(view, optional))

    def errors(self, *codes: str) -> Decorator:
        """Documents the codes that this operation adds to the common ones."""
        return self.doc(**{"x-errors": codes})  # type: ignore[no-any-return]

    def arguments(self, schema: type[Schema], *, location: str = "json", **options: Any) -> Decorator:
        instance = schema()  # webargs would otherwise make one for each request
        required = any(field.required for field in instance.fields.values())
        options = (
            {"required": required, "example": getattr(schema, "EXAMPLE", None)}
            if location == "json"
            else options
        )
        parse = super().arguments(instance, location=location, **options)

        def decorator(view: View) -> View:
            parser.declare(view, location, instance)
            return parse(view)  # type: ignore[no-any-return]

        return decorator

    def response(self, status_code: int, schema: Any = None, **options: Any) -> Decorator:
        """Goes last, when the declared input has been read: any other is refused."""
        respond = super().response(
            status_code, schema, **{"example": getattr(schema, "EXAMPLE", None)} | options
        )

        def decorator(view: View) -> View:
            declared = declared_by(view)  # which the decorators above this one fill in

            @wraps(view)
            def wrapper(*args: Any, **kwargs: Any) -> Any:
                parser.refuse_unread_input(declared)
                return view(*args, **kwargs)

            return respond(wrapper)  # type: ignore[no-any-return]

        return decorator
