"""Installs a port's package in an empty folder. `windows/` and `web/` test what only one has."""

import os
import subprocess
import zipfile

import pytest

pytest.register_assert_rewrite("port")

from port import PACKAGES, Port  # noqa: E402

PORTS = ("windows", "web")


def pytest_addoption(parser):
    parser.addoption("--port", choices=PORTS, required=True)


def pytest_ignore_collect(collection_path, config):
    is_other = collection_path.name in PORTS and collection_path.name != config.getoption("port")
    return is_other or None


def under_wine(tree, prefix):
    with zipfile.ZipFile(PACKAGES / "tare-windows-x64.zip") as archive:
        archive.extractall(tree)
    env = os.environ | {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "LC_ALL": "C.UTF-8",
    }
    # Its services are started apart, or they would hold the first test's pipes open.
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    try:
        # The first program also fills the prefix, and may start before that is done.
        subprocess.run(["wine", "cmd", "/c", "exit"], **quiet | {"check": False})
        yield Port(tree, ["wine", tree / "bin/tare.exe"], env)
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)


def under_node(project):
    (project / "package.json").write_text('{"type": "module"}')
    install = ["npm", "install", "--offline", "--no-audit", PACKAGES / "tare-lang.tgz"]
    subprocess.run(install, cwd=project, check=True)
    command = [project / "node_modules/.bin/tare"]
    yield Port(project / "node_modules/tare-lang", command, dict(os.environ))


@pytest.fixture(scope="session")
def port(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    if request.config.getoption("port") == "windows":
        yield from under_wine(folder, tmp_path_factory.mktemp("prefix"))
    else:
        yield from under_node(folder)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
