"""Where the server listens, and what it refuses."""

import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from serving import PATIENCE, TARE


def refusal(shop, *words):
    done = subprocess.run(
        [TARE, "serve", *words], cwd=shop, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def test_it_listens_on_loopback_alone(server):
    process = Path(f"/proc/{server.process.pid}")
    own = {os.readlink(link) for link in (process / "fd").iterdir()}
    lines = [line for table in process.glob("net/tcp*") for line in table.read_text().splitlines()]
    places = [fields[1] for fields in map(str.split, lines) if f"socket:[{fields[9]}]" in own]
    assert places == [f"0100007F:{server.port:04X}"]


def test_a_busy_port_is_never_shared(shop, server):
    assert refusal(shop, "shop.tare", "--port", str(server.port)) == (
        f"error: cannot use port {server.port}: another program is using it\n"
        "help: leave out `--port`, and a free one is picked\n"
    )


def test_without_a_port_each_finds_its_own(serve):
    first, second = serve(port=None), serve(port=None)
    assert first.port != second.port
    assert second.request("GET", "/").status == 200


def test_ctrl_c_ends_it_and_frees_the_port(serve):
    # A job that was started in the background would pass on that it ignores Ctrl-C.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    server = serve()
    signal.signal(signal.SIGINT, before)
    connection = server.connect()
    connection.request("GET", "/")
    connection.getresponse().read()
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(PATIENCE) == -signal.SIGINT
    connection.close()
    assert serve(port=server.port).request("GET", "/").status == 200


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["shop.tare", "--port", "65536"], "`--port`"),
        (["shop.tare", "--port", "0", "--set", "rat=3"], "did you mean `rate`?"),
        (["shop.tare", "--port", "0", "--data", "units=-"], "can only be read once"),
        (["units.csv", "--port", "0"], "is a data file, not a rule file"),
        (["absent.tare", "--port", "0"], "`absent.tare`"),
    ],
)
def test_a_mistake_in_the_command_stops_it(shop, words, message):
    assert message in refusal(shop, *words)


def test_a_foreign_host_is_refused(server):
    for host in ("", "other.invalid", "localhost.other.invalid", "localhost:1@other.invalid"):
        response = server.request("GET", "/", headers={"Host": host})
        assert response.status == 403, host
        assert response.text == "open this page at the address that `tare serve` printed\n"
    assert server.request("GET", "/", headers={"Host": f"localhost:{server.port}"}).status == 200


def test_a_foreign_origin_is_refused(server):
    own = server.address.rstrip("/")
    for origin in ("null", "http://other.invalid", "http://127.0.0.1", own + ".other.invalid"):
        response = server.request("POST", "/state", "{}", {"Origin": origin})
        assert response.status == 403, origin
        assert response.text == "`tare serve` answers only its own page\n"
    assert server.request("POST", "/state", "{}", {"Origin": own}).status == 200


def test_the_body_of_a_refused_request_is_not_taken_for_another(server):
    inner = b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        head = f"POST /state HTTP/1.1\r\nHost: a.invalid\r\nContent-Length: {len(inner)}\r\n\r\n"
        connection.sendall(head.encode())
        received = b""
        while not received.endswith(b"printed\n"):
            received += connection.recv(4096) or pytest.fail(received.decode())
        try:
            connection.sendall(inner)
            rest = connection.recv(4096)
        except ConnectionError:
            rest = b""
    assert rest == b""


def test_the_size_of_a_request_is_bounded(server):
    response = server.request("POST", "/state", " " * (2**20 + 1))
    assert (response.status, response.text) == (413, "the request is too large\n")
    for headers in ({"Transfer-Encoding": "chunked"}, {"Content-Encoding": "gzip"}):
        assert server.request("POST", "/state", headers=headers).status == 411
    assert "problem" not in server.state()


def test_no_file_is_served(server):
    for path in ("/shop.tare", "/units.csv", "/../units.csv", "/%2e/units.csv", "/" + "a" * 5000):
        response = server.request("GET", path)
        assert (response.status, response.text) == (404, "there is nothing at this address\n")


def test_the_page_is_sent_whole_with_its_headers(server):
    response = server.request("GET", "/", headers={"Accept-Encoding": "br", "Range": "bytes=5-9"})
    assert response.status == 200
    assert response.text.startswith("<!DOCTYPE html>")
    assert response.text.endswith("</html>\n")
    assert response.headers["Content-Type"] == "text/html; charset=utf-8"
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert response.headers["Cache-Control"] == "no-store"
    for rule in ("default-src 'none'", "frame-ancestors 'none'"):
        assert rule in response.headers["Content-Security-Policy"]


def test_one_connection_serves_many_requests(server):
    connection = server.connect()
    connection.connect()
    first = connection.sock
    for _ in range(20):
        connection.request("GET", "/wait")
        connection.getresponse().read()
    assert connection.sock is first
    connection.close()


def test_other_commands_do_not_load_the_server(shop):
    environment = os.environ | {"LD_DEBUG": "files"}
    done = subprocess.run([TARE, "shop.tare"], cwd=shop, env=environment, capture_output=True)
    assert b"libc.so" in done.stderr
    assert b"httplib" not in done.stderr
