"""A rule file with its data and its knobs: the object that the package is about."""

import json
import os
from collections.abc import Iterable, Mapping
from ctypes import byref, c_int, c_void_p
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

from . import _binding
from ._calls import Progress, Turn
from ._errors import Cancelled, Error, check, made_by, refusal
from ._files import FileGate, Files, Parcel, ParcelFiles
from ._function import Function
from ._library import (
    FileCallback,
    Handle,
    ProgressCallback,
    c_text,
    c_texts,
    in_range,
    lib,
    version,
)
from ._table import Table, table_of
from ._values import Record, Report, take, to_python

Names = str | Iterable[str]
Setting = float | bool | str
OptionValue = float | os.PathLike[str] | Names | None
Vary = Names | Mapping[str, Setting | Iterable[Setting] | None]

_ENGINES = ("auto", "interp", "jit")


class Options(TypedDict, total=False):
    engine: Literal["auto", "interp", "jit"]
    # 0, the default, is every core.
    threads: int
    seed: int
    # Another file for each of these tables.
    data: Mapping[str, str | os.PathLike[str]]
    # Given each path before it is read. Returns None to allow it, bytes to supply it or a Path to
    # redirect it, or raises PermissionError to refuse it.
    files: Files | None
    # Given a stage's name and the fraction done. Returning False cancels.
    progress: Progress | None


def load(path: str | os.PathLike[str], **options: Unpack[Options]) -> "Rules":
    """Reads and checks a rule file. Its data files are read when first needed."""
    return Rules(os.fspath(path), None, options)


def compile(
    source: str, name: str | os.PathLike[str] = "rules.tare", **options: Unpack[Options]
) -> "Rules":
    """Checks rules given as text. Messages call them `name`, and paths start from its folder."""
    if not isinstance(source, str):
        raise TypeError(f"`compile` takes the text of the rules, but this is {source!r:.60}")
    return Rules(os.fspath(name), source, options)


def analyses() -> list[Record]:
    """What `Rules.analyze` can run: each one's name, summary and options."""
    return list(take(made_by(lib.analyses)))


