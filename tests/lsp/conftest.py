"""A folder with an awkward name and a shop in it, and servers that end with their test."""

import pytest
from editor import ITEMS, SHOP, Editor


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my règles 100% 🐉"
    folder.mkdir()
    (folder / "shop.tare").write_text(SHOP)
    (folder / "items.csv").write_text(ITEMS)
    return folder


@pytest.fixture
def unready(folder):
    editor = Editor(folder, "--stdio")
    yield editor
    editor.stop()


@pytest.fixture
def editor(unready):
    unready.initialize()
    yield unready
    assert unready.logged == []
