"""Every test runs in an empty folder, and must leave no draft in it."""

import pytest

pytest.register_assert_rewrite("applying")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    assert list(tmp_path.rglob(".tare-*")) == []
