"""CPU time and memory, as the kernel counts them."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

import psutil

Processes = Callable[[], Iterable[psutil.Process]]


class Cost(NamedTuple):
    """Of one stretch of work. CPU times are microseconds for each item."""

    items: int
    per_second: float
    server_us: float
    database_us: float
    generator_us: float

    @property
    def cpu_us(self) -> float:
        return self.server_us + self.database_us


def family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """User and system time, with that of children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess, OSError):
            total += sum(process.cpu_times()[2:4]) + time.clock_gettime(_cpu_clock(process.pid))
    return total


def _cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) gives. It counts nanoseconds, where /proc counts hundredths of a second."""
    return ~pid << 3 | 2


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Proportional set size: a page that several processes share is counted once."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def measure(server: Processes, database: Processes, work: Callable[[], int]) -> Cost:
    """`work` returns how many items it got done."""
    before = cpu_seconds(server()), cpu_seconds(database()), time.process_time()
    started = time.monotonic()
    items = work()
    seconds, generator = time.monotonic() - started, time.process_time()
    after = cpu_seconds(server()), cpu_seconds(database()), generator
    return Cost(items, items / seconds, *((b - a) / items * 1e6 for a, b in zip(before, after, strict=True)))
