"""Players who wait for their turn. Each sits in seat 1 of a game that awaits seat 0's first card."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from bench.speed import clones, games, histories
from bench.speed.games import Game
from bench.speed.wire import Wire, fetch_all, request
from support.servers import Server, sql

_LONGEST_WAIT = 60
_THEIR_TURN = b'"your_turn":true'
_LAST_CHUNK = b"\r\n0\r\n\r\n"


def tables_for(server: Server, count: int) -> list[Game]:
    """It reads nothing that is stored, so it suits any release."""
    (model,) = games.open_games(server.port, 1)
    (shown,) = fetch_all(server.port, [request("GET", f"/v1/games/{model.id}", model.tokens[0])])
    player_ids = [seat["player"]["id"] for seat in shown["seats"]]
    original = clones.Original(server.database_url, model.id, player_ids, shown["version"], 1, model.plays)
    clones.add_players(server.database_url, 2 * count)
    copies = original.copies(count, 2 * count, moves=1)
    sql(server.database_url, "VACUUM ANALYZE")
    return copies


class Crowd:
    name: str
    moves_to_join = 3  # one joins in the time that the service, at its peak, takes for so many moves

    def __init__(self, wire: Wire, port: int, tables: Sequence[Game]) -> None:
        self._wire, self._port = wire, port
        self._next: Iterator[tuple[int, Game]] = enumerate(tables)
        self._most_refusals = 2 * len(tables)
        self._rng = Random(0)
        self.woken: dict[str, float] = {}  # when, by game
        self.refused = 0

    @staticmethod
    def furnish(server: Server, players: int) -> None:
        """Store whatever else these players follow."""

    def gather(self, count: int, per_second: float) -> None:
        start = time.monotonic()
        for number in range(count):
            self._wire.at(start + number / per_second, self._join)
        self._wire.run_for(count / per_second + 1)

    def _join(self) -> None:
        raise NotImplementedError

    def _retry(self, again: Callable[[], None]) -> None:
        """After Retry-After and at a random moment, as a good client would."""
        self.refused += 1
        if self.refused > self._most_refusals:
            raise RuntimeError("the server cannot hold the waiters: is the machine busy with other work?")
        self._wire.at(time.monotonic() + self._rng.uniform(1, 5), again)


class LongPolls(Crowd):
    """Half wait on the game and half on the inbox. One who is woken is replaced, so their number holds."""

    name = "long polls"

    def _join(self) -> None:
        """First waits are of all lengths, so that renewals come evenly."""
        self._add(self._rng.randint(1, _LONGEST_WAIT))

    def _add(self, seconds: int = _LONGEST_WAIT) -> None:
        number, game = next(self._next)
        self._wait(game, f"/v1/games/{game.id}?" if number % 2 else "/v1/games?turn=me&", seconds)

    def _wait(self, game: Game, path: str, seconds: int = _LONGEST_WAIT) -> None:
        message = request("GET", f"{path}wait={seconds}", game.tokens[1])
        self._wire.send(self._port, message, partial(self._hear, game, path))

    def _hear(self, game: Game, path: str, status: int, reply: bytes) -> None:
        if status in (0, 503):
            self._retry(partial(self._wait, game, path))
        elif status != 200:
            raise RuntimeError(f"a waiter got {reply!r}")
        elif _THEIR_TURN in reply:
            self.woken[game.id] = time.time()
            self._add()
        else:
            self._wait(game, path)


class Streams(Crowd):
    """Each follows their activity, which also holds a notice and a tournament, and goes on doing so once woken."""

    name = "activity streams"
    moves_to_join = 6

    @staticmethod
    def furnish(server: Server, players: int) -> None:
        histories.add_notices(server, players, each=1)
        histories.add_waiting_tournaments(server, players)
        sql(server.database_url, "VACUUM ANALYZE")

    def _join(self) -> None:
        self._follow(next(self._next)[1])

    def _follow(self, game: Game) -> None:
        message = request("GET", "/v1/me/activity/stream", game.tokens[1])
        self._wire.follow(self._port, message, partial(self._hear, game))

    def _hear(self, game: Game, piece: bytes) -> bool:
        if not piece or piece.startswith(b"HTTP/1.1 503") or (b"\r\n" + piece).endswith(_LAST_CHUNK):
            self._retry(partial(self._follow, game))
            return False
        if piece.startswith(b"HTTP/1.1") and not piece.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"a stream got {piece!r}")
        if b'"reset":true' in piece and any(it in piece for it in (b'"notices":[]', b'"tournaments":[]')):
            raise RuntimeError(f"a stream lacks its notice or its tournament: {piece!r}")
        if _THEIR_TURN in piece:
            self.woken.setdefault(game.id, time.time())
        return True
