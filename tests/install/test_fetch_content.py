"""A host takes Tare by FetchContent, and runs it on many threads under ThreadSanitizer.

The two share a test because each needs a whole build of its own.
"""

import os
import shutil
import subprocess

from conftest import CHECKOUT, call


def test_a_fetched_copy_builds_and_has_no_data_race(git_url, tmp_path):
    host = shutil.copytree(CHECKOUT / "tests/install/threaded_host", tmp_path / "host")
    build = tmp_path / "build"
    options = [f"-DTARE_URL={git_url}"]
    call("cmake", "-S", host, "-B", build, "-G", "Ninja", *options)
    call("cmake", "--build", build, "--parallel", len(os.sched_getaffinity(0)))

    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()
    for unwanted in ("compile_commands.json", "CPackConfig.cmake", "_deps/tare-build/bin/tare"):
        assert not (build / unwanted).exists()
        assert not (build / "_deps/tare-build/lib/libtare_http.so").exists()
        assert not (build / "_deps/tare-build/lib/libtare_edit.so").exists()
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
