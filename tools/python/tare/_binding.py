"""Lends the host's columns to the library, where they lie if it can read them there."""

import ctypes
import numbers
import sys
from collections.abc import Iterable, Mapping, Set
from ctypes import c_char_p, c_void_p
from typing import Any

from ._arrow import DATES, Column, column_of, export
from ._errors import check
from ._library import Handle, c_text, lib
from ._table import Table

_FORMAT_OF_DTYPE = {"f8": "g", "f4": "f", "i4": "i", "i8": "l"}

_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _is(value: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the host has not."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def plain(value: Any) -> Any:
    """NumPy's scalars and arrays as Python's own, and each kind of gap as None."""
    if _is(value, "numpy", "generic") or _is(value, "numpy", "ndarray"):
        value = value if value.dtype.kind in "mM" else value.tolist()
    if isinstance(value, float) and value != value:
        return None
    pandas = sys.modules.get("pandas")
    return None if pandas and (value is pandas.NA or value is pandas.NaT) else value


def as_cell(value: Any, place: str) -> str:
    """The text of a cell that holds this value."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) or _is(value, "decimal", "Decimal"):
        return str(value)
    if isinstance(value, numbers.Real):
        return repr(float(value))
    raise TypeError(f"{place} needs a number, text, True or False, but this is {value!r:.60}")


def _plain_cell(cell: Any) -> Any:
    cell = plain(cell)
    if not isinstance(cell, list | tuple):
        return cell
    # No column takes lists of lists, so what is in the inner ones does not matter.
    return [[] if isinstance(item, list | tuple) else item for item in map(plain, cell)]


def _column(name: str, cells: Any) -> Column:
    if _is(cells, "pandas", "Series") or _is(cells, "pandas", "Index"):
        if _is(cells.dtype, "numpy", "dtype"):
            cells = cells.to_numpy()
        else:
            cells = cells.to_numpy(dtype=object, na_value=None)
    if _is(cells, "numpy", "ndarray") and cells.ndim > 0:
        if cells.dtype.kind in "mM":
            return Column(DATES, len(cells))
        if cells.dtype.isnative and cells.ndim == 1 and not _is(cells, "numpy.ma", "MaskedArray"):
            if cells.dtype.kind == "b":
                bits = sys.modules["numpy"].packbits(cells, bitorder="little")
                return Column("b", len(cells), [None, bits])
            if kind := _FORMAT_OF_DTYPE.get(cells.dtype.str[1:]):
                in_place = cells.flags.c_contiguous and cells.flags.aligned
                # A view, so that the array cannot be resized under the library.
                return Column(kind, len(cells), [None, cells.view() if in_place else cells.copy()])
        cells = cells.tolist()
    elif hasattr(cells, "to_pylist"):
        cells = cells.to_pylist()
    elif hasattr(cells, "to_list"):
        cells = cells.to_list()
    if isinstance(cells, str | bytes | Mapping | Set) or not isinstance(cells, Iterable):
        raise TypeError(f"the column `{name}` must be a list or an array, not {cells!r:.60}")
    return column_of(
        [cell if type(cell) in (str, int, bool) else _plain_cell(cell) for cell in cells]
    )


def prepare(data: Any) -> Any:
    """Arrow data that can be bound again, here or in another process."""
    if isinstance(data, Column):
        return data
    measures = {}
    if isinstance(data, Table):
        measures = {column.name: column.measure or "" for column in data.columns}
        data = data.to_dict()
    if _is(data, "pandas", "DataFrame"):
        levels = [name for name in data.index.names if name is not None and name not in data]
        pairs = [*((name, data.index.get_level_values(name)) for name in levels), *data.items()]
    elif isinstance(data, Mapping):
        pairs = list(data.items())
    elif _is(data, "numpy", "ndarray") and data.dtype.names:
        pairs = [(name, data[name]) for name in data.dtype.names]
    elif _is(data, "polars", "DataFrame"):
        return data.clone()
    elif _is(data, "pyarrow", "RecordBatchReader"):
        return data.read_all()
    elif hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        return data
    else:
        raise TypeError(
            "a table is bound to a dict of columns, a NumPy array with named fields, or a pandas, "
            f"Polars or Arrow table, but this is of type `{type(data).__name__}`"
        )
    columns: list[Column] = []
    for name, cells in ((str(label), cells) for label, cells in pairs):
        column = _column(name, cells)
        column.name, column.measure = name, measures.get(name, "")
        columns.append(column)
        if column.length != columns[0].length:
            raise ValueError(
                f"the columns differ in length: `{columns[0].name}` has {columns[0].length} and "
                f"`{name}` has {column.length}"
            )
    return Column("+s", columns[0].length if columns else 0, [None], columns)


def bind(evaluation: Handle, table: str, prepared: Any) -> None:
    name = c_text(table)
    if isinstance(prepared, Column):
        check(lib.bind_arrow(evaluation, name, *export(prepared)))
    elif hasattr(prepared, "__arrow_c_stream__"):
        stream = prepared.__arrow_c_stream__()
        check(
            lib.bind_arrow_stream(evaluation, name, _capsule_pointer(stream, b"arrow_array_stream"))
        )
    else:
        schema, batch = prepared.__arrow_c_array__()
        parts = _capsule_pointer(schema, b"arrow_schema"), _capsule_pointer(batch, b"arrow_array")
        check(lib.bind_arrow(evaluation, name, *parts))
