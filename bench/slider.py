"""Times a slider's round trip to `tare serve`, beside an empty request and the kernel alone."""

import json
import re
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from catalog import BENCH, CONTESTANTS, THREADS, Workload

FAILING = "count(u for u in units where not (u.cost within 30% of u.price))"
WORKLOAD = Workload(
    "slider", 100_000, f"[total_price, {FAILING}]", ("dps_value", "5.354", "5"), calls=200
)
# Enough for `auto` to have compiled what it is going to.
WARM_UP = 2000
MOVES = 1000
ALLOWED_EMPTY_REQUESTS = 3


class Client:
    """Does less than `http.client`, whose own time would pad the empty request."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")

    def ask(self, start: str, body: str = "") -> tuple[float, Any]:
        head = f"{start} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        request = (head + body).encode()
        length = 0
        began = time.perf_counter()
        self.socket.sendall(request)
        while line := self.stream.readline().strip():
            if line.startswith(b"Content-Length:"):
                length = int(line.split()[1])
        answer = self.stream.read(length)
        return time.perf_counter() - began, json.loads(answer)


def drag(client: Client) -> tuple[float, float, list[float]]:
    """The median seconds of an empty request and of a move, and the last move's checksum."""
    knob, *values = WORKLOAD.knob
    held: dict[str, int] = {}
    empties, moves = [], []
    for left in reversed(range(WARM_UP + MOVES)):
        empties.append(client.ask("GET /wait")[0])
        body = json.dumps({"set": {knob: values[left % 2]}, **held})
        seconds, answer = client.ask("POST /state", body)
        if "problem" in answer:
            sys.exit(answer["problem"])
        held = {"version": answer["version"], "since": answer["serial"]}
        moves.append(seconds)
    state = answer["state"]
    checksum = [float(state["lets"][0]["text"].replace(",", "")), state["checks"][0]["failed"]]
    return statistics.median(empties[WARM_UP:]), statistics.median(moves[WARM_UP:]), checksum


def report(programs: Path, data: Path) -> bool:
    """Print the comparison. False if the page's answers are not the kernel's."""
    alone = [str(word) for word in CONTESTANTS["jit"].command(WORKLOAD, programs, data)]
    output = subprocess.run(alone, capture_output=True, check=True).stdout
    kernel, *expected = map(float, output.split())

    command = [str(programs / "tare"), "serve", str(BENCH / "workloads" / "slider.tare")]
    command += ["--port", "0", "--threads", str(THREADS), "--data", f"units={WORKLOAD.csv(data)}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            port = re.search(r":(\d+)/", server.stdout.readline())
            if port is None:
                sys.exit(f"`{' '.join(command)}` failed")
            empty, move, checksum = drag(Client(int(port[1])))
        finally:
            server.kill()

    allowed = ALLOWED_EMPTY_REQUESTS * empty + kernel
    agreed = all(abs(ours - theirs) < 1 for ours, theirs in zip(checksum, expected, strict=True))
    print(f"\nslider: {WORKLOAD.rows:,} rows, {THREADS} threads, median of {MOVES} moves")
    print(f"  empty request {empty * 1000:8.3f} ms")
    print(f"  kernel alone  {kernel * 1000:8.3f} ms")
    print(f"  round trip    {move * 1000:8.3f} ms, {move / allowed:.2f}x the target", end=" ")
    print(f"of {ALLOWED_EMPTY_REQUESTS} empty requests and the kernel")
    print(f"  checksum {checksum}{'' if agreed else f'  DIFFERS from {expected}'}")
    return agreed
