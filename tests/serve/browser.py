"""Drives headless Chromium through chromedriver, by the WebDriver protocol."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess

from serving import PATIENCE, eventually

ENTER, RIGHT, SELECT_ALL = "\ue007", "\ue014", "\ue009a\ue000"

DROP = """
const transfer = new DataTransfer();
for (const [name, text] of arguments[0]) {
  transfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
}
const how = { dataTransfer: transfer, bubbles: true, cancelable: true };
document.body.dispatchEvent(new DragEvent("drop", how));
"""

PASTE = """
const clipboardData = new DataTransfer();
clipboardData.setData("text/plain", arguments[0]);
dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
"""


def program(name):
    path = shutil.which(name)
    assert path, f"`{name}` is not installed; see scripts/packages.txt"
    return path


class Browser:
    def __init__(self):
        self.driver = subprocess.Popen(
            [program("chromedriver"), "--port=0"], stdout=subprocess.PIPE, text=True
        )
        started = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.port = int(next(filter(None, started))[1])
        self.session = "/session"

    def start(self):
        flags = [
            "--headless",
            "--window-size=1280,900",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--disable-gpu",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        wanted = {
            "goog:chromeOptions": {"binary": program("chromium"), "args": flags},
            "goog:loggingPrefs": {"browser": "SEVERE"},
            "timeouts": {"implicit": PATIENCE * 1000},
        }
        self.session += "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def stop(self):
        try:
            if self.session != "/session":
                self.call("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()

    def call(self, path, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=4 * PATIENCE)
        connection.request(method, self.session + path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value["message"]
        return value

    def open(self, address):
        self.call("/url", url=address)

    def run(self, script, *arguments):
        return self.call("/execute/sync", script=script, args=arguments)

    def element(self, selector):
        (name,) = self.call("/element", using="css selector", value=selector).values()
        return f"/element/{name}"

    def click(self, selector):
        self.call(self.element(selector) + "/click")

    def slow_click(self, selector):
        """With the button held for as long as a person might, in which time answers arrive."""
        target = self.call("/element", using="css selector", value=selector)
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", target)
        steps = [
            {"type": "pointerMove", "origin": target, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pause", "duration": 500},
            {"type": "pointerUp", "button": 0},
        ]
        self.call("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, selector, keys):
        self.call(self.element(selector) + "/value", text=keys)

    def text(self, selector):
        """What can be seen of an element; nothing if it is hidden or absent."""
        script = """const found = document.querySelector(arguments[0]);
                    return found?.checkVisibility() ? found.innerText.trim() : '';"""
        return self.run(script, selector)

    def devtools(self, command, **params):
        return self.call("/goog/cdp/execute", cmd=command, params=params)

    def paste(self, cells):
        self.run(PASTE, cells)

    def download_into(self, folder):
        self.downloads = folder
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))

    def drop(self, *paths):
        self.drop_bytes({path.name: path.read_bytes() for path in paths})

    def drop_bytes(self, files):
        self.run(DROP, [(name, base64.b64encode(data).decode()) for name, data in files.items()])

    def downloaded(self, name):
        path = self.downloads / name
        eventually(lambda: path.exists() and path.stat().st_size > 0, True)
        return path

    def ask_what_followed(self):
        """The page does so itself, unless its results came slowly."""
        self.element("[data-focus=compare], .followed")
        self.run("document.querySelector('[data-focus=compare]')?.click()")

    def errors(self):
        return [entry["message"] for entry in self.call("/se/log", type="browser")]
