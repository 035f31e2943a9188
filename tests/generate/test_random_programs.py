"""The oracle's random programs give Tare's answers in every language.

TARE_SEED and TARE_PROGRAMS choose the first seed and how many.
"""

import os

import pytest
from toolchains import BUILD, ENDINGS, failures, output_of

FIRST = int(os.environ.get("TARE_SEED", "1"))
COUNT = int(os.environ.get("TARE_PROGRAMS", "40"))
BATCH = 100


@pytest.mark.parametrize("first", range(FIRST, FIRST + COUNT, BATCH))
def test_random_programs(first):
    count = min(BATCH, FIRST + COUNT - first)
    written = output_of(BUILD / "bin/write_random_rules", ".", first, count)
    names, formulas, refused, cases = zip(*map(str.split, written.splitlines()), strict=True)
    formulas, refused, cases = (sum(map(int, part)) for part in (formulas, refused, cases))
    print(f"{count} programs, {formulas} formulas, {refused} refused for a fault, {cases} cases")
    assert len(names) == count and refused < formulas / 5
    # Some of them compare a thing with itself, of which compilers warn.
    found = [one for language in ENDINGS for one in failures(language, names, is_tidy=False)]
    assert not found, "\n".join(found)
