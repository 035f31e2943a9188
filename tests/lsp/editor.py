"""Plays an editor to a real `tare lsp`."""

import json
import os
import queue
import re
import subprocess
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARE = Path(os.environ.get("TARE_BUILD_DIR", ROOT / "build")) / "bin" / "tare"
# Only a test that fails waits this long.
PATIENCE = 30

SHOP = """\
measure gold
# Added to every price.
param markup = 50%

table items from "items.csv" {
  key id
  worth: gold
  price = worth * (1 + markup)
}

let dearest = max(items.price)
check "affordable" for i in items:
  i.price <= 100 gold
"""
ITEMS = "id,worth,weight\ndagger,10,1\nsword,40,3\nring,80,0\n"

ABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"relatedInformation": True},
    }
}


def position(text, offset):
    lines = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def span(text, part):
    """The range of the last `part` in the text."""
    start = text.rindex(part)
    return {"start": position(text, start), "end": position(text, start + len(part))}


def edited(text, edits):
    offsets = (at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n")
    places = {tuple(position(text, at).values()): at for at in offsets}

    def offset(edit, end):
        return places[edit["range"][end]["line"], edit["range"][end]["character"]]

    for edit in sorted(edits, key=lambda edit: -offset(edit, "start")):
        text = text[: offset(edit, "start")] + edit["newText"] + text[offset(edit, "end") :]
    return text


class Editor:
    def __init__(self, folder, *options):
        self.folder = folder
        self.process = subprocess.Popen(
            [TARE, "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.inbox = queue.Queue()
        self.published = {}
        self.logged = []
        self.texts = {}
        self.versions = {}
        self.requests = 0
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        with open(self.process.stdout.fileno(), "rb", closefd=False) as stream:
            while header := stream.readline():
                length = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)
                assert length and stream.readline() == b"\r\n", header
                self.inbox.put(json.loads(stream.read(int(length[1]))))

    def stop(self):
        self.process.kill()
        self.reader.join()
        self.process.communicate()

    def send_body(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.send_body(json.dumps(message).encode())

    def receive(self):
        message = self.inbox.get(timeout=PATIENCE)
        assert message["jsonrpc"] == "2.0"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif "method" in message:
            self.logged.append(message["params"]["message"])
        return message

    def response(self):
        while "method" in (message := self.receive()):
            pass
        return message

    def request(self, method, params=None):
        self.requests += 1
        self.notify(method, params, id=self.requests)
        response = self.response()
        assert response["id"] == self.requests
        return response

    def initialize(self, abilities=ABILITIES):
        params = {"rootUri": self.folder.as_uri(), "capabilities": abilities}
        result = self.request("initialize", params)["result"]
        self.notify("initialized", {})
        return result

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def open(self, name, text=None):
        self.texts[name] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[name] = 1
        self.published.pop(self.uri(name), None)
        document = {"uri": self.uri(name), "version": 1, "text": self.texts[name]}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, name, *changes):
        self.versions[name] += 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def replace(self, name, old, new):
        text = self.texts[name]
        self.texts[name] = new.join(text.rsplit(old, 1))
        self.change(name, {"range": span(text, old), "text": new})

    def close(self, name):
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def diagnostics(self, name, until=lambda _: True):
        """The first that are for the latest text and pass `until`."""
        while True:
            latest = self.published.get(self.uri(name), {})
            if latest.get("version") == self.versions[name] and until(latest["diagnostics"]):
                return latest["diagnostics"]
            self.receive()

    def ask(self, method, name, at=None, **params):
        """Asks with the cursor at the `|` of `at`, or at its start."""
        params["textDocument"] = {"uri": self.uri(name)}
        if at is not None:
            offset = self.texts[name].rindex(at.replace("|", "")) + max(at.find("|"), 0)
            params["position"] = position(self.texts[name], offset)
        response = self.request(f"textDocument/{method}", params)
        return response["result"] if "result" in response else response["error"]

    def hover(self, name, at):
        return self.ask("hover", name, at)["contents"]["value"]

    def value(self, name, at):
        """The last paragraph of a hover, once the evaluation has got that far."""
        deadline = time.monotonic() + PATIENCE
        while "still being worked out" in (text := self.hover(name, at)):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return text.split("\n\n")[-1]
