"""The installed tree works after a move, and so do the packages made of it."""

import shlex

import pytest
from conftest import BUILD, CHECKOUT, call

PROGRAM = """#include <stdio.h>
#include <tare.h>
int main(void) { return printf("tare %s\\n", tare_version()) < 0; }
"""


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


def check_command(run, prefix, examples):
    """Uses the JIT, workbook and zip modules."""
    tare, rules = prefix / "bin/tare", examples / "warcraft/balance.tare"
    run(tare, "export", rules, "units", "--columns", "id,hp", "--engine", "jit", "-o", "u.xlsx")
    assert "hp" in run(tare, "init", "u.xlsx")
    assert run(tare, "eval", rules, 'units["footman"].price', "--engine", "jit").startswith("135")


def test_the_command_finds_its_modules(run, prefix, examples):
    check_command(run, prefix, examples)


def test_the_command_works_through_a_link(run, prefix, tmp_path):
    (tmp_path / "link").symlink_to(prefix / "bin/tare")
    assert run("./link", "eval", "sum(x * x for x in 1..3)", "--engine", "jit") == "14\n"


def test_every_library_and_header_is_installed(prefix):
    built = {path.name for path in (BUILD / "lib").glob("libtare*.so")}
    assert {"libtare.so", "libtare_jit.so", "libtare_http.so", "libtare_edit.so"} <= built
    assert {path.name for path in (prefix / "lib").glob("*.so")} == built
    assert files_in(prefix / "include") == files_in(CHECKOUT / "include")
    assert (prefix / "share/doc/tare/LICENSE").read_text() == (CHECKOUT / "LICENSE").read_text()


def test_nothing_names_the_checkout_or_the_first_prefix(prefix):
    for name in files_in(prefix):
        content = (prefix / name).read_bytes()
        is_binary = content.startswith(b"\x7fELF")
        text = call("readelf", "--dynamic", prefix / name) if is_binary else content.decode()
        for place in (CHECKOUT, BUILD, prefix.with_name("first")):
            assert str(place) not in text, name


def test_only_tare_symbols_are_exported(prefix):
    for library in (prefix / "lib").glob("*.so"):
        names = call("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
        assert names
        assert [name for name in names if not name.startswith("tare_")] == [], library.name


def test_pkg_config(run, prefix, tmp_path):
    env = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    (tmp_path / "main.c").write_text(PROGRAM)
    run("cc", "main.c", *shlex.split(run("pkg-config", "--cflags", "--libs", "tare", env=env)))
    version = run("pkg-config", "--modversion", "tare", env=env)
    assert run("./a.out", env=env) == run(prefix / "bin/tare", "--version") == f"tare {version}"


def test_find_package(run, prefix, tmp_path):
    version = run(prefix / "bin/tare", "--version").split()[1]
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.25)
        project(host C)
        find_package(tare 99 QUIET)
        if(tare_FOUND)
          message(FATAL_ERROR "a version that is too old was accepted")
        endif()
        find_package(tare {version} REQUIRED)
        add_executable(host main.c)
        target_link_libraries(host PRIVATE tare::tare)""")
    run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    assert run("out/host") == f"tare {version}\n"


@pytest.fixture
def pack(tmp_path):
    def pack(generator, ending):
        call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", tmp_path)
        [package] = tmp_path.glob(f"tare*{ending}")
        return package

    return pack


def test_the_tarball(run, pack, prefix, examples, tmp_path):
    archive = pack("TGZ", ".tar.gz")
    run("tar", "-xf", archive)
    unpacked = tmp_path / archive.name.removesuffix(".tar.gz")
    assert files_in(unpacked) == files_in(prefix)
    check_command(run, unpacked, examples)


def test_the_debian_package(run, pack, prefix, examples, tmp_path):
    package = pack("DEB", ".deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    # The last two are needed only by modules.
    for library in ("libc6", "libfmt", "libutf8proc", "libxlsxwriter", "libzip"):
        assert library in depends
    assert "llvm" not in depends
    run("dpkg-deb", "--extract", package, "root")
    assert files_in(tmp_path / "root/usr") == files_in(prefix)
    check_command(run, tmp_path / "root/usr", examples)
