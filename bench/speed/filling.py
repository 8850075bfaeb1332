"""A database with a history: ten games for each player, four in five finished, the rest ten cards in."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import click

from bench.speed import clones, histories
from bench.speed.clones import Original
from briscola import engine
from support.servers import Server, sql
from support.tools import at_once

TABLES = (
    *("games", "event_log", "seats", "closed_games", "players", "tokens", "idempotency_keys"),
    *("searches", "tournaments", "entries", "pairings"),
    *("notices", "clubs", "club_members", "club_seasons", "club_standings"),
)
_MOVES_IN = 10
_NOTICES_EACH = 3
_KEYS = """
    INSERT INTO idempotency_keys (caller_id, key, fingerprint, game_id, created_at)
    SELECT player_ids[1], md5(id), sha256(id::bytea), id, now() + interval '10 days' FROM games"""
_SHAPE = """
    SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' UNION
    SELECT concat_ws(' ', table_name, column_name, data_type) FROM information_schema.columns
    WHERE table_schema = 'public'"""


class History(NamedTuple):
    players: int
    in_play: Original


def fill(server: Server, count: int) -> History:
    """A database that is already filled is left as it is."""
    url = server.database_url
    if (note := sql(url, "SELECT obj_description('games'::regclass)")[0][0]) is None:
        note = _fill(server, max(count // 10, 20))
    players, original = json.loads(note)
    original["plays"] = [engine.Play(*play) for play in original["plays"]]
    return History(players, Original(**original | {"url": url}))


@contextmanager
def without_full_page_writes(url: str) -> Iterator[None]:
    """For a large fill, which would otherwise log each of its indexes again after every checkpoint."""
    sql(url, "ALTER SYSTEM SET full_page_writes = off")
    sql(url, "SELECT pg_reload_conf()")
    try:
        yield
    finally:
        sql(url, "ALTER SYSTEM RESET full_page_writes")
        sql(url, "SELECT pg_reload_conf()")


def require_same_shape(kept_url: str, new_url: str) -> None:
    if set(sql(kept_url, _SHAPE)) != set(sql(new_url, _SHAPE)):
        raise click.ClickException(
            "The folder in --filled has another schema: delete it, to have it filled anew."
        )


def _fill(server: Server, players: int) -> str:
    url, copied = server.database_url, 0

    def progress(batch: list[Any]) -> None:
        nonlocal copied
        copied += len(batch)
        print(f"filling: {copied:,} of {players * 10:,} games", file=sys.stderr)

    sql(url, f"TRUNCATE {', '.join(TABLES)} CASCADE")  # what an interrupted fill has left
    clones.add_players(url, players)
    finished = clones.finished_and_packed(server)
    in_play = Original.play(server, _MOVES_IN, turn_seconds=histories.LONGEST_TURN)
    at_once(
        partial(finished.copy, players * 8, players, progress),
        partial(in_play.copy, players * 2, players, progress),
    )
    at_once(
        partial(sql, url, _KEYS),
        partial(histories.add_searches, server, players),
        partial(histories.add_closed_games, url),
    )
    histories.add_pauses(url, players)
    histories.add_tournaments(server, players)
    histories.add_clubs(server, players)
    histories.add_notices(server, players, _NOTICES_EACH)
    sql(url, "VACUUM ANALYZE")
    sql(url, "CHECKPOINT")
    note = json.dumps([players, vars(in_play) | {"url": ""}])
    sql(url, f"COMMENT ON TABLE games IS '{note}'")
    return note
