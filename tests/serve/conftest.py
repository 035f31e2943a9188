"""A folder with a shop in it, and servers that end with their test."""

import pytest
from browser import Browser
from serving import RULES, UNITS, Server
from using import PRICE, shows


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.tare").write_text(RULES)
    (tmp_path / "units.csv").write_text(UNITS)
    return tmp_path


@pytest.fixture
def serve(shop):
    servers = []

    def start(*options, port=0):
        chosen = [] if port is None else [f"--port={port}"]
        servers.append(Server(shop, "shop.tare", *options, *chosen))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture(scope="session")
def browser():
    browser = Browser()
    try:
        browser.start()
        yield browser
    finally:
        browser.stop()


@pytest.fixture
def page(browser, server):
    browser.errors()
    browser.open(server.address)
    shows(browser, PRICE, "202")
    yield browser
    errors = browser.errors()
    browser.open("about:blank")
    assert errors == []


@pytest.fixture
def tab(browser):
    """For a test that opens its own page."""
    browser.errors()
    yield browser
    errors = browser.errors()
    browser.open("about:blank")
    # Some stop their server.
    assert [error for error in errors if "net::ERR_" not in error] == []
