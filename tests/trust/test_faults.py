"""When the system fails a run, it ends with a message and the earlier output is whole."""

import ctypes
import os
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from running import (
    PATIENCE,
    TARE,
    answer,
    commit_all,
    has_open,
    limited,
    refusal,
    save,
    started,
    table_from,
    wait_until,
)

ROWS = 'table t for i in 1..{} {{ third = i / 3 }}\ncheck "small" for r in t: sin(r.third) < {}\n'
ENDLESS = ROWS.format(10**12, 2)
WRITERS = {
    "out.csv": ["export", "a.tare", "t", "-o"],
    "out.json": ["export", "a.tare", "t", "-o"],
    "out.md": ["export", "a.tare", "t", "-o"],
    "out.xlsx": ["export", "a.tare", "t", "-o"],
    "out.html": ["report", "a.tare", "-o"],
    "known.json": ["check", "a.tare", "--save-baseline"],
}
OLD = '{"tare_baseline": 1, "failures": []}'
PRINTERS = [
    ["run", "a.tare"],
    ["check", "a.tare", "--format", "json"],
    ["eval", "1"],
    ["export", "a.tare", "t"],
    ["report", "a.tare"],
    ["--help"],
]


@pytest.fixture(autouse=True)
def earlier_output(temporary):
    save("a.tare", ROWS.format(2000, 0))
    for name in WRITERS:
        save(name, OLD)
    yield
    assert {Path(name).read_text() for name in WRITERS} == {OLD}


@pytest.mark.parametrize("name", WRITERS)
def test_no_room_for_a_file(name, temporary):
    said = refusal(*WRITERS[name], name, **limited(resource.RLIMIT_FSIZE, 4096))
    cause = "it would pass this system's limit on the size of a file"
    if name == "out.xlsx":
        assert said == (
            "error: cannot make the workbook: its temporary file could not be completed\n"
            f"help: see that there is room on the disk that holds `{temporary}`\n"
        )
    else:
        assert said == f"error: cannot write `{name}`: {cause}\n"


@pytest.mark.parametrize("line", PRINTERS)
def test_a_full_disk_as_standard_output(line):
    with open("/dev/full", "w") as full:
        said = refusal(*line, stdout=full)
    assert said == "error: cannot write to standard output: the disk is full\n"


