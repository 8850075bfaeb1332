"""Each node's work for a move, and a rebalance during play: python -m bench.citus HOST:PORT

TEST_DATABASE_URL names a Citus coordinator with its workers, all on this machine. HOST:PORT is one more node.
"""

import argparse
import os
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from copy import copy
from typing import NamedTuple

from psycopg.conninfo import conninfo_to_dict

from bench.speed import games, meter
from bench.speed.load import CONNECTIONS, Load
from bench.speed.report import ratio, spread, table
from bench.speed.wire import Wire
from support.crashes import checks
from support.crashes.cluster import SETTINGS
from support.crashes.evidence import await_deliveries, gather
from support.crashes.workload import Workload
from support.receiver import Receiver
from support.servers import GivenPostgres, Server, new_database, node_urls, sql, temporary_postgres

Node = tuple[str, int]

_GAMES = 96  # enough to fall evenly on the workers
_REPLICAS = 4  # however many workers there are, since more of them cost more
_POSTMASTER = "SELECT CAST(split_part(pg_read_file('postmaster.pid'), chr(10), 1) AS integer)"
_PLACEMENTS = (
    "SELECT nodeport, count(*) FROM citus_shards WHERE table_name = 'games'::regclass GROUP BY 1 ORDER BY 1"
)
_PATIENT = {"database_timeout_seconds": 60, "queue_seconds": 60}


class Work(NamedTuple):
    """CPU time for a move, in microseconds."""

    coordinator: float
    busiest: float
    nodes: float
    service: float


class Site:
    """A new database on the first `workers`, over which the replicas are spread. With none, it is not distributed."""

    def __init__(self, stack: ExitStack, postgres: GivenPostgres, workers: int) -> None:
        part = copy(postgres)
        part.nodes = postgres.nodes[: workers + 1] if workers else []
        url = new_database(part)
        self._postmasters = [sql(node, _POSTMASTER)[0][0] for node in node_urls(url)]
        self._replicas = [
            stack.enter_context(Server(url, "--no-worker", node=node, **_PATIENT | SETTINGS))
            for node in (1 + number % max(workers, 1) for number in range(_REPLICAS))
        ]

    def play(self, count: int) -> Work:
        """Whole games between two people. A game's replica is chosen with no regard to its shard."""
        batch = games.open_games(self._replicas[0].port, count)
        share, before = len(self._replicas), self._spent()
        with Wire() as wire:
            loads = [Load(wire, it.port, batch[number::share]) for number, it in enumerate(self._replicas)]
            for load in loads:
                load.flat_out(CONNECTIONS // share)
            for load in loads:
                load.finish()
        service, *nodes = (
            (b - a) / (count * games.MOVES) * 1e6 for a, b in zip(before, self._spent(), strict=True)
        )
        games.check_stored(self._replicas[0].port, batch)
        return Work(nodes[0], max(nodes), sum(nodes), service)

    def _spent(self) -> list[float]:
        service = meter.cpu_seconds(process for it in self._replicas for process in it.processes())
        return [service, *(meter.cpu_seconds(meter.family(pid)) for pid in self._postmasters)]


def report_work(postgres: GivenPostgres, rounds: int) -> None:
    sizes = [0, *(size for size in (2, 4) if size < len(postgres.nodes))]
    found: dict[int, list[Work]] = defaultdict(list)
    with ExitStack() as stack:
        sites = {size: Site(stack, postgres, size) for size in sizes}
        for site in sites.values():
            site.play(_GAMES // 2)  # a warm-up
        for number in range(rounds):
            for size in reversed(sizes) if number % 2 else sizes:
                found[size].append(sites[size].play(_GAMES))
    columns = ["workers", "all nodes, µs", "against one database", "the busiest, µs", "against two workers"]
    rows = [_row(size, found) for size in sizes]
    print(table("CPU time for a move", [*columns, "the coordinator's share", "the service, µs"], rows))


def _row(size: int, found: dict[int, list[Work]]) -> Sequence[str]:
    coordinator, busiest, nodes, service = zip(*found[size], strict=True)
    return [
        str(size or "none"),
        spread(nodes),
        ratio(nodes, (it.nodes for it in found[0])),
        spread(busiest),
        ratio(busiest, (it.busiest for it in found[2])),
        ratio(coordinator, nodes),
        spread(service),
    ]


def rebalance_during_play(postgres: GivenPostgres, extra: Node) -> bool:
    url = new_database(postgres)
    postgres.create(str(conninfo_to_dict(url)["dbname"]), *extra)
    with (
        Receiver() as receiver,
        Server(url, node=1, **SETTINGS) as server,
        Server(url, "--no-worker", node=2, **SETTINGS) as replica,
    ):
        with Workload([server.url, replica.url], url, receiver, seed=1, pause=0.02) as workload:
            history = workload.history
            workload.await_moves(400)
            before, moves, started = dict(sql(url, _PLACEMENTS)), len(history.acknowledged), time.monotonic()
            sql(url, "SELECT citus_add_node(%s, %s)", *extra)
            sql(url, "SELECT citus_rebalance_start(rebalance_strategy => 'by_shard_count')")
            sql(url, "SELECT citus_rebalance_wait()")
            seconds, moves = time.monotonic() - started, len(history.acknowledged) - moves
            workload.await_moves(200)
        await_deliveries(history, url)
        found = checks.violations(gather(history, server.url, url))
    after = dict(sql(url, _PLACEMENTS))
    print(f"Shards of games by port: {before}, then {after}, after {seconds:.0f} s.")
    print(f"Acknowledged moves: {len(history.acknowledged)}, {moves} of them meanwhile.")
    print(f"Requests sent again: {dict(history.retries)}. Violations: {found or 'none'}.")
    return not found and bool(moves) and extra[1] in after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node", help="HOST:PORT of a server that has loaded Citus, but is not yet a worker")
    parser.add_argument("--only", choices=["work", "rebalance"])
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    host, _, port = arguments.node.rpartition(":")
    if "TEST_DATABASE_URL" not in os.environ or not port.isdigit():
        parser.error("set TEST_DATABASE_URL, and give the node as HOST:PORT")
    with temporary_postgres() as postgres:
        if len(postgres.nodes) < 3:
            parser.error("TEST_DATABASE_URL must name a Citus coordinator that has two workers or more")
        if arguments.only != "rebalance":
            report_work(postgres, arguments.rounds)
        if arguments.only != "work" and not rebalance_during_play(postgres, (host, int(port))):
            sys.exit(1)


if __name__ == "__main__":
    main()
