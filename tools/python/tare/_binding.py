"""Lends the host's columns to the library, where they lie if it can read them there."""

import ctypes
import itertools
import numbers
import sys
from array import array
from collections.abc import Iterable, Mapping, Set
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from ._errors import check
from ._library import Handle, ReleaseCallback, c_text, lib
from ._table import Table

_DOUBLE, _FLOAT, _INT32, _INT64, _BOOL, _TEXT = range(1, 7)
_TYPE_OF_DTYPE = {"f8": _DOUBLE, "f4": _FLOAT, "i4": _INT32, "i8": _INT64, "b1": _BOOL}


class _Array(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("type", c_int),
        ("items", c_void_p),
        ("stride", c_size_t),
        ("missing", c_void_p),
    ]


# What the library may still read, until it gives the number back.
_loans: dict[int, list[Any]] = {}
_loan_numbers = itertools.count(1)
_release = ReleaseCallback(_loans.pop)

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
    return None if value is getattr(sys.modules.get("pandas"), "NA", None) else value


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


def _column(name: str, cells: Any) -> Any:
    """A NumPy array that the library can read, or else a list."""
    if _is(cells, "pandas", "Series") or _is(cells, "pandas", "Index"):
        if _is(cells.dtype, "numpy", "dtype"):
            cells = cells.to_numpy()
        else:
            cells = cells.to_numpy(dtype=object, na_value=None)
    if _is(cells, "numpy", "ndarray") and cells.ndim > 0:
        if cells.dtype.kind in "mM":
            raise TypeError(f"the column `{name}` holds dates or durations, which Tare cannot read")
        readable = cells.dtype.str[1:] in _TYPE_OF_DTYPE and cells.dtype.isnative
        if readable and cells.ndim == 1 and not _is(cells, "numpy.ma", "MaskedArray"):
            # A view, so that the array cannot be resized under the library.
            return cells.view() if cells.strides[0] > 0 and cells.flags.aligned else cells.copy()
        cells = cells.tolist()
    elif hasattr(cells, "to_pylist"):
        cells = cells.to_pylist()
    elif hasattr(cells, "to_list"):
        cells = cells.to_list()
    if isinstance(cells, str | bytes | Mapping | Set) or not isinstance(cells, Iterable):
        raise TypeError(f"the column `{name}` must be a list or an array, not {cells!r:.60}")
    return [cell if type(cell) in (str, int, bool) else plain(cell) for cell in cells]


def prepare(data: Any) -> Any:
    """A dict of columns, or Arrow data. Either can be bound again, here or in another process."""
    if isinstance(data, Table):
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
    columns: dict[str, Any] = {}
    for name, cells in ((str(label), cells) for label, cells in pairs):
        if name in columns:
            raise ValueError(f"two columns are called `{name}`")
        columns[name] = _column(name, cells)
        first = next(iter(columns))
        if len(columns[name]) != len(columns[first]):
            raise ValueError(
                f"the columns differ in length: `{first}` has {len(columns[first])} and "
                f"`{name}` has {len(columns[name])}"
            )
    lists = (cells for cells in columns.values() if isinstance(cells, list))
    if any(isinstance(cell, list | tuple) for cells in lists for cell in cells):
        # Plain arrays have no way to hold a list in a cell.
        import pyarrow

        return pyarrow.table(columns)
    return columns


def _describe(name: str, cells: Any, loan: list[Any]) -> _Array:
    def lend(items: "array[Any]") -> int:
        loan.append(items)
        return items.buffer_info()[0]

    label = c_text(name)
    if not isinstance(cells, list):
        loan.append(cells)
        code = _TYPE_OF_DTYPE[cells.dtype.str[1:]]
        return _Array(label, code, cells.ctypes.data, cells.strides[0])
    kinds = set(map(type, cells)) - {type(None)}
    missing = lend(array("B", [cell is None for cell in cells])) if None in cells else None
    for fitting, code, letter in (
        ({bool}, _BOOL, "B"),
        ({int}, _INT64, "q"),
        ({int, float}, _DOUBLE, "d"),
    ):
        if kinds and kinds <= fitting:
            try:
                items = array(letter, [0 if cell is None else cell for cell in cells])
            except OverflowError:
                break
            return _Array(label, code, lend(items), 0, missing)
    place = f"the column `{name}`"
    texts = (c_char_p * len(cells))()
    texts[:] = [None if cell is None else c_text(as_cell(cell, place)) for cell in cells]
    loan.append(texts)
    return _Array(label, _TEXT, ctypes.addressof(texts))


def bind(evaluation: Handle, table: str, prepared: Any) -> None:
    name = c_text(table)
    if isinstance(prepared, dict):
        loan: list[Any] = []
        described = [_describe(column, cells, loan) for column, cells in prepared.items()]
        arrays = (_Array * len(described))(*described)
        rows = len(next(iter(prepared.values()), ()))
        number = next(_loan_numbers)
        _loans[number] = loan
        check(lib.bind(evaluation, name, arrays, len(arrays), rows, _release, number))
    elif hasattr(prepared, "__arrow_c_stream__"):
        stream = prepared.__arrow_c_stream__()
        check(
            lib.bind_arrow_stream(evaluation, name, _capsule_pointer(stream, b"arrow_array_stream"))
        )
    else:
        schema, batch = prepared.__arrow_c_array__()
        parts = _capsule_pointer(schema, b"arrow_schema"), _capsule_pointer(batch, b"arrow_array")
        check(lib.bind_arrow(evaluation, name, *parts))
