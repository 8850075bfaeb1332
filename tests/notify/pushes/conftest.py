"""The service in this process, with a dispatcher that runs only when a test calls `deliver`."""

from contextlib import nullcontext

import gevent
import pytest
from click.testing import CliRunner

from briscola import cli
from briscola.ops import database
from briscola.worker.deliveries import Dispatcher
from support.client import Client
from support.in_process import InProcess
from support.push.apns import Apns
from support.push.fcm import Fcm
from support.receiver import Device
from support.servers import new_database, sql
from support.staging import earlier, let_pass
from support.watching import METRICS_TOKEN


@pytest.fixture(scope="package")
def site(postgres):
    settings = {"rate_limits": "off", "webhook_allow_private": "on", "metrics_token": METRICS_TOKEN}
    with InProcess(new_database(postgres), public_url="https://homeserver", **settings) as running:
        yield running


@pytest.fixture
def nobody(site):
    yield Client(site.url)
    # Their ports are about to be anyone's.
    sql(site.database_url, "DELETE FROM push_subscriptions; DELETE FROM push_apps; DELETE FROM webhooks")
    sql(site.database_url, "DELETE FROM deliveries")


@pytest.fixture
def command(site, nobody, monkeypatch):
    monkeypatch.setattr(database, "service_for_a_command", lambda: nullcontext(site.service))
    env = {"BRISCOLA_DATABASE_URL": site.database_url}
    return lambda *arguments: CliRunner().invoke(cli.main, arguments, env=env, catch_exceptions=False)


@pytest.fixture
def fcm(command, tmp_path):
    with Fcm() as running:
        assert command(*running.command(tmp_path)).exit_code == 0 and not running.refusals
        yield running


@pytest.fixture
def apns(command, tmp_path):
    with Apns() as running:
        assert command(*running.command(tmp_path)).exit_code == 0
        running.refusals.clear()
        yield running


@pytest.fixture(params=["fcm", "apns"])
def provider(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def browser():
    with Device() as running:
        yield running


@pytest.fixture
def deliver(site):
    """Works until nothing is due or under way."""
    dispatcher = Dispatcher(site.service)
    unsettled = "SELECT 1 FROM deliveries WHERE due_at <= now()"

    def run():
        for _ in range(200):
            dispatcher.step()
            gevent.idle()
            if dispatcher.is_idle and not sql(site.database_url, unsettled):
                return
        raise AssertionError("the queue does not settle")

    return run


@pytest.fixture
def later(site):
    """Lets time pass for these games, and for the queue."""

    def run(seconds, *games):
        let_pass(site, seconds, *games)
        url, span = site.database_url, f"{seconds} s"
        sql(url, f"UPDATE event_log SET {earlier(span, 'at')}")
        sql(url, f"UPDATE deliveries SET {earlier(span, 'created_at', 'due_at')} WHERE due_at IS NOT NULL")
        sql(url, "UPDATE deliveries SET due_at = now() WHERE due_at < now()")

    return run
