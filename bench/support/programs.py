"""Timing whole programs, for the benchmarks that are written in Python."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

GRANARY = os.environ["GRANARY_PROGRAM"]


@dataclass(frozen=True)
class Run:
    wall: float  # Seconds.
    cpu: float
    megabytes: float  # At the peak. It is never less than what this script itself holds.
    out: str
    err: str

    def cook_report(self, platform: str) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(self.out)["platforms"][platform]
        return found


def end_of(file: IO[bytes], size: int) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
    return file.read().decode(errors="replace")


def run(
    *command: str | Path, stdin: Path = Path(os.devnull), cwd: Path | None = None, status: int = 0, tail: int = 10**7
) -> Run:
    """The program must exit with `status`. The last `tail` bytes of what it prints are kept."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, stdin.open() as given:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=out, stderr=err, cwd=cwd)
        _, ending, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ending)
        require(process.returncode == status, f"{command} failed:\n{end_of(err, 2000)}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Run(wall, usage.ru_utime + usage.ru_stime, peak, end_of(out, tail), end_of(err, tail))


def race(runners: Sequence[Callable[[], Run]], rounds: int) -> list[Run]:
    """The medians of each. They take turns, so that a noisy spell falls on all alike."""
    turns = [[runner() for runner in runners] for _ in range(rounds)]
    return [
        Run(
            statistics.median(r.wall for r in runs),
            statistics.median(r.cpu for r in runs),
            max(r.megabytes for r in runs),
            runs[-1].out,
            runs[-1].err,
        )
        for runs in zip(*turns, strict=True)
    ]


def require(condition: bool, problem: str) -> None:
    """A wrong result has no speed."""
    if not condition:
        sys.exit(problem)


def report(name: str, ours: float, rival: str, theirs: float, unit: str, least: float = 0, most: float = 0) -> None:
    ratio = ours / theirs
    line = f"{name}: {ours:.4g} {unit}; {rival}: {theirs:.4g} {unit}; ratio {ratio:.3g}"
    if least:
        line += f"; target >= {least:.3g}: {'met' if ratio >= least else 'MISSED'}"
    if most:
        line += f"; target <= {most:.3g}: {'met' if ratio <= most else 'MISSED'}"
    print(line, flush=True)


def corpus_client() -> Path | None:
    client = Path(os.environ["GRANARY_SHARED"]) / "corpus" / "metin2"
    if not client.is_dir():
        print("no corpus; set GRANARY_SHARED to the folder that holds it")
        return None
    return client
