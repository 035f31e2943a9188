"""Tare, a rules language for game balance. Start with `load` or `compile`."""

from ._errors import Cancelled, Error
from ._function import Function
from ._library import version
from ._rules import Rules, analyses, compile, load
from ._table import Table
from ._values import Record, Report

__all__ = [
    "Cancelled",
    "Error",
    "Function",
    "Record",
    "Report",
    "Rules",
    "Table",
    "analyses",
    "compile",
    "load",
    "version",
]
