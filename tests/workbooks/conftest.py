"""Every test runs the real program in an empty folder."""

import pytest

pytest.register_assert_rewrite("running")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
