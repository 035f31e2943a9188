"""Every test runs in an empty folder."""

import pytest

pytest.register_assert_rewrite("toolchains")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
