"""An installed copy of Tare that has been moved, and a way to use it without the checkout."""

import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TARE_BUILD_DIR", CHECKOUT / "build")).resolve()


def call(*command, cwd=None, env=None, status=0):
    """Returns what the command printed. `env` adds to the environment."""
    kept = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "TARE_LIBRARY")}
    added = {name: str(value) for name, value in (env or {}).items()}
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env=kept | added, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == status, f"{' '.join(words)}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="session")
def without_checkout():
    """Words that run a command with empty folders over the build and the checkout, if allowed."""
    script = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", BUILD, CHECKOUT]
    hidden = subprocess.run([*words, sys.executable, "-c", ""], cwd="/", capture_output=True)
    if hidden.returncode == 0:
        return words
    warnings.warn(f"the checkout cannot be hidden here: {hidden.stderr.decode()}", stacklevel=1)
    return []


@pytest.fixture
def run(without_checkout, tmp_path):
    """Like `call`, with the checkout out of reach. It starts in the test's own folder."""

    def run(*command, cwd=tmp_path, **options):
        return call(*without_checkout, *command, cwd=cwd, **options)

    return run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The installed tree, no longer where it was installed."""
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def examples(tmp_path):
    """A copy of `examples/` that the test may change."""
    return shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")


@pytest.fixture
def git_url(tmp_path):
    """A repository of the checkout as it stands, which need not be committed or a repository."""
    folder = tmp_path / "tare.git"
    call("git", "init", "-q", "--bare", "--initial-branch=main", folder)
    git = ["git", "--git-dir", folder, "--work-tree", CHECKOUT]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    call(*git, "add", "--all", cwd=CHECKOUT)
    call(*git, *author, "commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "Test")
    return folder.as_uri()
