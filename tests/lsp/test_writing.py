"""What needs no evaluation: mistakes and fixes, completion, names across files, formatting."""

import pytest
from editor import SHOP, edited, span

RATE = "measure hp\nlet a: hp per s = "
PLOT = "table t for n in 1..3 { m = n }\nplot t (x: n, y: m, kind: "


def test_a_mistake_comes_with_help_and_related_places(editor):
    text = "let hp = 1\nlet hp = 2\n"
    editor.open("a.tare", text)
    (found,) = editor.diagnostics("a.tare")
    assert (found["range"], found["severity"]) == (span(text, "hp"), 1)
    assert found["message"].startswith("`hp` is declared twice\n")
    assert found["message"].endswith("\nhelp: rename or remove one of them")
    (first,) = found["relatedInformation"]
    assert (first["message"], first["location"]["range"]["start"]["line"]) == ("first here", 0)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("let armor = 1\nlet a = armour", "let armor = 1\nlet a = armor"),
        ("measure gold\nlet a = 1 gold + 5", "measure gold\nlet a = 1 gold + 5 gold"),
        ('let a = "🐉" == "b" && true', 'let a = "🐉" == "b" and true'),
        ("let a = .5", "let a = 0.5"),
        ("speed = 3", "let speed = 3"),
        ("let a = “elf”", 'let a = "elf"'),
        ("let a = +3", "let a = 3"),
        ("let a = =3", "let a = 3"),
        ("table t { key id, let a = 1 }", "table t { key id,  a = 1 }"),
        ("let a = (1 + 2) * 3 in 1..(2 + 3)", "let a = (1 + 2) * 3 between 1 and (2 + 3)"),
        ("let a = 2 not in 1..5", "let a = not (2 between 1 and 5)"),
        ("let a = combat.dps(1, 2)", "import std.combat\nlet a = combat.dps(1, 2)"),
        ("let a: number = 2d6", "let a: number = mean(2d6)"),
        ("let a = [1, 2].sum", "let a = sum([1, 2])"),
        (RATE + "(1 hp + 2 hp) * 2 s", RATE + "(1 hp + 2 hp) / 2 s"),
        (PLOT + "line)", PLOT + '"line")'),
    ],
)
def test_quick_fixes(editor, wrong, right):
    editor.open("a.tare", wrong)
    (found,) = editor.diagnostics("a.tare")
    context = {"diagnostics": [found]}
    (action,) = editor.ask("codeAction", "a.tare", range=found["range"], context=context)
    assert (action["kind"], action["diagnostics"]) == ("quickfix", [found])
    assert edited(wrong, action["edit"]["changes"][editor.uri("a.tare")]) == right


@pytest.mark.parametrize("text", ["'two  spaces'", """'a "b"'"""])
def test_no_fix_changes_what_text_says(editor, text):
    editor.open("a.tare", f"let a = {text}")
    (found,) = editor.diagnostics("a.tare")
    assert editor.ask("codeAction", "a.tare", range=found["range"]) == []


def test_fixes_are_only_for_the_line_and_kind_asked_about(editor):
    text = "let armor = 1\nlet a = armour"
    editor.open("a.tare", text)
    (action,) = editor.ask("codeAction", "a.tare", range=span(text, "let"))
    assert action["title"] == "Change to `armor`"
    assert editor.ask("codeAction", "a.tare", range=span(text, "1")) == []
    only = {"only": ["refactor"]}
    assert editor.ask("codeAction", "a.tare", range=span(text, "armour"), context=only) == []


def completions(editor, at):
    return {item["label"]: item for item in editor.ask("completion", "shop.tare", at)["items"]}


def test_completion_in_a_half_typed_file(editor):
    text = SHOP + 'let a = "🐉" == max(items.wo'
    editor.open("shop.tare", text)
    items = completions(editor, "items.wo|")
    assert {"worth", "price"} <= items.keys() and "markup" not in items
    assert edited(text, [items["worth"]["textEdit"]]) == text + "rth"


def test_completion_of_headers(editor):
    editor.open("shop.tare", SHOP.replace("key id\n", "key id\n  wei\n"))
    assert "weight" in completions(editor, "wei|")


def test_hover_and_outline(editor):
    editor.open("shop.tare")
    text = editor.hover("shop.tare", "markup")
    assert text.startswith("```tare\nparam markup") and "Added to every price." in text
    assert editor.ask("hover", "shop.tare", "|\ntable") is None
    outline = {item["name"]: item for item in editor.ask("documentSymbol", "shop.tare")}
    assert [child["name"] for child in outline["items"]["children"]] == ["id", "worth", "price"]
    assert outline["dearest"]["selectionRange"] == span(SHOP, "dearest")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("messy", "tidy"),
    [
        ("let a = 1\nlet  b=a+1 # 🐉\nlet c = 3\n", "let a = 1\nlet b = a + 1  # 🐉\nlet c = 3\n"),
        ("let  a = 1\nlet b = 2", "let a = 1\nlet b = 2\n"),
        ("\n\nlet a = 1\n\n\n", "let a = 1\n"),
    ],
)
def test_formatting(editor, ending, mark, messy, tidy):
    messy, tidy = (mark + text.replace("\n", ending) for text in (messy, tidy))
    editor.open("a.tare", messy)
    assert edited(messy, editor.ask("formatting", "a.tare")) == tidy
    editor.change("a.tare", {"text": tidy})
    assert editor.ask("formatting", "a.tare") == []


