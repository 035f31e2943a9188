"""Lays out columns as Arrow's C data interface has them, with no need for an Arrow library.

Unlike a plain array, it lets each cell keep its own kind: a number, text, a list or anything else.
"""

import ctypes
import datetime
import itertools
import numbers
import struct
from array import array
from collections.abc import Sequence
from ctypes import c_char_p, c_int64, c_void_p
from dataclasses import dataclass
from typing import Any

# Tare reads nothing of these but the format, and refuses them only in a declared column.
DATES, _RECORDS, _OBJECTS = "tdD", "+s", "w:0"
_NULL, _BOOL, _INT, _FLOAT, _TEXT, _LIST = "n", "b", "l", "g", "U", "+L"
_DECIMAL = "d:76,"
# A union has room for 128 kinds, and each count of decimal places is one.
_MOST_DECIMAL_DIGITS = 76


@dataclass
class Column:
    format: str
    length: int
    # Each is None, an `array` or a contiguous NumPy array.
    buffers: Sequence[Any] = ()
    children: Sequence["Column"] = ()
    name: str = ""
    measure: str = ""


def _decimal_format(cell: Any) -> str:
    if not cell.is_finite():
        return _FLOAT
    _, digits, exponent = cell.as_tuple()
    if max(len(digits), -exponent) > _MOST_DECIMAL_DIGITS or exponent > 0:
        return _FLOAT
    return f"{_DECIMAL}{-exponent},256"


def _decimal_bytes(cell: Any) -> bytes:
    negative, digits, _ = cell.as_tuple()
    whole = int("".join(map(str, digits)))
    return (-whole if negative else whole).to_bytes(32, "little", signed=True)


def _format_of(cell: Any) -> str:
    if isinstance(cell, str | bytes):
        return _TEXT
    if cell is None:
        return _NULL
    if isinstance(cell, bool):
        return _BOOL
    if isinstance(cell, int):
        return _INT if -(2**63) <= cell < 2**63 else _TEXT
    if isinstance(cell, float | numbers.Real):
        return _FLOAT
    if isinstance(cell, list | tuple):
        return _LIST
    if isinstance(cell, numbers.Number) and hasattr(cell, "as_tuple"):
        return _decimal_format(cell)
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return DATES
    return _RECORDS if isinstance(cell, dict) else _OBJECTS


def _text_bytes(cell: str | bytes | int) -> bytes:
    if isinstance(cell, bytes):
        return cell
    return (cell if isinstance(cell, str) else str(cell)).encode(errors="surrogatepass")


def _offsets(parts: Sequence[Any]) -> "array[int]":
    return array("q", itertools.accumulate(map(len, parts), initial=0))


def _uniform(kind: str, cells: list[Any]) -> Column:
    buffers: list[Any] = []
    children = []
    if kind in (_INT, _FLOAT):
        buffers = [array("q" if kind == _INT else "d", cells)]
    elif kind == _BOOL:
        bits = int("".join("01"[cell] for cell in reversed(cells)), 2)
        buffers = [array("B", bits.to_bytes((len(cells) + 7) // 8, "little"))]
    elif kind == _TEXT:
        texts = list(map(_text_bytes, cells))
        buffers = [_offsets(texts), array("B", b"".join(texts))]
    elif kind == _LIST:
        buffers = [_offsets(cells)]
        children = [column_of([item for cell in cells for item in cell])]
    elif kind.startswith(_DECIMAL):
        buffers = [array("B", b"".join(map(_decimal_bytes, cells)))]
    return Column(kind, len(cells), [None, *buffers], children)


def column_of(cells: list[Any]) -> Column:
    """Cells of several kinds make a dense union, with a child for each kind."""
    kinds = list(map(_format_of, cells))
    ids = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
    if len(ids) <= 1:
        return _uniform(next(iter(ids), _NULL), cells)
    groups: dict[str, list[Any]] = {kind: [] for kind in ids}
    offsets = array("i")
    for kind, cell in zip(kinds, cells, strict=True):
        offsets.append(len(groups[kind]))
        groups[kind].append(cell)
    return Column(
        "+ud:" + ",".join(map(str, ids.values())),
        len(cells),
        [array("b", [ids[kind] for kind in kinds]), offsets],
        [_uniform(kind, group) for kind, group in groups.items()],
    )


_Release = ctypes.CFUNCTYPE(None, c_void_p)
_LAST_FIELDS: list[tuple[str, Any]] = [
    ("children", c_void_p),
    ("dictionary", c_void_p),
    ("release", c_void_p),
    ("private_data", c_void_p),
]


class _Schema(ctypes.Structure):
    _fields_ = [
        *((name, c_char_p) for name in ("format", "name", "metadata")),
        *((name, c_int64) for name in ("flags", "n_children")),
        *_LAST_FIELDS,
    ]


class _Array(ctypes.Structure):
    _fields_ = [
        *(
            (name, c_int64)
            for name in ("length", "null_count", "offset", "n_buffers", "n_children")
        ),
        ("buffers", c_void_p),
        *_LAST_FIELDS,
    ]


# What the library may still read, until it releases the struct that has the number.
_loans: dict[int, list[Any]] = {}
_loan_numbers = itertools.count(1)


def _releaser(kind: type[ctypes.Structure]) -> Any:
    # It uses no global, since it may be called while Python shuts down.
    end_loan = _loans.pop

    def release(address: int) -> None:
        released = kind.from_address(address)
        released.release = None
        end_loan(released.private_data)

    return _Release(release)


_RELEASERS = {kind: _releaser(kind) for kind in (_Schema, _Array)}


def _pointers(addresses: Sequence[int | None], loan: list[Any]) -> int:
    loan.append((c_void_p * len(addresses))(*addresses))
    return ctypes.addressof(loan[-1])


def _address(buffer: Any) -> int | None:
    if buffer is None:
        return None
    address: int = buffer.buffer_info()[0] if isinstance(buffer, array) else buffer.ctypes.data
    return address


def _schema(column: Column, loan: list[Any]) -> _Schema:
    children = [ctypes.addressof(_schema(child, loan)) for child in column.children]
    pair = (b"measure", column.measure.encode())
    metadata = struct.pack("i", 1) + b"".join(struct.pack("i", len(text)) + text for text in pair)
    name = _text_bytes(column.name)
    made = _Schema(
        column.format.encode(), name, metadata, 0, len(children), _pointers(children, loan)
    )
    loan.append(made)
    return made


def _array(column: Column, loan: list[Any]) -> _Array:
    children = [ctypes.addressof(_array(child, loan)) for child in column.children]
    made = _Array(column.length, n_buffers=len(column.buffers), n_children=len(children))
    made.buffers = _pointers(list(map(_address, column.buffers)), loan)
    made.children = _pointers(children, loan)
    loan += [made, column.buffers]
    return made


def export(batch: Column) -> list[int]:
    """The addresses of a schema and an array, for a consumer that releases each as a whole."""
    addresses = []
    for describe in (_schema, _array):
        loan: list[Any] = []
        made = describe(batch, loan)
        made.private_data = next(_loan_numbers)
        made.release = ctypes.cast(_RELEASERS[type(made)], c_void_p)
        _loans[made.private_data] = loan
        addresses.append(ctypes.addressof(made))
    return addresses
