"""While the database is down, frozen or full, callers are told so at once; afterwards everything goes on."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psycopg
import pytest

from support.client import Client, ok, refused, seat_all
from support.servers import need_one_server, sql
from support.tools import at_once, eventually

pytestmark = pytest.mark.long

CROWD = 12  # more than a process has connections for


@contextmanager
def down(cluster):
    with cluster.postgres_killed():
        yield


@contextmanager
def frozen(cluster):
    with ExitStack() as stack:
        for node in cluster.nodes:
            for link in node.database_links:
                stack.enter_context(link.frozen())
        yield


@contextmanager
def out_of_connections(cluster):
    others = "SELECT FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
    with ExitStack() as hoard:
        with ExitStack() as away:
            for node in cluster.nodes:
                away.enter_context(node.database_links[0].severed())
            first = hoard.enter_context(psycopg.connect(cluster.database_url, autocommit=True))
            eventually(lambda: not first.execute(others).rowcount)
            with suppress(psycopg.OperationalError):
                while True:
                    hoard.enter_context(psycopg.connect(cluster.database_url))
        yield


@contextmanager
def out_of_disk(cluster):
    """Filling a real disk needs a mount, so a trigger gives every write PostgreSQL's error for it."""
    sql(
        cluster.database_url,
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
    )
    for table in ("games", "players"):
        sql(
            cluster.database_url,
            f"CREATE TRIGGER t BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION no_room()",
        )
    try:
        yield
    finally:
        for table in ("games", "players"):
            sql(cluster.database_url, f"DROP TRIGGER t ON {table}")
        sql(cluster.database_url, "DROP FUNCTION no_room")


@contextmanager
def read_only(cluster):
    """What hosted databases do when their disk is nearly full."""

    def switch(value):
        urls = [it.url for it in cluster.databases]
        for url in urls:
            sql(url, f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            sql(url, "SELECT pg_reload_conf()")
        eventually(lambda: all(sql(url, "SHOW transaction_read_only") == [(value,)] for url in urls))

    switch("on")
    try:
        yield
    finally:
        switch("off")


NOT_ON_A_CLUSTER = {
    out_of_connections: "the nodes of a cluster keep connections to each other",
    out_of_disk: "Citus allows no trigger on a distributed table",
}


@pytest.mark.parametrize("outage", [down, frozen, out_of_connections, out_of_disk, read_only])
def test_an_outage_gives_503_and_then_passes(cluster, receiver, outage):
    if outage in NOT_ON_A_CLUSTER:
        need_one_server(cluster.postgres, NOT_ON_A_CLUSTER[outage])
    here, there = (node.server for node in cluster.replicas)
    nobody = Client(here.url)
    ada, bo = nobody.sign_up("Ada"), nobody.sign_up("Bo")
    receiver.subscribe(bo)
    game = seat_all([ada, bo], dealer=1)
    requests = [partial(ada.move, game), partial(nobody.post, "/v1/players", {"name": "Cy"})]
    requests += [partial(bo.post, "/v1/games")] * CROWD
    if outage not in (out_of_disk, read_only):
        requests += [partial(ada.get, "/v1/me"), partial(nobody.get, "/readyz")]

    with ThreadPoolExecutor() as background:
        waiter = background.submit(lambda: until_answered(bo.on(there), game))
        hurried = ada.create(bots=["casual"], turn_seconds=2, on_timeout="forfeit")
        with outage(cluster):
            health, *replies = at_once(partial(nobody.get, "/healthz"), *requests)
            ok(nobody.get("/healthz"))
            refused(nobody.get("/readyz"), "unavailable")
        ok(health)
        for reply in replies:
            refused(reply, "unavailable")
            assert int(reply.headers["Retry-After"]) > 0
            assert reply.elapsed.total_seconds() < 5

        eventually(lambda: ada.move(game).is_success)
        assert waiter.result(timeout=30)["you"]["your_turn"]
    # A wait also ends when the outage is given back, since that moves the deadline.
    outcome = eventually(lambda: ada.game(hurried, wait=30, after=hurried["version"])["outcome"], seconds=30)
    assert outcome["reason"] == "forfeit"
    assert receiver.expect("game.your_turn")[0].notice["data"]["game_id"] == game["id"]
    ok(bo.delete("/v1/me/webhook"))
    eventually(lambda: nobody.get("/readyz").is_success)


def until_answered(player, game):
    """A wait that began before the outage sleeps through it; one that meets it is refused."""
    return eventually(
        lambda: (reply := player.get(f"/v1/games/{game['id']}", wait=60)).is_success and reply.json()
    )
