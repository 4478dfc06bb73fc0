"""How much longer `granary --version` takes than a program that does nothing."""

import os
import tempfile
from pathlib import Path

from support.programs import GRANARY, race, report, require, run

ROUNDS = 201
MOST_MILLISECONDS = 3


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, empty = Path(folder, "empty.c"), Path(folder, "empty")
        source.write_text("int main(void) { return 0; }\n")
        run(os.environ.get("CC", "cc"), "-O2", "-o", empty, source)
        ours, nothing = race([lambda: run(GRANARY, "--version"), lambda: run(empty)], ROUNDS)
    require(ours.out.startswith("granary "), "it did not print its version")
    report("--version, wall", ours.wall * 1e3, "an empty program", nothing.wall * 1e3, "ms")
    report("beyond that program, wall", (ours.wall - nothing.wall) * 1e3, "limit", MOST_MILLISECONDS, "ms", most=1)
    report("beyond that program, CPU", (ours.cpu - nothing.cpu) * 1e3, "limit", MOST_MILLISECONDS, "ms", most=1)


if __name__ == "__main__":
    main()
