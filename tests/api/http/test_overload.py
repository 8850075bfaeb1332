"""Admission control's decisions, and load shedding."""

import json
import socket
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import gevent
import gevent.event
import httpx
import psycopg
import pytest

from briscola.api import extension
from briscola.api.admission import AdmissionControl
from briscola.api.callers import Callers
from briscola.errors import Refusal
from support.client import Client, ok, seat_all
from support.contract import check_reply
from support.in_process import InProcess
from support.servers import Server
from support.tools import eventually
from support.watching import held, log_lines

NOISY, QUIET = "noisy", "quiet"


class Queueing:
    """Admission control with one place, which the noisy caller has, on a clock that the test moves."""

    def __init__(self, places=1):
        self.control, self.now = AdmissionControl(places, timeout=30), 0.0
        self.admitted, self.pauses, self.greenlets = [], [], []
        self.control.enter(NOISY, False)

    def queue(self, *callers, is_waiter=False):
        def enter(caller):
            self.control.enter(caller, is_waiter)
            self.admitted.append(caller)

        self.greenlets += [gevent.spawn(enter, it) for it in callers]
        gevent.idle()

    def leave(self, caller, seconds=0.0):
        self.control.leave(caller, False, seconds)
        gevent.idle()


@pytest.fixture
def busy():
    with (
        patch("briscola.api.admission.time", monotonic=lambda: queueing.now) as time,
        patch("briscola.api.admission.Event", gevent.event.Event),  # as gunicorn's worker does
    ):
        queueing = Queueing()
        time.sleep = queueing.pauses.append
        yield queueing
        gevent.killall(queueing.greenlets)


def test_a_quiet_caller_goes_before_a_noisy_ones_backlog(busy):
    busy.queue(*[NOISY] * 32, QUIET)
    busy.leave(NOISY), busy.leave(NOISY)
    assert busy.admitted == [NOISY, QUIET]


def test_a_request_is_refused_at_once_when_its_turn_would_be_late(busy):
    busy.queue(*(f"other {number}" for number in range(31)), QUIET, QUIET, *[NOISY] * 16)

    def served(at):
        busy.now = at
        return [it for it in ("new", QUIET, NOISY) if busy.control.can_serve_soon(it, False)]

    assert [served(at) for at in (0.5, 1.5, 3.5)] == [["new", QUIET, NOISY], ["new", NOISY], [NOISY]]
    assert busy.control.can_serve_soon("new", True)


def test_a_short_queue_refuses_nobody_however_long_it_has_stood(busy):
    busy.queue(*(f"other {number}" for number in range(32)))
    busy.now = 20
    assert busy.control.can_serve_soon(QUIET, False)


def test_a_floods_backlog_gets_nobody_else_refused(busy):
    busy.control = AdmissionControl(places=3, timeout=30)
    busy.queue(*[NOISY] * 40)
    busy.now = 20
    busy.queue(*(f"other {number}" for number in range(40)))
    assert busy.control.can_serve_soon(QUIET, False)


def test_waiters_go_before_new_work_which_keeps_a_share_of_the_turns(busy):
    waiters = [f"waiter {number}" for number in range(5)]
    busy.queue(NOISY, QUIET)
    busy.queue(*waiters, is_waiter=True)
    for _ in range(7):
        busy.leave(busy.admitted[-1] if busy.admitted else NOISY)
    assert busy.admitted == [*waiters[:3], NOISY, *waiters[3:], QUIET]


def test_a_flood_pauses_between_requests_only_while_others_are_about(busy):
    busy.queue(*[NOISY] * 32, QUIET)
    busy.leave(NOISY, 0.1), busy.leave(NOISY, 0.1), busy.leave(QUIET, 0.1)
    assert not busy.pauses
    busy.leave(NOISY, 0.1)
    busy.now = 60
    busy.leave(NOISY, 0.1)
    assert busy.pauses == [2]


def test_one_caller_cannot_take_every_place():
    control = AdmissionControl(places=3, timeout=0.01)
    control.enter(NOISY, False), control.enter(NOISY, False)
    with pytest.raises(Refusal, match="unavailable"):
        control.enter(NOISY, False)
    control.enter(QUIET, False)


def test_new_tokens_go_by_address_unless_its_last_two_were_two_accounts():
    def sent(token, address="192.0.2.1"):
        return {"HTTP_AUTHORIZATION": f"Bearer {token}", "REMOTE_ADDR": address}

    def turns(address="192.0.2.1"):
        return len({callers.of(sent(number, address)) for number in range(400)})

    queued = set()
    callers = Callers((), queued.__contains__)
    assert turns() == 1
    callers.learn(sent("good"), "p_1", 200)
    callers.learn(sent("its-tablet"), "p_1", 200)
    assert turns() == 1
    callers.learn(sent("a-neighbour"), "p_2", 200)
    assert (turns(), turns("192.0.2.2")) == (400, 1)
    queued.add(callers.of(sent(0)))
    assert callers.of(sent(0)) == "192.0.2.1"
    callers.learn(sent("timed-out"), None, 503)
    assert turns() == 400
    callers.learn(sent("made-up"), None, 200)
    callers.learn(sent("good"), None, 200)
    assert turns() == 1 and callers.of(sent("  good")) == "p_1"
    callers.learn(sent("good"), None, 401)
    assert callers.of(sent("good")) == "192.0.2.1"


