"""The speed benchmark runs, and counts only what is stored. No timing is asserted."""

import json
import subprocess
import sys

import pytest

from bench.speed import games
from bench.speed.load import run_flat_out
from support.servers import Server, new_database, temporary_postgres
from support.tools import ROOT

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(sys.platform != "linux", reason="the load generator uses epoll"),
]


@pytest.fixture
def server():
    with temporary_postgres(in_memory=True) as postgres, Server(new_database(postgres)) as running:
        yield running


def test_a_tiny_run_prints_its_tables_and_saves_its_figures(tmp_path):
    saved = tmp_path / "figures.json"
    options = ["moves", "--effort", "0.01", "--rounds", "1", "--json", saved]
    run = subprocess.run(
        [sys.executable, "-m", "bench.speed", *options], cwd=ROOT, capture_output=True, text=True
    )

    assert run.returncode == 0, run.stderr
    assert "| this service |" in run.stdout
    figures = json.loads(saved.read_text())["moves"]
    assert set(figures) == {"this service", "an identical copy", "floor", "floor, autocommit"}
    assert figures["this service"]["statements"] == 3
    assert all(contender["rounds"][0]["per_second"] > 0 for contender in figures.values())


def test_a_move_that_was_counted_but_not_stored_is_caught(server):
    (game,) = games.open_games(server.port, 1)
    del game.requests[-1]
    run_flat_out(server.port, [game])
    game.acknowledged += 1

    with pytest.raises(AssertionError, match="40 moves acknowledged"):
        games.check_stored(server.port, [game])
