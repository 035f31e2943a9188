"""Turns a `tare_value` into Python's own numbers, text, lists and dicts."""

from ctypes import byref, c_size_t, c_void_p, string_at
from typing import Any

from ._library import lib

_MISSING, _NUMBER, _BOOL, _TEXT, _DICE, _LIST, _RECORD = range(7)
# The fields of reports and diagnostics that count something.
_COUNTS = frozenset("rows failed waived skipped line column end_line end_column decimals".split())


class Record(dict[str, Any]):
    """A dict whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field `{name}`; there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Report(Record):
    """What an analysis found. It is false if a check failed or a search found nothing."""

    def __bool__(self) -> bool:
        return bool(self.get("ok", True) and self.get("found", True))


def to_python(value: int | c_void_p, counts: bool = False) -> Any:
    """With `counts`, the fields that count something become ints."""
    kind = lib.value_kind(value)
    if kind == _NUMBER:
        return lib.value_number(value)
    if kind == _MISSING:
        return None
    if kind == _BOOL:
        return bool(lib.value_bool(value))
    if kind in (_TEXT, _DICE):
        size = c_size_t()
        text = lib.value_text(value, byref(size))
        return string_at(text, size.value).decode(errors="replace")
    items = [to_python(lib.value_item(value, i), counts) for i in range(lib.value_size(value))]
    if kind == _LIST:
        return items
    record = Record((lib.value_field_name(value, i).decode(), item) for i, item in enumerate(items))
    if counts:
        for name in _COUNTS & record.keys():
            if isinstance(record[name], float) and record[name].is_integer():
                record[name] = int(record[name])
    return record


def take(value: c_void_p, counts: bool = False) -> Any:
    """Converts a value that came through an `out`, and frees it."""
    try:
        return to_python(value, counts)
    finally:
        lib.value_free(value)
