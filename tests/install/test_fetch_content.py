"""A host takes Tare by FetchContent, and runs it on many threads under ThreadSanitizer.

The two share a test because each needs a whole build of its own.
"""

import os
import shutil
import subprocess

from conftest import CHECKOUT, call


def repository_of_working_tree(folder):
    """The checkout need not be a repository, and may hold changes that are not committed."""
    call("git", "init", "-q", "--bare", "--initial-branch=main", folder)
    git = ["git", "--git-dir", folder, "--work-tree", CHECKOUT]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    call(*git, "add", "--all", cwd=CHECKOUT)
    call(*git, *author, "commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "Test")
    return folder.as_uri()


def test_a_fetched_copy_builds_and_has_no_data_race(tmp_path):
    url = repository_of_working_tree(tmp_path / "tare.git")
    host = shutil.copytree(CHECKOUT / "tests/install/threaded_host", tmp_path / "host")
    build = tmp_path / "build"
    call("cmake", "-S", host, "-B", build, "-G", "Ninja", f"-DTARE_URL={url}")
    call("cmake", "--build", build, "--parallel", len(os.sched_getaffinity(0)))

    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()
    for unwanted in ("compile_commands.json", "CPackConfig.cmake", "_deps/tare-build/bin/tare"):
        assert not (build / unwanted).exists()
    call("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()
    for library in ("libtare.so", "libtare_jit.so"):
        assert "__tsan_read" in call("nm", "--dynamic", build / "_deps/tare-build/lib" / library)

    # GCC 12's sanitizer cannot start where the kernel randomises many address bits.
    fixed_addresses = ["setarch", "--addr-no-randomize"]
    if subprocess.run([*fixed_addresses, "true"], capture_output=True).returncode != 0:
        fixed_addresses = []
    env = {"TSAN_OPTIONS": "exitcode=66"}
    assert call(*fixed_addresses, build / "host", cwd=tmp_path, env=env) == "all threads agree\n"
