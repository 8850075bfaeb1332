import pytest

from tests.web.browsing import Tab, chromium, new_device


# Not for the whole session: Playwright keeps an event loop running, which other tests must not find.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def phone(browser, server):
    """`phone(player)` is a tab on a device of its own. Any fault in it fails the test."""
    faults, devices = [], []

    def new_tab(player=None, url=server.url, **options):
        devices.append(new_device(browser, player, **options))
        return Tab(devices[-1], url, faults)

    yield new_tab
    for device in devices:
        device.close()
    assert faults == []