class Rules:
    """Made by `load` or `compile`. After a change, only what depends on it is worked out again.

    Threads that share one take turns. A pickle carries its files, knobs and bound tables.
    """

    def __init__(self, path: str, source: str | None, options: Options) -> None:
        if unknown := sorted(options.keys() - Options.__optional_keys__):
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"there is no option `{unknown[0]}`; there are {known}")
        self._path, self._source = path, source
        self._options: Options = {
            "engine": options.get("engine", "auto"),
            "threads": options.get("threads", 0),
            "seed": options.get("seed", 0),
            "data": {table: os.fspath(file) for table, file in options.get("data", {}).items()},
        }
        self._knobs: dict[str, float | str] = {}
        self._bound: dict[str, Any] = {}
        self._turn = Turn(options.get("progress"))
        self._files = FileGate(options.get("files"), self._turn)
        self._on_file = FileCallback(self._files.on_request)
        self._on_progress = ProgressCallback(self._turn.on_progress)
        with self._turn:
            native = _native_options(self._options)
            check(lib.options_files(native, self._on_file, None))
            if source is None:
                made = made_by(lib.load, c_text(path), native)
            else:
                text = source.encode()
                made = made_by(lib.compile, c_text(path), text, len(text), native)
            model = Handle("model", made)
            self._handle = Handle("evaluation", made_by(lib.evaluation_new, model, native))
            check(lib.on_progress(self._handle, self._on_progress, None))

    def eval(self, formula: str) -> Any:
        """A float, bool, str, list or `Record`, or None for a missing value."""
        return self._value(lib.eval, c_text(formula))

    def get(self, knob: str) -> Any:
        return self._value(lib.get, c_text(knob))

    def set(self, knob: str, value: Setting) -> None:
        """Sets a param or an input cell, "TABLE.KEY.COLUMN". Text is read as for `--set`."""
        name, given = c_text(knob), _binding.plain(value)
        with self._turn:
            if type(given) is float or (type(given) is int and abs(given) <= 2**53):
                check(lib.set_number(self._handle, name, given))
            else:
                given = _binding.as_cell(given, f"`{knob}`")
                check(lib.set(self._handle, name, c_text(given)))
            self._knobs[knob] = given

    def change(self, what_if: str) -> dict[str, str]:
        """Makes a change as `--set` does, such as "units.*.hp*=1.25". Gives the knobs it set."""
        return self._set_many(lib.change, what_if)

    def scenario(self, name: str) -> dict[str, str]:
        """Makes the changes of a `scenario`, and gives the knobs it set. `unset` undoes them."""
        return self._set_many(lib.scenario, name)

    def unset(self, knob: str | None = None) -> None:
        """Puts one knob, or all of them, back to what the files say."""
        with self._turn:
            check(lib.unset(self._handle, None if knob is None else c_text(knob)))
            if knob is None:
                self._knobs.clear()
            else:
                self._knobs.pop(knob, None)

    def bind(self, table: str, data: Any) -> None:
        """Gives a table its rows: a dict of columns, or a NumPy, pandas, Polars or Arrow table.

        Arrays may be used where they lie, so after changing one, bind again.
        """
        prepared = _binding.prepare(data)
        with self._turn:
            _binding.bind(self._handle, table, prepared)
            self._bound[table] = prepared

    def unbind(self, table: str) -> None:
        """Goes back to the table's own rows."""
        with self._turn:
            check(lib.unbind(self._handle, c_text(table)))
            self._bound.pop(table, None)

    def table(self, name: str, columns: Names = (), *, part: int = 0, parts: int = 1) -> Table:
        """The named columns, or all. Parts count from 0, and end to end they are the whole."""
        return self._table(lib.read_part, c_text(name), *c_texts(columns), part=part, parts=parts)

    def analyze(self, name: str, /, **options: OptionValue) -> Report:
        """Runs any analysis that `analyses` lists. No knob is changed."""
        request = json.dumps(options, default=_as_json, allow_nan=False)
        return self._report(lib.analyze, c_text(name), c_text(request))

    def check(self, limit: int = 20) -> Report:
        """Runs the checks, and lists at most `limit` failures of each."""
        return self._report(lib.check, in_range("limit", limit, 64))

    def fit(self) -> Report:
        """The params that each `fit` found, and how far to trust them."""
        return self.analyze("fit")

    def explain(self, cell: str) -> Report:
        """How a value is made up, and how much each knob moves it."""
        return self._report(lib.explain, c_text(cell))

    def solve(self, equation: str, vary: str) -> Report:
        """The value of one knob that makes the equation hold. The knob is not changed."""
        return self._report(lib.solve, c_text(equation), c_text(vary))

    def tune(
        self,
        vary: Names,
        *,
        maximize: str | None = None,
        minimize: str | None = None,
        max_changes: int | None = None,
        time_limit: float | None = None,
    ) -> Report:
        """The smallest change to the knobs that passes every check, or the best by a formula.

        They are not changed. After `time_limit` seconds it gives the best so far.
        """
        return self.analyze(
            "tune",
            vary=[vary] if isinstance(vary, str) else list(vary),
            maximize=maximize,
            minimize=minimize,
            max_changes=max_changes,
            time_limit=time_limit,
        )

    def apply(self, *, dry_run: bool = False) -> Report:
        """Writes the knobs that are set into their files. Load the rules again to go on."""
        return self.analyze("apply", dry_run=dry_run)

    def sweep(self, vary: Vary, show: Names = (), *, part: int = 0, parts: int = 1) -> Table:
        """A row for each combination of the knobs' values, with each formula of `show`.

        `vary` maps knobs to lists of values or to text such as "1..10", or lists "KNOB=VALUES".
        """
        lists = *c_texts(vary_arguments(vary)), *c_texts(show)
        return self._table(lib.sweep_part, *lists, part=part, parts=parts)

    def diff(
        self,
        old: str | os.PathLike[str] | None = None,
        *,
        against: str | None = None,
        large: float | str | None = None,
    ) -> Report:
        """What differs from the rule file `old`, the commit `against`, or else with no knob set."""
        return self.analyze("diff", old=old, against=against, large=large)

    def function(self, name: str) -> Function:
        """Compiles a `fn` of numbers and bools. Fetch it again after a change."""
        with self._turn:
            return Function(name, Handle("function", self._ask(lib.fetch, c_text(name))))

    def outline(self) -> Record:
        """The tables, params, lets, measures, functions and checks, with their doc comments."""
        with self._turn:
            model = Handle("model", self._ask(lib.evaluation_model))
        return Record(to_python(lib.model_outline(model)))

    def reload(self) -> bool:
        """Reads the files again if one has changed, and says whether one had.

        Knobs and bound tables are kept. If the files are broken, it raises and nothing changes.
        """
        changed = c_int()
        with self._turn:
            before, self._files.seen = self._files.seen, {}
            try:
                check(lib.reload(self._handle, byref(changed)))
            finally:
                if not changed.value:
                    self._files.seen = before
        return bool(changed.value)

    def on_progress(self, progress: Progress | None) -> None:
        """Replaces the `progress` option."""
        self._turn.progress = progress

    def cancel(self) -> None:
        """Makes the call that another thread is running raise `Cancelled`."""
        lib.cancel(self._handle)

    def __repr__(self) -> str:
        return f"<tare.Rules {self._path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot.restore, (snapshot_of(self),)

    def _ask(self, function: Any, *arguments: Any) -> c_void_p:
        return made_by(function, self._handle, *arguments)

    def _value(self, function: Any, *arguments: Any, counts: bool = False) -> Any:
        with self._turn:
            return take(self._ask(function, *arguments), counts)

    def _set_many(self, function: Any, text: str) -> dict[str, str]:
        with self._turn:
            knobs = dict(take(self._ask(function, c_text(text)), False))
            self._knobs.update(knobs)
        return knobs

    def _report(self, function: Any, *arguments: Any) -> Report:
        return Report(self._value(function, *arguments, counts=True))

    def _table(self, function: Any, *arguments: Any, part: int, parts: int) -> Table:
        share = in_range("part", part, 64), in_range("parts", parts, 64)
        with self._turn:
            return table_of(self._ask(function, *arguments, *share))


