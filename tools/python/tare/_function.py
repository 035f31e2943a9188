"""A rule file's `fn`, compiled."""

import math
from ctypes import c_double

from ._errors import check
from ._library import Handle, lib


class Function:
    """Takes and gives numbers; true is 1 and false is 0. Any thread may call it.

    It keeps the params and tables as they were when it was fetched.
    """

    def __init__(self, name: str, handle: Handle) -> None:
        self.name = name
        self.arity: int = lib.function_arity(handle)
        self._handle = handle
        self._arguments = c_double * self.arity

    def __call__(self, *arguments: float) -> float:
        if len(arguments) != self.arity:
            wanted = "1 argument" if self.arity == 1 else f"{self.arity} arguments"
            raise TypeError(f"`{self.name}` takes {wanted}, but was given {len(arguments)}")
        packed = self._arguments(*arguments)
        result: float = lib.function_call(self._handle, packed)
        if math.isnan(result):
            check(lib.function_fault(self._handle, packed))
        return result

    def __repr__(self) -> str:
        return f"<tare.Function {self.name}>"
