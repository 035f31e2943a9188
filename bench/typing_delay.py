"""Times from an edit to its diagnostics in `tare lsp`, beside `tare check` on the same file."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from startup import seconds_to_run

LINES = 2000
EDITS = 100
HEAD = "import std.combat\nmeasure gold\nmeasure hp\nlet edited = 1\n"
FACTION = """
# What a hit point is worth to faction N.
param rate_N: gold per hp (range: 0..9) = 0.5
fn worth_N(health, armor) = rate_N * combat.ehp_linear(health, armor, 6%)

table units_N {
  key id
  hp: hp
  armor: number
  cost: gold
  price = worth_N(hp, armor) * edited

  | id      | hp  | armor | cost |
  | footman | 420 | 2     | 235  |
  | grunt   | 700 | 1     | 370  |
}

let total_N = sum(u.price for u in units_N where u.armor > 0)
check "faction N is fair" for u in units_N:
  u.cost within 15% of u.price
"""


def rule_text() -> str:
    factions = range(LINES // FACTION.count("\n"))
    return HEAD + "".join(FACTION.replace("N", str(number)) for number in factions)


class Client:
    def __init__(self, server: "subprocess.Popen[bytes]") -> None:
        assert server.stdin is not None and server.stdout is not None
        self.input, self.output = server.stdin, server.stdout

    def send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def diagnostics(self, version: int) -> Any:
        while True:
            length = int(self.output.readline().split()[1])
            params = json.loads(self.output.read(length + 2)).get("params", {})
            if params.get("version") == version:
                return params["diagnostics"]

    def seconds_to_edit(self, uri: str, version: int, *, wrongly: bool) -> float:
        """Types over the `1` of `edited`, and exits unless the diagnostics follow."""
        ends = {"start": {"line": 3, "character": 13}, "end": {"line": 3, "character": 14}}
        change = {"range": ends, "text": "q" if wrongly else "1"}
        document = {"uri": uri, "version": version}
        began = time.perf_counter()
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        found = self.diagnostics(version)
        seconds = time.perf_counter() - began
        if len(found) != wrongly:
            sys.exit(f"`tare lsp` gave the wrong diagnostics: {found}")
        return seconds


def report(programs: Path, data: Path) -> bool:
    """Print the comparison. False if the server is the slower."""
    path, text, tare = data / "typing.tare", rule_text(), str(programs / "tare")
    data.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    wrong, right, checks = [], [], []
    with subprocess.Popen([tare, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        client = Client(server)
        client.send("initialize", {"capabilities": {}}, id=1)
        document = {"uri": path.as_uri(), "version": 0, "text": text}
        client.send("textDocument/didOpen", {"textDocument": document})
        client.diagnostics(0)
        for turn in range(EDITS):
            right.append(client.seconds_to_edit(path.as_uri(), 2 * turn + 1, wrongly=False))
            # With a mistake in its text, the server evaluates nothing while `check` is timed.
            wrong.append(client.seconds_to_edit(path.as_uri(), 2 * turn + 2, wrongly=True))
            checks.append(seconds_to_run([tare, "check", str(path)]))

    check = statistics.median(checks)
    edits = {"a mistake": statistics.median(wrong), "its mending": statistics.median(right)}
    print(f"\nlsp: {len(text.splitlines()):,} lines, median of {EDITS} edits")
    print(f"  {'tare check':28}{check * 1000:8.3f} ms")
    for name, seconds in edits.items():
        print(f"  diagnostics of {name:13}{seconds * 1000:8.3f} ms, {seconds / check:.2f}x")
    return max(edits.values()) <= check
