"""Runs the `python` blocks of each page of the docs as one doctest, in a copy of the examples."""

import doctest
import re
import shutil

import pytest
from conftest import CHECKOUT

BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/**/*.md"), *CHECKOUT.glob("examples/**/*.md")]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_page(page, folder):
    shutil.copytree(CHECKOUT / "examples", "examples")
    blocks = BLOCK.findall(page.read_text())
    assert all(block.startswith(">>> ") for block in blocks)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, None)
    assert doctest.DocTestRunner().run(test).failed == 0
