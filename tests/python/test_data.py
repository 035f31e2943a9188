"""Data going in through `bind` and coming out through `table`."""

import datetime
import gc
import pickle
import weakref
from decimal import Decimal

import numpy
import pandas
import polars
import pyarrow
import pytest
import tare

RULES = """\
measure gold
table t from "absent.csv" {
  key id
  x: gold?, on: bool?, note: text?
  # Two <of> them.
  twice: gold? = 2 * x
}
"""
ROWS = {
    "id": ["a", "é", "c"],
    "x": [1.5, None, 3],
    "on": [True, None, False],
    "note": ["p", None, "q"],
}
RESULT = ROWS | {"twice": [3, None, 6]}


@pytest.fixture
def rules():
    return tare.compile(RULES)


def numbered(x):
    return {"id": numpy.arange(len(x)), "x": x, "on": [True] * len(x), "note": [None] * len(x)}


class OnlyABatch:
    def __init__(self, rows):
        self.__arrow_c_array__ = pyarrow.record_batch(rows).__arrow_c_array__


SOURCES = {
    "lists": dict,
    "arrays": lambda rows: rows | {"id": numpy.array(rows["id"]), "x": numpy.array(rows["x"], "f")},
    "masked": lambda rows: rows | {"x": numpy.ma.array([1.5, 9, 3], mask=[0, 1, 0])},
    "pandas": pandas.DataFrame,
    "pandas index": lambda rows: pandas.DataFrame(rows).set_index("id"),
    "pandas nullable": lambda rows: pandas.DataFrame(rows).convert_dtypes(),
    "pandas categories": lambda rows: pandas.DataFrame(rows).astype({"note": "category"}),
    "polars": lambda rows: polars.DataFrame(rows, strict=False),
    "polars series": lambda rows: polars.DataFrame(rows, strict=False).to_dict(),
    "arrow": pyarrow.table,
    "arrow arrays": lambda rows: {name: pyarrow.array(cells) for name, cells in rows.items()},
    "arrow reader": lambda rows: pyarrow.table(rows).to_reader(max_chunksize=2),
    "arrow batch": OnlyABatch,
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_kind_of_data_goes_in(rules, source):
    rules.bind("t", SOURCES[source](ROWS))
    gc.collect()
    assert rules.table("t").to_dict() == RESULT
    if source != "arrow batch":
        assert pickle.loads(pickle.dumps(rules)).table("t").to_dict() == RESULT


@pytest.mark.parametrize(
    "x",
    [
        *(
            numpy.arange(4).astype(kind)
            for kind in ["i1", "i4", "i8", "u8", "f2", ">f8", "U2", "O"]
        ),
        numpy.arange(8.0)[::2],
        numpy.arange(4.0)[::-1],
        numpy.broadcast_to(5.0, 4),
        numpy.array([(1, 2.5), (3, 4.5)], "i1,f8")["f1"],
        numpy.array([]),
        [1, "2", 2**70],
    ],
    ids=repr,
)
def test_every_layout_is_read_rightly(rules, x):
    rules.bind("t", numbered(x))
    assert rules.table("t")["x"] == [float(cell) for cell in x]


def test_lists_in_cells():
    rules = tare.compile('table t from "absent.csv" { key id, tags: list of text }')
    rows = {"id": ["a", "b"], "tags": [["x, y", "z"], []]}
    rules.bind("t", rows)
    table = rules.table("t")
    assert table.to_dict() == table.to_arrow().to_pydict() == rows
    assert table.to_polars().to_dict(as_series=False) == table.to_pandas().to_dict("list") == rows


def column_x(declaration, data, options=""):
    rules = tare.compile(f'table t from "absent.csv" {options} {{ x: {declaration} }}')
    rules.bind("t", data)
    return rules.table("t")["x"]


@pytest.mark.parametrize("frame", [dict, pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_a_bare_percentage_is_as_doubtful_as_in_a_file(frame):
    for x in ([15.0, None, 20.0], [15.0, 20.0], [0.5, 12.5], [-15.0]):
        with pytest.raises(tare.Error, match="could mean -?1[25]"):
            column_x("percent?", frame({"x": x}))
    assert column_x("percent? (scale: 1%)", frame({"x": [15.0, None]})) == [0.15, None]
    assert column_x("percent (scale: 100%)", frame({"x": [1.5]})) == [1.5]
    assert column_x("percent", frame({"x": [0.15, 1.0]})) == [0.15, 1]


def test_percentages_from_tare_go_back_in():
    table = tare.compile("table t for n in 1..2 { x: percent = n * 75% }").table("t")
    assert column_x("percent", table) == column_x("percent", table.to_arrow()) == [0.75, 1.5]


@pytest.mark.parametrize("frame", [dict, pandas.DataFrame])
def test_each_cell_of_a_mixed_column_keeps_its_kind(frame):
    german = '(decimal: ",", missing: ["-"])'
    x = [1.125, "-", "1.125", "2,5", None, Decimal("-1.250"), 7]
    assert column_x("number?", frame({"x": x}), german) == [1.125, None, 1125, 2.5, None, -1.25, 7]
    x = [Decimal("1.10"), True, 2**60 + 1, 2.5, "é"]
    assert column_x("text", frame({"x": x})) == ["1.10", "true", str(2**60 + 1), "2.5", "é"]
    x = [[1.125, "2,5"], 3, "4; 5", numpy.arange(2), ()]
    assert column_x("list of number", frame({"x": x}), german) == [
        [1.125, 2.5],
        [3],
        [4, 5],
        [0, 1],
        [],
    ]


def test_arrow_unions():
    ids = pyarrow.array([9, 9, 4], pyarrow.int8())
    parts = [pyarrow.array([0, 1.125, 0]), pyarrow.array(["", "", "2,5"])]
    sparse = pyarrow.UnionArray.from_sparse(ids, parts, type_codes=[9, 4])
    dense = pyarrow.UnionArray.from_dense(
        ids, pyarrow.array([0, 1, 2], "int32"), parts, None, [9, 4]
    )
    for x in (sparse, dense):
        assert column_x("number", pyarrow.table({"x": x[1:]}), '(decimal: ",")') == [1.125, 2.5]


@pytest.mark.parametrize("frame", [dict, pandas.DataFrame])
@pytest.mark.parametrize(
    ("odd", "words"),
    [
        ([datetime.date(2024, 3, 7), None], "holds dates"),
        (pandas.to_datetime(["2024-03-07", None]), "holds dates"),
        (pandas.to_datetime(["2024-03-07", None], utc=True), "holds dates"),
        ([{"a": 1}, "b"], "holds records"),
        ([[1, [2]], "b"], "holds lists of lists"),
        ([[1, 2], ["a"]], "holds lists"),
        ([lambda: 0, {1}], "holds objects"),
        (["\0", "\ud800"], "row 1"),
    ],
    ids=range(8),
)
def test_only_a_declared_column_must_be_readable(frame, odd, words):
    if isinstance(odd, list):
        odd = pandas.Series(odd, dtype=object)
    rules = tare.compile('table t from "absent.csv" { x: int }')
    rules.bind("t", frame({"x": [1, 2], "odd": odd}))
    assert pickle.loads(pickle.dumps(rules)).eval("t.x") == [1, 2]
    with pytest.raises(tare.Error, match=words):
        rules.bind("t", frame({"x": odd}))


def test_undeclared_columns_of_a_polars_frame():
    odd = {"when": [datetime.date(2024, 3, 7)], "record": [{"a": 1}], "any": [object()]}
    assert column_x("int", polars.DataFrame({"x": [1]} | odd)) == [1]


def test_an_array_is_lent_not_copied_and_is_given_back(rules):
    x = numpy.arange(1000.0)
    alive = weakref.ref(x)
    rules.bind("t", numbered(x))
    # Only to see that it is shared; a host must bind again after a change.
    x[5] = 6
    del x
    gc.collect()
    assert alive() is not None and rules.eval("sum(t.x)") == 499_501
    rules.bind("t", ROWS)
    assert alive() is None


def test_an_array_is_given_back_after_a_failure_and_with_its_rules():
    for table in ("t", "wrong"):
        rules, x = tare.compile(RULES), numpy.arange(3.0)
        alive = weakref.ref(x)
        try:
            rules.bind(table, numbered(x))
        except tare.Error:
            assert table == "wrong"
        del rules, x
        assert alive() is None


def test_unbind(shop):
    shop.bind("items", numpy.array([("axe", 2)], [("id", "U3"), ("worth", "f8")]))
    assert shop.eval("items.price") == [3]
    shop.unbind("items")
    assert shop.eval("items.price") == [15, 120]


@pytest.mark.parametrize(
    ("data", "kind", "words"),
    [
        (ROWS | {"x": [1]}, ValueError, "differ in length: `id` has 3 and `x` has 1"),
        (ROWS | {"id": "abc"}, TypeError, "`id` must be a list or an array"),
        (ROWS | {"x": [1, 2, object()]}, tare.Error, "`x` .* holds objects"),
        (ROWS | {"x": numpy.zeros(3, "m8[ns]")}, tare.Error, "`x` .* holds dates"),
        (ROWS | {"x": [1, 2, "many"]}, tare.Error, "many"),
        (pandas.DataFrame([[1, 2]], columns=["x", "x"]), tare.Error, "`x` could be column 1"),
        ([1, 2], TypeError, "this is of type `list`"),
    ],
)
def test_bad_data_changes_nothing(rules, data, kind, words):
    rules.bind("t", ROWS)
    with pytest.raises(kind, match=words):
        rules.bind("t", data)
    assert rules.eval("sum(t.twice)") == 9


@pytest.mark.parametrize("travels", [False, True])
def test_every_kind_of_data_comes_out(rules, travels):
    rules.bind("t", ROWS)
    table = pickle.loads(pickle.dumps(rules.table("t"))) if travels else rules.table("t")
    assert [row.twice for row in table] == RESULT["twice"] and len(table) == 3
    assert table.to_arrow().to_pydict() == pyarrow.table(table).to_pydict() == RESULT
    assert table.to_arrow().field("twice").metadata == {
        b"measure": b"gold",
        b"doc": b"Two <of> them.",
    }
    assert table.to_polars().to_dict(as_series=False) == RESULT
    frame = table.to_pandas()
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == RESULT
    assert frame.attrs["measures"] == {"x": "gold", "twice": "gold"}
    frame.loc[0, "twice"] = 0
    numpy.testing.assert_array_equal(table.to_numpy()["twice"], [3, numpy.nan, 6])


def test_an_empty_table_keeps_its_types(rules):
    rules.bind("t", {name: [] for name in ROWS})
    table = rules.table("t", ["id", "x", "on"])
    assert [str(kind) for kind in table.to_arrow().schema.types] == ["string", "double", "bool"]
    assert table.to_polars().dtypes == [polars.String, polars.Float64, polars.Boolean]
    assert table.to_pandas().shape == (0, 3) and "0 rows" in repr(table)


def test_numbers_come_out_uncopied_and_outlive_their_table_and_rules():
    rules = tare.compile("param k = 2\ntable t for n in 1..100_000 { y = k * n }")
    table = rules.table("t")
    y = table.to_numpy()["y"]
    assert y.ctypes.data == table.to_arrow()["y"].chunk(0).buffers()[1].address
    rules.set("k", 3)
    assert rules.table("t")["y"][-1] == 300_000
    del rules, table
    gc.collect()
    assert not y.flags.writeable and (y == 2 * numpy.arange(1, 100_001)).all()


def test_display(rules, shop):
    assert repr(shop.table("items")).splitlines() == [
        "id      worth (gold)  price (gold)  dear",
        "dagger            10          15.0  false",
        "ring              80         120.0  true",
    ]
    rules.bind("t", numbered(numpy.arange(1000.0)) | {"note": ["<script>&"] * 1000})
    page = rules.table("t")._repr_html_()
    assert "<td>&lt;script&gt;&amp;</td>" in page and "<script>" not in page and "<of>" not in page
    assert page.count("<tr>") == 22 and "<td>1998</td>" in page and "1,000 rows" in page
    with pytest.raises(KeyError, match="no column `y`; there are id, x"):
        rules.table("t")["y"]


def test_a_frame_loses_its_row_of_totals_as_a_file_does():
    rules = tare.compile("table t { key id, hp: number }")
    rules.bind("t", {"id": ["a", "b", "Total"], "hp": [10.0, 20.0, 30.0]})
    assert rules.eval("t.hp") == [10, 20]


def test_only_certainty_is_displayed_as_certain():
    rules = tare.compile(
        "table t for n in 1..4 {\n"
        "  a: percent (decimals: 1) = [0.999756, 0.00004, 1, 0][n]\n"
        "  b: percent = [0.99999999, 1e-15, 1, 0][n]\n"
        "}"
    )
    assert [line.split()[1:] for line in repr(rules.table("t")).splitlines()[1:]] == [
        ["99.98%", "99.999999%"],
        ["0.004%", "1e-13%"],
        ["100.0%", "100%"],
        ["0.0%", "0%"],
    ]
