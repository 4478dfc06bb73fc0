"""How the time and memory of `check` grow from one copy of the corpus's client to ten.

The further copies lie in folders of their own within the first, so that none shadows another and every file is read.
"""

import json
import tempfile
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

COPIES = 10
MOST_GROWTH = 11


def link_client(source: Path, root: Path, copies: int) -> Path:
    for folder in [root] + [root / f"copy{number}" for number in range(1, copies)]:
        folder.mkdir()
        for entry in source.iterdir():
            if entry.name != "pack":
                (folder / entry.name).symlink_to(entry)
    return root


def check(root: Path) -> Run:
    # Only the report's tail is kept: a large parent would raise the next child's peak memory.
    return run(GRANARY, "check", root, "--json", status=1, tail=200)


def files_in(checked: Run) -> int:
    return int(json.loads("{" + checked.out[checked.out.rindex('"files"') :])["files"])


def main() -> None:
    source = corpus_client()
    if source is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        small = link_client(source.resolve(), Path(folder, "one"), 1)
        large = link_client(source.resolve(), Path(folder, "many"), COPIES)
        one, many = race([lambda: check(small), lambda: check(large)], 3)
    require(files_in(many) == COPIES * files_in(one), "not every copy was checked")
    report(f"{COPIES} copies, wall", many.wall, "one", one.wall, "s", most=MOST_GROWTH)
    report(f"{COPIES} copies, CPU", many.cpu, "one", one.cpu, "s", most=MOST_GROWTH)
    report(f"{COPIES} copies, peak memory", many.megabytes, "one", one.megabytes, "MB", most=MOST_GROWTH)


if __name__ == "__main__":
    main()
