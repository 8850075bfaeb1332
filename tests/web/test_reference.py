"""The API reference at /docs, in a browser."""

import pytest
from playwright.sync_api import expect

from support.contract import DOCUMENT, OPERATIONS

pytestmark = pytest.mark.long

SUMMARIES = {operation["operationId"]: operation["summary"] for _, _, operation in OPERATIONS}


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(), []
    page.set_default_timeout(120_000)  # Swagger UI is slow to open an operation on busy cores
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(f"{server.url}/docs")
    yield page
    page.close()
    assert faults == []


def test_it_shows_every_operation_in_its_section_and_in_order(page):
    sections = DOCUMENT["x-sections"]
    expect(page.locator(".opblock-tag > a")).to_have_text([it["name"] for it in sections], timeout=30_000)
    for index, section in enumerate(sections):
        shown = page.locator(".opblock-tag-section").nth(index).locator(".opblock-summary-description")
        expect(shown).to_have_text([SUMMARIES[name] for name in section["operations"]])


def test_a_reader_can_try_the_first_call(page):
    page.locator(".opblock-summary-control").first.click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/v1/players") as signed_up:
        page.get_by_role("button", name="Execute").click()
    assert signed_up.value.status == 201
