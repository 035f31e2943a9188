"""Answers the library's questions about files, and remembers them so that rules can travel."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ._calls import Turn
from ._errors import refusal
from ._library import lib

FileAnswer = bytes | os.PathLike[str] | None
Files = Callable[[str], FileAnswer]


@dataclass(frozen=True)
class _OnDisk:
    """A file or a pattern. Two are equal unless the file changed between them."""

    path: str
    stamp: tuple[int, ...] | None

    @staticmethod
    def at(path: str) -> "_OnDisk":
        if not os.path.isfile(path):
            return _OnDisk(path, None)
        status = os.stat(path)
        return _OnDisk(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@dataclass
class Parcel:
    """Copies of files, each under the path by which the rules asked for it."""

    folder: str
    # Text is the reason for a refusal.
    contents: dict[str, bytes | str] = field(default_factory=dict)
    patterns: dict[str, str] = field(default_factory=dict)
    # The files that a pattern could have matched.
    listed: list[str] = field(default_factory=list)


class FileGate:
    """Stands between the library and the host's `files` callback."""

    def __init__(self, files: Files | None, turn: Turn) -> None:
        self._files = files
        self._turn = turn
        # Data is read when first needed, by when the process may be in another folder.
        self._folder = os.getcwd()
        self.seen: dict[str, _OnDisk | bytes | str] = {}

    def on_request(self, user: object, name: bytes, request: int) -> None:
        path = os.fsdecode(name)
        try:
            self.seen.setdefault(path, self._answer(path, request))
        except PermissionError as refused:
            reason = refused.strerror or str(refused)
            self.seen.setdefault(path, reason)
            lib.file_refuse(request, reason.encode(errors="replace"))
        except BaseException as exception:
            lib.file_refuse(request, None)
            self._turn.raise_later(exception)

    def _answer(self, path: str, request: int) -> _OnDisk | bytes:
        answer = self._files(path) if self._files is not None else None
        if isinstance(answer, bytes):
            lib.file_supply(request, answer, len(answer))
            return answer
        if answer is not None and not isinstance(answer, os.PathLike):
            raise TypeError(
                f"the `files` callback must return None, bytes or a Path, not {answer!r:.60}"
            )
        place = os.path.join(self._folder, path if answer is None else answer)
        if answer is not None or (path != "-" and os.getcwd() != self._folder):
            lib.file_redirect(request, os.fsencode(place))
        return _OnDisk.at(place)

    def pack(self) -> Parcel:
        parcel = Parcel(self._folder)
        for path, seen in self.seen.items():
            if os.path.isfile(os.path.join(self._folder, path)):
                parcel.listed.append(path)
            if not isinstance(seen, _OnDisk):
                parcel.contents[path] = seen
            elif seen.stamp is None:
                parcel.patterns[path] = os.path.normpath(seen.path)
            else:
                if os.path.isfile(seen.path):
                    parcel.contents[path] = Path(seen.path).read_bytes()
                if _OnDisk.at(seen.path) != seen:
                    raise refusal(
                        f"`{path}` has changed since it was read, so a copy of these rules "
                        "would give other answers",
                        "call `reload()` first",
                    )
        return parcel


class ParcelFiles:
    """A `files` callback that serves a parcel, and nothing from this machine."""

    def __init__(self, parcel: Parcel) -> None:
        self._parcel = parcel
        self._stand_ins: dict[str, str] = {}
        if not parcel.patterns:
            return
        # The library matches a pattern against a folder, so each file has an empty stand-in.
        self._scratch = tempfile.TemporaryDirectory(prefix="tare-")
        for path in parcel.listed:
            stand_in = self._in_scratch(os.path.normpath(os.path.join(parcel.folder, path)))
            stand_in.parent.mkdir(parents=True, exist_ok=True)
            stand_in.touch()
            self._stand_ins[str(stand_in)] = path

    def _in_scratch(self, whole_path: str) -> Path:
        return Path(self._scratch.name, whole_path.lstrip("/"))

    def __call__(self, path: str) -> FileAnswer:
        if path in self._parcel.patterns:
            return self._in_scratch(self._parcel.patterns[path])
        contents = self._parcel.contents.get(
            self._stand_ins.get(path, path), "it was not copied with the rules"
        )
        if isinstance(contents, str):
            raise PermissionError(contents)
        return contents
