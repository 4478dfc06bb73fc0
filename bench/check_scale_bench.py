"""How the time and memory of `check` grow from one copy of the corpus's client to ten.

The further copies lie in folders of their own within the first, so that none shadows another and every file is read.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

COPIES = 10
MOST_GROWTH = 11


@dataclass
class Run:
    files: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def link_client(source: Path, root: Path, copies: int) -> Path:
    for folder in [root] + [root / f"copy{number}" for number in range(1, copies)]:
        folder.mkdir()
        for entry in source.iterdir():
            if entry.name != "pack":
                (folder / entry.name).symlink_to(entry)
    return root


def check(root: Path) -> Run:
    with tempfile.TemporaryFile() as report:
        started = time.perf_counter()
        process = subprocess.Popen([os.environ["GRANARY_PROGRAM"], "check", root, "--json"], stdout=report)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        # Only the tail is parsed: a large parent would raise the next child's peak memory.
        report.seek(-200, os.SEEK_END)
        tail = report.read()
    totals = json.loads(b"{" + tail[tail.rindex(b'"files"') :])
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Run(totals["files"], seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def report_growth(name: str, many: float, one: float, unit: str) -> None:
    ratio = many / one
    verdict = "met" if ratio <= MOST_GROWTH else "MISSED"
    print(
        f"check, {name}: {many:.2f} {unit} for {COPIES} copies, {one:.2f} {unit} for one: "
        f"{ratio:.2f}x (goal: at most {MOST_GROWTH}x) {verdict}"
    )


def main() -> int:
    source = Path(os.environ["GRANARY_SHARED"]).resolve() / "corpus" / "metin2"
    if not source.is_dir():
        print("Skipped: there is no corpus below GRANARY_SHARED.")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        small = link_client(source, Path(folder) / "one", 1)
        large = link_client(source, Path(folder) / "many", COPIES)
        ones = sorted((check(small) for _ in range(3)), key=lambda run: run.seconds)
        one, many = ones[1], check(large)
    if many.files != COPIES * one.files:
        print(f"Checked {many.files} files, not {COPIES} times {one.files}.", file=sys.stderr)
        return 1
    report_growth("time", many.seconds, one.seconds, "s")
    report_growth("processor time", many.cpu_seconds, one.cpu_seconds, "s")
    report_growth("peak memory", many.megabytes, one.megabytes, "MB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
