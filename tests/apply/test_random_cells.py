"""Sets random cells, and wants the very bytes of a file that was made with the new values."""

import json
import os
import random
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
import workbooks as books
from applying import apply, save, value

FIRST_SEED = int(os.environ.get("TARE_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("TARE_EDITS", "8")))
PIECES = [*"aZ7é€,;|\"'\\#&<>{}[]:%=", "a b", "no", "007", "_x0041_", "<!--", "]]>", "a\nb"]
COLUMNS = "key id: text, hp: number, name: text, flies: bool"


def random_cell(draw, column):
    if column == "flies":
        return draw.random() < 0.5
    if column == "hp":
        return draw.randint(-999, 99999) + draw.choice([0.5, 0.25, 0.0625])
    return "x" + "".join(draw.choices(PIECES, k=draw.randint(0, 5)))


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def word(row):
    return str(row["flies"]).lower()


def delimited(separator, mark):
    def write(rows, gap):
        lines = ["A title", separator.join(["id", "hp", "other", "name", "flies"])]
        for row in rows:
            hp = gap() + str(row["hp"]).replace(".", mark) + gap()
            name = '"' + row["name"].replace('"', '""').replace("\n", "\0") + '"'
            flies = "Yes" if row["flies"] else "No"
            lines.append(separator.join([row["id"], hp, '"ü ""x"""', name, flies]))
        return "\n".join(lines)

    return write


def json_record(row, gap):
    fields = [f'"id": "{row["id"]}"', f'"hp":{gap()}{row["hp"]}', '"ü": [1.50, {}]']
    fields += [f'"name":{gap()}{quoted(row["name"])}', f'"flies": {word(row)}']
    return "{" + gap() + ", ".join(fields) + "}"


def json_file(rows, gap):
    return '{"t": [ // all\n' + ",\n".join(json_record(row, gap) for row in rows) + ",\n]}"


def json_lines(rows, gap):
    return "".join(json_record(row, gap) + "\n" for row in rows)


def castle_db(rows, gap):
    lines = ",\n".join(json_record(row, gap) for row in rows)
    return '{"sheets": [{"name": "t", "columns": [], "lines": [' + lines + "]}]}"


def yaml(rows, gap):
    return "t:\n" + "".join(
        f"- id: {row['id']}\n  hp: &h {gap()}{row['hp']} # ü\n"
        f"  name: {quoted(row['name'])}\n  flies: {word(row)}{gap()}\n"
        for row in rows
    )


def unity(rows, gap):
    return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + "".join(
        f"--- !u!114 &{number}\nt:\n  id: {row['id']}\n  hp: {row['hp']}\n"
        f"  flies: {+row['flies']}\n  name: {single_quoted(row['name'])}\n"
        for number, row in enumerate(rows)
    )


def single_quoted(text):
    return "'" + text.replace("'", "''") + "'"


def toml(rows, gap):
    return "".join(
        f'[[t]]\nid = "{row["id"]}"\n"ü" = 1\nname = {quoted(row["name"])} # ü\n'
        f"hp ={gap()}{row['hp']}\nflies = {word(row)}\n"
        for row in rows
    )


def xml(rows, gap):
    letters = {'"': "&quot;", "'": "&apos;", "\n": "&#10;"}
    return "<all>\n{}</all>".format(
        "".join(
            f"<t id='{row['id']}' name=\"{escape(row['name'], letters)}\"><!-- ü -->"
            f"<hp>{gap()}{row['hp']}{gap()}</hp><flies a='b'>{word(row)}</flies></t>\n"
            for row in rows
        )
    )


def godot(rows, gap):
    parts = "".join(
        f'[sub_resource id="{row["id"]}"]\nid = "{row["id"]}"\nhp = {gap()}{row["hp"]}\n; ü\n'
        f"name = &{quoted(row['name'])}\nflies = {word(row)}\n"
        for row in rows
    )
    uses = ", ".join(f'SubResource("{row["id"]}")' for row in rows)
    return f"{parts}[resource]\nt = [{uses}]\n"


def sylk(rows, gap):
    lines = ["ID;P", 'C;Y1;X1;K"id"', 'C;X2;K"hp"', 'C;X3;K"name"', 'C;X4;K"flies"']
    for number, row in enumerate(rows, 2):
        name = row["name"].replace(";", ";;").replace("\n", "\x1b :")
        lines += [f'C;X1;Y{number};K"{row["id"]}"', f"C;K{row['hp']};X2", f'C;X3;K"{name}"']
        lines.append(f"C;X4;K{word(row).upper()}")
    return "\n".join([*lines, "E\n"])


def excel(rows, gap):
    sheet = books.excel_header("id", "hp", "name", "flies")
    for row in rows:
        name = books.excel_text(escape(row["name"].replace("_x", "_x005F_x")))
        sheet += f'<row>{books.excel_text(row["id"])}<c s="1"><v>{row["hp"]}</v></c>{gap()}'
        sheet += f'{name}<c t="b"><v>{+row["flies"]}</v></c></row>'
    return books.excel(sheet, settings=books.CALCULATE)


def open_document(rows, gap):
    sheet = books.open_row(*map(books.open_text, ["id", "hp", "name", "flies"]))
    for row in rows:
        flag = f' office:value-type="boolean" office:boolean-value="{word(row)}"'
        sheet += books.open_row(
            books.open_text(row["id"]),
            books.open_number(row["hp"]),
            books.open_text(*escape(row["name"]).split("\n")),
            books.open_cell(flag, word(row).upper()),
        )
    return books.open_document(sheet)


def rules(rows, gap):
    def text(name):
        return quoted(name).replace("{", "{{").replace("}", "}}")

    return f"table t {{ {COLUMNS} }}\n" + "".join(
        f"unit {row['id']} in t {{ hp = {gap()}{row['hp']}, name = {text(row['name'])} # ü\n"
        f"  flies = {word(row)} }}\n"
        for row in rows
    )


FORMATS = {
    "t.csv": (delimited(",", "."), ""),
    "t.txt": (delimited(";", ","), ""),
    "t.tsv": (delimited("\t", "."), ""),
    "t.json": (json_file, 'path: "t"'),
    "t.jsonl": (json_lines, ""),
    "t.cdb": (castle_db, 'sheet: "t"'),
    "t.yaml": (yaml, 'path: "t"'),
    "t.prefab": (unity, 'path: "t"'),
    "t.toml": (toml, 'path: "t"'),
    "t.xml": (xml, 'path: "all.t"'),
    "t.tres": (godot, 'path: "t"'),
    "t.slk": (sylk, ""),
    "t.xlsx": (excel, ""),
    "t.xlsm": (excel, ""),
    "t.ods": (open_document, ""),
    "a.tare": (rules, ""),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FORMATS)
def test_only_the_cells_change(name, seed):
    draw = random.Random(f"{name} {seed}")
    write, options = FORMATS[name]
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    encoding = draw.choice(encodings[:2] if name == "a.tare" else encodings)
    line_end = draw.choice(["\n", "\r\n"])

    def made(rows):
        layout = random.Random(seed)
        file = write(rows, lambda: " " * layout.randint(0, 2))
        if isinstance(file, dict):
            return file
        return file.replace("\n", line_end).replace("\0", "\n").encode(encoding)

    def cell(column):
        drawn = random_cell(draw, column)
        # Unity's two kinds of quotes would depend on the old value too.
        return drawn.replace("\n", "") if write is unity and column == "name" else drawn

    columns = ["hp", "name", "flies"]
    rows = [{"id": f"r{n}"} | {c: cell(c) for c in columns} for n in range(draw.randint(1, 12))]
    is_workbook = isinstance(made(rows), dict)
    named = 'encoding: "cp1252"' if encoding == "cp1252" and not is_workbook else ""
    options = ", ".join(filter(None, [options, named]))
    save("a.tare", f'table t from "{name}" {options and f"({options})"} {{ {COLUMNS} }}\n')
    save(name, books.zipped(made(rows)) if is_workbook else made(rows))

    settings = []
    for _ in range(draw.randint(1, 10)):
        row, column = draw.choice(rows), draw.choice(columns)
        row[column] = cell(column)
        settings.append(f"t.{row['id']}.{column}={row[column]}")
    apply(*settings)

    assert (books.parts_of(name) if is_workbook else Path(name).read_bytes()) == made(rows)
    for column in columns:
        assert value(f"t.{column}") == [row[column] for row in rows]
