"""Runs the command, and builds and runs what it wrote, many programs to each start of a tool."""

import functools
import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TARE_BUILD_DIR", SOURCE / "build"))
# How the code's name ends, and that of a program.
ENDINGS = {
    "csharp": ("cs", "cs"),
    "gdscript": ("gd", "gd"),
    "lua": ("lua", "lua"),
    "typescript": ("ts", "ts"),
    "cpp": ("h", "cpp"),
}
LUAS = ["lua5.1", "lua5.4", "luajit"]
CPP = ["g++", "-std=c++17", "-O0", "-fno-exceptions", "-fno-rtti"]
CPP_WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]


def run(*words, timeout=900):
    return subprocess.run(
        [str(word) for word in words],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
        stdin=subprocess.DEVNULL,
    )


def output_of(*words, **how):
    done = run(*words, **how)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout


def tare(*words):
    return run(BUILD / "bin/tare", *words)


def generate(rules, language, name, *words):
    """Writes `NAME` and `NAME_tests`."""
    code, tests = ENDINGS[language]
    files = ["-o", f"{name}.{code}", "--tests", f"{name}_tests.{tests}"]
    done = tare("generate", rules, "--lang", language, "--name", name, *files, *words)
    assert done.returncode == 0, done.stderr


@functools.cache
def node_tools():
    script = "source scripts/common.sh && source scripts/node-tools.sh && install_node_tools"
    subprocess.run(["bash", "-c", script], cwd=SOURCE, check=True)
    return SOURCE / "build-lint/node-tools/node_modules"


def compile_typescript(*words):
    tsc = [node_tools() / ".bin/tsc", "--strict", "--target", "es2020", "--module", "commonjs"]
    return run(*tsc, "--skipLibCheck", "--pretty", "false", *words)


def godot(*words):
    """A script that stops at an error never quits, so each run has a number of frames."""
    done = run("godot3-server", "--quit", *words)
    # Of the machine, and of rows that refer to each other, which are never freed.
    noise = ("locale", "make_dir_recursive", "leaked at exit", "~List", "At: core/", "At: ./core/")
    problems = [line for line in done.stderr.splitlines() if not any(n in line for n in noise)]
    return done.stdout.split("\n", 2)[2] + "".join(line + "\n" for line in problems)


def pascal(name):
    return name.title().replace("_", "")


def run_lua(names, _):
    Path("all.lua").write_text(
        "".join(f'print("== {name}") print(pcall(dofile, "{name}_tests.lua"))\n' for name in names)
    )
    return [output_of(lua, "all.lua").replace("true\n", "") for lua in LUAS]


def run_gdscript(names, _):
    Path("all.gd").write_text(
        "extends SceneTree\nfunc _init():\n"
        + "".join(f'\ttry("{name}")\n' for name in names)
        + 'func try(name):\n\tprint("== ", name)\n\tvar rules = load(name + ".gd").new()\n'
        + '\tload(name + "_tests.gd").Cases.new().run(rules)\n\trules.free()\n'
    )
    return [godot("-s", "all.gd")]


def run_csharp(names, is_tidy):
    calls = "".join(
        f'System.Console.WriteLine("== {name}"); {pascal(name)}Tests.Run();\n' for name in names
    )
    Path("All.cs").write_text(f"static class All {{ static void Main() {{\n{calls}}} }}\n")
    files = [f"{name}{part}.cs" for name in names for part in ("", "_tests")]
    warnings = ["-warn:4", "-warnaserror"] if is_tidy else ["-warn:0"]
    output_of("mcs", *warnings, "-main:All", "-out:all.exe", "All.cs", *files)
    return [output_of("mono", "all.exe")]


def run_typescript(names, is_tidy):
    tidy = ["--noUnusedLocals", "--noUnusedParameters"]
    built = compile_typescript(*(tidy if is_tidy else []), *(f"{n}_tests.ts" for n in names))
    Path("all.js").write_text(
        "".join(
            f'console.log("== {name}"); '
            f'try {{ require("./{name}_tests.js"); }} catch (e) {{ console.log(String(e)); }}\n'
            for name in names
        )
    )
    return [output_of("node", "all.js") + built.stdout]


def run_cpp(names, is_tidy):
    Path("all.cpp").write_text(
        "#define TARE_TESTS_WITHOUT_MAIN\n"
        + "".join(f'#include "{name}_tests.cpp"\n' for name in names)
        + "int main() {\n"
        + "".join(f'std::puts("== {name}"); {name}_tests::run();\n' for name in names)
        + "}\n"
    )
    output_of(*CPP, *(CPP_WARNINGS if is_tidy else ["-w"]), "all.cpp", "-o", "all")
    return [output_of("./all")]


def failures(language, names, is_tidy=True):
    """What each program's tests print, beyond that every case passed. A tidy one has no warning."""
    found = []
    for printed in globals()[f"run_{language}"](names, is_tidy):
        parts = re.split(r"^== (\w+)\n", printed, flags=re.MULTILINE)
        assert parts[0] == "" and parts[1::2] == list(names), printed[-3000:]
        for name, said in zip(parts[1::2], parts[2::2], strict=True):
            if not re.fullmatch(r"([1-9]\d*) of \1 cases passed\n", said):
                found.append(f"{language} {name}:\n{said}")
    return found
