"""What every section is given: one PostgreSQL, the size of the run, and a way to start the service."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psutil

from bench.speed import games, meter
from bench.speed.load import run_flat_out
from briscola.db.embedded.server import PrivatePostgres
from support.servers import Server, new_database, sql

T = TypeVar("T")

WORKERS = min(len(os.sched_getaffinity(0)), 4)  # as `briscola serve` chooses
# Every client comes from one address. The limits are still counted, and so still paid for.
_RAISED = dict.fromkeys(("limit_signups", "limit_new_games", "limit_thinking_games"), "1000000/hour")


@dataclass
class Stage:
    postgres: PrivatePostgres
    rounds: int
    effort: float
    rivals: Sequence[Path] = ()
    against: Path | None = None
    plot: Path | None = None
    filled: Path | None = None
    peak: float | None = None  # moves a second, once a section has found it

    def sized(self, full: int) -> int:
        return max(1, round(full * self.effort))

    def seconds(self, full: float) -> float:
        return max(0.3, full * self.effort)

    def serve(self, database_url: str = "", *options: str, workers: int = WORKERS, **settings: Any) -> Server:
        url = database_url or new_database(self.postgres)
        return Server(url, *options, workers=workers, **_RAISED | settings)

    def database_processes(self) -> list[psutil.Process]:
        return meter.family(int((self.postgres.folder / "postgresql/postmaster.pid").read_text().split()[0]))

    def wal_bytes(self) -> int:
        return int(sql(self.postgres.url, "SELECT pg_current_wal_insert_lsn() - '0/0'")[0][0])

    def in_turns(self, contenders: Sequence[T], most_rounds: int = 1000) -> Iterator[T]:
        """Each contender once a round, in an order that is reversed every round."""
        for number in range(min(self.rounds, most_rounds)):
            yield from reversed(contenders) if number % 2 else contenders

    def warm_up(self, server: Server) -> float:
        """Fill the pools and caches. Gives the peak rate, which is found here if it is not yet known."""
        run_flat_out(server.port, games.open_games(server.port, self.sized(32)))
        if self.peak is None:
            self.peak = self.peak_of(server)
        return self.peak

    def peak_of(self, server: Server) -> float:
        batch = games.open_games(server.port, self.sized(96))
        started = time.monotonic()
        return len(run_flat_out(server.port, batch).latencies) / (time.monotonic() - started)
