"""Runs the real program in the current folder."""

import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("TARE_BUILD_DIR", SOURCE / "build"))
TARE = BUILD / "bin/tare"
PATIENCE = 60
MB = 1 << 20


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def table_from(path):
    return f'table t from "{path}" {{ key id, hp: number }}\n'


def tare(*words, program=TARE, typed="", **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
    return subprocess.run([program, *words], input=typed, text=True, timeout=PATIENCE, **how)


def answer(*words, **how):
    done = tare(*words, **how)
    assert done.returncode == 0, done.stderr[:2000]
    return done.stdout.strip()


def refusal(*words, **how):
    done = tare(*words, **how)
    assert done.returncode == 2, done.stderr[:2000]
    return done.stderr


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


@contextmanager
def started(*words):
    with subprocess.Popen(
        [TARE, *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A job that was started in the background would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def has_open(process, part):
    with suppress(OSError):
        return any(part in os.readlink(one) for one in Path(f"/proc/{process.pid}/fd").iterdir())
    return False


def wait_until(condition, process):
    """False if the process ends first."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if process.poll() is not None:
            return False
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return True


def commit_all():
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--no-gpg-sign", "-m", "All"]):
        subprocess.run(git + words, check=True)
