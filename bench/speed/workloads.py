"""The kinds of work that `scale` times. Each prepares one round, and gives the part that is timed."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg

from bench.speed import games
from bench.speed.clones import id_sql, token_of
from bench.speed.filling import History
from bench.speed.games import Game
from bench.speed.histories import ENTRANTS, LONGEST_TURN, MEMBERS
from bench.speed.load import Script, run_flat_out
from bench.speed.stage import Stage
from bench.speed.wire import fetch_all, request
from briscola.config import Settings
from briscola.db.engine import Database
from briscola.db.queries import pruning
from support.servers import Server, sql

Work = Callable[[], int]
Chore = Callable[["Site"], AbstractContextManager[Work]]

_SCATTERED = 800  # the same with and without pauses, so that both share out a round's fixed costs alike

# Moves use one half of the games in play, and deadlines the other, whose cards are then no longer known.
_SOME_IN_PLAY = """
    SELECT id, player_ids, version, row_version - (SELECT row_version FROM games WHERE id = %s) FROM games
    WHERE status = 'playing' AND id <> %s AND ascii(right(id, 1)) %% 2 = %s AND created_at < now() - interval '1 day'
        AND (turn_player_id IN (SELECT id FROM players WHERE pauses IS NOT NULL) OR NOT %s)
    ORDER BY random() LIMIT %s"""
_SOME_MEMBERS = """
    SELECT {group_id}, player_id FROM {table} JOIN tokens USING (player_id) WHERE tokens.id = 't' || player_id
    ORDER BY random() LIMIT %s"""

# A moment ahead, so that the clock has started before the worker does.
_FALL_DUE = """
    UPDATE games SET deadline = now(), wake_at = clock_timestamp() + interval '0.2 s', reminded = true
    WHERE id = ANY(%s)"""


@dataclass
class Site:
    stage: Stage
    server: Server
    history: History | None = None

    def in_play(self, half: int, count: int, paused: bool = False) -> list[tuple[str, list[str], int, int]]:
        """Games at random, each with its players, its version, and the moves made since it was copied."""
        assert self.history
        original = self.history.in_play.id
        return sql(
            self.server.database_url, _SOME_IN_PLAY, original, original, half, paused, self.stage.sized(count)
        )

    def some_players(self, count: int) -> list[str]:
        assert self.history
        chosen = id_sql("p", f"floor(random() * {self.history.players})")
        rows = sql(
            self.server.database_url, f"SELECT {chosen} FROM generate_series(1, {self.stage.sized(count)})"
        )
        return [player_id for (player_id,) in rows]


@contextmanager
def playing(site: Site, batch: Sequence[Game]) -> Iterator[Work]:
    yield lambda: len(run_flat_out(site.server.port, batch).latencies)
    games.check_stored(site.server.port, batch)


def whole_games(site: Site) -> AbstractContextManager[Work]:
    return playing(site, games.open_games(site.server.port, site.stage.sized(64)))


def _one_move_each(site: Site, count: int, paused: bool = False) -> list[Game]:
    assert site.history
    original = site.history.in_play
    return [
        Game.of(
            id, list(map(token_of, players)), original.plays[made:][:1], original.next_move + made, version
        )
        for id, players, version, made in site.in_play(0, count, paused)
    ]


def scattered_moves(site: Site) -> AbstractContextManager[Work]:
    return playing(site, _one_move_each(site, _SCATTERED))


@contextmanager
def moves_with_pauses(site: Site) -> Iterator[Work]:
    batch = _one_move_each(site, _SCATTERED, paused=True)
    with playing(site, batch) as work:
        yield work
    allowed_for = "SELECT 1 FROM games WHERE id = ANY(%s) AND turn_pauses IS NOT NULL"
    if not sql(site.server.database_url, allowed_for, [game.id for game in batch]):
        raise AssertionError("no new turn allows for a pause")


@contextmanager
def activity_from_marks(site: Site) -> Iterator[Work]:
    port, batch, replies = site.server.port, _one_move_each(site, 400), []
    marks = fetch_all(port, [request("GET", "/v1/me/activity", game.tokens[0]) for game in batch])
    run_flat_out(port, batch)
    reads = [
        request("GET", f"/v1/me/activity?after={first['mark']}", game.tokens[0])
        for game, first in zip(batch, marks, strict=True)
    ]
    yield _fetching(site, reads, replies)
    for game, reply in zip(batch, replies, strict=True):
        if reply["reset"] or game.id not in [it["id"] for it in reply["games"]]:
            raise AssertionError(f"activity did not tell of the move in {game.id}")


@contextmanager
def searches(site: Site) -> Iterator[Work]:
    assert site.history
    numbers = random.sample(range(site.history.players), 2 * site.stage.sized(50))
    chosen = sql(site.server.database_url, f"SELECT {id_sql('p', 'n')} FROM unnest(%s::int[]) n", numbers)
    rules, replies = {"turn_seconds": LONGEST_TURN}, []
    asked = [request("POST", "/v1/matchmaking", token_of(player_id), rules) for (player_id,) in chosen]
    yield _fetching(site, asked, replies, at_once=1)
    if [game["status"] for game in replies] != ["waiting", "playing"] * (len(asked) // 2):
        raise AssertionError("each second search must meet the one before it")


def _standings(kind: str, table: str, size: int) -> Chore:
    @contextmanager
    def read(site: Site) -> Iterator[Work]:
        some, replies = _SOME_MEMBERS.format(group_id=f"{kind}_id", table=table), []
        reads = [
            request("GET", f"/v1/{kind}s/{group_id}/standings", token_of(player_id))
            for group_id, player_id in sql(site.server.database_url, some, site.stage.sized(400))
        ]
        yield _fetching(site, reads, replies)
        if any(len(page["items"]) != size for page in replies):
            raise AssertionError("the standings lack a player")

    return read


tournament_standings = _standings("tournament", "entries", ENTRANTS)
club_standings = _standings("club", "club_members", MEMBERS)


def _fetching(site: Site, requests: Sequence[bytes], replies: list[Any], at_once: int = 8) -> Work:
    """The work leaves the JSON of each reply in `replies`."""

    def fetch() -> int:
        replies.extend(fetch_all(site.server.port, requests, at_once))
        return len(requests)

    return fetch


def reading(path: str, count: int) -> Chore:
    @contextmanager
    def read(site: Site) -> Iterator[Work]:
        scripts = [Script([request("GET", path, token_of(player))]) for player in site.some_players(count)]
        yield lambda: len(run_flat_out(site.server.port, scripts).latencies)

    return read


@contextmanager
def deadlines(site: Site) -> Iterator[Work]:
    """The service's own worker does the work, from its next look at the clocks."""
    ids = [row[0] for row in site.in_play(1, 400)]
    with psycopg.connect(site.server.database_url, autocommit=True) as connection:
        connection.execute(_FALL_DUE, (ids,))

        def wait() -> int:
            while connection.execute("SELECT min(wake_at) < now() + interval '1 hour' FROM games").fetchall()[
                0
            ][0]:
                time.sleep(0.02)
            return len(ids)

        yield wait
        if connection.execute("SELECT FROM games WHERE id = ANY(%s) AND deadline < now()", (ids,)).rowcount:
            raise AssertionError("a deadline did not fire")


@contextmanager
def prunings(site: Site) -> Iterator[Work]:
    """Called from here, since the worker looks only every ten seconds."""
    url, players = site.server.database_url, site.some_players(10_000)
    sql(
        url,
        """INSERT INTO idempotency_keys (caller_id, key, fingerprint, game_id, created_at)
           SELECT unnest(%s::text[]), gen_random_uuid(), sha256(''), '', now() - interval '2 days'""",
        players,
    )
    database = Database(Settings(database_url=url))

    def prune() -> int:
        with database.connect(timeout=False) as connection:
            while pruning.prune(connection):
                pass
        return len(players)

    yield prune
    database.close()
    if sql(
        url, "SELECT key FROM idempotency_keys WHERE game_id = '' AND created_at < now() - interval '1 day'"
    ):
        raise AssertionError("expired keys were left")
