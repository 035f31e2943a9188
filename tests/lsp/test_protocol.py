"""The lifecycle, bad messages, and keeping text and positions in step with the editor."""

import json
import random

import pytest
from editor import PATIENCE, edited, position, span


def code(response):
    return response["error"]["code"]


def test_lifecycle(unready):
    assert code(unready.request("shutdown")) == -32002
    unready.open("shop.tare")
    result = unready.initialize()
    assert result["serverInfo"]["name"] == "tare"
    assert result["capabilities"]["textDocumentSync"]["change"] == 2
    assert unready.ask("documentSymbol", "shop.tare") is None
    assert code(unready.request("initialize", {})) == -32600
    assert code(unready.request("textDocument/moniker", {})) == -32601
    assert code(unready.request("$/anything")) == -32601
    assert unready.request("shutdown")["result"] is None
    assert code(unready.request("textDocument/hover", {})) == -32600
    unready.notify("exit")
    assert unready.process.wait(PATIENCE) == 0


def test_exit_without_shutdown_fails(editor):
    editor.notify("exit")
    assert editor.process.wait(PATIENCE) == 1


def test_it_ends_when_the_editor_is_gone(editor):
    editor.process.stdin.write(b"Content-Length: 100\r\n\r\n{")
    editor.process.stdin.close()
    editor.process.stdin = None
    assert editor.process.wait(PATIENCE) == 1


@pytest.mark.parametrize(
    ("body", "expected", "request_id"),
    [
        (b"", -32700, None),
        (b'{"id": 1, "method"', -32700, None),
        (b"\xff\xfe", -32700, None),
        (b"[]", -32600, None),
        (b"7", -32600, None),
        pytest.param(b"[" * 20_000 + b"]" * 20_000, -32600, None, id="deep"),
        (b'{"id": 5}', -32600, 5),
        (b'{"id": "a", "method": 3}', -32600, "a"),
        (b'{"id": {}, "method": "shutdown"}', -32600, None),
        (b'{"id": 5, "method": "textDocument/hover"}', -32602, 5),
        (b'{"id": 5, "method": "textDocument/hover", "params": {"textDocument": 1}}', -32602, 5),
    ],
)
def test_a_bad_message_is_refused_and_survived(editor, body, expected, request_id):
    editor.send_body(body)
    response = editor.response()
    assert (code(response), response["id"]) == (expected, request_id)
    assert editor.request("shutdown")["result"] is None


def test_headers(editor):
    editor.process.stdin.write(b"Content-Length: many\r\n\r\n{}")
    assert code(editor.response()) == -32700
    body = b'{"id": "last", "method": "shutdown"}'
    for byte in b"content-length:%d\r\nContent-Type: a/b\r\n\r\n%s" % (len(body), body):
        editor.process.stdin.write(bytes([byte]))
    assert editor.response() == {"jsonrpc": "2.0", "id": "last", "result": None}


def test_a_bad_notification_is_logged_and_others_are_ignored(editor):
    editor.notify("textDocument/didOpen", {"textDocument": {}})
    editor.notify("$/cancelRequest", {"id": 1})
    editor.send_body(b'{"id": 99, "result": null}')
    assert editor.request("shutdown")["result"] is None
    assert editor.logged.pop().startswith("textDocument/didOpen failed")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_positions_count_utf16(editor, ending, mark):
    text = f'{mark}let a = "🐉é" == nope{ending}let b = "龍🐉🐉" == lost{ending}'
    editor.open("a.tare", text)
    ranges = [found["range"] for found in editor.diagnostics("a.tare")]
    assert ranges == [span(text, "nope"), span(text, "lost")]
    editor.replace("a.tare", "lost", '"🐉" and a')
    editor.replace("a.tare", "nope", '"x"')
    assert editor.diagnostics("a.tare") == []
    start = len(mark) + len("let ")
    (target,) = editor.ask("definition", "a.tare", "and |a")
    assert target["range"]["start"] == {"line": 0, "character": start}
    assert editor.ask("hover", "a.tare", "let |a")["range"] == target["range"]


@pytest.mark.parametrize("broken", [b"\\ud83d", b"\\udc09", b"\xe9"])
def test_what_is_not_a_character_takes_one_place(editor, broken):
    text = 'let a = "?🐉" == nope'
    document = {"uri": editor.uri("a.tare"), "version": 1, "text": text}
    message = {"method": "textDocument/didOpen", "params": {"textDocument": document}}
    editor.send_body(json.dumps(message).encode().replace(b"?", broken))
    editor.versions["a.tare"] = 1
    assert editor.diagnostics("a.tare")[0]["range"] == span(text, "nope")


def test_random_edits_keep_the_text_in_step(editor):
    chance = random.Random(10)
    inside = "ab"
    editor.open("a.tare", f'let a = 1\r\nlet b = "{inside}"\r\n')
    for _ in range(50):
        changes = []
        for _ in range(3):
            before = f'let a = 1\r\nlet b = "{inside}'
            start = chance.randint(0, len(inside))
            end = min(start + chance.randint(0, 2), len(inside))
            new = "".join(chance.choices("xé龍🐉", k=chance.randint(0, 3)))
            first, last = (position(before, len(before) - len(inside) + at) for at in (start, end))
            changes.append({"range": {"start": first, "end": last}, "text": new})
            inside = inside[:start] + new + inside[end:]
        editor.change("a.tare", *changes)
    assert editor.value("a.tare", "b =") == f"Value: `{inside}`"


def test_whole_texts_and_places_past_the_end(editor):
    editor.open("a.tare", "let a = nope")
    editor.change("a.tare", {"text": "let a = 1\r\nlet b = 2"})
    for line, text in ((0, "0"), (99, "0 + a")):
        far = {"line": line, "character": 999}
        editor.change("a.tare", {"range": {"start": far, "end": far}, "text": text})
    editor.texts["a.tare"] = "let a = 10\r\nlet b = 20 + a"
    assert editor.value("a.tare", "b =") == "Value: `30`"


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://", "git:/old/shop.tare?1"])
def test_a_buffer_with_no_file_reads_from_the_workspace(editor, uri):
    text = 'import "shop.tare"\nlet twice = dearest * 2\nlet again = twice\n'
    editor.open(uri, text)
    assert editor.value(uri, "twice") == "Value: `240 gold`"
    changes = editor.ask("rename", uri, "twice", newName="double")["changes"]
    assert edited(text, changes[uri]) == text.replace("twice", "double")


def test_closing_clears_the_diagnostics(editor):
    editor.open("a.tare", "let a = nope")
    assert editor.diagnostics("a.tare")
    editor.close("a.tare")
    assert editor.receive()["params"] == {"uri": editor.uri("a.tare"), "diagnostics": []}


def test_a_plain_editor_gets_plain_answers(unready):
    unready.initialize({})
    unready.open("shop.tare")
    assert unready.ask("hover", "shop.tare", "markup")["contents"]["kind"] == "plaintext"
    symbols = {symbol["name"]: symbol for symbol in unready.ask("documentSymbol", "shop.tare")}
    assert symbols["price"]["containerName"] == "items"
    assert symbols["price"]["location"]["range"]["start"]["line"] == 7
    assert "relatedInformation" not in unready.diagnostics("shop.tare", bool)[0]
