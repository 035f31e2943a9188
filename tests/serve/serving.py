"""Starts `tare serve` on a small shop, and talks to it."""

import http.client
import json
import os
import re
import subprocess
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TARE_BUILD_DIR", CHECKOUT / "build"))
TARE = BUILD / "bin/tare"
PATIENCE = 30

RULES = """\
# Gold for a point of health.
param rate (range: 1..5, step: 1) = 2

table units from "units.csv" {
  key id
  hp: number
  cost: number
  price = rate * hp
}

let total = sum(units.price)

check "fair" for u in units: u.cost within 10% of u.price
"""
UNITS = "id,hp,cost\nfootman,101,200\ngrunt,153,300\n"


def eventually(look, expected):
    end = time.monotonic() + PATIENCE
    while look() != expected and time.monotonic() < end:
        time.sleep(0.02)
    assert look() == expected


class Server:
    def __init__(self, folder, *words):
        self.process = subprocess.Popen(
            [TARE, "serve", *words],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.greeting = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.greeting)
        assert found, self.greeting
        self.address, self.port = found[0], int(found[1])

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def request(self, method, path, body=None, headers=None):
        connection = self.connect()
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def ask(self, path, body=None):
        response = self.request("GET" if body is None else "POST", path, body and json.dumps(body))
        assert response.status == 200, response.text
        return json.loads(response.text)

    def state(self, what_ifs=None):
        return self.ask("/state", {"set": what_ifs or {}})

    def version(self):
        return self.ask("/wait")["version"]


def secret_of(server):
    return server.greeting.split("?secret=")[1].split()[0]


def send(server, route, secret=None, **body):
    headers = {"Tare-Secret": secret} if secret else {}
    response = server.request("POST", route, json.dumps(body), headers)
    return json.loads(response.text) if response.status == 200 else response.status
