"""Data going in through `bind` and coming out through `table`."""

import gc
import pickle
import weakref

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
        (ROWS | {"x": [1, 2, object()]}, TypeError, "the column `x` needs a number, text"),
        (ROWS | {"x": numpy.zeros(3, "m8[ns]")}, TypeError, "`x` holds dates or durations"),
        (ROWS | {"x": [1, 2, "many"]}, tare.Error, "many"),
        (pandas.DataFrame([[1, 2]], columns=["x", "x"]), ValueError, "two columns are called `x`"),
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
