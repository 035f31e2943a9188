"""Shows that ten times the input takes about ten times the time and memory, for each kind."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import compiling
from catalog import THREADS
from cost import cost_of

ROUNDS = 3
SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def write_csv(path: Path, names: list[str], rows: int) -> str:
    """Give the table that reads it."""
    with path.open("w") as file:
        file.write(f"id,{','.join(names)}\n")
        file.writelines(f"u{row}{f',{row % 97}' * len(names)}\n" for row in range(rows))
    members = "".join(f"{name}: number\n" for name in names)
    return f'table units from "{path.name}" {{\nkey id\n{members}}}\n'


def rows(count: int, stem: Path) -> str:
    table = write_csv(stem.with_suffix(".csv"), ["hp"], count)
    return f'{table}check "hp" for u in units: u.hp < 3 * median(units.hp)\n'


def columns(count: int, stem: Path) -> str:
    return write_csv(stem.with_suffix(".csv"), [f"c{n}" for n in range(count)], 1_000)


def failures(count: int, stem: Path) -> str:
    table = write_csv(stem.with_suffix(".csv"), ["hp"], count)
    return f'{table}warn "hp" for u in units: u.hp > 100 else "{{u.id}} has {{u.hp}}"\n'


def sheets(count: int, stem: Path) -> str:
    """One workbook, with a table for each of its sheets."""

    def links(*targets: tuple[str, str]) -> str:
        each = (
            f'<Relationship Id="r{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets)
        )
        return f'<Relationships xmlns="{PACKAGE}">{"".join(each)}</Relationships>'

    header = '<row><c t="inlineStr"><is><t>hp</t></is></c></row>'
    cells = "".join(f"<row><c><v>{row}</v></c></row>" for row in range(1_000))
    sheet = f'<worksheet xmlns="{SPREADSHEET}"><sheetData>{header}{cells}</sheetData></worksheet>'
    names = "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in range(count))
    path = stem.with_suffix(".xlsx")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", links(("officeDocument", "xl/workbook.xml")))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{SPREADSHEET}" xmlns:r="{RELATIONS}"><sheets>{names}</sheets>'
            "</workbook>",
        )
        parts = [("worksheet", f"s{n}.xml") for n in range(count)]
        book.writestr("xl/_rels/workbook.xml.rels", links(*parts))
        for _, part in parts:
            book.writestr(f"xl/{part}", sheet)
    return "".join(
        f'table s{n} from "{path.name}" (sheet: "s{n}") {{ hp: number }}\n' for n in range(count)
    )


# Each writes its data beside the given path and gives its rules. The number is the smaller size.
KINDS: dict[str, tuple[Callable[[int, Path], str], int]] = {
    "rows": (rows, 200_000),
    "columns": (columns, 300),
    "formulas": (lambda count, _stem: compiling.columns(count), 500),
    "checks": (lambda count, _stem: compiling.checks(count), 500),
    "sheets": (sheets, 20),
    "failures": (failures, 20_000),
}


def report(programs: Path, data: Path) -> bool:
    command = [str(programs / "tare"), "check", "--threads", str(THREADS), "--limit", "1000000"]
    print("\ngrowth: `tare check` on ten times the input, whole process")
    for name, (write, size) in KINDS.items():
        costs = []
        for count in (size, 10 * size):
            rules = data / f"growth_{name}_{count}.tare"
            rules.write_text(write(count, rules))
            costs.append(min(cost_of([*command, str(rules)], programs) for _ in range(ROUNDS)))
        (short, small, _), (long, large, _) = costs
        times = f"{short * 1000:8.1f} to {long * 1000:7.1f} ms,{long / short:5.1f}x"
        memory = f"{small:6.0f} to {large:4.0f} MB,{large / small:5.1f}x"
        print(f"  {size:>8,} {name:9}{times}{memory}", flush=True)
    return True
