"""Assembling the routes and their OpenAPI document."""

import json
from copy import deepcopy
from importlib.metadata import version
from typing import Any

import flask_smorest
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from flask import Flask, Response

from briscola.api import document, failures
from briscola.api.routes import accounts, events, games, health, moves, opponents, webhooks
from briscola.api.schemas.events import EVENT_SCHEMAS, EVENT_UNION
from briscola.api.schemas.fields import NAMED_SCHEMAS, Named
from briscola.api.schemas.problem import Problem


class _Converter(OpenAPIConverter):
    def field2property(self, field: Any) -> dict[str, Any]:
        described: dict[str, Any] = super().field2property(field)
        if "const" in field.metadata:  # apispec drops it, and a one-word `enum` costs an SDK a class
            described["const"] = field.metadata["const"]
        if not isinstance(field, Named):
            return described
        reference = {"$ref": f"#/components/schemas/{field.schema_name}"}
        text = {"description": described["description"]} if "description" in described else {}
        return text | ({"anyOf": [reference, {"type": "null"}]} if field.allow_none else reference)


class _Plugin(MarshmallowPlugin):
    Converter = _Converter


class Api(flask_smorest.Api):  # type: ignore[misc]
    ERROR_SCHEMA = Problem

    def handle_http_exception(self, error: Exception) -> Response:
        return failures.answer(error)


def install(app: Flask) -> str:
    """Add every operation to `app`, and return the document."""
    app.config.update(API_TITLE="Briscola", API_VERSION=version("briscola-service"), OPENAPI_VERSION="3.1.0")
    plugin = _Plugin()
    api = Api(app, spec_kwargs={"marshmallow_plugin": plugin, "info": {"description": document.INTRODUCTION}})
    app.register_error_handler(Exception, failures.answer)
    assert plugin.resolver

    components = api.spec.components
    components.security_scheme("bearer", document.SECURITY_SCHEME)
    for name, schema in (NAMED_SCHEMAS | {"Event": EVENT_UNION}).items():
        components.schema(name, schema)
    for name, event in EVENT_SCHEMAS.items():
        components.schema(name, schema=event)
    for code, example in document.problem_examples().items():
        components.example(code, example)
    for module in (accounts, games, moves, events, opponents, webhooks, health):
        api.register_blueprint(module.resource)
    delivery = {"post": deepcopy(webhooks.DELIVERY)}
    plugin.resolver.resolve_operations(delivery)

    spec = api.spec.to_dict() | {"servers": [{"url": "/"}], "webhooks": {"notice": delivery}}
    _finish(spec)
    return json.dumps(spec, indent=2, ensure_ascii=False) + "\n"


def _finish(spec: dict[str, Any]) -> None:
    """Requests are closed, since unknown fields are refused. Replies are open, since releases add fields."""
    operations = [it for path in spec["paths"].values() for it in path.values() if isinstance(it, dict)]
    bodies = [
        it["requestBody"]["content"]["application/json"]["schema"] for it in operations if "requestBody" in it
    ]
    for name, schema in spec["components"]["schemas"].items():
        if {"$ref": f"#/components/schemas/{name}"} not in bodies:
            schema.pop("additionalProperties", None)
    for operation in operations:
        operation["responses"].pop("default", None)  # every error is listed by its status
    del spec["components"]["responses"], spec["components"]["schemas"]["PaginationMetadata"]
