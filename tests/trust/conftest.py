"""Every test runs in an empty folder, and must leave no temporary file."""

import pytest

pytest.register_assert_rewrite("running")


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """What `TMPDIR` names."""
    here, temporary = tmp_path / "here", tmp_path / "temporary"
    here.mkdir()
    temporary.mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("TMPDIR", str(temporary))
    yield temporary
    assert [*temporary.iterdir(), *here.rglob(".tare-*")] == []
