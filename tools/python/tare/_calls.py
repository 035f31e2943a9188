"""Takes one call into an evaluation at a time, and carries exceptions across the library."""

import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

Progress = Callable[[str, float], object]


class Turn:
    """`with turn:` surrounds each call that may call back.

    An exception cannot pass through C, so one from a callback waits here until the call ends.
    Python would raise KeyboardInterrupt as a callback is entered, where nothing can catch it, so
    the handler of Ctrl-C is wrapped for the while.
    """

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self._lock = threading.RLock()
        self._depth = 0
        self._waiting: BaseException | None = None
        self._handler: Any = None

    def __enter__(self) -> None:
        self._lock.acquire()
        try:
            if self._depth == 0 and threading.current_thread() is threading.main_thread():
                handler = signal.getsignal(signal.SIGINT)
                if callable(handler):
                    self._handler = handler
                    signal.signal(signal.SIGINT, self._on_interrupt)
        except BaseException:
            self._handler = None
            self._lock.release()
            raise
        self._depth += 1

    def __exit__(self, *failure: object) -> None:
        self._depth -= 1
        if self._depth > 0:
            self._lock.release()
            return
        try:
            if self._handler is not None:
                signal.signal(signal.SIGINT, self._handler)
        finally:
            waiting, self._waiting, self._handler = self._waiting, None, None
            self._lock.release()
        if waiting is not None:
            raise waiting from None

    def raise_later(self, exception: BaseException) -> None:
        if self._waiting is None:
            self._waiting = exception

    def on_progress(self, user: object, stage: bytes, fraction: float) -> bool:
        """Whether to go on. Running any Python at all lets a Ctrl-C be noticed."""
        try:
            if self.progress is not None and self._waiting is None:
                if self.progress(stage.decode(errors="replace"), fraction) is False:
                    return False
        except BaseException as exception:
            self.raise_later(exception)
        return self._waiting is None

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        try:
            self._handler(number, frame)
        except BaseException as exception:
            self.raise_later(exception)
