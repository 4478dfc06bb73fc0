"""Runs the unpacked Windows program under Wine, and the Linux program beside it."""

import http.server
import json
import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# Wide, and only there to catch a hang.
LIMIT_SECONDS = 3600
Argument = str | Path


def windows_path(path: Path) -> str:
    """As a Windows user types it. Wine's drive Z: is Linux's root."""
    return "Z:" + str(path).replace("/", "\\")


@dataclass
class Program:
    """Runs in `folder`. An argument that is a Path is absolute, and is spelt as that system spells it."""

    command: list[str]
    spell: Callable[[Path], str]
    folder: Path

    def words(self, *arguments: Argument) -> list[str]:
        return self.command + [self.spell(word) if isinstance(word, Path) else word for word in arguments]

    def start(self, *arguments: Argument, log: Path) -> subprocess.Popen[bytes]:
        with log.open("wb") as file:
            words = self.words(*arguments)
            return subprocess.Popen(words, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=file, stderr=file)

    def run(self, *arguments: Argument, status: int | None = 0) -> subprocess.CompletedProcess[bytes]:
        words = self.words(*arguments)
        done = subprocess.run(
            words, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=LIMIT_SECONDS, check=False
        )
        if status not in (None, done.returncode):
            raise AssertionError(f"{words} ended with {done.returncode}:\n{done.stderr.decode(errors='replace')}")
        return done

    def json(self, *arguments: Argument, status: int | None = 0) -> dict[str, Any]:
        return dict(json.loads(self.run(*arguments, "--json", status=status).stdout))


def tree_of(folder: Path) -> dict[str, bytes]:
    """Every file below it, but for a cook's own records, which hold dates."""
    files = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".granary")}


def wait_until(condition: Callable[[], bool], process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            raise AssertionError(f"waited in vain; the program's status is {process.returncode}")
        time.sleep(0.005)


@contextmanager
def cache_server() -> Iterator[str]:
    """Gives the address of an empty HTTP cache on loopback."""
    items: dict[str, bytes] = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def answer(self, status: int, body: bytes) -> None:
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self) -> None:
            self.answer(200 if self.path in items else 404, items.get(self.path, b""))

        def do_PUT(self) -> None:
            items[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(200, b"")

    os.environ["no_proxy"] = "127.0.0.1"  # noqa: SIM112 (curl reads it in lower case)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
