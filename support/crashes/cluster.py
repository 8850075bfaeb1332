"""What is put to the test: PostgreSQL, two replicas and a worker, with a proxy on every link.

On Citus, each of the three connects to another of its nodes. The links between those nodes have no proxy.
"""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from psycopg import pq

from briscola.db.embedded.server import PrivatePostgres
from support.crashes.proxy import DatabaseProxy, Proxy
from support.servers import BRISCOLA, Server, new_database, node_urls, sql
from support.tools import eventually

EARLY_ANSWERS = ("env", f"PYTHONPATH={Path(__file__).parent / 'planted'}", *BRISCOLA)
SETTINGS = {
    "rate_limits": "off",
    "webhook_allow_private": "true",
    "webhook_timeout_seconds": 5,  # a dead worker's deliveries come back this much sooner
}


def send_signal(processes: Sequence[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@dataclass(frozen=True, eq=False)
class Node:
    server: Server
    database_links: Sequence[
        Proxy
    ]  # to its own database server; then, from a Citus worker, to the coordinator
    client_link: Proxy | None  # the worker has no clients


@dataclass(frozen=True)
class DatabaseServer:
    url: str
    folder: Path

    def postmaster(self) -> psutil.Process:
        return psutil.Process(int((self.folder / "postmaster.pid").read_text().split()[0]))


@dataclass(frozen=True)
class Cluster:
    postgres: PrivatePostgres
    database_url: str  # through no proxy
    databases: Sequence[DatabaseServer]  # several on Citus
    replicas: Sequence[Node]
    worker: Node

    @property
    def nodes(self) -> list[Node]:
        return [*self.replicas, self.worker]

    @property
    def urls(self) -> list[str]:
        return [f"http://127.0.0.1:{node.client_link.port}" for node in self.replicas if node.client_link]

    @contextmanager
    def postgres_killed(self, *databases: DatabaseServer) -> Iterator[None]:
        """SIGKILL all the processes of these servers, or else of all, and start them again after the block."""
        for database in databases or self.databases:
            postmaster = database.postmaster()
            postmaster.suspend()  # so that it starts no more of them
            send_signal([*postmaster.children(), postmaster], signal.SIGKILL)
        try:
            yield
        finally:
            self.wait_for_postgres()

    def wait_for_postgres(self) -> None:
        def answers() -> bool:
            self.postgres.revive()
            return all(pq.PGconn.ping(it.url.encode()) == pq.Ping.OK for it in self.databases)

        eventually(answers, seconds=120)


@contextmanager
def running_cluster(postgres: PrivatePostgres, program: Sequence[str] = BRISCOLA) -> Iterator[Cluster]:
    """It works on a new database in `postgres`."""
    with ExitStack() as stack:
        folder = postgres.folder / "postgresql"  # first, since this skips if the server may not be killed
        url, *worker_urls = urls = node_urls(new_database(postgres))
        databases = [DatabaseServer(url, folder)]
        databases += [DatabaseServer(it, Path(sql(it, "SHOW data_directory")[0][0])) for it in worker_urls]
        litter = stack.enter_context(tempfile.TemporaryDirectory())  # a killed replica leaves its own behind
        program = ("env", f"TMPDIR={litter}", *program)

        def launch(number: int, *options: str, command: str) -> tuple[Server, list[DatabaseProxy]]:
            own_url = urls[number % len(urls)]
            links = [stack.enter_context(DatabaseProxy(it)) for it in dict.fromkeys((own_url, url))]
            direct = {"direct_database_url": links[1].url} if len(links) > 1 else {}
            server = Server(links[0].url, *options, command=command, program=program, **SETTINGS | direct)
            return stack.push(server.launch()), links

        launched = [launch(number, "--no-worker", command="serve") for number in (1, 2)]
        worker, worker_links = launch(3, command="worker")
        replicas = [
            Node(server, links, stack.enter_context(Proxy(server.wait_until_ready().port)))
            for server, links in launched
        ]
        yield Cluster(postgres, url, databases, replicas, Node(worker.wait_until_ready(), worker_links, None))
