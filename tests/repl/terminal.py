"""Runs a program on a pseudo-terminal of its own."""

import fcntl
import os
import select
import subprocess
import termios

PATIENCE = 30


class Terminal:
    def __init__(self, command, folder):
        self.keyboard, screen = os.openpty()
        termios.tcsetwinsize(screen, (24, 100))
        # The plain C locale, since UTF-8 must work whatever it is.
        environment = {"TERM": "xterm", "NO_COLOR": "1", "LC_ALL": "C", "HOME": str(folder)}
        environment |= {name: it for name, it in os.environ.items() if name.endswith("SAN_OPTIONS")}
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment | {"XDG_STATE_HOME": str(folder / "state")},
            stdin=screen,
            stdout=screen,
            stderr=screen,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(screen)
        self.unread = b""
        self.wait_for("\n> ")

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def wait_for(self, text):
        """Gives all that was printed before it."""
        while text.encode() not in self.unread:
            ready, _, _ = select.select([self.keyboard], [], [], PATIENCE)
            assert ready, f"no {text!r} in {self.unread!r}"
            self.unread += os.read(self.keyboard, 65536).replace(b"\r", b"")
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode()

    def enter(self, keys, prompt="> "):
        """Gives what was printed between the line and the next prompt."""
        self.type(keys + "\r")
        return self.wait_for("\n" + prompt).partition("\n")[2]

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
