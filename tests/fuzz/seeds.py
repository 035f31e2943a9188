"""Writes each fuzzing target's first inputs and its dictionary, from the project's own tests.

Usage: seeds.py FOLDER
"""

import codecs
import hashlib
import io
import itertools
import re
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LITERAL = re.compile(rb"""'(?:[^'\\]|\\.)'|R"\((.*?)\)"|"((?:[^"\\\n]|\\.)*)\"""", re.DOTALL)
ESCAPE = re.compile(rb"(?<!\\)\\u(\w{4})")

# First lines, as targets/declaration.h describes them.
COLUMNS = [b":k :n? :t?", b":t :if :lt?", b":w :p?s :d?", b":c? :nrm :b?", b":k> :ln? :t@2"]
LAYOUTS = [
    b"header=1-2 :t :n?",
    b"header=0 a:t@1 b:n?@2 skip=1",
    b"transpose= :t :t?",
    b"grid= $row:k $column:k $value:n?",
    b"cells=A1:C9 :t :t? $file:t",
    b"comment=# missing=- decimal=, :t :n?",
]
ONE_CELL = [b"x:" + letters for letters in b"n i p b t c d ln? lt nm".split()]


def files(*patterns):
    folders = [ROOT / name for name in ("tests", "examples", "stdlib")]
    return [p.read_bytes() for f in folders for name in patterns for p in sorted(f.rglob(name))]


def literals(*patterns):
    """The strings in C++ files."""
    found = set()
    for path in itertools.chain.from_iterable(ROOT.glob(pattern) for pattern in patterns):
        for raw, plain in LITERAL.findall(path.read_bytes()):
            plain = re.sub(ESCAPE, lambda code: chr(int(code[1], 16)).encode(), plain)
            found.add(raw or codecs.escape_decode(plain)[0])
    return sorted(found - {b""})


def declared(lines, bodies):
    return [line + b"\n" + body for body in bodies for line in lines]


def declared_in_turn(lines, bodies):
    return [line + b"\n" + body for line, body in zip(itertools.cycle(lines), bodies)]


def rules():
    whole = [re.sub(rb"(?m)^#[>!?].*\n", b"", text) for text in files("*.tare")]
    mistakes = re.sub(rb"(?m)^=>.*\n", b"", files("mistakes.txt")[0]).split(b"\n\n")
    layouts = re.split(rb"(?m)^(?:===.*|---)\n", files("cases.txt")[0])
    return [*whole, *mistakes, *layouts, b'import "lib.tare"\nlet b = a\n\flet a = 1\n']


def delimited():
    texts = [text for text in literals("tests/io/*.cpp") if b"\n" in text]
    cells = [b"id;x\na;" + cell for cell in literals("tests/io/cells_test.cpp")]
    return [
        *declared(COLUMNS + LAYOUTS, [text[:600] for text in files("*.csv", "*.tsv")]),
        *declared_in_turn(COLUMNS + LAYOUTS, texts),
        *declared_in_turn(ONE_CELL, cells),
        *declared([b"encoding=cp850 separator=; :t :n", b"format=tsv :t"], texts[:5]),
    ]


def json():
    texts = [text for text in literals("tests/io/json_test.cpp") if text[:1] in b"[{"]
    paths = [b"path=*.w.*.h $parent.$key:t d:i", b"$key:k $value:t?", b"ac.*.v:li ac.2.v:i?"]
    return [
        *declared([*COLUMNS, *paths, b"format=jsonl :t? :n?"], texts + files("*.json")),
        *declared([b"format=cdb sheet=mobs :t :t? :lt"], engine_texts(rb'\{"sheets"')),
    ]


def engine_texts(start):
    return [text for text in literals("tests/io/engine_files_test.cpp") if re.match(start, text)]


def engine_files(start):
    paths = [b"path=u $key:t :n?", b"path=us.u ws.*.hit:li tags:lt", b"path=* $value:t $parent.a:t"]
    return declared(COLUMNS + paths, engine_texts(start))


def yaml():
    return engine_files(rb"- |--- |\[\{v|\w+:\s")


def toml():
    return engine_files(rb"\[\[?u|\S+ = ")


def xml():
    return engine_files(rb"\s*<[^<]")


def godot():
    return engine_files(rb"\[(gd_|resource)")


def sylk():
    top = b'ID;PWXL\nP;PGeneral\nP;P0%\nP;Pd/m\nC;X1;Y1;K"x"\n'
    records = [text for text in literals("tests/io/spreadsheets_test.cpp") if text[1:2] == b";"]
    cut = [text[:900].rpartition(b"\n")[0] + b"\nE\n" for text in files("*.slk")]
    return [
        *declared(ONE_CELL, [top + text + b"\nE\n" for text in records]),
        *declared(COLUMNS + LAYOUTS, cut),
    ]


