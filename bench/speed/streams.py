"""`waiters`, with everyone on the activity stream."""

from bench.speed import waiters
from bench.speed.crowds import Streams
from bench.speed.report import Report
from bench.speed.stage import Stage


def run(stage: Stage) -> Report:
    return waiters.compare(stage, Streams)
