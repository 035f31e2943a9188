"""`--root` holds for imports as they are typed, and for data in the background."""

import pytest
from editor import Editor


@pytest.mark.parametrize("rules", ['import "../b.tare"', 'table t from "../t.csv" { key id }'])
def test_files_outside_are_refused(tmp_path, rules):
    (tmp_path / "b.tare").write_text("let hidden = 1\n")
    (tmp_path / "t.csv").write_text("id\na\n")
    mod = tmp_path / "mod"
    mod.mkdir()
    editor = Editor(mod, "--root", mod)
    try:
        editor.initialize()
        editor.open("a.tare", rules)
        [found] = editor.diagnostics("a.tare", until=bool)
        assert "the folder given as `--root`" in found["message"]
    finally:
        editor.stop()
