"""The `tare` command: hands this process over to the program that came with the library."""

import os
import signal
import sys

from ._library import library_path


def main() -> None:
    program = library_path().parent.parent / "bin/tare"
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execv(program, [str(program), *sys.argv[1:]])
    except OSError as problem:
        print(f"error: cannot run `{program}`: {problem.strerror}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
