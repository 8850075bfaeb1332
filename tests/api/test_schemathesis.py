"""A short run of what bench/fuzz.py does at length."""

import pytest

from support.contract import OPERATIONS
from support.fuzz import reach
from support.fuzz.generators import run_generators
from support.fuzz.schemathesis import fuzzed_server, run_schemathesis
from support.fuzz.sending import Sent
from support.servers import new_database
from support.watching import log_lines

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def fuzzed(postgres):
    with fuzzed_server(new_database(postgres)) as running:
        yield running


def test_schemathesis_finds_nothing(fuzzed):
    run = run_schemathesis(fuzzed, "fuzzing,stateful", examples=3, seed=1)
    assert run.returncode == 0, run.stdout + run.stderr
    assert log_lines(fuzzed, route="/v1/games/{id}", status=200) and not log_lines(fuzzed, level="error")


def test_our_own_generators_find_nothing(fuzzed):
    before = reach.stored(fuzzed.database_url)
    counts, faults = run_generators(fuzzed, requests=2000, seed=1, threads=1)
    assert faults == [] and not log_lines(fuzzed, level="error")
    assert {sent.operation for sent in counts} == {operation["operationId"] for _, _, operation in OPERATIONS}
    assert counts[Sent("", "play_card", spoiled=False, status=201)] > 5
    for outcomes in reach.by_subject(counts).values():
        assert outcomes["whole, 2xx"] and outcomes["spoiled, other"]
    assert (reach.stored(fuzzed.database_url) - before).keys() == before.keys()
