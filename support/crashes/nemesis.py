"""Choosing faults, and inflicting up to three at a time. The seed fixes the choice, but not the timing."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

from support.crashes.cluster import Cluster
from support.crashes.faults import FAULTS, RESTARTS, Blow, Fault, draw_seconds
from support.tools import eventually


def choose(count: int, seed: int) -> list[Fault]:
    """One of each kind, and the rest by weight."""
    rng = Random(seed)
    faults = [
        *FAULTS,
        *rng.choices(FAULTS, [fault.weight for fault in FAULTS], k=max(0, count - len(FAULTS))),
    ]
    return rng.sample(faults, count)


def inflict(cluster: Cluster, faults: Sequence[Fault], seed: int, on_hit: Callable[[], None]) -> Counter[str]:
    """How many of each kind hit. A fault that meets no traffic is tried again, and counts once."""
    locks = {target: threading.Lock() for target in (*cluster.nodes, "postgres")}
    nodes = {"replica": cluster.replicas, "worker": [cluster.worker]}

    def strike(fault: Fault, rng: Random) -> str:
        def hits() -> bool:
            node = rng.choice(nodes.get(fault.target, cluster.nodes))
            with ExitStack() as held:
                # A fault at PostgreSQL takes a node too, whose link it uses to aim.
                for target in (node, "postgres") if fault.target == "postgres" else (node,):
                    if not locks[target].acquire(blocking=False):
                        return False
                    held.callback(locks[target].release)
                seconds, aimed = draw_seconds(rng), rng.random() < 0.5
                link, database = rng.choice(node.database_links), rng.choice(cluster.databases)
                return fault.strike(Blow(cluster, node, link, database, seconds, aimed))

        time.sleep(rng.uniform(0, 0.5))
        eventually(hits, seconds=600)
        on_hit()
        return fault.name

    # Restarts are slow, so they have a lane of their own, and the other faults go on meanwhile.
    slow, quick = ThreadPoolExecutor(1), ThreadPoolExecutor(2)
    try:
        strikes = [
            (slow if fault in RESTARTS else quick).submit(strike, fault, Random(f"{seed} {number}"))
            for number, fault in enumerate(faults)
        ]
        return Counter(struck.result() for struck in strikes)
    finally:
        for lane in (slow, quick):
            lane.shutdown(cancel_futures=True)
