"""The application is an ordinary Flask one: its test client, plain gunicorn and stock extensions all work."""

import gzip
import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import patch

import pytest
from flask import request
from flask_compress import Compress
from marshmallow import Schema, fields
from opentelemetry.instrumentation.flask import FlaskInstrumentor
from opentelemetry.instrumentation.sqlalchemy import SQLAlchemyInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from briscola.api import extension
from briscola.api.blueprint import Blueprint
from briscola.api.schemas.problem import Health
from briscola.app import create_app
from briscola.config import Settings
from support.client import Client, ok, seat_all
from support.servers import environment
from support.tools import ROOT


@pytest.fixture
def settings(server):
    return Settings(database_url=server.database_url, rate_limits=False)


@pytest.fixture
def app(settings):
    app = create_app(settings)
    yield app
    extension.of(app).close()


def start_a_game(client, **options):
    token = client.post("/v1/players", json={"name": "Ada"}).json["token"]
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client.post("/v1/games", json={"bots": ["casual"]} | options).json


def play_a_card(client, game):
    path = f"/v1/games/{game['id']}/moves/{game['next_move']}?wait=30"
    return client.put(path, json={"card": game["you"]["hand"][0]}).json


@pytest.mark.parametrize("bot", ["casual", "expert"])  # the second is waited for
def test_the_test_client_plays_a_game(app, bot):
    client = app.test_client()
    game = client.get(f"/v1/games/{start_a_game(client, bots=[bot])['id']}?wait=30").json
    while game["status"] == "playing":
        game = play_a_card(client, game)
    assert sum(game["results"][0]["points"]) == 120


def test_flask_compress_works(app):
    Compress(app)
    client = app.test_client()
    game = start_a_game(client)
    reply = client.get(f"/v1/games/{game['id']}", headers={"Accept-Encoding": "gzip"})
    assert json.loads(gzip.decompress(reply.data)) == game


def test_opentelemetry_traces_a_move_and_its_two_statements(app):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    FlaskInstrumentor.instrument_app(app, tracer_provider=provider)
    SQLAlchemyInstrumentor().instrument(engine=extension.of(app).service.db.engine, tracer_provider=provider)
    try:
        client = app.test_client()
        play_a_card(client, start_a_game(client))
    finally:
        SQLAlchemyInstrumentor().uninstrument()
    (move,) = (span for span in spans.get_finished_spans() if span.name == "PUT /v1/games/<id>/moves/<n>")
    children = [span for span in spans.get_finished_spans() if span.parent == move.context]
    statements = [span.attributes["db.statement"] for span in children if "db.statement" in span.attributes]
    assert [statement.split()[0] for statement in statements] == ["SELECT", "SELECT"]


def test_with_the_manuals_recipe_no_span_holds_an_invite_code(app):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    (recipe,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/running.md").read_text())
    instrument = partial(FlaskInstrumentor.instrument_app, tracer_provider=provider)
    with patch.object(FlaskInstrumentor, "instrument_app", instrument):
        exec(recipe, {"app": app})
    paths = ["/v1/invites/K7MQ2-XWD9P", "/join/K7MQ2-XWD9P", "/no/such/K7MQ2-XWD9P", "/?invite=K7MQ2-XWD9P"]
    for path in paths:
        app.test_client().get(path)
    shown = [span.to_json() for span in spans.get_finished_spans()]
    assert len(shown) == len(paths) and not [it for it in shown if "K7MQ2" in it]


def test_a_new_route_is_served_and_documented_with_no_other_change(app):
    blp = Blueprint("things", __name__)

    @blp.get("/things/<id>")
    @blp.response(200, Health)
    def get_thing(id):
        return {"status": id}

    api = app.extensions["flask-smorest"]["apis"][""]["ext_obj"]
    api.register_blueprint(blp)
    assert app.test_client().get("/things/ok").json == {"status": "ok"}
    operation = api.spec.to_dict()["paths"]["/things/{id}"]["get"]
    assert operation["operationId"] == "get_thing" and "404" in operation["responses"]


def test_a_view_and_an_extension_can_read_the_body_and_a_view_can_stack_its_arguments(app):
    blp, seen = Blueprint("things", __name__), []
    app.before_request_funcs[None].insert(0, lambda: seen.append(request.get_json()))
    first, second = (Schema.from_dict({name: fields.Integer(required=True)}, name=name) for name in "ab")

    @blp.post("/v1/things")
    @blp.arguments(first)
    @blp.arguments(second)
    @blp.response(200, Health)
    def add_thing(a, b):
        return {"status": repr([a, b, request.get_json()])}

    app.extensions["flask-smorest"]["apis"][""]["ext_obj"].register_blueprint(blp)
    client = app.test_client()
    reply = client.post("/v1/things", data='{"a": 1, "b": 2}')
    assert reply.json["status"] == repr([{"a": 1}, {"b": 2}, {"a": 1, "b": 2}]) and seen == [{"a": 1, "b": 2}]
    assert [
        it["pointer"] for it in client.post("/v1/things", json={"a": 1, "b": 2, "c": 3}).json["errors"]
    ] == ["#/c"]


@pytest.mark.long
def test_plain_gunicorn_serves_waits_and_streams(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = ["-k", "gevent", f"--bind=fd://{listener.fileno()}", "--no-control-socket"]
        command = [sys.executable, "-m", "gunicorn", *options, "briscola.app:create_app()"]
        env = environment(server.database_url, rate_limits="off")
        with subprocess.Popen(command, env=env, pass_fds=[listener.fileno()]) as gunicorn:
            try:
                ada, bo = map(Client(f"http://127.0.0.1:{listener.getsockname()[1]}").sign_up, ("Ada", "Bo"))
                game = seat_all([ada, bo], dealer=1)
                with ThreadPoolExecutor() as threads, bo.stream(f"/v1/games/{game['id']}/stream") as stream:
                    waiting = threads.submit(bo.game, game, wait=30)
                    ok(ada.move(game), 201)
                    assert any("card_played" in line for line in stream.iter_lines())
                    assert waiting.result()["you"]["your_turn"]
            finally:
                gunicorn.send_signal(signal.SIGQUIT)