def _as_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable):
        return list(value)
    if (plain := _binding.plain(value)) is not value:
        return plain
    raise TypeError(f"an option is a number, text or a list of texts, but this is {value!r:.60}")


def _native_options(options: Options) -> Handle:
    if options["engine"] not in _ENGINES:
        raise ValueError(f"`engine` must be auto, interp or jit, not {options['engine']!r}")
    native = Handle("options", made_by(lib.options_new))
    check(lib.options_engine(native, _ENGINES.index(options["engine"])))
    check(lib.options_threads(native, in_range("threads", options["threads"], 31)))
    check(lib.options_seed(native, in_range("seed", options["seed"], 64)))
    for table, path in options["data"].items():
        check(lib.options_data(native, c_text(table), c_text(os.fspath(path))))
    return native


def vary_arguments(vary: Vary) -> list[str]:
    """Each knob as `--vary` takes it."""
    if not isinstance(vary, Mapping):
        return [vary] if isinstance(vary, str) else list(vary)
    arguments = []
    for knob, values in vary.items():
        if values is None or isinstance(values, str):
            arguments.append(knob if values is None else f"{knob}={values}")
            continue
        listed = values if isinstance(values, Iterable) else [values]
        cells = [_binding.as_cell(_binding.plain(value), f"`{knob}`") for value in listed]
        if any("," in cell for cell in cells):
            raise ValueError(f"a value to sweep cannot hold a comma, but one for `{knob}` does")
        arguments.append(f"{knob}={','.join(cells)}")
    return arguments


@dataclass(frozen=True)
class Snapshot:
    """All that it takes to make the same rules on a machine that has none of their files."""

    version: str
    path: str
    source: str | None
    options: Options
    parcel: Parcel
    bound: dict[str, Any]
    knobs: dict[str, float | str]

    def on_threads(self, threads: int) -> "Snapshot":
        return replace(self, options={**self.options, "threads": threads})

    def restore(self) -> Rules:
        if self.version != version():
            raise refusal(
                f"these rules were copied from Tare {self.version}, but this is Tare {version()}",
                "install the same version on every machine",
            )
        rules = Rules(self.path, self.source, {**self.options, "files": ParcelFiles(self.parcel)})
        # Params first, since they may decide which rows there are.
        for knob, value in self.knobs.items():
            if "." not in knob:
                rules.set(knob, value)
        for table, data in self.bound.items():
            rules.bind(table, data)
        for knob, value in self.knobs.items():
            if "." in knob:
                rules.set(knob, value)
        return rules


def snapshot_of(rules: Rules) -> Snapshot:
    with rules._turn:
        for table in rules.outline().tables:
            if table.generated:
                continue
            # Makes the library ask for the table's files. A copy meets any mistake in them itself.
            try:
                rules.eval(f"count({table.name})")
            except Cancelled:
                raise
            except Error:
                continue
        state = rules._options, rules._files.pack(), dict(rules._bound), dict(rules._knobs)
        return Snapshot(version(), rules._path, rules._source, *state)
