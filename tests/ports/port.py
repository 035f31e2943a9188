"""Runs the command of a port."""

import contextlib
import signal
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ROOT / "build/packages"
# Only a test that fails waits this long.
PATIENCE = 60


@dataclass
class Port:
    tree: Path
    command: list
    env: dict

    def run(self, *words, stdin=b"", cwd=None):
        done = subprocess.run(
            [*self.command, *words],
            env=self.env,
            cwd=cwd,
            input=stdin,
            capture_output=True,
            timeout=PATIENCE,
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def says(self, *words, status=0, **options):
        code, out, err = self.run(*words, **options)
        assert code == status, (out + err)[:2000]
        return err if status == 2 else out

    @contextlib.contextmanager
    def started(self, *words):
        with subprocess.Popen(
            [*self.command, *words],
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # A job that was started in the background would pass on that it ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            watchdog = threading.Timer(PATIENCE, process.kill)
            watchdog.start()
            try:
                yield process
            finally:
                watchdog.cancel()
                process.kill()


LINUX = Port(ROOT / "build", [ROOT / "build/bin/tare"], None)


def read_until(process, words):
    said = ""
    while words not in said:
        line = process.stdout.readline().decode()
        assert line, said
        said += line
    return said


def rules(source, options=""):
    return f'table t from "{source}" {options} {{\n  key id\n  hp: number\n}}\n'


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
