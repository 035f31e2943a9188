"""Loads libtare on first need, and declares the functions of tare.h that the package calls."""

import ctypes
import os
import weakref
from collections.abc import Iterable
from ctypes import CFUNCTYPE, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

FileCallback = CFUNCTYPE(None, c_void_p, c_char_p, c_void_p)
ProgressCallback = CFUNCTYPE(c_int, c_void_p, c_char_p, c_double)

_P, _TEXT, _SIZE = c_void_p, c_char_p, c_size_t

# Each signature is the result, then the parameters. These only look something up, which takes less
# time than letting go of the GIL.
_QUICK: dict[str, tuple[Any, ...]] = {
    "version": (_TEXT,),
    "value_kind": (c_int, _P),
    "value_number": (c_double, _P),
    "value_bool": (c_int, _P),
    "value_text": (_P, _P, _P),
    "value_size": (_SIZE, _P),
    "value_item": (_P, _P, _SIZE),
    "value_field_name": (_TEXT, _P, _SIZE),
    "error_get_kind": (c_int, _P),
    "table_rows": (_SIZE, _P),
    "function_arity": (_SIZE, _P),
    "cancel": (None, _P),
}
_WORKING: dict[str, tuple[Any, ...]] = {
    **{
        f"{kind}_free": (None, _P)
        for kind in ("value", "error", "options", "model", "evaluation", "table", "function")
    },
    "error_text": (_TEXT, _P),
    "error_diagnostics": (_P, _P),
    "options_new": (_P, _P),
    "options_engine": (_P, _P, c_int),
    "options_threads": (_P, _P, c_int),
    "options_seed": (_P, _P, c_uint64),
    "options_data": (_P, _P, _TEXT, _TEXT),
    "options_files": (_P, _P, FileCallback, _P),
    "file_refuse": (None, _P, _TEXT),
    "file_redirect": (None, _P, _TEXT),
    "file_supply": (None, _P, _TEXT, _SIZE),
    "load": (_P, _TEXT, _P, _P),
    "compile": (_P, _TEXT, _TEXT, _SIZE, _P, _P),
    "model_outline": (_P, _P),
    "evaluation_new": (_P, _P, _P, _P),
    "evaluation_model": (_P, _P, _P),
    "set": (_P, _P, _TEXT, _TEXT),
    "set_number": (_P, _P, _TEXT, c_double),
    "change": (_P, _P, _TEXT, _P),
    "scenario": (_P, _P, _TEXT, _P),
    "unset": (_P, _P, _TEXT),
    "get": (_P, _P, _TEXT, _P),
    "eval": (_P, _P, _TEXT, _P),
    "reload": (_P, _P, _P),
    "on_progress": (_P, _P, ProgressCallback, _P),
    "bind_arrow": (_P, _P, _TEXT, _P, _P),
    "bind_arrow_stream": (_P, _P, _TEXT, _P),
    "unbind": (_P, _P, _TEXT),
    "read_part": (_P, _P, _TEXT, _P, _SIZE, _SIZE, _SIZE, _P),
    "table_columns": (_P, _P),
    **{f"table_{cells}": (_P, _P, _SIZE) for cells in ("numbers", "bools", "texts", "missing")},
    "table_cell": (_P, _P, _SIZE, _SIZE, _P),
    "analyses": (_P, _P),
    "analyze": (_P, _P, _TEXT, _TEXT, _P),
    "check": (_P, _P, _SIZE, _P),
    "explain": (_P, _P, _TEXT, _P),
    "solve": (_P, _P, _TEXT, _TEXT, _P),
    "sweep_part": (_P, _P, _P, _SIZE, _P, _SIZE, _SIZE, _SIZE, _P),
    "fetch": (_P, _P, _TEXT, _P),
    "function_call": (c_double, _P, _P),
    "function_fault": (_P, _P, _P),
}


def library_path() -> Path:
    packed = Path(__file__).parent / "_native/lib/libtare.so"
    return Path(os.environ.get("TARE_LIBRARY") or packed).absolute()


class _Library:
    """`lib.eval` is `tare_eval`."""

    def __getattr__(self, name: str) -> Any:
        if name not in _QUICK and name not in _WORKING:
            raise AttributeError(name)
        path = vars(self).setdefault("_path", library_path())
        loader = ctypes.PyDLL if name in _QUICK else ctypes.CDLL
        try:
            function = loader(str(path))[f"tare_{name}"]
        except (OSError, AttributeError) as problem:
            raise ImportError(
                f"cannot use Tare's library: {problem}\n"
                "help: install the `tare-lang` wheel, or set TARE_LIBRARY to a libtare.so"
            ) from None
        function.restype, *function.argtypes = _QUICK.get(name) or _WORKING[name]
        setattr(self, name, function)
        return function


lib = _Library()


def _free(function: Any, pointer: c_void_p, owner: int) -> None:
    # A forked child would wait for ever on threads that only its parent has.
    if os.getpid() == owner:
        function(pointer)


class Handle:
    """Owns a `tare_KIND*`. ctypes passes it as that pointer."""

    def __init__(self, kind: str, pointer: c_void_p) -> None:
        self._as_parameter_ = pointer
        # At exit another thread may still be using it.
        free: Any = weakref.finalize(
            self, _free, getattr(lib, f"{kind}_free"), pointer, os.getpid()
        )
        free.atexit = False


def version() -> str:
    """The version of the library, such as "0.2.0"."""
    return str(lib.version().decode())


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"text is needed here, but this is {text!r}")
    if "\0" in text:
        raise ValueError(f"text cannot hold a zero byte, but this does: {text!r}")
    return text.encode()


def c_texts(texts: str | Iterable[str]) -> tuple[Any, int]:
    """An array and its length. One text alone is a list of one."""
    items = [c_text(text) for text in ([texts] if isinstance(texts, str) else texts)]
    return (c_char_p * len(items))(*items), len(items)


def in_range(name: str, number: int, bits: int) -> int:
    """ctypes would silently wrap a number that does not fit."""
    if not 0 <= number < 1 << bits:
        raise ValueError(f"`{name}` cannot be {number}")
    return int(number.__index__())
