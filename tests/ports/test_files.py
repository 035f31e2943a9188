"""Paths, patterns, encodings and replacing files."""

import json
from pathlib import Path

import pytest
from port import LINUX, rules, save


def test_the_package_runs_an_example_and_carries_its_licences(port):
    port.says("init", "--example", "warcraft")
    [example] = Path().rglob("balance.tare")
    assert "passed" in port.says("run", str(example))
    for library in ("expat", "fmtlib", "libzip", "libxlsxwriter", "utf8proc", "libyaml"):
        assert "copyright" in (port.tree / "notices" / library).read_text().lower()


@pytest.mark.parametrize(
    ("pattern", "total"),
    [("*.csv", 7), ("?1.csv", 5), ("[a-b]?.csv", 3), ("[!a]*.csv", 6), ("**/*.csv", 15)],
)
def test_patterns(port, pattern, total):
    for name, hp in (("a1", 1), ("b2", 2), ("я1", 4), ("deep/c", 8), (".hidden", 16)):
        save(f"data/{name}.csv", f"id,hp\nunit{hp},{hp}\n")
    save("a.tare", rules("data/" + pattern))
    assert port.says("eval", "a.tare", "sum(t.hp)") == f"{total}\n"


def test_a_pattern_that_the_shell_left_names_rule_files(port):
    save("a.tare", "let a  =  1\n")
    save("b.tare", "let b  =  1\n")
    port.says("fmt", "*.tare")
    assert Path("a.tare").read_bytes() + Path("b.tare").read_bytes() == b"let a = 1\nlet b = 1\n"


def test_a_star_in_a_formula_is_no_pattern(port):
    save("2 and 3", "")
    assert port.says("eval", "2*3") == "6\n"


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("windows-1252", "épée€"),
        ("windows-1251", "меч"),
        ("shift_jis", "剣士"),
        ("gbk", "战士"),
        ("cp949", "전사똠힣"),
        ("koi8-r", "меч"),
        ("iso-8859-2", "łucznik"),
        ("utf-16", "剣🗡"),
        ("utf-32", "剣🗡"),
    ],
)
def test_encodings(port, encoding, name):
    save("t.csv", f"id,hp\r\n{name},7\r\n".encode(encoding))
    save("a.tare", rules("t.csv", f'(encoding: "{encoding}")'))
    assert json.loads(port.says("eval", "a.tare", "t.id", "--format", "json")) == [name]


def test_bytes_that_are_no_letter_are_an_error_with_their_place(port):
    save("t.csv", b"id,hp\na,1\nb\x81,2\n")
    save("a.tare", rules("t.csv", '(encoding: "shift_jis")'))
    assert "t.csv:3" in port.says("eval", "a.tare", "t.id", status=2)


def test_standard_input_is_taken_byte_for_byte(port):
    save("a.tare", rules("t.csv"))
    piped = "id,hp\r\n\u1a0d,7\r\n".encode("utf-16")
    assert port.says("eval", "a.tare", "sum(t.hp)", "--data", "t=-", stdin=piped) == "7\n"


def test_a_file_is_replaced_whole_or_not_at_all(port):
    save("t.csv", "id,hp\na,0\n")
    save("a.tare", rules("t.csv") + "table bad for r in t { x = r.hp / r.hp }\n")
    save("out.csv", "old")
    port.says("export", "a.tare", "bad", "-o", "out.csv", status=2)
    assert Path("out.csv").read_text() == "old"
    port.says("export", "a.tare", "t", "-o", "out.csv")
    assert Path("out.csv").read_text() == "id,hp\na,0\n"
    assert "which the rules read" in port.says("export", "a.tare", "t", "-o", "./t.csv", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["a.tare", "out.csv", "t.csv"]


def test_root_keeps_the_rules_inside(port):
    save("outside.csv", "id,hp\na,7\n")
    save("game/t.csv", "id,hp\na,1\n")
    save("game/a.tare", rules("t.csv"))
    assert port.says("eval", "game/a.tare", "sum(t.hp)", "--root", "game") == "1\n"
    for way in ("../outside.csv", str(Path("outside.csv").absolute()), "../*.csv"):
        save("game/a.tare", rules(way))
        said = port.says("eval", "game/a.tare", "sum(t.hp)", "--root", "game", status=2)
        assert "leads outside `game`" in said


def test_a_workbook_is_written_and_read_in_any_script(port):
    save("игра/単位.csv", "id,hp\nрыцарь,0.12345678901234568\n")
    save("игра/правила.tare", rules("単位.csv"))
    port.says("export", "игра/правила.tare", "t", "-o", "игра/出力.xlsx")
    words = ["export", "игра/правила.tare", "t", "--data", "t=игра/出力.xlsx"]
    assert port.says(*words) == LINUX.says(*words) == "id,hp\nрыцарь,0.12345678901234568\n"
