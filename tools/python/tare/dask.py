"""Spreads a sweep, or a table's rows, over a Dask cluster, with the same bits as on one machine.

Workers need this package and no files. Each part stands alone, so Dask can redo a lost worker's.
"""

import pickle
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._rules import Names, Rules, Vary, snapshot_of, vary_arguments
from ._table import Table, joined

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["sweep", "table"]

_PARTS_PER_THREAD = 4


def sweep(
    rules: Rules,
    vary: Vary,
    show: Names = (),
    *,
    client: "Client | None" = None,
    parts: int | None = None,
) -> Table:
    """`rules.sweep(vary, show)`, on the given client or the current one."""
    return _spread(rules, Rules.sweep, (vary_arguments(vary), _listed(show)), client, parts)


def table(
    rules: Rules,
    name: str,
    columns: Names = (),
    *,
    client: "Client | None" = None,
    parts: int | None = None,
) -> Table:
    """`rules.table(name, columns)`, on the given client or the current one."""
    return _spread(rules, Rules.table, (name, _listed(columns)), client, parts)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _tare_part(part: int, job: bytes) -> Table:
    snapshot, method, arguments, parts = pickle.loads(job)
    result: Table = method(snapshot.restore(), *arguments, part=part, parts=parts)
    return joined([result])


def _spread(
    rules: Rules,
    method: Callable[..., Table],
    arguments: tuple[Any, ...],
    client: "Client | None",
    parts: int | None,
) -> Table:
    import distributed

    if client is None:
        client = distributed.get_client()
    if parts is None:
        parts = _PARTS_PER_THREAD * max(1, sum(client.nthreads().values()))
    if parts < 1:
        raise ValueError(f"`parts` must be 1 or more, not {parts}")
    # Dask runs a task on each core. As bytes, no formula can be mistaken for the key of a task.
    packed = pickle.dumps((snapshot_of(rules).on_threads(1), method, arguments, parts))
    # Unlike scattered data, a task's result can be made again when its worker is lost.
    job = client.submit(bytes, packed, pure=False)
    futures = client.map(_tare_part, range(parts), job=job, pure=False)
    try:
        # In order, so that an error is the one that a single machine would meet first.
        return joined([future.result() for future in futures])
    finally:
        client.cancel([job, *futures])
