"""A whole run: play, inflict faults, let the games end, and gather the evidence."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from bench.crashes import nemesis
from bench.crashes.cluster import Cluster
from bench.crashes.evidence import Evidence, await_deliveries, gather
from bench.crashes.faults import Fault
from bench.crashes.workload import Workload
from tests.support.receiver import Receiver

EARLY_ANSWERS = Path(__file__).parent / "planted"


class Run(NamedTuple):
    workload: Workload
    hits: Counter[str]
    evidence: Evidence


def run(
    cluster: Cluster, faults: Sequence[Fault], seed: int, on_hit: Callable[[], None] = lambda: None
) -> Run:
    with Receiver() as receiver:
        with Workload(cluster.urls, cluster.database_url, receiver, seed) as workload:
            workload.await_moves(20)
            hits = nemesis.inflict(cluster, faults, seed, on_hit)
        await_deliveries(workload, cluster.database_url)
    return Run(workload, hits, gather(workload, cluster.replicas[0].server.url, cluster.database_url))
