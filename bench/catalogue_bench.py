"""Writing the corpus's catalogue again with nothing changed, beside the first run."""

import os
import tempfile
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

ROUNDS = 5


def measure(name: str, client: Path, site: Path, *flags: str) -> None:
    def write() -> Run:
        return run(GRANARY, "catalogue", client, "-o", site, "--keys", client.parent / "tables/test-keys.toml", *flags)

    first = write()
    (again,) = race([write], ROUNDS)
    require(" 0 unchanged" in first.out and " 0 made" in again.out, "the first run kept files, or a later one made any")
    report(f"{name}, nothing changed, wall", again.wall, "first run", first.wall, "s", most=0.05)
    report(f"{name}, nothing changed, CPU", again.cpu, "first run", first.cpu, "s", most=0.05)


def main() -> None:
    client = corpus_client()
    if client is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        # Mesa's cache of shaders is here too, so the first run is a first one in every way.
        os.environ["XDG_CACHE_HOME"] = str(Path(folder) / "cache")
        measure("catalogue", client, Path(folder) / "site")
        measure("catalogue --no-pictures", client, Path(folder) / "plain", "--no-pictures")


if __name__ == "__main__":
    main()
