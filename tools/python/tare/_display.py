"""Shows the first and last rows of a table, at a prompt or in a notebook."""

import math
from collections.abc import Callable
from html import escape
from typing import Any

from ._values import Record

Reader = Callable[[str, slice], list[Any]]

_MOST_ROWS = 20
_TOLERANCE = 1e-12  # of the language's `==`


def _number(number: float, decimals: int | None) -> str:
    if decimals is None:
        return f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:.6g}"
    text = f"{number:.{decimals}f}"
    return f"{number:.2g}" if float(text) == 0 and number != 0 else text


def _percent(share: float, decimals: int | None) -> str:
    """Only certainty may look certain."""
    text, places = _number(share * 100, decimals), decimals or 0
    while float(text) == 100 and not math.isclose(share, 1, rel_tol=_TOLERANCE):
        places += 1
        text = _number(share * 100, places)
    return f"{text}%"


def _shown(cell: Any, column: Record) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float):
        if column.measure == "%":
            return _percent(cell, column.decimals)
        return _number(cell, column.decimals)
    if isinstance(cell, list):
        return f"[{', '.join(_shown(item, column) for item in cell)}]"
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(cell))


def _lines(column: Record, rows: int, read: Reader) -> list[str]:
    """The column's heading, then its cells."""

    def cells(start: int, stop: int) -> list[str]:
        return [_shown(cell, column) for cell in read(column.name, slice(start, stop))]

    measure = f" ({column.measure})" if column.measure and column.measure != "%" else ""
    heading = _shown(column.name + measure, column)
    if rows <= _MOST_ROWS:
        return [heading, *cells(0, rows)]
    return [heading, *cells(0, _MOST_ROWS // 2), "…", *cells(rows - _MOST_ROWS // 2, rows)]


def as_text(columns: list[Record], rows: int, read: Reader) -> str:
    padded = []
    for column in columns:
        lines = _lines(column, rows, read)
        pad = str.rjust if column.kind == "number" else str.ljust
        width = max(map(len, lines))
        padded.append([pad(line, width) for line in lines])
    text = "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
    return text if 0 < rows <= _MOST_ROWS else f"{text}\n{rows:,} rows"


def as_html(columns: list[Record], rows: int, read: Reader) -> str:
    lines = [[escape(line) for line in _lines(column, rows, read)] for column in columns]
    head = "".join(
        f'<th title="{escape(column.doc or "")}">{own[0]}</th>'
        for column, own in zip(columns, lines, strict=True)
    )
    body = "".join(
        f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>"
        for row in zip(*(own[1:] for own in lines), strict=True)
    )
    count = "" if 0 < rows <= _MOST_ROWS else f"<p>{rows:,} rows</p>"
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{count}"
