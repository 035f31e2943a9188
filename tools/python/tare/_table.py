"""A table of results, and its conversions. Each library is imported only when asked for."""

import ctypes
import importlib.util
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from . import _display
from ._errors import made_by
from ._library import Handle, lib
from ._values import Record, take, to_python

if TYPE_CHECKING:
    import numpy
    import pandas
    import polars
    import pyarrow

# Numbers are the bytes of doubles, with NaN for a gap. Any other column is a list.
Cells = bytes | memoryview | list[Any]


class Table:
    """Results that never change, whatever happens to the rules that gave them.

    `columns` describes each column: name, doc, measure, decimals, key, input and kind.
    """

    def __init__(
        self,
        columns: list[Record],
        rows: int,
        cells: dict[str, Cells],
        handle: Handle | None = None,
    ) -> None:
        self.columns = columns
        self._rows = rows
        self._cells = cells
        self._handle = handle

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __len__(self) -> int:
        return self._rows

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> list[Any]:
        """A column as a list, with None for a missing cell."""
        return self._slice(name, slice(None))

    def __iter__(self) -> Iterator[Record]:
        """The rows."""
        names = self.names
        for row in zip(*(self[name] for name in names), strict=True):
            yield Record(zip(names, row, strict=True))

    def to_dict(self) -> dict[str, list[Any]]:
        return {name: self[name] for name in self.names}

    def to_numpy(self) -> "dict[str, numpy.ndarray[Any, Any]]":
        """An array for each column. Numbers are read-only and not copied, with NaN for a gap."""
        return {column.name: self._numpy_column(column) for column in self.columns}

    def to_pandas(self) -> "pandas.DataFrame":
        """`attrs["measures"]` has the measure of each column that has one."""
        import pandas

        columns: dict[str, Any] = self.to_numpy()
        for column in self.columns:
            if column.kind == "bool" and columns[column.name].dtype == object:
                columns[column.name] = pandas.array(columns[column.name], dtype="boolean")
        frame = pandas.DataFrame(columns, index=pandas.RangeIndex(self._rows))
        frame.attrs["measures"] = {c.name: c.measure for c in self.columns if c.measure}
        return frame

    def to_polars(self) -> "polars.DataFrame":
        import polars

        types: dict[str, Any] = {"number": polars.Float64, "bool": polars.Boolean}
        types |= {"text": polars.String, "dice": polars.String}

        def series(column: Record) -> "polars.Series":
            if column.kind == "number" and importlib.util.find_spec("numpy"):
                return polars.Series(column.name, self._numpy_column(column), nan_to_null=True)
            return polars.Series(column.name, self[column.name], dtype=types.get(column.kind))

        return polars.DataFrame([series(column) for column in self.columns])

    def to_arrow(self) -> "pyarrow.Table":
        """Each field's metadata holds its "measure" and "doc"."""
        import pyarrow
        import pyarrow.compute

        types = {"bool": pyarrow.bool_(), "text": pyarrow.string(), "dice": pyarrow.string()}
        arrays, fields = [], []
        for column in self.columns:
            cells = self._column(column.name)
            if isinstance(cells, list):
                array = pyarrow.array(cells, types.get(column.kind))
            else:
                numbers = pyarrow.py_buffer(cells)
                array = pyarrow.Array.from_buffers(pyarrow.float64(), self._rows, [None, numbers])
                present = pyarrow.compute.equal(array, array).buffers()[1]
                array = pyarrow.Array.from_buffers(array.type, self._rows, [present, numbers])
            metadata = {key: column[key] for key in ("measure", "doc") if column[key]}
            arrays.append(array)
            fields.append(pyarrow.field(column.name, array.type, metadata=metadata))
        return pyarrow.Table.from_arrays(arrays, schema=pyarrow.schema(fields))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return _display.as_text(self.columns, self._rows, self._slice)

    def _repr_html_(self) -> str:
        return _display.as_html(self.columns, self._rows, self._slice)

    def __reduce__(self) -> tuple[Any, ...]:
        whole = joined([self])
        return Table, (whole.columns, whole._rows, whole._cells)

    def _slice(self, name: str, rows: slice) -> list[Any]:
        cells = self._column(name)
        if isinstance(cells, list):
            return cells[rows]
        numbers = memoryview(cells).cast("d")[rows].tolist()
        return [number if number == number else None for number in numbers]

    def _numpy_column(self, column: Record) -> "numpy.ndarray[Any, Any]":
        import numpy

        cells = self._column(column.name)
        if not isinstance(cells, list):
            return numpy.frombuffer(cells, numpy.float64)
        whole_bools = column.kind == "bool" and None not in cells
        return numpy.fromiter(cells, bool if whole_bools else object, len(cells))

    def _column(self, name: str) -> Cells:
        if name not in self._cells:
            if name not in self:
                raise KeyError(f"there is no column `{name}`; there are {', '.join(self.names)}")
            self._cells[name] = self._read(self.names.index(name))
        return self._cells[name]

    def _read(self, index: int) -> Cells:
        handle, rows, kind = self._handle, self._rows, self.columns[index].kind
        if rows == 0:
            return b"" if kind == "number" else []

        def cells_of(function: Any, item: Any, count: int) -> Any:
            address = function(handle, index)
            if not address:
                raise MemoryError(f"there is no room for the column `{self.names[index]}`")
            return (item * count).from_address(address)

        if kind == "number":
            numbers = cells_of(lib.table_numbers, ctypes.c_ubyte, rows * 8)
            numbers.owner = handle
            return memoryview(numbers).cast("B").toreadonly()
        if kind == "bool":
            bools = cells_of(lib.table_bools, ctypes.c_bool, rows)[:]
            missing = lib.table_missing(handle, index)
            gaps = ctypes.string_at(missing, rows) if missing else bytes(rows)
            return [None if gap else cell for cell, gap in zip(bools, gaps, strict=True)]
        if kind in ("text", "dice"):
            texts = cells_of(lib.table_texts, ctypes.c_char_p, rows)[:]
            return [None if text is None else text.decode() for text in texts]
        return [take(made_by(lib.table_cell, handle, row, index)) for row in range(rows)]


def table_of(pointer: ctypes.c_void_p) -> Table:
    handle = Handle("table", pointer)
    columns = to_python(lib.table_columns(handle), counts=True)
    taken: set[str] = set()
    for column in columns:
        # A sweep may show the same thing twice.
        while column.name in taken:
            column["name"] += "_"
        taken.add(column.name)
    return Table(columns, lib.table_rows(handle), {}, handle)


def joined(parts: Sequence[Table]) -> Table:
    """The parts end to end, in memory of their own."""
    cells: dict[str, Cells] = {}
    for column in parts[0].columns:
        pieces: list[Any] = [part._column(column.name) for part in parts]
        if column.kind == "number":
            cells[column.name] = b"".join(pieces)
        else:
            cells[column.name] = [cell for piece in pieces for cell in piece]
    return Table(parts[0].columns, sum(map(len, parts)), cells)
