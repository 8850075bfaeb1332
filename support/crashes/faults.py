"""The faults. Each heals before it returns, and says whether it hit anything."""

import re
import signal
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from random import Random
from typing import Literal, NamedTuple

import httpx
import psutil

from support.crashes.cluster import Cluster, DatabaseServer, Node, send_signal
from support.crashes.proxy import Proxy
from support.tools import eventually

# PostgreSQL has written something, and is about to say so. A move's function answers with a row that holds `t`.
_WRITTEN = rb"INSERT 0 1\x00|COMMIT\x00|(?s:briscola_save_move.*\x00\x00\x00\x01t)"
_ACKNOWLEDGED = rb"^HTTP/1\.1 201|\"status\":\"(waiting|finished|cancelled)\""
_CLIENT = re.compile(r"\[local\]|\(\d+\)")  # in a backend's title: a Unix socket, or a port
_PATIENCE = 1.5


class Blow(NamedTuple):
    cluster: Cluster
    node: Node
    database_link: Proxy  # one of that node's
    database: DatabaseServer
    seconds: float  # how long it lasts, if it does
    aimed: bool  # a kill waits for the instant between a write and the news of it


class Fault(NamedTuple):
    name: str
    weight: int
    target: Literal["replica", "worker", "node", "postgres"]
    strike: Callable[[Blow], bool]


def draw_seconds(rng: Random) -> float:
    """Mostly brief, and sometimes longer than the service's timeouts and leases."""
    return rng.uniform(3, 7) if rng.random() < 0.15 else rng.uniform(0.1, 1)


def _at_the_worst_moment(blow: Blow) -> AbstractContextManager[bool]:
    return blow.database_link.dropping(_WRITTEN, _PATIENCE) if blow.aimed else nullcontext(False)


def _kill_node(blow: Blow) -> bool:
    server = blow.node.server
    with _at_the_worst_moment(blow):
        server.kill()

    def restarted() -> bool:
        with suppress(AssertionError):  # it refuses to start while the database is down
            return bool(server.launch().wait_until_ready())
        return False

    return eventually(restarted, seconds=300)


def _kill_web_process(blow: Blow) -> bool:
    server = blow.node.server
    (master,) = server.processes()[0].children()
    answering = master.children()
    with _at_the_worst_moment(blow):
        send_signal(answering, signal.SIGKILL)
    httpx.get(f"{server.url}/healthz", timeout=300, trust_env=False)  # queues until there is a new one
    return bool(answering)


def _pause_node(blow: Blow) -> bool:
    processes = blow.node.server.processes()
    send_signal(processes, signal.SIGSTOP)
    try:
        time.sleep(blow.seconds)
    finally:
        send_signal(processes, signal.SIGCONT)
    return True


def _kill_postgres(blow: Blow) -> bool:
    with _at_the_worst_moment(blow), blow.cluster.postgres_killed(blow.database):
        return True


def _kill_backend(blow: Blow) -> bool:
    """PostgreSQL answers this by ending all the others, and recovering from its log."""
    for process in blow.database.postmaster().children():
        with suppress(psutil.NoSuchProcess):
            if _CLIENT.search(" ".join(process.cmdline())):
                process.kill()
                time.sleep(0.2)
                blow.cluster.wait_for_postgres()
                return True
    return False


def _cut(link: Proxy, _: float) -> bool:
    return link.cut() > 0


def _sever(link: Proxy, seconds: float) -> bool:
    with link.severed() as connections:
        time.sleep(seconds)
    return connections > 0


def _freeze(link: Proxy, seconds: float) -> bool:
    before = link.held
    with link.frozen():
        time.sleep(seconds)
    return link.held > before


def _drop(pattern: bytes, link: Proxy, _: float) -> bool:
    with link.dropping(pattern, _PATIENCE) as caught:
        return caught


def _at_database_link(name: str, weight: int, act: Callable[[Proxy, float], bool]) -> Fault:
    return Fault(name, weight, "node", lambda blow: act(blow.database_link, blow.seconds))


def _at_client_link(name: str, weight: int, act: Callable[[Proxy, float], bool]) -> Fault:
    return Fault(name, weight, "replica", lambda blow: act(blow.node.client_link, blow.seconds))


RESTARTS = (
    Fault("SIGKILL a whole replica", 3, "replica", _kill_node),
    Fault("SIGKILL a replica's web process", 3, "replica", _kill_web_process),
    Fault("SIGKILL the worker", 3, "worker", _kill_node),
)
FAULTS = (
    *RESTARTS,
    Fault("SIGKILL all of PostgreSQL", 6, "postgres", _kill_postgres),
    Fault("SIGKILL one PostgreSQL backend", 3, "postgres", _kill_backend),
    Fault("SIGSTOP a replica or the worker", 7, "node", _pause_node),
    _at_database_link("cut database connections", 13, _cut),
    _at_database_link("cut and refuse database connections", 6, _sever),
    _at_database_link("freeze database connections", 9, _freeze),
    _at_database_link("drop the database's reply to a write", 16, partial(_drop, _WRITTEN)),
    _at_client_link("cut client connections", 9, _cut),
    _at_client_link("freeze client connections", 7, _freeze),
    _at_client_link("drop a reply to a client", 15, partial(_drop, _ACKNOWLEDGED)),
)
