"""Writes small workbooks, with formulas and the results that a spreadsheet would save for them."""

import zipfile
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
KIND = "application/vnd.openxmlformats-officedocument.spreadsheetml"


@dataclass
class F:
    """A formula without its `=`, and its saved result."""

    text: str
    saved: object
    attributes: str = ""


def cell(address, value):
    formula = ""
    if isinstance(value, F):
        formula, value = f"<f {value.attributes}>{escape(value.text)}</f>", value.saved
    if value is None:
        return f'<c r="{address}">{formula}</c>'
    if isinstance(value, bool):
        return f'<c r="{address}" t="b">{formula}<v>{value:d}</v></c>'
    if not isinstance(value, str):
        return f'<c r="{address}">{formula}<v>{value}</v></c>'
    if not formula:
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    kind = "e" if value.startswith("#") else "str"
    return f'<c r="{address}" t="{kind}">{formula}<v>{escape(value)}</v></c>'


def sheet_data(rows):
    return "".join(
        f'<row r="{number}">'
        + "".join(cell(f"{chr(65 + at)}{number}", value) for at, value in enumerate(row))
        + "</row>"
        for number, row in enumerate(rows, 1)
    )


def links(targets):
    items = "".join(
        f'<Relationship Id="r{at}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for at, (kind, target) in enumerate(targets)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{items}</Relationships>'


def table_part(number, name, cells, headers):
    columns = "".join(f'<tableColumn id="{at}" name="{one}"/>' for at, one in enumerate(headers, 1))
    return (
        f'<table xmlns="{MAIN}" id="{number}" name="{name}" displayName="{name}" ref="{cells}">'
        f'<tableColumns count="{len(headers)}">{columns}</tableColumns></table>'
    )


def save_parts(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text)


def workbook(path, sheets, names=None, tables=None, hidden=()):
    """`tables` gives a sheet one Excel table: its name, its cells and its headers."""
    parts, listed, kinds = {}, "", {"workbook": "sheet.main"}
    for at, (name, rows) in enumerate(sheets.items()):
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name={quoteattr(name)} sheetId="{at + 1}" state="{state}" r:id="r{at}"/>'
        data = f"<sheetData>{sheet_data(rows)}</sheetData>"
        if name in (tables or {}):
            parts[f"xl/table{at}.xml"] = table_part(at + 1, *tables[name])
            parts[f"xl/_rels/sheet{at}.xml.rels"] = links([("table", f"table{at}.xml")])
            data += '<tableParts count="1"><tablePart r:id="r0"/></tableParts>'
            kinds[f"table{at}"] = "table"
        root = f'<worksheet xmlns="{MAIN}" xmlns:r="{LINKS}">'
        parts[f"xl/sheet{at}.xml"] = f"{root}{data}</worksheet>"
        kinds[f"sheet{at}"] = "worksheet"
    defined = "".join(
        f'<definedName name="{name}">{escape(text)}</definedName>'
        for name, text in (names or {}).items()
    )
    defined = defined and f"<definedNames>{defined}</definedNames>"
    root = f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
    parts["xl/workbook.xml"] = f"{root}<sheets>{listed}</sheets>{defined}</workbook>"
    parts["xl/_rels/workbook.xml.rels"] = links(
        ("worksheet", f"sheet{at}.xml") for at in range(len(sheets))
    )
    parts["_rels/.rels"] = links([("officeDocument", "xl/workbook.xml")])
    parts["[Content_Types].xml"] = (
        f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/xl/{part}.xml" ContentType="{KIND}.{kind}+xml"/>'
            for part, kind in kinds.items()
        )
        + "</Types>"
    )
    save_parts(path, parts)


def open_document(path, body):
    """`body` is what the `spreadsheet` element holds."""
    content = f"<o:document-content><o:spreadsheet>{body}</o:spreadsheet></o:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    save_parts(path, {"mimetype": kind, "content.xml": content})