def test_a_file_with_syntax_errors_is_not_formatted(editor):
    editor.open("a.tare", "let  a = (1")
    assert editor.ask("formatting", "a.tare") is None


GAME = {
    "shared/base é.tare": "let rate = 2\n",
    "main.tare": 'import "shared/base é.tare"\nlet a = rate * 2\n',
    "modes/hard/far.tare": '\ufeffimport "../../main.tare"\r\nlet b = "🐉{rate}"\r\n',
    "unrelated.tare": '# Not from "main.tare"\nlet rate = 3\n',
}
BASE = "shared/base é.tare"


@pytest.fixture
def game(folder):
    for name, text in GAME.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.mark.usefixtures("game")
class TestImports:
    def test_unsaved_text_is_used_until_it_is_closed(self, editor):
        editor.open("main.tare")
        editor.open(BASE)
        assert editor.diagnostics("main.tare") == []
        editor.replace(BASE, "2", "21")
        assert editor.value("main.tare", "a =") == "Value: `42`"
        editor.replace(BASE, "rate", "pace")
        assert "`rate`" in editor.diagnostics("main.tare", bool)[0]["message"]
        editor.close(BASE)
        editor.diagnostics("main.tare", lambda found: found == [])

    def test_a_mistake_in_a_saved_import_shows_on_its_line(self, editor, folder):
        name = "modes/hard/far.tare"
        editor.open(name)
        assert editor.diagnostics(name) == []
        (folder / BASE).write_text("\nlet rate = nope\n")
        (found,) = editor.diagnostics(name, bool)
        assert found["range"] == span(GAME[name], '"../../main.tare"')
        assert "base é.tare:2: " in found["message"]
        assert found["relatedInformation"][0]["location"]["uri"] == editor.uri(BASE)

    def test_a_file_may_lean_on_its_importer(self, editor, folder):
        (folder / "main.tare").write_text(f'import "{BASE}"\nlet given = 5\n')
        editor.open(BASE, "let rate = given + 1\n")
        assert editor.diagnostics(BASE) == []
        assert editor.value(BASE, "rate") == "Value: `6`"

    def test_definition(self, editor):
        editor.open("main.tare")
        expected = {"uri": editor.uri(BASE), "range": span(GAME[BASE], "rate")}
        assert editor.ask("definition", "main.tare", "rate") == [expected]

    @pytest.mark.parametrize("start", [BASE, "main.tare"])
    def test_references_and_rename_reach_files_that_are_not_open(self, editor, start):
        users = {editor.uri(name): GAME[name] for name in GAME if name != "unrelated.tare"}
        editor.open(start)
        found = editor.ask("references", start, "rate", context={"includeDeclaration": True})
        assert sorted(place["uri"] for place in found) == sorted(users)
        found = editor.ask("references", start, "rate", context={"includeDeclaration": False})
        assert len(found) == 2
        assert editor.ask("prepareRename", start, "rate") == span(GAME[start], "rate")
        changes = editor.ask("rename", start, "rate", newName="pace")["changes"]
        assert changes.keys() == users.keys()
        for uri, text in users.items():
            assert edited(text, changes[uri]) == text.replace("rate", "pace")

    def test_a_name_that_an_importer_has_taken_is_refused(self, editor):
        editor.open(BASE)
        refusal = editor.ask("rename", BASE, "rate", newName="b")
        assert refusal["code"] == -32803
        assert refusal["message"].startswith("in far.tare: ")


@pytest.mark.parametrize(
    ("shared", "user"),
    [
        ("fn tough(u) = u.life * 2\n", "table t for n in 1..2 { life = n, b = tough(self) }\n"),
        ("let twice = life * 2\n", "let life = 5\n"),
    ],
)
def test_rename_breaks_no_other_user_of_a_shared_file(editor, folder, shared, user):
    user = 'import "lib.tare"\n' + user
    files = {"lib.tare": shared, "easy.tare": user, "hard.tare": user}
    for name, text in files.items():
        (folder / name).write_text(text)
    editor.open("easy.tare")
    changes = editor.ask("rename", "easy.tare", "life", newName="vigor")["changes"]
    for name, text in files.items():
        assert edited(text, changes[editor.uri(name)]) == text.replace("life", "vigor")


def test_a_rename_that_changes_a_sims_luck_says_so(editor):
    editor.open("luck.tare", "sim s() { start { luck = 0 } step { luck = roll(1d6) } until true }")
    assert editor.ask("rename", "luck.tare", "luck", newName="fate")["changes"]
    assert "may now sample other runs" in editor.logged.pop()
