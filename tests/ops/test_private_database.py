import signal
import stat
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from support.client import Client, ok
from support.servers import Server, briscola
from support.tools import ROOT, eventually, need

pytestmark = pytest.mark.long


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def ready(client):
    with suppress(httpx.TransportError):  # a kept connection may lead to a process that is still dying
        return client.get("/readyz").is_success
    return False


def postmaster(folder):
    return psutil.Process(int((folder / "postgresql" / "postmaster.pid").read_text().split()[0]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With spaces, longer than a socket's path may be, and under a parent that only its owner can enter."""
    return tmp_path_factory.mktemp("private") / ("my games " * 12).strip()


def assert_kept(before, after):
    """The same game, but for the deadline: the time that the service was away is given back."""
    assert after["turn"]["deadline"] >= before["turn"]["deadline"]
    assert after == before | {"turn": before["turn"] | {"deadline": after["turn"]["deadline"]}}


def test_make_run_keeps_games_over_a_restart_and_leaves_nothing_running(folder):
    with Server(data_dir=folder) as first:
        assert str(folder) in first.log()
        ada = Client(first.url).sign_up()
        game = ok(ada.move(ada.create(bots=["random"])))
        sockets = Path((folder / "socket-folder").read_text())
        assert stat.S_IMODE(sockets.stat().st_mode) == stat.S_IMODE(folder.stat().st_mode) == 0o700
        assert not postmaster(folder).net_connections("inet")

        processes = first.processes()
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(60) == 0
        assert all(map(gone, processes)) and not sockets.exists()

    make_run = (need("sh"), "-c", f'exec {need("make")} -sC "{ROOT}" run ARGS="$*"')
    with Server(program=make_run, data_dir=folder) as second:
        assert_kept(game, ada.on(second).game(game))
        database = postmaster(folder)
    eventually(lambda: gone(database))


def test_it_recovers_from_the_death_of_any_part(folder):
    with Server(data_dir=folder) as server:
        ada = Client(server.url).sign_up()
        game = ada.create()

        assert briscola("migrate", data_dir=folder).returncode == 0
        assert ada.game(game) == game, "a command that shares the database must not stop it"

        parts = [part for part in server.processes() if "briscola.ops" in " ".join(part.cmdline())]
        for part in (postmaster(folder), *parts):
            part.kill()
        eventually(lambda: server.log().count("a process died") == 2)
        eventually(lambda: ready(ada), seconds=60)
        assert ada.game(game) == game

        orphans = [part for part in server.processes() if "briscola.ops" in " ".join(part.cmdline())]
        server.process.kill()
        server.process.wait()
        eventually(lambda: all(map(gone, orphans)))
        assert "Traceback" not in server.log()
        server.launch().wait_until_ready()
        eventually(lambda: ready(ada))
        assert ada.game(game) == game

        server.kill()
        postmaster(folder).kill()  # leaves its pid file
        server.launch().wait_until_ready()
        eventually(lambda: ready(ada))
        assert ada.game(game) == game
