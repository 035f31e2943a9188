"""Chromium and Firefox, with no network and a folder for downloads, behind the same calls."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "serve"))
from browser import Browser, program  # noqa: E402
from serving import PATIENCE, eventually  # noqa: E402


class Using(Browser):
    def sees(self, selector, text):
        eventually(lambda: self.text(selector), text)

    def sees_within(self, selector, text):
        eventually(lambda: text if text in (seen := self.text(selector)) else seen, text)


class Chromium(Using):
    def __init__(self, folder):
        super().__init__()
        self.start()
        self.download_into(folder)

    def drag_in(self, *paths):
        """As the desktop does, so that the page is given handles."""
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=step, x=300, y=300, data=data)


class Firefox(Using):
    """Debian has no geckodriver, so this speaks Marionette, which has WebDriver's commands."""

    COMMANDS = {
        "url": "Navigate",
        "refresh": "Refresh",
        "sync": "ExecuteScript",
        "element": "FindElement",
        "click": "ElementClick",
        "value": "ElementSendKeys",
    }

    def __init__(self, folder):
        self.downloads = folder
        profile = folder / ".profile"
        profile.mkdir()
        preferences = {
            "marionette.port": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder),
            "browser.download.alwaysOpenPanel": False,
            "network.dns.disabled": True,
            "network.proxy.type": 0,
        }
        lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items()]
        (profile / "user.js").write_text("".join(lines))
        words = ["--headless", "--marionette", "--no-remote", "--offline", "--profile", profile]
        self.process = subprocess.Popen(
            [program("firefox-esr"), *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            self.connect(profile / "MarionetteActivePort")
        except BaseException:
            self.stop()
            raise

    def connect(self, port):
        end = time.monotonic() + 4 * PATIENCE
        while not (port.exists() and port.read_text()) and time.monotonic() < end:
            time.sleep(0.1)
        self.socket = socket.create_connection(("127.0.0.1", int(port.read_text())), 4 * PATIENCE)
        self.stream = self.socket.makefile("rb")
        self.receive()
        self.send("NewSession", {"timeouts": {"implicit": PATIENCE * 1000}})

    def receive(self):
        size = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(size)))

    def send(self, command, body):
        message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
        self.socket.sendall(b"%d:%s" % (len(message), message))
        _, _, problem, result = self.receive()
        assert problem is None, problem["message"]
        return (result or {}).get("value")

    def call(self, path, method="POST", **body):
        *before, last = path.split("/")
        element = {"id": before[2]} if len(before) == 3 else {}
        return self.send(self.COMMANDS[last], body | element)

    def stop(self):
        self.process.terminate()
        self.process.wait()