@pytest.fixture(scope="module")
def app(server):
    with InProcess(server.database_url, rate_limits="off") as running:
        yield running


@pytest.fixture
def entries(app):
    """The arguments of each entry to the service's admission control."""
    admission = extension.of(app.app).admission
    with patch.object(admission, "enter", wraps=admission.enter) as enter:
        yield lambda: [call.args for call in enter.call_args_list]


def test_all_of_an_accounts_tokens_share_its_turns(app, entries):
    ada = Client(app.url).sign_up()
    devices = [Client(app.url, ok(ada.post("/v1/me/tokens"))["token"]) for _ in range(3)]
    for device in devices * 2:
        ok(device.get("/v1/me"))
    assert entries()[-3:] == [(ada.id, False)] * 3


@pytest.mark.parametrize("path", ["/v1/cards", "/v1/no-such-route", "/v1/me"])
def test_made_up_tokens_are_one_caller_whether_or_not_their_route_checks_them(app, entries, path):
    for number in range(5):
        Client(app.url, f"made-up-{number}").get(path)
    assert entries()[-4:] == [("127.0.0.1", False)] * 4


def test_a_doubled_slash_is_no_way_round_the_queue(app, entries):
    assert app.app.test_client().get("/", environ_overrides={"PATH_INFO": "//v1/cards"}).status_code == 200
    assert entries() == [("127.0.0.1", False)]


def test_a_monitors_token_says_nothing_of_the_players_at_its_address(app):
    with patch.object(extension.of(app.app).callers, "learn") as learn:
        ok(Client(app.url, "a-monitors").get("/healthz"))
    assert not learn.called


def test_a_wait_and_its_waking_are_a_waiters_and_a_move_is_new_work(app, entries):
    ada, bo = (Client(app.url).sign_up() for _ in "ab")
    game = seat_all([ada, bo], dealer=1)
    version = ok(ada.move(ada.game(game)), 201)["version"]
    before = len(entries())
    (waiting,) = held(app, partial(ada.get, f"/v1/games/{game['id']}", after=version, wait=60))
    ok(bo.move(bo.game(game), wait=0.01), 201)
    ok(waiting.result())
    entered = [it for it in entries()[before:] if it[0] in (ada.id, bo.id)]
    assert entered[:3] == [(ada.id, True), (bo.id, False), (bo.id, False)]
    assert (ada.id, True) in entered[3:]


@pytest.mark.long
def test_an_overloaded_server_refuses_in_the_contracts_form_and_recovers(database_url):
    with Server(
        database_url,
        "--no-worker",
        pool_size=2,
        queue_seconds=1,
        database_timeout_seconds=60,
        trusted_proxies="127.0.0.1",
    ) as server:
        ada = Client(server.url).sign_up()
        hooks = {"response": [check_reply]}
        with httpx.Client(
            headers=ada.headers() | {"Origin": "https://app.example"},
            event_hooks=hooks,
            trust_env=False,
            timeout=30,
        ) as caller:
            ok(caller.get(f"{server.url}/v1/me"))
            with psycopg.connect(database_url) as blocker, ExitStack() as crowd:
                blocker.execute("LOCK TABLE tokens")
                sockets = [
                    crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
                    for _ in range(300)
                ]

                def shed():
                    for number, pusher in enumerate(sockets):
                        pusher.sendall(
                            f"GET /v1/me HTTP/1.1\r\nAuthorization: Bearer {number}\r\n"
                            f"X-Forwarded-For: 2001:db8:{number}::1\r\n\r\n".encode()
                        )
                    reply = caller.get(f"{server.url}/v1/me")
                    return (
                        reply.status_code == 503
                        and log_lines(server, request_id=reply.headers["X-Request-Id"], route="other")
                        and reply
                    )

                reply = eventually(shed, seconds=40)
                assert reply.headers["Access-Control-Allow-Origin"] == "*"
                (line,) = [
                    line for line in server.log().splitlines() if reply.headers["X-Request-Id"] in line
                ]
                assert json.loads(line)["status"] == 503
                assert caller.get(f"{server.url}/healthz").status_code == 200
            eventually(lambda: caller.get(f"{server.url}/v1/me").is_success, seconds=40)
        assert ok(ada.get("/v1/me"))["name"] == "Ada"
