"""The programs in examples/embed build and run against an installed copy."""

import shlex
import subprocess
import threading

import pytest

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture
def embed(examples):
    return examples / "embed"


@pytest.fixture
def env(prefix):
    return {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}


def edit(path, old, new):
    """Saves in one step, so that no half-written file is seen."""
    text = path.read_text()
    assert old in text
    draft = path.with_suffix(".draft")
    draft.write_text(text.replace(old, new))
    draft.replace(path)


def check_a_mistake_is_reported(run, command, embed, env):
    edit(embed / "balance.tare", "hp_value * hp", "hp_valeu * hp")
    merged = ["sh", "-c", '"$@" 2>&1', "sh", *command, embed / "balance.tare"]
    assert "did you mean `hp_value`?" in run(*merged, env=env, status=2)


def test_c(run, embed, env):
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "tare", env=env))
    run("cc", "-std=c99", *WARNINGS, embed / "c/price.c", *flags, "-o", "price")
    (embed / "units.csv").unlink()  # it brings its own units
    assert run("./price", embed / "balance.tare", env=env).splitlines() == [
        "ogre: 460 gold",
        "imp: 60 gold",
        "with hp_value at 0.5:",
        "ogre: 760 gold",
        "imp: 80 gold",
        "damage taken: 20",
    ]
    check_a_mistake_is_reported(run, ["./price"], embed, env)


def test_csharp(run, embed, env):
    run("mcs", "-warnaserror", *embed.glob("csharp/*.cs"), "-out:Price.exe")
    assert run("mono", "Price.exe", embed / "balance.tare", env=env).splitlines() == [
        "prices: 148, 132, 320",
        "knight with hp_value at 0.5: 520",
    ]
    check_a_mistake_is_reported(run, ["mono", "Price.exe"], embed, env)


def next_report(tool):
    lines = []
    for line in tool.stdout:
        lines.append(line)
        if line.startswith(("the checks pass", "a check fails", "waiting for the next save")):
            break
    return "".join(lines)


def report(footman, archer, knight, verdict):
    return f"footman: {footman} gold\narcher: {archer} gold\nknight: {knight} gold\n{verdict}\n"


def test_cpp_with_hot_reload(run, without_checkout, prefix, embed, tmp_path):
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={' '.join(WARNINGS)}"]
    run("cmake", "-S", embed / "cpp", "-B", "out", *settings)
    run("cmake", "--build", "out")
    rules = embed / "balance.tare"
    command = [*without_checkout, tmp_path / "out/watch", rules]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdin=pipe, stdout=pipe, text=True) as tool:
        watchdog = threading.Timer(60, tool.kill)
        watchdog.start()
        try:
            assert next_report(tool) == report(148, 132, 320, "the checks pass")
            edit(rules, "= 0.25", "= 0.5")
            assert next_report(tool) == report(248, 192, 520, "a check fails")
            edit(embed / "units.csv", "knight,800", "knight,1000")
            assert next_report(tool) == report(248, 192, 620, "a check fails")
            edit(rules, "hp_value * hp", "hp_valeu * hp")
            assert "did you mean `hp_value`?" in next_report(tool)
            edit(rules, "hp_valeu * hp", "hp_value * hp / 2")
            assert next_report(tool) == report(148, 132, 370, "a check fails")
            assert tool.communicate("\n")[0] == ""
        finally:
            watchdog.cancel()
    assert tool.returncode == 0
