"""What is different on Windows: paths, files that are held open, and the DLL."""

import json
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from port import ROOT, read_until, rules, save


def windows_path(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def compiled(port, source, *options):
    """A C program, beside `tare.dll`."""
    program = port.tree / "bin" / f"{source.stem}.exe"
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", source, "-o", program, *options], check=True)
    return replace(port, command=["wine", program])


def test_paths_have_drives_backslashes_and_any_script(port):
    save("игра/単位.csv", "id,hp\nрыцарь,7\n")
    save("игра/правила.tare", rules("単位.csv"))
    for path in ("игра\\правила.tare", windows_path("игра/правила.tare")):
        assert port.says("eval", path, 't["рыцарь"].hp') == "7\n"
    port.says("export", "игра\\правила.tare", "t", "-o", "игра\\出力.xlsx")
    other = ["--data", "t=" + windows_path("игра/出力.xlsx")]
    assert port.says("eval", "игра/правила.tare", "sum(t.hp)", *other) == "7\n"


def test_a_workbook_that_excel_holds_is_read_and_not_replaced(port):
    save("t.csv", "id,hp\na,7\n")
    save("a.tare", rules("t.csv"))
    port.says("export", "a.tare", "t", "-o", "book.xlsx")
    holder = compiled(port, Path(__file__).with_name("hold_open.c"))
    with holder.started("book.xlsx") as excel:
        read_until(excel, "holding")
        assert port.says("eval", "a.tare", "sum(t.hp)", "--data", "t=book.xlsx") == "7\n"
        assert port.says("export", "a.tare", "t", "-o", "book.xlsx", status=2) == (
            "error: cannot write `book.xlsx`: another program, such as Excel, has it open\n"
        )


def test_the_language_server_knows_drive_letters(port):
    save("t.csv", "id,hp\nimp,50\n")
    text = rules("t.csv") + 'check "weak" for u in t: u.hp < 10\n'
    folder = "file:///z%3A" + quote(str(Path.cwd()))
    document = {"uri": f"{folder}/a.tare", "languageId": "tare", "version": 1, "text": text}
    with port.started("lsp") as server:
        for message in (
            {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
            {"method": "initialized", "params": {}},
            {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        ):
            body = json.dumps({"jsonrpc": "2.0"} | message).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        server.stdin.flush()
        found = {}
        while not found.get("diagnostics"):
            size = int(re.search(r"\d+", read_until(server, "\r\n\r\n"))[0])
            found = json.loads(server.stdout.read(size)).get("params") or {}
        assert found["uri"] == document["uri"]
        assert "weak" in found["diagnostics"][0]["message"]


def test_the_c_example_runs_against_the_dll(port):
    embed = ROOT / "examples/embed"
    options = [f"-I{port.tree}/include", f"-L{port.tree}/lib", "-ltare"]
    program = compiled(port, embed / "c/price.c", *options)
    assert program.says(windows_path(embed / "balance.tare")).splitlines() == [
        "ogre: 460 gold",
        "imp: 60 gold",
        "with hp_value at 0.5:",
        "ogre: 760 gold",
        "imp: 80 gold",
        "damage taken: 20",
    ]


def test_the_csharp_example_runs_against_the_dll(port):
    embed, program = ROOT / "examples/embed", port.tree / "bin/Price.exe"
    subprocess.run(["mcs", *embed.glob("csharp/*.cs"), f"-out:{program}"], check=True)
    runtime = {
        "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
        "configProperties": {"System.Globalization.Invariant": True},
    }
    save(program.with_suffix(".runtimeconfig.json"), json.dumps({"runtimeOptions": runtime}))
    wine = replace(port, command=["wine"], env=port.env | {"WINEDLLOVERRIDES": ""})
    wine.says("reg", "add", r"HKCU\Software\Wine", "/v", "Version", "/d", "win10", "/f")
    dotnet = Path(os.environ["TARE_DOTNET"], "dotnet/dotnet.exe")
    said = wine.says(dotnet, windows_path(program), windows_path(embed / "balance.tare"))
    assert said.splitlines() == ["prices: 148, 132, 320", "knight with hp_value at 0.5: 520"]


def test_no_spelling_of_a_path_leaves_the_root(port):
    save("outside.csv", "id,hp\na,7\n")
    for way in ("..\\outside.csv", windows_path("outside.csv")):
        save("game/a.tare", rules(way.replace("\\", "\\\\")))
        said = port.says("eval", "game/a.tare", "sum(t.hp)", "--root", "game", status=2)
        assert "leads outside `game`" in said


def test_a_file_that_is_read_is_known_in_any_case(port):
    save("t.csv", "id,hp\na,7\n")
    save("a.tare", rules("t.csv"))
    assert "which the rules read" in port.says("export", "a.tare", "t", "-o", "T.CSV", status=2)