@pytest.mark.parametrize("line", PRINTERS)
def test_a_closed_pipe(line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        said = refusal(*line, stdout=pipe)
    assert said.endswith("standard output: the program that was reading it has stopped\n")


def test_a_file_that_shrinks_while_it_is_read():
    save("a.tare", table_from("t.csv"))
    rows = "id,hp\n" + "".join(f"unit {at},1\n" for at in range(1_000_000))
    # On a busy machine the reading may be over before it is seen.
    for _ in range(10):
        save("t.csv", rows)
        with started("export", "a.tare", "t", "-o", "new.csv", "--threads", "1") as run:
            wait_until(lambda: has_open(run, "/t.csv"), run)
            os.truncate("t.csv", 1000)
            said = run.communicate(timeout=PATIENCE)[1]
        if run.returncode != 0:
            break
        assert said == "wrote 1,000,000 rows to new.csv\n"
        os.remove("new.csv")
    assert run.returncode == 2 and "`t.csv` changed while it was being read" in said
    assert not Path("new.csv").exists()


@pytest.mark.parametrize("name", ["b.tare", "a.tare"])
def test_a_rule_file_that_changes_while_it_is_read(name):
    save("a.tare", 'import "b.tare"\n')
    with open(name, "a") as rules:
        rules.write(f"#{' ' * 999}\n" * 15_000)
    # On a busy machine the reading may fall between two changes.
    for _ in range(50):
        with started("check", "a.tare") as run:
            while run.poll() is None:
                os.utime(name, ns=(0, time.time_ns()))
            said = run.communicate(timeout=PATIENCE)[1]
        if "changed" in said:
            break
    assert run.returncode == 2
    assert said.startswith(f"error: `{name}` changed while it was being read\n")


def heed_permissions():
    """Gives up the superuser's right to ignore them. Others never had it."""
    drop_capability, overrides = 24, (1, 2)
    for capability in overrides:
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


@pytest.mark.parametrize(
    ("rules", "locked", "message"),
    [
        ("", "a.tare", "cannot read `a.tare`: you do not have permission"),
        ('import "in/b.tare"', "in", "cannot read `in/b.tare`: you do not have permission"),
        (table_from("in/t.csv"), "in/t.csv", "cannot read `in/t.csv`: you do not have permission"),
        (table_from("in/*.csv"), "in", "look into the folder `in`: you do not have permission"),
        (table_from("*/t.csv"), "in", "look into the folder `in`: you do not have permission"),
        (table_from("in/t.csv"), "out.csv", "cannot write `out.csv`: you do not have permission"),
    ],
)
def test_a_path_without_permission(rules, locked, message):
    save("a.tare", rules)
    save("in/b.tare", "")
    save("in/t.csv", "id,hp\na,1\n")
    save("other/t.csv", "id,hp\nb,2\n")
    os.chmod(locked, 0)
    try:
        assert message in refusal(*WRITERS["out.csv"], "out.csv", preexec_fn=heed_permissions)
    finally:
        os.chmod(locked, 0o700)


def stop(run, when, number=signal.SIGINT):
    assert wait_until(when, run)
    run.send_signal(number)
    said = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == -number
    return said


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.html"])
@pytest.mark.parametrize(
    ("number", "message"), [(signal.SIGINT, "stopped by Ctrl-C\n"), (signal.SIGTERM, "")]
)
def test_stopping_while_a_file_is_written(name, number, message):
    save("a.tare", ENDLESS)
    with started(*WRITERS[name], name) as run:
        said = stop(run, lambda: has_open(run, "(deleted)") or has_open(run, ".tare-"), number)
    assert said == f"{message}note: `{name}` is as it was before\n"


def test_ctrl_c_while_a_workbook_is_packed(temporary):
    save("a.tare", ROWS.format(300_000, 2))
    with started("export", "a.tare", "t", "-o", "new.xlsx") as run:
        said = stop(run, lambda: any(temporary.glob("tare-*")))
    assert said == "stopped by Ctrl-C\nnote: `new.xlsx` was not written\n"
    assert not Path("new.xlsx").exists()


def test_a_signal_at_any_moment_of_packing_leaves_nothing(temporary):
    # A small workbook spends its time making one temporary file after another.
    save("a.tare", ROWS.format(3, 2))
    for attempt in range(200):
        with started("export", "a.tare", "t", "-o", "new.xlsx") as run:
            while not any(temporary.iterdir()) and run.poll() is None:
                pass
            time.sleep(attempt * 5e-6)
            run.terminate()
            run.communicate(timeout=PATIENCE)
        assert list(temporary.iterdir()) == []


def test_ctrl_c_while_a_commit_is_compared(temporary):
    save("rules/b.tare", ENDLESS)
    commit_all()
    save("rules/b.tare", "")
    with started("diff", "rules/b.tare", "--against", "HEAD") as run:
        assert stop(run, lambda: any(temporary.rglob("b.tare"))) == "stopped by Ctrl-C\n"


def test_without_the_modules():
    Path("bin").mkdir()
    alone = {"program": shutil.copy(TARE, "bin")}
    long_enough_to_compile = "count(i for i in 1..30000000 where i * i > 4)"
    assert answer("eval", long_enough_to_compile, **alone) == "29999998"
    line = (*WRITERS["out.csv"], "out.csv", "--engine", "jit")
    said = refusal(*line, **alone)
    assert "the JIT is not installed" in said and "`--engine interp` gives the same" in said
    assert "is not installed" in refusal(*WRITERS["out.xlsx"], "out.xlsx", **alone)
    save("bin/libtare_jit.so", "damaged")
    assert "the JIT cannot be loaded" in refusal(*line, **alone)


def has_worked_a_second(run):
    fields = Path(f"/proc/{run.pid}/stat").read_text().split()
    return int(fields[13]) >= os.sysconf("SC_CLK_TCK")


def test_ctrl_c_gives_the_best_so_far_and_writes_nothing():
    rules = (
        "".join(f"param p{at} (range: 0..9) = 1\n" for at in range(30))
        + "let noise = sum(sin(n * p0) for n in 1..300_000) / 1e9\n"
        + f"let score = noise + {' + '.join(f'sin(p{at} * p0)' for at in range(30))}\n"
    )
    save("a.tare", rules)
    knobs = [f"p{at}" for at in range(30)]
    with started("tune", "a.tare", "--maximize", "score", "--write", "--vary", *knobs) as run:
        assert wait_until(lambda: has_worked_a_second(run), run)
        run.send_signal(signal.SIGINT)
        printed, said = run.communicate(timeout=PATIENCE)
    assert (run.returncode, printed[:7]) == (1, "--set p")
    assert "nothing was written" in said and "stopped by Ctrl-C, so this is the best so far" in said
    assert Path("a.tare").read_text() == rules
