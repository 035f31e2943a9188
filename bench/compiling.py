"""Shows that a rule file ten times as long takes about ten times as long to check and compile."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

LINES = (500, 5_000)
ROUNDS = 3
ROWS = "key id\nhp: number\narmor: number\n| id | hp | armor |\n| a | 420 | 2 |\n| b | 700 | 1 |\n"


def subjects(lines: int) -> str:
    """Many small tables, each with its own params, function and checks."""
    return "".join(
        f"param rate{n} = {n + 1}\nfn ehp{n}(hp, armor) = hp * (1 + armor / {n + 9})\n"
        f"table units{n} {{\n{ROWS}"
        f"ehp = ehp{n}(hp, armor)\nprice = rate{n} * ehp ^ 0.8\n"
        f"share = price / sum(units{n}.price)\n"
        f"}}\nlet top{n} = max(units{n}.price)\n"
        f'check "priced {n}" for u in units{n}: u.price between 1 and top{n}\n'
        for n in range(lines // 15)
    )


def columns(lines: int) -> str:
    """One table, in which each column reads the one before."""
    chain = "".join(f"c{n + 1} = c{n} * 0.99 + armor * {n}\n" for n in range(lines))
    return f'table units {{\n{ROWS}c0 = hp\n{chain}}}\ncheck "c" for u in units: u.c{lines} > 0\n'


def lets(lines: int) -> str:
    """Each value reads the one before."""
    chain = "".join(f"let v{n + 1} = v{n} * 0.99 + v0 * {n}\n" for n in range(lines))
    return f'param v0 = 1\n{chain}check "v": v{lines} > 0\n'


def checks(lines: int) -> str:
    """One table with many checks."""
    many = "".join(f'check "c{n}" for u in units: u.hp > u.armor / {n + 1}\n' for n in range(lines))
    return f"table units {{\n{ROWS}}}\n{many}"


SHAPES: tuple[Callable[[int], str], ...] = (subjects, columns, lets, checks)


def best_seconds(command: list[str]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def report(programs: Path, data: Path) -> bool:
    print("\ncompile: `tare check`, whole process, in ms")
    print(f"  {'':18}{LINES[0]:>10,}{LINES[1]:>10,} lines")
    for shape in SHAPES:
        paths = [data / f"{shape.__name__}_{lines}.tare" for lines in LINES]
        for path, lines in zip(paths, LINES, strict=True):
            path.write_text(shape(lines))
        for engine in ("auto", "jit"):
            command = [str(programs / "tare"), "check", "--engine", engine]
            short, long = (best_seconds([*command, str(path)]) for path in paths)
            name = f"{shape.__name__}, {engine}"
            figures = f"{short * 1000:10.1f}{long * 1000:10.1f}{long / short:7.1f}x"
            print(f"  {name:18}{figures}", flush=True)
    return True
