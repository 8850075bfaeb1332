"""The WSGI application."""

from collections.abc import Iterable
from typing import Any

import gevent
from flask import Flask, Response

from briscola.api import metrics, page, reference, spec
from briscola.api.edge import Edge
from briscola.api.gate import Gate
from briscola.api.hub import Hub
from briscola.api.shedding import Shedder
from briscola.config import Settings
from briscola.games.service import Service

_SAMPLE_SECONDS = 1.0


def openapi_document() -> str:
    return spec.install(Flask(__name__, static_folder=None))


class Application:
    """It needs a process that gevent has patched, as gunicorn's gevent worker does."""

    def __init__(self, settings: Settings) -> None:
        flask = Flask(__name__, static_folder=None)
        flask.url_map.merge_slashes = False  # a redirect would drop a PUT's body in many clients
        document = spec.install(flask)
        flask.add_url_rule(
            "/openapi.json", "openapi", lambda: Response(document, mimetype="application/json")
        )
        flask.register_blueprint(reference.blueprint)
        flask.register_blueprint(page.blueprint)

        self._service = Service(settings)
        self._hub = Hub(self._service)
        # One connection is left for the announcer and the sweep.
        gate = Gate(max(1, settings.pool_size - 1), settings.queue_seconds)
        self._edge = Edge(flask.wsgi_app, self._service, self._hub, gate)
        self.shedder = Shedder(settings, gate)
        self._hub.start()
        gevent.spawn(self._sample_pool)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        return self._edge(environ, start_response)

    def release_waiters(self) -> None:
        """Give every held request its ordinary reply now, and hold no more."""
        self._hub.release_all()

    def close(self) -> None:
        self._service.close()

    def _sample_pool(self) -> None:
        metrics.POOL_SIZE.set(self._service.settings.pool_size)
        while True:
            metrics.POOL_IN_USE.set(self._service.db.connections_in_use())
            gevent.sleep(_SAMPLE_SECONDS)
