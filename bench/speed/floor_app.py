"""The floor: a bare Flask route that updates one row and commits, under the service's own gunicorn."""

import argparse
import gc
import socket
from typing import Any

from briscola.config import Settings
from briscola.runtime import web


def create_app(settings: Settings, autocommit: bool) -> Any:
    # Imported in the worker, once gevent has patched it.
    import queue

    import psycopg
    from flask import Flask, request

    class Floor(Flask):
        shedder = None

        def release_waiters(self) -> None:
            """The service's worker calls this, and `close`, when it stops."""

        close = release_waiters

    app = Floor(__name__)
    pool: queue.LifoQueue[psycopg.Connection[Any]] = queue.LifoQueue()
    for _ in range(settings.pool_size):
        pool.put(psycopg.connect(settings.database_url, autocommit=autocommit))

    @app.put("/v1/games/<game_id>/moves/<int:number>")
    def move(game_id: str, number: int) -> tuple[dict[str, int], int]:
        card = request.get_json()["card"]
        connection = pool.get()
        try:
            connection.execute("UPDATE floor SET moves = moves + 1, card = %s WHERE id = %s", (card, game_id))
            if not autocommit:
                connection.commit()
        finally:
            pool.put(connection)
        return {"move": number}, 201

    return app


class FloorServer(web.Server):
    autocommit = False

    def load(self) -> Any:
        app = create_app(self.settings, self.autocommit)
        gc.freeze()
        return app


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["serve"])
    parser.add_argument("--autocommit", action="store_true")
    parser.add_argument("--port", type=int)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    settings = Settings.from_env()
    listener = socket.create_server(("127.0.0.1", arguments.port), backlog=web.BACKLOG)
    print(f"The floor is ready at http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    server = FloorServer(
        settings, web.gunicorn_options(settings, f"fd://{listener.detach()}", arguments.workers)
    )
    server.autocommit = arguments.autocommit
    server.run()


if __name__ == "__main__":
    main()
