"""Declaring an operation once, for the router, the parser and the OpenAPI document."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Literal, TypeVar

import flask_smorest
from flask import Response, request

from briscola.api import document
from briscola.api.call import Call
from briscola.api.document import Reply
from briscola.api.edge import CALL
from briscola.api.parsing import read_body, read_query
from briscola.api.schemas.fields import Request
from briscola.games import reading
from briscola.games.errors import Refusal, unauthenticated

View = TypeVar("View", bound=Callable[..., Response])
Auth = Literal["required", "optional", "none"]


class Resource(flask_smorest.Blueprint):  # type: ignore[misc]
    def __init__(self, name: str, description: str) -> None:
        super().__init__(name, __name__, description=description)

    def operation(
        self,
        method: str,
        path: str,
        replies: Mapping[int, Reply],
        *,
        auth: Auth = "required",
        body: type[Request] | None = None,
        query: type[Request] | None = None,
        headers: Sequence[str] = (),
        errors: Sequence[str] = (),
    ) -> Callable[[View], View]:
        """The view's name is the `operationId`. It gets a `Call`, then the path's parameters in order."""
        body_schema, query_schema = (body or Request)(), (query or Request)()
        defaults = query_schema.load({}) if query else {}

        def read_input(call: Call) -> None:
            query_string = call.environ.get("QUERY_STRING")
            call.query = read_query(query_string, query_schema) if query_string else defaults
            if body or call.raw_body:
                call.body = read_body(call.raw_body, body_schema)

        def register(view: View) -> View:
            @wraps(view)
            def serve(**path_values: str) -> Response:
                call: Call = request.environ[CALL]
                call.route = path
                if auth != "none":
                    call.read_credential()
                if auth == "required" and call.maybe is None:
                    raise unauthenticated()
                try:
                    read_input(call)
                except Refusal:
                    if call.maybe:  # a bad token is the first thing to put right
                        reading.identify(call.service, call.maybe._replace(app_user=None))
                    raise
                return view(call, *path_values.values())

            described = document.operation(view.__name__, path, replies, auth, body, query, headers, errors)
            rule = re.sub(r"\{(\w+)\}", r"<\1>", path)
            parameters: list[Any] = document.path_parameters(path)
            # Only the description is taken from flask-smorest's wrapper, which would cost each request a call.
            vars(serve).update(vars(self.doc(**described)(serve)), __wrapped__=view)
            self.route(rule, methods=[method], parameters=parameters)(serve)
            return view

        return register
