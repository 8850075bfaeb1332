"""Moves between two people, while `expert` has fifty games to think about."""

from collections import defaultdict
from functools import partial
from statistics import median

from bench.speed import games, meter
from bench.speed.contenders import Ours
from bench.speed.load import Load
from bench.speed.report import Report, delays, ratio, table
from bench.speed.stage import Stage
from bench.speed.wire import Wire, fetch_all, json_of, request

GAMES = 50
RATE = 50
SECONDS = 4
_ROUNDS = 3


class Challengers:
    """People who answer `expert` at once, and start another game when one ends."""

    def __init__(self, wire: Wire, port: int, tokens: list[str]) -> None:
        self._wire, self._port = wire, port
        self._games: dict[str, str] = {}  # by token
        self._stopped = False
        for token in tokens:
            self._open(token)
        wire.run_until(lambda: len(self._games) == len(tokens))

    def resign(self) -> None:
        """So that the bot is left with nothing to think about."""
        self._stopped = True
        self._wire.run_for(0.2)
        fetch_all(
            self._port, [request("POST", f"/v1/games/{id}/leave", token) for token, id in self._games.items()]
        )

    def _open(self, token: str) -> None:
        self._send(token, "POST", "/v1/games", {"bots": ["expert"]})

    def _send(self, token: str, method: str, path: str, body: object = None) -> None:
        self._wire.send(self._port, request(method, path, token, body), partial(self._hear, token))

    def _hear(self, token: str, status: int, reply: bytes) -> None:
        if status not in (200, 201):
            raise RuntimeError(f"a game against the bot got {reply!r}")
        game = json_of(reply)
        self._games[token], path = game["id"], f"/v1/games/{game['id']}"
        if self._stopped:
            return
        if game["status"] != "playing":
            self._open(token)
        elif game["you"]["your_turn"]:
            self._send(
                token, "PUT", f"{path}/moves/{game['next_move']}?wait=60", {"card": game["you"]["hand"][0]}
            )
        else:
            self._send(token, "GET", f"{path}?wait=60")


def run(stage: Stage) -> Report:
    seconds = stage.seconds(SECONDS)
    found: dict[int, list[dict[str, float]]] = defaultdict(list)
    with stage.serve() as server:
        stage.warm_up(server)
        ours, tokens = Ours(server), games.sign_up(server.port, GAMES)
        for count in stage.in_turns((0, GAMES), _ROUNDS):
            ours.deal(games.games_for(RATE * seconds, ours.games))
            found[count].append(_round(ours, tokens[:count], seconds))
        ours.check()

    rows = [
        [
            str(count),
            *(median(each[key] for each in rounds) for key in rounds[0]),
            ratio((each["median_ms"] for each in rounds), (each["median_ms"] for each in found[0])),
        ]
        for count, rounds in found.items()
    ]
    columns = [
        "games against `expert`",
        "server's CPU, % of a core",
        "median ms",
        "99th ms",
        "median against idle",
    ]
    return Report([table(f"{RATE} moves a second between people", columns, rows)], found)


def _round(ours: Ours, tokens: list[str], seconds: float) -> dict[str, float]:
    with Wire() as wire:
        challengers = Challengers(wire, ours.port, tokens)
        wire.run_for(1)  # a thinker starts on first use, and finishes its last card
        load = Load(wire, ours.port, ours.games)
        processes = ours.processes()
        load.at_rate(RATE)
        cpu = meter.cpu_seconds(processes)
        wire.run_for(seconds)
        cpu = meter.cpu_seconds(processes) - cpu
        load.stop()
        load.finish()
        challengers.resign()
    return {"server_cpu_percent": cpu / seconds * 100, **delays(load.latencies)}
