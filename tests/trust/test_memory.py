"""`--max-memory`, and running out without it."""

import resource
from pathlib import Path

import pytest
from running import MB, answer, limited, refusal, save, table_from, tare

PAST = "error: this needs more memory than the limit of 40MB set by `--max-memory`\n"
LIMIT = ("--max-memory", "40MB")
NO_MEMORY = "error: there is not enough memory to finish\n"


def test_work_within_the_limit_is_done():
    for size in ("40MB", "0.5gb", "1 GiB", "90000K"):
        assert answer("eval", "count(i for i in 1..1000000)", "--max-memory", size) == "1000000"


@pytest.mark.parametrize("size", ["500", "MB", "0MB", "-1GB", "infGB", "2 GBs", "1,5GB"])
def test_a_size_needs_a_number_and_a_unit(size):
    said = refusal("eval", "1", f"--max-memory={size}")
    assert f"`--max-memory` cannot be `{size}`" in said and "500MB" in said


def test_reading_past_the_limit():
    save("a.tare", table_from("t.csv"))
    save("t.csv", "id,hp\n" + "".join(f"unit {at},1\n" for at in range(2_000_000)))
    assert refusal("check", "a.tare", *LIMIT).startswith(PAST)


@pytest.mark.parametrize("engine", ["interp", "jit"])
def test_evaluating_past_the_limit(engine):
    said = refusal("eval", "median(1..200000000)", "--engine", engine, "--max-memory", "200MB")
    assert said.startswith(PAST.replace("40MB", "200MB"))


@pytest.mark.parametrize("name", ["out.md", "out.xlsx"])
def test_printing_past_the_limit_keeps_the_old_file(name):
    save("a.tare", "table t for i in 1..1000000 { twice = 2 * i }")
    save(name, "old")
    said = refusal("export", "a.tare", "t", "-o", name, *LIMIT)
    assert said.startswith(PAST) and said.endswith(f"note: `{name}` is as it was before\n")
    assert Path(name).read_text() == "old"


@pytest.mark.parametrize("threads", ["1", "8"])
@pytest.mark.parametrize(
    "formula",
    [
        "median(1..900000000)",
        # Each worker makes lists of its own.
        "sum(median(j for j in 1..(200000000 + i)) for i in 1..100000)",
    ],
)
def test_no_memory(formula, threads):
    line = ("eval", formula, "--threads", threads, "--engine", "interp")
    assert refusal(*line, **limited(resource.RLIMIT_AS, 700 * MB)).startswith(NO_MEMORY)


@pytest.mark.parametrize("engine", ["auto", "jit"])
def test_any_amount_of_memory_gives_the_answer_or_a_message(engine):
    statuses = set()
    for megabytes in (*range(100, 1300, 100), 8000):
        line = ("eval", "median(1..999999)", "--engine", engine, "--threads", "4")
        done = tare(*line, **limited(resource.RLIMIT_AS, megabytes * MB))
        statuses.add(done.returncode)
        assert done.stdout == "500000\n" or done.stderr.startswith((NO_MEMORY, "error: the JIT"))
    assert statuses == {0, 2}
