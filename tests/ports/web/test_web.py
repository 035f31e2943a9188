"""The npm package's library, in Node and in a browser, and the VS Code extension."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from depths import SHAPES, limits_on_depth
from port import LINUX, PACKAGES, PATIENCE, ROOT, Port, rules, save

sys.path += [str(ROOT / "tests/serve"), str(ROOT / "tests/repl")]
from browser import Browser  # noqa: E402
from terminal import Terminal  # noqa: E402

EVALUATING = """
const results = [];
for (const source of sources) {
  try {
    results.push((await open("a.tare", { "a.tare": source })).eval("x"));
  } catch (error) {
    results.push(error.message.replaceAll(",", ""));
  }
}
"""


@pytest.fixture
def project(port):
    """Makes the current folder one that has installed the package."""
    Path("node_modules").symlink_to(port.tree.parent)


def in_node(sources):
    save("sources.json", json.dumps(sources))
    save(
        "run.mjs",
        'import fs from "node:fs"; import { open } from "tare-lang";\n'
        'const sources = JSON.parse(fs.readFileSync("sources.json"));\n'
        f"{EVALUATING}console.log(JSON.stringify(results));",
    )
    return json.loads(subprocess.check_output(["node", "run.mjs"], timeout=PATIENCE))


def in_a_browser(sources):
    """In a web worker, which has the smallest stack."""
    save(
        "worker.js",
        'import { open } from "./node_modules/tare-lang/dist/browser.js";\n'
        f"const sources = {json.dumps(sources)};\n{EVALUATING}postMessage(results);",
    )
    save("index.html", "<title>Tare</title>")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=Path.cwd())
    browser = Browser()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            browser.start()
            browser.open(f"http://127.0.0.1:{server.server_port}/")
            return browser.run(
                'const worker = new Worker("worker.js", { type: "module" });'
                "return new Promise((give) => (worker.onmessage = ({ data }) => give(data)));"
            )
        finally:
            browser.stop()
            server.shutdown()


def test_the_library(project):
    shutil.copy(Path(__file__).with_name("library.test.mjs"), ".")
    subprocess.run(["node", "library.test.mjs"], check=True, timeout=PATIENCE)


def test_the_example_in_the_manual(project):
    page = (ROOT / "docs/javascript.md").read_text()
    code, _, rest = page.partition("```js\n")[2].partition("```")
    save("example.mjs", code)
    printed = subprocess.check_output(["node", "example.mjs"], text=True, timeout=PATIENCE)
    assert printed == rest.partition("```text\n")[2].partition("```")[0]


@pytest.mark.parametrize("evaluate", [in_node, in_a_browser])
def test_the_deepest_rules_fit_the_stack_of_javascript(project, evaluate):
    limits = limits_on_depth("Library")
    at_limit = [shape(limits[row]) for shape, row in SHAPES.items()]
    past_limit = [shape(limits[row] + 1) for shape, row in SHAPES.items()]
    far_past = [shape(30_000) for shape in SHAPES]
    results = evaluate(at_limit + past_limit + far_past)
    assert results[: len(SHAPES)] == [1] * len(SHAPES)
    for said, row in zip(results[len(SHAPES) :], 2 * list(SHAPES.values()), strict=True):
        assert str(limits[row]) in said


def test_a_browser_has_the_bits_of_linux(project):
    source = (
        "sim s() {\n start { n = 0 }\n step { n = n + roll(1d6) ^ 1.1 }\n until n > 50\n}\n"
        "let x = mean(trials(s(), 1000).n)"
    )
    save("a.tare", source)
    assert in_a_browser([source]) == [
        json.loads(LINUX.says("eval", "a.tare", "x", "--format", "json"))
    ]


def test_the_types_know_each_analysis(project):
    def errors(call):
        opening = 'import { open } from "tare-lang";\nconst rules = await open("a.tare", {});\n'
        save("host.mts", opening + call)
        options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"]
        return subprocess.run(["tsc", *options, "host.mts"], capture_output=True, text=True).stdout

    assert errors('rules.analyze("check"); rules.analyze("tune", { vary: ["a", "b"] });') == ""
    assert '"equation"\' is missing' in errors('rules.analyze("solve", { vary: "a" });')


def test_diff_runs_git(port):
    save("t.csv", "id,hp\na,7\n")
    save("a.tare", rules("t.csv"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--no-gpg-sign", "-m", "All"]):
        subprocess.run(git + words, check=True)
    save("t.csv", "id,hp\na,9\n")
    words = ["diff", "a.tare", "--against", "HEAD"]
    assert port.says(*words) == LINUX.says(*words)
    assert "9" in port.says(*words)


def run_suite(command, *words):
    """Runs tests of the native program against that command."""
    Path("bin").mkdir()
    Path("bin/tare").symlink_to(command)
    subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", *words],
        cwd=ROOT / "tests",
        env=os.environ | {"TARE_BUILD_DIR": str(Path.cwd())},
        check=True,
    )


def test_the_live_page(port):
    run_suite(port.command[0], "serve/test_analyses.py", "serve/test_editing.py")


def test_the_extension_has_its_own_language_server():
    [packed] = PACKAGES.glob("*.vsix")
    with zipfile.ZipFile(packed) as archive:
        archive.extractall("unpacked")
    extension = Path("unpacked/extension").absolute()
    server = extension / "tare-lang/dist/command/main.js"
    assert f'"{server.relative_to(extension)}"' in (extension / "extension.js").read_text()
    assert (extension / "tare-lang/notices/emscripten").exists()
    assert Port(extension, ["node", server], None).says("eval", "6 * 7") == "42\n"
    server.chmod(0o755)
    run_suite(server, "lsp/test_evaluation.py", "lsp/test_protocol.py")


class NodeTerminal(Terminal):
    def wait_for(self, text):
        """Node moves the cursor before each prompt."""
        return super().wait_for(text.replace("\n> ", "> "))


def test_the_prompt_on_a_terminal(port):
    prompt = NodeTerminal([shutil.which("node"), port.command[0], "repl"], Path.cwd())
    try:
        prompt.type("let seven = 7\r")
        prompt.wait_for("seven = 7")
        prompt.wait_for("> ")
        prompt.type("sum(sqrt(i) for i in 1..900_000_000_000)\r")
        prompt.wait_for("%")
        prompt.type("\x03")
        prompt.wait_for("cancelled")
        prompt.wait_for("> ")
        prompt.type("6 * sev")
        prompt.wait_for("sev")
        prompt.type("\t")
        prompt.wait_for("en")
        prompt.type("\r")
        prompt.wait_for("42")
        prompt.wait_for("> ")
        prompt.type("\x04")
        assert prompt.process.wait(PATIENCE) == 0
    finally:
        prompt.close()
