"""Values, failing checks and data errors, and that nothing waits for them."""

import os
import time
from pathlib import Path
from urllib.parse import unquote

import pytest
from editor import ITEMS, PATIENCE, SHOP, span

CHECK = 'check "affordable" for i in items:'
# A trillion items, each with work that no rewrite removes: hours.
ENDLESS = """\
param step = 3
let slow = sum(sin(exp(sin(n * step))) for n in 1..1000000000000)
check "never done": slow < 0
"""


def test_values(editor):
    editor.open("shop.tare")
    assert editor.value("shop.tare", "markup") == "Value: `50%`"
    assert editor.value("shop.tare", "dearest") == "Value: `120 gold`"
    assert editor.value("shop.tare", "in |items") == "3 rows"
    assert editor.value("shop.tare", "key |id") == '3 rows: `["dagger", "sword", "ring"]`'
    spread = "3 rows: least `15 gold`, median `60 gold`, greatest `120 gold`"
    assert editor.value("shop.tare", "i.|price") == spread
    editor.replace("shop.tare", "50%", "100%")
    assert editor.value("shop.tare", "dearest") == "Value: `160 gold`"
    editor.replace("shop.tare", "100%", "nope")
    assert (
        editor.value("shop.tare", "dearest") == "Its value is shown once the rules have no errors."
    )


@pytest.mark.parametrize(
    ("declared", "cells", "expected"),
    [
        ("int", [1, 2], "2 rows: least `1`, median `1.5`, greatest `2`"),
        ("ms?", [250, "", 750], "3 rows: least `250 ms`, median `500 ms`, greatest `750 ms`"),
        ("number?", [""], "1 row: least `none`, median `none`, greatest `none`"),
        ("number", [], "0 rows"),
        ("bool", ["true"] * 9, f"9 rows: `[{', '.join(['true'] * 8)}]` and more"),
    ],
)
def test_columns(editor, folder, declared, cells, expected):
    rows = "".join(f"r{at},{cell}\n" for at, cell in enumerate(cells))
    (folder / "t.csv").write_text("id,cell\n" + rows)
    editor.open("a.tare", f'table t from "t.csv" {{ key id, cell: {declared} }}')
    assert editor.value("a.tare", "cell") == expected


def test_a_fitted_param(editor):
    editor.open("a.tare", "param rate: number\nfit rate: rate * 4 == 10\n")
    assert editor.value("a.tare", "rate") == "Fitted value: `2.5`"


def test_a_failing_check_follows_its_data_file(editor, folder):
    editor.open("shop.tare")
    (found,) = editor.diagnostics("shop.tare", bool)
    assert (found["range"], found["severity"]) == (span(SHOP, CHECK), 1)
    assert found["message"] == '"affordable" fails for 1 of 3 rows\nring: i.price = 120 gold'
    row = found["relatedInformation"][0]["location"]
    assert (row["uri"], row["range"]["start"]["line"]) == (editor.uri("items.csv"), 3)

    (folder / "items.csv").write_text(ITEMS.replace("40", "lots"))
    (found,) = editor.diagnostics("shop.tare", lambda found: "lots" in str(found))
    assert found["message"].startswith("items.csv:3")
    assert 4 <= found["range"]["start"]["line"] <= 6

    (folder / "items.csv").unlink()
    (found,) = editor.diagnostics("shop.tare", lambda found: found and "lots" not in str(found))
    assert found["range"] == span(SHOP, '"items.csv"')

    (folder / "items.csv").write_text(ITEMS.replace("80", "60"))
    assert editor.value("shop.tare", "dearest") == "Value: `90 gold`"
    assert editor.diagnostics("shop.tare") == []


@pytest.mark.parametrize(
    "last",
    ['"b:7": {"hp": 900}', '"b:c": {"hp": "lots"}', '"b": {"hp" 900}'],
    ids=["failure", "bad value", "bad syntax"],
)
def test_a_link_into_json_names_the_file_and_the_line(editor, folder, last):
    (folder / "u,1.json").write_text(f'{{\n"a": {{"hp": 1}},\n{last}\n}}')
    editor.open(
        "a.tare", 'table t from "u,1.json" { hp: number }\ncheck "c" for r in t: r.hp < 500\n'
    )
    (found,) = editor.diagnostics("a.tare", bool)
    link = found["relatedInformation"][-1]["location"]
    assert unquote(link["uri"]) == unquote(editor.uri("u,1.json"))
    assert link["range"]["start"]["line"] == 2


def test_a_warning_lists_its_first_rows(editor):
    editor.open("a.tare", 'warn "small" for n in 1..30: n < 6 else "{n} is large"')
    (found,) = editor.diagnostics("a.tare", bool)
    lines = found["message"].split("\n")
    assert found["severity"] == 2
    assert lines[:2] == ['"small" fails for 25 of 30 rows', "6: 6 is large"]
    assert lines[11:] == ["and 15 more failures"]


def test_a_fault_leaves_other_values_known(editor):
    editor.open("a.tare", "let costs = [1, 2]\nlet third = costs[3]\nlet first = costs[1]\n")
    (found,) = editor.diagnostics("a.tare", bool)
    assert found["range"]["start"]["line"] == 1
    assert editor.value("a.tare", "third").startswith("No value: ")
    assert editor.value("a.tare", "first") == "Value: `1`"


def test_results_are_never_shown_against_newer_text(editor):
    editor.open("shop.tare")
    editor.diagnostics("shop.tare", bool)
    editor.replace("shop.tare", "measure", "\n\nmeasure")
    (found,) = editor.diagnostics("shop.tare", bool)
    assert found["range"] == span(editor.texts["shop.tare"], CHECK)


def test_a_table_cannot_read_the_editors_messages(editor):
    editor.open("a.tare", 'table t from "/dev/stdin" { key id }')
    assert editor.diagnostics("a.tare", bool)[0]["severity"] == 1
    assert editor.request("shutdown")["result"] is None


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def processor_seconds(editor):
    fields = Path(f"/proc/{editor.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


@pytest.fixture
def busy(editor):
    editor.open("slow.tare", ENDLESS)
    wait_until(lambda: processor_seconds(editor) > 1)
    return editor


def test_nothing_waits_for_an_evaluation_of_hours(busy):
    assert busy.value("slow.tare", "step") == "Value: `3`"
    assert busy.ask("completion", "slow.tare", "slo|w")["items"]
    assert len(busy.ask("references", "slow.tare", "slow")) == 2
    assert busy.ask("formatting", "slow.tare") is not None
    busy.open("shop.tare")
    assert "affordable" in busy.diagnostics("shop.tare", bool)[0]["message"]
    assert busy.hover("slow.tare", "slow").endswith("Its value is still being worked out.")
    assert busy.request("shutdown")["result"] is None
    busy.notify("exit")
    assert busy.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("by_closing", [False, True])
def test_an_evaluation_is_cancelled(busy, by_closing):
    if by_closing:
        busy.close("slow.tare")
    else:
        busy.replace("slow.tare", "1000000000000", "1")
        assert "never done" in busy.diagnostics("slow.tare", bool)[0]["message"]

    def is_idle():
        before = processor_seconds(busy)
        time.sleep(0.5)
        return processor_seconds(busy) == before

    wait_until(is_idle)
