"""Drafts of the rules, and who may save them."""

from serving import RULES, UNITS, eventually, secret_of, send
from using import BANNER, HP, PRICE, edit, mentions, shows

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"


def draft(server, text, secret=None):
    assert send(server, "/edit", secret, name="shop.tare", text=text, base=RULES) == {}


def test_without_write_a_draft_is_followed_but_never_saved(shop, server):
    draft(server, RULES + "let more = 7\n")
    assert [let["text"] for let in server.state()["state"]["lets"]] == ["508", "7"]
    assert "`--write`" in send(server, "/save", set={"rate": "3"})["problem"]
    assert (shop / "shop.tare").read_text() == RULES


def test_without_write_typing_reads_no_new_file(shop, server):
    (shop / "pay.csv").write_text("id,salary\nann,9731\n")
    text = RULES + 'table pay from "pay.csv" {\n  key id\n  \n}\n'
    assert "salary" not in str(
        send(server, "/assist", name="shop.tare", text=text, offset=len(text) - 3)
    )
    draft(server, text)
    assert "only if `tare serve` was given `--write`" in server.state()["problem"]
    assert "not one of" in send(server, "/edit", name="pay.csv", text="a", base="")["problem"]


def test_with_write_only_the_secret_edits_and_saves(shop, serve):
    server, other = serve("--write"), serve("--write")
    for secret in (None, secret_of(other)):
        for route in "sources edit assist preview save upload drop paste forget shared".split():
            assert send(server, f"/{route}", secret, set={"units.grunt.hp": "9"}) == 403
    assert (shop / "units.csv").read_text() == UNITS
    assert send(server, "/save", secret_of(server), set={"units.grunt.hp": "9"})["files"]
    assert (shop / "units.csv").read_text() == UNITS.replace("153", "9")


def test_a_draft_and_a_param_are_saved_together_with_the_files_line_ends(shop, serve):
    def as_on_windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    (shop / "shop.tare").write_bytes(as_on_windows(RULES))
    server = serve("--write")
    draft(server, "let more = 7\n" + RULES, secret_of(server))
    assert send(server, "/save", secret_of(server), set={"rate": "3"})["files"] == ["shop.tare"]
    expected = "let more = 7\n" + RULES.replace(") = 2", ") = 3")
    assert (shop / "shop.tare").read_bytes() == as_on_windows(expected)


def test_a_draft_never_overwrites_a_later_save(shop, serve):
    server = serve("--write")
    draft(server, RULES + "let mine = 1\n", secret_of(server))
    (shop / "shop.tare").write_text(RULES + "let theirs = 2\n")
    answer = send(server, "/save", secret_of(server), set={"units.grunt.hp": "9"})
    assert "has been saved by another program" in answer["problem"]
    assert "theirs" in (shop / "shop.tare").read_text()
    assert (shop / "units.csv").read_text() == UNITS


def test_the_page_edits_the_rules_and_saves(shop, serve, tab):
    server = serve("--write")
    tab.open(f"{server.address}?secret={secret_of(server)}")
    tab.click("#rules-toggle")
    tab.element(".CodeMirror-line")
    tab.run(f"{EDITOR}.focus(); {EDITOR}.execCommand('goDocEnd')")
    tab.press(".CodeMirror textarea", "let é = totl + ra")
    mentions(tab, ".CodeMirror-hints", "rate")
    tab.click(".CodeMirror-hint")
    mentions(tab, "#rules-mistakes", "totl")
    shows(tab, "#verdict", "Out of date")
    # A fix is for the text that it was found in, so one may come too early.
    fix = f"document.querySelector('[data-fix]')?.click(); return {EDITOR}.getValue()"
    eventually(lambda: tab.run(fix), RULES + "let é = total + rate")
    shows(tab, '[data-let="é"]', "510")

    edit(tab, HP, "100")
    tab.click("#save")
    tab.click("[data-confirm]")
    mentions(tab, "#notice", "Saved")
    assert (tab.text(PRICE), tab.text("[data-arguments]")) == ("200", "")
    assert (shop / "shop.tare").read_text() == RULES + "let é = total + rate"
    assert (shop / "units.csv").read_text() == UNITS.replace("101", "100")


def test_a_mistake_behind_a_closed_editor_is_named_until_it_is_discarded(page):
    page.click("#rules-toggle")
    page.element(".CodeMirror-line")
    page.run(f"{EDITOR}.replaceRange('let x = nope\\n', {{ line: 0, ch: 0 }})")
    mentions(page, "#rules-mistakes", "nope")
    page.click("#rules-toggle")
    mentions(page, BANNER, "have a mistake")
    page.click(BANNER + " button")
    click_at_once = "for (const id of arguments) document.querySelector(id).click()"
    page.run(click_at_once, "[data-discard]", "#rules-toggle")
    shows(page, "#verdict", "✓ 1 check passing")


def test_the_editor_colours_by_the_grammar_that_other_editors_use(shop, serve, tab):
    (shop / "shop.tare").write_text(
        'param key = 2d6kh1 # 😀 if\nlet t = "😀 if {max(mean(key), 4) == 4.5}"\n'
    )
    tab.open(serve().address)
    tab.click("#rules-toggle")
    tab.element(".cm-keyword")
    styled = tab.run(
        f"return [0, 1].flatMap((line) => {EDITOR}.getLineTokens(line))"
        ".filter(({ type }) => type).map(({ type, string }) => `${type} ${string}`)"
    )
    assert styled == [
        *("keyword param", "number 2d6kh1", "comment # 😀 if", "keyword let", 'string "😀 if '),
        *("faint {", "builtin max", "builtin mean", "number 4", "number 4.5"),
        *("faint }", 'string "'),
    ]
