"""Turns a `tare_error` into an exception."""

from collections.abc import Callable, Iterable
from ctypes import byref, c_void_p
from typing import Any

from ._library import lib
from ._values import Record, to_python

_CANCELLED, _MEMORY = 3, 4


class Error(Exception):
    """A mistake in rules, data or a name, or a fault in a formula.

    Its text is what the command would print, and `diagnostics` is the same as data.
    """

    __module__ = "tare"

    def __init__(self, text: str, diagnostics: Iterable[Record] = ()) -> None:
        super().__init__(text)
        self.diagnostics = list(diagnostics)


class Cancelled(Error):
    """The work was stopped by `Rules.cancel` or by the progress callback."""

    __module__ = "tare"


def check(error: int | None) -> None:
    """Raises and frees what a function of the library returned, if anything."""
    if not error:
        return
    try:
        kind = lib.error_get_kind(error)
        text = lib.error_text(error).decode(errors="replace").rstrip("\n")
        if kind == _MEMORY:
            raise MemoryError(text)
        diagnostics = to_python(lib.error_diagnostics(error), counts=True) or []
        raise (Cancelled if kind == _CANCELLED else Error)(text, diagnostics)
    finally:
        lib.error_free(error)


def made_by(function: Callable[..., int | None], *arguments: Any) -> c_void_p:
    """What the function gives through its last parameter."""
    out = c_void_p()
    check(function(*arguments, byref(out)))
    return out


def refusal(message: str, help: str) -> Error:
    """An error that the package finds itself, in the shape of the library's."""
    diagnostic = Record(
        severity="error", message=message, help=help, notes=[], data_place=None, labels=[], fix=None
    )
    return Error(f"error: {message}\nhelp: {help}", [diagnostic])
