"""The gate's decisions, and the refusal that is written before a request is parsed."""

import json
import socket
from contextlib import ExitStack

import gevent
import httpx
import psycopg
import pytest

from briscola.api.gate import Gate, caller_of
from briscola.api.shedding import Shedder
from briscola.config import Settings
from briscola.games.errors import Refusal
from tests.support.client import Client, ok
from tests.support.contract import check_reply
from tests.support.servers import Server
from tests.support.tools import eventually

NOISY, QUIET = (caller_of(f"Bearer {token}", None, "127.0.0.1") for token in ("noisy", "quiet"))
MOVE = b"PUT /v1/games/g_1/moves/1 HTTP/1.1\r\nAuthorization: Bearer noisy\r\nContent-Length: 2\r\n\r\n{}"


@pytest.fixture
def crowded():
    """A gate whose one place is taken, with more of one caller's requests queued than it can serve in time."""
    gate, admitted = Gate(places=1, patience=30), []
    gate.enter(NOISY)
    gate._pace = 1.0

    def queue(caller):
        gate.enter(caller)
        admitted.append(caller)

    queued = [gevent.spawn(queue, caller) for caller in [NOISY] * 32 + [QUIET]]
    gevent.idle()
    yield gate, admitted
    gevent.killall(queued)


def test_a_noisy_caller_is_refused_at_once_and_a_quiet_one_goes_next(crowded):
    gate, admitted = crowded
    with pytest.raises(Refusal, match="unavailable"):
        gate.enter(NOISY)
    gate.leave(NOISY), gate.leave(NOISY), gevent.idle()
    assert admitted == [NOISY, QUIET]


def test_one_caller_cannot_take_every_place():
    gate = Gate(places=3, patience=0.01)
    gate.enter(NOISY), gate.enter(NOISY)
    with pytest.raises(Refusal, match="unavailable"):
        gate.enter(NOISY)
    gate.enter(QUIET)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"noisy", b"quiet"),
        (b"{}", b"{"),
        (b"{}", b"{}GET / HTTP/1.1\r\n\r\n"),
        (b"\r\n\r\n{}", b""),
        (b"/v1/games", b"/healthz"),
        (b"PUT", b"HEAD"),
        (b"HTTP/1.1", b"HTTP/1.0"),
        (b"Content-Length: 2", b"Content-Length: 9\r\ncontent-length: 2"),
        (b"Content-Length: 2", b"Content-Length: 2\r\nTransfer-Encoding: chunked"),
        (b"Content-Length: 2", b"Content-Length: 2\r\nConnection: close"),
    ],
)
def test_only_a_plain_whole_request_is_refused_unparsed(crowded, old, new):
    shedder = Shedder(Settings(), crowded[0])
    assert shedder.refusal(MOVE, "127.0.0.1").startswith(b"HTTP/1.1 503 ")
    assert shedder.refusal(MOVE.replace(old, new), "127.0.0.1") is None


def test_an_overloaded_server_refuses_in_the_contracts_form_and_recovers(database_url):
    with Server(
        database_url, "--no-worker", pool_size=2, queue_seconds=1, database_timeout_seconds=60
    ) as server:
        ada = Client(server.url).sign_up()
        request = f"GET /v1/me HTTP/1.1\r\nAuthorization: Bearer {ada.token}\r\n\r\n".encode()
        hooks = {"response": [check_reply]}
        with httpx.Client(headers=ada.headers(), event_hooks=hooks, trust_env=False, timeout=30) as caller:
            with psycopg.connect(database_url) as blocker, ExitStack() as crowd:
                blocker.execute("LOCK TABLE tokens")
                sockets = [
                    crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                    for _ in range(300)
                ]

                def refused_unparsed():
                    for pusher in sockets:
                        pusher.sendall(request)
                    reply = caller.get(f"{server.url}/v1/me")
                    return reply.status_code == 503 and "Server" not in reply.headers and reply

                reply = eventually(refused_unparsed, seconds=40)
                assert reply.headers["Access-Control-Allow-Origin"] == "*"
                (line,) = [
                    line for line in server.log().splitlines() if reply.headers["X-Request-Id"] in line
                ]
                assert json.loads(line)["status"] == 503
                assert caller.get(f"{server.url}/healthz").status_code == 200
            eventually(lambda: caller.get(f"{server.url}/v1/me").is_success, seconds=40)
        assert ok(ada.get("/v1/me"))["name"] == "Ada"
