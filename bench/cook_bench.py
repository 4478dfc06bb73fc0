"""How soon a cook finds that nothing, or one file, has changed, beside ninja and a bare stat on the same tree.

`./dev bench cook N...` chooses other sizes of tree. Building the trees takes minutes and 2 GB, so they are kept, in
$GRANARY_BENCH_TREES or else in build/bench-trees.
"""

import os
import struct
import sys
import time
from collections.abc import Callable
from pathlib import Path

from support.programs import GRANARY, Run, race, report, require, run

TREES = Path(os.environ.get("GRANARY_BENCH_TREES", Path(GRANARY).parent.parent / "bench-trees"))
FILES_IN_A_FOLDER = 50
ROUNDS = 11


def texture(seed: int) -> bytes:
    """16 x 16 pixels of DXT1: 256 bytes."""
    header = struct.pack("<4s5I52x2I4s20xI16x", b"DDS ", 124, 0x81007, 16, 16, 128, 32, 4, b"DXT1", 0x1000)
    return header + struct.pack("<Q", seed) * 16


def name_of(index: int) -> str:
    return f"d{index // FILES_IN_A_FOLDER:04}/t{index:06}.dds"


def make_tree(tree: Path, count: int) -> None:
    tree.mkdir(parents=True, exist_ok=True)
    with (tree / "build.ninja").open("w") as edges, (tree / "paths.tmp").open("w") as paths:
        # The cheapest command there is, so that ninja's time is its own.
        edges.write("rule note\n  command = echo $in >$out\n")
        for index in range(count):
            name = name_of(index)
            (tree / "src" / name).parent.mkdir(parents=True, exist_ok=True)
            (tree / "src" / name).write_bytes(texture(index))
            edges.write(f"build noted/{name}: note src/{name}\n")
            paths.write(f"src/{name}\ncooked/desktop/{name}.cooked\n")
    (tree / "paths.tmp").rename(tree / "paths")


def measure(count: int, bare_stat: Path) -> None:
    tree = TREES / f"cook-{count}"
    if not (tree / "paths").exists():
        print(f"making {tree}", flush=True)
        make_tree(tree, count)

    def cook(*flags: str) -> Run:
        return run(GRANARY, "cook", "src", "-o", "cooked", *flags, cwd=tree)

    def ninja() -> Run:
        return run("ninja", cwd=tree)

    def stat() -> Run:
        return run(bare_stat, stdin=tree / "paths", cwd=tree)

    def after_edit(program: Callable[[], Run]) -> Run:
        (tree / "src" / name_of(count // 2)).write_bytes(texture(time.time_ns()))
        time.sleep(0.03)
        return program()

    run("ninja", "--quiet", cwd=tree)
    first = cook()
    cook()
    idle = race([cook, ninja, stat], ROUNDS)
    require(f" 0 cooked, {count} unchanged" in idle[0].out and "no work to do" in idle[1].out, "there was work to do")
    edited = race([lambda: after_edit(cook), lambda: after_edit(ninja)], ROUNDS)
    require(f" 1 cooked, {count - 1} unchanged" in edited[0].out and "[1/1]" in edited[1].out, "not one file was built")

    for case, (ours, theirs) in {"nothing changed": idle[:2], "one changed": edited}.items():
        name = f"{count} textures, {case}"
        report(f"{name}, wall", ours.wall * 1e3, "ninja", theirs.wall * 1e3, "ms", most=0.75)
        report(f"{name}, CPU", ours.cpu * 1e3, "ninja", theirs.cpu * 1e3, "ms", most=1)
        report(f"{name}, wall", ours.wall * 1e3, "bare stat", idle[2].wall * 1e3, "ms")
    report(f"{count} textures, peak memory", max(idle[0].megabytes, edited[0].megabytes), "limit", 250, "MB", most=1)
    if f" {count} cooked" in first.out:
        report(f"{count} textures, first cook, peak memory", first.megabytes, "limit", 250, "MB", most=1)


def main() -> None:
    TREES.mkdir(parents=True, exist_ok=True)
    bare_stat = TREES.resolve() / "bare_stat"
    run(os.environ.get("CC", "cc"), "-O2", "-o", bare_stat, Path(__file__).parent / "support" / "bare_stat.c")
    for count in map(int, sys.argv[1:] or ["10000", "100000"]):
        measure(count, bare_stat)


if __name__ == "__main__":
    main()
