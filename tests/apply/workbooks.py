"""Small workbooks, made from the XML of their rows."""

import io
import zipfile

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CALCULATE = '<calcPr calcId="1" fullCalcOnLoad="1"/>'
SHEET = "xl/worksheets/sheet1.xml"


def zipped(parts):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as book:
        for name, text in parts.items():
            packing = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            book.writestr(zipfile.ZipInfo(name), text, packing)
    return archive.getvalue()


def parts_of(name):
    with zipfile.ZipFile(name) as book:
        return {part: book.read(part).decode() for part in book.namelist()}


def excel(*sheets, settings="", before=""):
    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="S{n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{LINKS}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in numbers
    )
    start = f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
    return {
        "xl/vbaProject.bin": "".join(map(str, range(9999))),
        "xl/workbook.xml": f"{start}<sheets>{listed}</sheets>{settings}</workbook>",
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        **{
            f"xl/worksheets/sheet{n}.xml": (
                f'<worksheet xmlns="{MAIN}">{before}<sheetData>{rows}</sheetData></worksheet>'
            )
            for n, rows in zip(numbers, sheets, strict=True)
        },
    }


def excel_text(text, attributes=""):
    return f'<c{attributes} t="inlineStr"><is><t>{text}</t></is></c>'


def excel_header(*names):
    return "<row>" + "".join(map(excel_text, names)) + "</row>"


def open_document(rows):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S1">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
        "styles.xml": "<styles/>",
    }


def open_row(*cells, attributes=""):
    return f"<table:table-row{attributes}>{''.join(cells)}</table:table-row>"


def open_cell(attributes, *paragraphs, inside=""):
    shown = "".join(f"<text:p>{text}</text:p>" for text in paragraphs)
    return f"<table:table-cell{attributes}>{inside}{shown}</table:table-cell>"


def open_text(*paragraphs):
    return open_cell(' office:value-type="string"', *paragraphs)


def open_number(number, attributes="", inside=""):
    typed = f'{attributes} office:value-type="float" office:value="{number}"'
    return open_cell(typed, number, inside=inside)
