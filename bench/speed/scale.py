"""A million stored games against next to none, and move 1,000 of a match against move 1."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median

from bench.speed import filling, games, meter, workloads
from bench.speed.clones import Original
from bench.speed.report import Report, ratio, table
from bench.speed.stage import Stage
from bench.speed.workloads import Chore, Site
from briscola.config import Settings
from briscola.db.embedded.server import PrivatePostgres
from support.servers import sql

MANY, FEW = 1_000_000, 10_000
LATE_MOVE = 1000
_MATCH = {"seats": 4, "format": "running_total", "target": 9}
_SETTINGS = {"max_unplayed_games": 1000}  # nobody plays the games that the searches make
_ON_HISTORY: dict[str, Chore] = {
    "one move in each of 800 old games": workloads.scattered_moves,
    "a move by a player with pauses": workloads.moves_with_pauses,
    "activity from a mark, after one move": workloads.activity_from_marks,
    "a search, with half of a deal": workloads.searches,
    "a tournament's standings": workloads.tournament_standings,
    "a club's standings": workloads.club_standings,
    "the inbox": workloads.reading("/v1/games?turn=me", 1000),
    "a list of 20 games": workloads.reading("/v1/games", 400),
    "a deadline": workloads.deadlines,
    "pruning a key": workloads.prunings,
}
_SIZES = """
    SELECT relname, greatest(reltuples, 0)::bigint, pg_total_relation_size(oid) FROM pg_class
    WHERE relname = ANY(%s) ORDER BY 3 DESC"""

Rounds = list[dict[str, float]]


def run(stage: Stage) -> Report:
    with ExitStack() as stack:
        folder = stage.filled or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(PrivatePostgres(replace(Settings.from_env(), data_dir=folder)))
        small = Site(stage, stack.enter_context(stage.serve(**_SETTINGS)))
        large = Site(
            replace(stage, postgres=postgres), stack.enter_context(stage.serve(postgres.url, **_SETTINGS))
        )
        filling.require_same_shape(postgres.url, small.server.database_url)
        with filling.without_full_page_writes(postgres.url):
            large.history = filling.fill(large.server, stage.sized(MANY))
        sizes = sql(postgres.url, _SIZES, list(filling.TABLES))

        found = {
            "a move in new games": _compare([(small, workloads.whole_games), (large, workloads.whole_games)])
        }
        small.history = filling.fill(small.server, stage.sized(FEW))
        for name, chore in _ON_HISTORY.items():
            found[name] = _compare([(small, chore), (large, chore)])
        found["moves 1,001 to 1,040 of a match"] = _compare(
            [(small, _match_from(small, moves)) for moves in (0, LATE_MOVE)]
        )

    rows = [[name, count, size / 1e6, size / max(count, 1)] for name, count, size in sizes]
    stored = table("What the large database holds", ["table", "rows", "MB with indexes", "bytes a row"], rows)
    return Report([_ratios(found), stored], {"small, then large": found, "tables": sizes})


def _match_from(site: Site, moves: int) -> Chore:
    assert site.history
    original, players = Original.play(site.server, moves, **_MATCH), site.history.players
    return lambda site: workloads.playing(site, original.copies(site.stage.sized(48), players, games.MOVES))


def _compare(sides: Sequence[tuple[Site, Chore]]) -> list[Rounds]:
    rounds: list[Rounds] = [[] for _ in sides]
    for side in sides:
        _one_round(*side)  # a warm-up
    for number in sides[0][0].stage.in_turns(range(len(sides))):
        rounds[number].append(_one_round(*sides[number]))
    return rounds


def _one_round(site: Site, chore: Chore) -> dict[str, float]:
    with chore(site) as work:
        wal = site.stage.wal_bytes()
        cost = meter.measure(site.server.processes, site.stage.database_processes, work)
        wal = site.stage.wal_bytes() - wal
    return cost._asdict() | {"cpu_us": cost.cpu_us, "wal_bytes": wal / cost.items}


def _ratios(found: dict[str, list[Rounds]]) -> str:
    def column(rounds: Rounds, key: str) -> list[float]:
        return [each[key] for each in rounds]

    rows = [
        [
            name,
            *(median(column(side, "cpu_us")) for side in (small, large)),
            *(ratio(column(large, key), column(small, key)) for key in ("cpu_us", "database_us")),
            *(median(column(side, "wal_bytes")) for side in (small, large)),
        ]
        for name, (small, large) in found.items()
    ]
    columns = ["", "CPU µs, small", "large", "ratio", "the database's alone", "WAL bytes, small", "large"]
    return table("The cost of one item, server and database together", columns, rows)
