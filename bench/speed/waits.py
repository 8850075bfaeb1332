"""What each kind of wait costs while nothing happens."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from bench.speed import crowds, games, meter
from bench.speed.games import Game
from bench.speed.load import run_flat_out
from bench.speed.report import Report, ratio, spread, table
from bench.speed.stage import Stage
from bench.speed.wire import Wire, fetch_all, json_of, request
from support.servers import Server, sql

WAITERS = 1000
SECONDS = 10
WAIT = 25  # as the manual advises, and the page does
_ROUNDS = 3
_JOINING_SECONDS = 5
_SHORT_TURNS = {"turn_seconds": 60}  # as the page asks for: the player must keep showing that they are there
_BASE = "a game, for your turn"

Hold = Callable[[Wire, int, str, str, float], None]


def run(stage: Stage) -> Report:
    count, costs = stage.sized(WAITERS), defaultdict(list)
    with stage.serve("", "--no-worker") as server:
        tables = crowds.tables_for(server, count)
        kinds = _kinds(server, tables)
        for name in stage.in_turns(list(kinds), _ROUNDS):
            hold, paths = kinds[name]
            with Wire() as wire:
                start = time.monotonic()
                for number, (game, path) in enumerate(zip(tables, paths, strict=True)):
                    # So that renewals come evenly from the moment when all have joined.
                    joins, renews = _JOINING_SECONDS * number / count, WAIT * (number * 7919 % count) / count
                    first = _JOINING_SECONDS - joins + renews
                    wire.at(start + joins, partial(hold, wire, server.port, path, game.tokens[1], first))
                wire.run_for(_JOINING_SECONDS + 1)
                cost = meter.measure(server.processes, stage.database_processes, partial(_idle, wire))
            costs[name].append(cost.cpu_us * cost.per_second / 1e4)
    rows = [[name, spread(rounds), ratio(rounds, costs[_BASE])] for name, rounds in costs.items()]
    title = f"{count:,} idle waiters, who ask again every {WAIT} s unless they stream"
    columns = ["waiting on", "server and database, % of a core", "against the first"]
    return Report([table(title, columns, rows)], costs)


def _kinds(server: Server, tables: Sequence[Game]) -> dict[str, tuple[Hold, list[str]]]:
    """How each is held, and each waiter's path."""

    def all_call(method: str, path: str, bodies: Iterable[Any] = ()) -> list[Any]:
        pairs = zip(tables, bodies or [None] * len(tables), strict=True)
        return fetch_all(server.port, [request(method, path, game.tokens[1], body) for game, body in pairs])

    def own(path: str) -> list[str]:
        return [f"/v1/games/{game.id}{path}" for game in tables]

    def same(path: str) -> list[str]:
        return [path] * len(tables)

    # Each has other rules, so that none meet, and then has the page's turns.
    searches = all_call("POST", "/v1/matchmaking", [{"turn_seconds": 1000 + n} for n in range(len(tables))])
    sql(
        server.database_url,
        "UPDATE searches SET setup = jsonb_set(setup::jsonb, '{options,turn_seconds}', '60')",
    )
    public = all_call("POST", "/v1/games", [_SHORT_TURNS | {"visibility": "public"}] * len(tables))
    version = tables[0].version
    return {
        _BASE: (_long_poll, own("?")),
        "a game, for any change": (_long_poll, own(f"?after={version}&")),
        "its events": (_long_poll, own(f"/events?after={version}&")),
        "its messages": (_long_poll, own("/messages?")),
        "the inbox": (_long_poll, same("/v1/games?turn=me&")),
        "invitations": (_long_poll, same("/v1/games?invited=me&")),
        "activity": (_activity, same("/v1/me/activity?")),
        "a search with short turns": (_long_poll, [f"/v1/games/{it['id']}?" for it in searches]),
        "a public table with short turns": (_long_poll, [f"/v1/games/{it['id']}?" for it in public]),
        "a tournament": (_long_poll, same(f"/v1/tournaments/{_tournament(server)}?")),
        "a review": (_long_poll, same(f"/v1/games/{_finished_game(server)}/review?seat=0&")),
        "a game's stream": (_stream, own("/stream")),
        "the activity stream": (_stream, same("/v1/me/activity/stream")),
        "polling a game": (_poll, own("")),
        "polling the lobby": (_poll, same("/v1/lobby")),
    }


def _tournament(server: Server) -> str:
    body = {"name": "Cup", "system": "swiss", "visibility": "public"}
    (made,) = fetch_all(
        server.port, [request("POST", "/v1/tournaments", games.sign_up(server.port, 1)[0], body)]
    )
    return made["id"]


def _finished_game(server: Server) -> str:
    """With no worker, its review is never ready."""
    (game,) = games.open_games(server.port, 1)
    run_flat_out(server.port, [game])
    sql(
        server.database_url,
        """UPDATE games SET setup = jsonb_set(setup::jsonb, '{options,visibility}', '"public"') WHERE id = %s""",
        game.id,
    )
    return game.id


def _idle(wire: Wire) -> int:
    wire.run_for(SECONDS)
    return 1


def _long_poll(wire: Wire, port: int, path: str, token: str, seconds: float) -> None:
    due = time.monotonic() + seconds

    def renew(status: int, reply: bytes) -> None:
        if status not in (200, 202) or time.monotonic() < due - 0.1:
            raise RuntimeError(f"{path} was not held: {reply!r}")
        _long_poll(wire, port, path, token, WAIT)

    wire.send(port, request("GET", f"{path}wait={seconds:.2f}", token), renew)


def _activity(wire: Wire, port: int, path: str, token: str, seconds: float) -> None:
    def wait(_status: int, reply: bytes) -> None:
        _long_poll(wire, port, f"{path}after={json_of(reply)['mark']}&", token, seconds)

    wire.send(port, request("GET", path, token), wait)


def _poll(wire: Wire, port: int, path: str, token: str, seconds: float) -> None:
    def check(status: int, reply: bytes) -> None:
        if status != 200:
            raise RuntimeError(f"{path} got {reply!r}")
        _poll(wire, port, path, token, WAIT)

    wire.at(time.monotonic() + seconds, partial(wire.send, port, request("GET", path, token), check))


def _stream(wire: Wire, port: int, path: str, token: str, _seconds: float) -> None:
    def check(piece: bytes) -> bool:
        if not piece or (piece.startswith(b"HTTP/1.1") and not piece.startswith(b"HTTP/1.1 200")):
            raise RuntimeError(f"{path} got {piece!r}")
        return True

    wire.follow(port, request("GET", path, token), check)