def workbook():
    texts = [text for text in literals("tests/io/spreadsheets_test.cpp") if text[:1] == b"<"]
    top = b"<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c></row>"
    row = b"<row><c t='inlineStr'><is><t>a_x0041_</t></is></c>%s</row>"
    cells = [text for text in texts if re.match(b"<c[ >]", text)]
    sheet = top + b"".join(row % b"<c s='%d'><v>1.5</v></c>" % style for style in range(8))
    parts = [
        b"<mergeCell ref='A2:B3'/>",
        b"\fxl/styles.xml\n" + next(text for text in texts if b"styleSheet" in text),
        b"\fxl/strings.xml\n" + next(text for text in texts if b"sst" in text),
        b"\f_rels/.rels\n<Relationship Type='officeDocument' Target='xl/workbook.xml'/>",
        b"\fxl/workbook.xml\n<w><workbookPr date1904='1'/><calcPr fullCalcOnLoad='1'/>"
        b"<sheet name='A' id='a'/><sheet name='B' id='b' state='hidden'/></w>"
        b"\fxl/b.xml\n<sheetData><row r='2'>" + row % b"<c r='B2'><v>2</v></c>"
        + b"</row></sheetData>",
    ]  # fmt: skip
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as book:
        book.writestr(zipfile.ZipInfo("xl/workbook.xml"), "<workbook/>", zipfile.ZIP_DEFLATED)
    return [
        *declared(ONE_CELL, [top + row % cell for cell in cells]),
        *declared([*COLUMNS, *LAYOUTS, b"sheet=b :t"], [sheet + part for part in parts]),
        *declared(COLUMNS[:1], [archive.getvalue()]),
    ]


def ods():
    row = b"<table-row number-rows-repeated='2'>%s</table-row>"
    cells = [
        b"<table-cell value-type='string'><p>x<s c='2'/><tab/></p></table-cell>",
        b"<table-cell value-type='percentage' value='.5' number-columns-repeated='2'/>",
        b"<table-cell value-type='float' value='7' formula='of:=SUM([.A1:.A2];[$b.$A$1])'/>",
        b"<table-cell value-type='date' date-value='2020-01-01' number-rows-spanned='2'/>",
        b"<table-cell formula='of:=1' number-matrix-rows-spanned='2'><p>007</p></table-cell>",
    ]
    names = (
        b"<named-range name='n' cell-range-address='$a.$A$1:.$B$2' base-cell-address='$a.$A$1'/>"
        b"<database-range name='d' target-range-address='a.A1:a.B3'/>"
    )
    sheets = [b"<table name='a'>" + row % cells[0] + row % cell + b"</table>" for cell in cells]
    return declared(COLUMNS + LAYOUTS + ONE_CELL, [sheet + names for sheet in sheets])


def formula():
    lines = files("formulas.txt")[0].decode().splitlines()[1:]
    texts = [re.sub(r"[A-Z]\w+!", "", line.split(" => ")[0]) for line in lines]
    texts = [text.format(r=2, p=1, n=3).replace("$5", "$4") for text in texts]
    others = ["T[@x]+SUM(T[[#All],[id]:[x]])+loop", "of:=IF([.B2]>1;[$Units.C2];{1;2|3;4})"]
    return [text.encode() for text in texts + others]


def dictionary(target):
    """The short strings that the code under test looks for."""
    if target == "rules":
        words = literals("grammar/parser/*.h", "compiler/check/*.cpp")
    elif target == "formula":
        words = literals("runtime/formulas/*.cpp", "runtime/formulas/translate/*_functions.cpp")
    elif target == "ods":
        words = literals("runtime/tables/workbook/open_*.cpp")
    else:
        words = literals(f"runtime/tables/{target}/*.cpp", "runtime/tables/cells/*.cpp")
        words += b" ".join(COLUMNS + LAYOUTS + ONE_CELL).split()
    words += [b"2147483647", b"9007199254740993", b"18446744073709551615", b"1e308", b"1e-320"]
    short = (word for word in words if len(word) <= 20 and b" " not in word.strip())
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in short)


def main(folder):
    for make in (rules, delimited, json, yaml, toml, xml, godot, sylk, workbook, ods, formula):
        target = make.__name__
        (folder / target).mkdir(parents=True, exist_ok=True)
        for seed in make():
            (folder / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        (folder / f"{target}.dict").write_text(dictionary(target))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
