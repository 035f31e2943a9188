"""The prompt as a person meets it."""

CTRL_C = "\x03"
CTRL_D = "\x04"
UP = "\x1b[A"
LEFT = "\x1b[D"
BACKSPACE = "\x7f"


def test_several_lines_and_leaving(terminal):
    prompt = terminal()
    prompt.enter("sum([1,", ". ")
    assert prompt.enter("2])") == "3"
    assert prompt.enter("nope").startswith("error: ")
    prompt.type(CTRL_D)
    assert prompt.process.wait(30) == 0


def test_editing_counts_characters_not_bytes(terminal):
    prompt = terminal()
    assert prompt.enter(f'"é龍鬼"{LEFT}{BACKSPACE}ß') == "é龍ß"


def test_pasted_lines_stay_together(terminal):
    prompt = terminal()
    prompt.type("let a = 5\r\t- 2\r")
    prompt.wait_for("a = 3\n> ")


def test_history_outlasts_the_session_and_is_shared(terminal, shop):
    first, second = terminal(), terminal()
    first.enter('"é 1"')
    second.enter("6 * 7")
    assert (shop / "state/tare/history").stat().st_mode & 0o077 == 0
    assert terminal().enter(UP + UP) == "é 1"


def test_ctrl_c_gives_up_an_entry(terminal):
    prompt = terminal()
    prompt.enter("let a = 7")
    prompt.enter("let a = (1 +", ". ")
    prompt.type("234")
    prompt.wait_for("234")
    prompt.type(CTRL_C)
    prompt.wait_for("\n> ")
    assert prompt.enter("a") == "7"


def test_ctrl_c_stops_long_work(terminal):
    prompt = terminal()
    prompt.enter("let a = 7")
    prompt.type("let a = sum(sqrt(i) for i in 1..900_000_000_000)\r")
    prompt.wait_for("%")
    prompt.type(CTRL_C)
    prompt.wait_for("cancelled\n> ")
    assert prompt.enter("sum(a for i in 1..100_000) / 100_000") == "7"


def test_tab_completes_commands(terminal):
    prompt = terminal("shop.tare")
    prompt.enter(":se\t mar\t=3")
    prompt.enter(":set un\togre.h\t=50")
    assert prompt.enter("dearest") == "150"
    prompt.type(":\t")
    prompt.wait_for(":check  :explain")


def test_tab_completes_names(terminal):
    prompt = terminal("shop.tare")
    prompt.enter("let größe = 5")
    assert prompt.enter("grö\t + dear\t") == "85"
    prompt.enter("let total = sum(", ". ")
    assert prompt.enter("unit\t.pr\t)") == "total = 100"
    prompt.type("units.\t")
    prompt.wait_for("hp  name  price")


def test_files_are_read_again_only_by_reload(terminal, shop):
    prompt = terminal("shop.tare")
    prompt.enter(":set markup=3")
    assert prompt.enter("let double = dearest * 2") == "double = 240"
    rules = (shop / "shop.tare").read_text()
    (shop / "units.csv").write_text("name,hp\nimp,1\n")
    (shop / "shop.tare").write_text(rules + "let added = (")
    assert prompt.enter("let same = double") == "same = 240"
    assert "shop.tare:10" in prompt.enter(":reload")
    assert prompt.enter("same") == "240"
    (shop / "shop.tare").write_text(rules + "let added = 1")
    assert prompt.enter(":reload") == "reloaded"
    assert prompt.enter("same + added") == "7"
