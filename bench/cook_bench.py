"""How soon a cook finds that nothing, or one file, has changed, beside ninja and a bare stat on the same tree.

`./dev bench cook N...` chooses other sizes of tree, or `corpus`. Building the trees takes minutes and 2 GB, so they are
kept, in $GRANARY_BENCH_TREES or else in build/bench-trees.
"""

import os
import re
import shutil
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

TREES = Path(os.environ.get("GRANARY_BENCH_TREES", Path(GRANARY).parent.parent / "bench-trees"))
FILES_IN_A_FOLDER = 50
ROUNDS = 11


def texture(seed: int) -> bytes:
    """16 x 16 pixels of DXT1: 256 bytes."""
    header = struct.pack("<4s5I52x2I4s20xI16x", b"DDS ", 124, 0x81007, 16, 16, 128, 32, 4, b"DXT1", 0x1000)
    return header + struct.pack("<Q", seed) * 16


def name_of(index: int) -> str:
    return f"d{index // FILES_IN_A_FOLDER:04}/t{index:06}.dds"


def write_ninja_file(tree: Path, names: Iterable[str]) -> None:
    with (tree / "build.ninja").open("w", errors="surrogateescape") as edges:
        # The cheapest command there is, so that ninja's time is its own.
        edges.write("rule note\n  command = echo $in >$out\n")
        for name in names:
            escaped = re.sub(r"[$ :]", r"$\g<0>", name)
            edges.write(f"build noted/{escaped}: note src/{escaped}\n")


def make_tree(tree: Path, count: int) -> None:
    names = [name_of(index) for index in range(count)]
    for index, name in enumerate(names):
        (tree / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / "src" / name).write_bytes(texture(index))
    write_ninja_file(tree, names)
    (tree / "paths.tmp").write_text("".join(f"src/{name}\ncooked/desktop/{name}.cooked\n" for name in names))
    (tree / "paths.tmp").rename(tree / "paths")


def cook(tree: Path, status: int = 0) -> Run:
    return run(GRANARY, "cook", "src", "-o", "cooked", cwd=tree, status=status)


def race_ninja(tree: Path, edited_name: str, status: int = 0) -> dict[str, list[Run]]:
    """For each case, Granary and then ninja. The cook must exit with `status`."""

    def after_edit(program: Callable[[], Run]) -> Run:
        (tree / "src" / edited_name).write_bytes(texture(time.time_ns()))
        time.sleep(0.03)  # ninja goes by dates alone, and could miss an edit within one tick of its last run.
        return program()

    def ours() -> Run:
        return cook(tree, status)

    def ninja() -> Run:
        return run("ninja", cwd=tree)

    run("ninja", "--quiet", cwd=tree)
    ours()
    idle = race([ours, ninja], ROUNDS)
    require(" 0 cooked, " in idle[0].out and "no work to do" in idle[1].out, "there was work to do")
    edited = race([lambda: after_edit(ours), lambda: after_edit(ninja)], ROUNDS)
    require(" 1 cooked, " in edited[0].out and "[1/1]" in edited[1].out, "not one file was built")
    return {"nothing changed": idle, "one changed": edited}


def measure(count: int, bare_stat: Path) -> None:
    tree = TREES / f"cook-{count}"
    if not (tree / "paths").exists():
        print(f"making {tree}", flush=True)
        make_tree(tree, count)
    first = cook(tree)
    cases = race_ninja(tree, name_of(count // 2))
    require(f" 0 cooked, {count} unchanged" in cases["nothing changed"][0].out, "not every file was kept")
    require(f" 1 cooked, {count - 1} unchanged" in cases["one changed"][0].out, "not every other file was kept")
    [stat] = race([lambda: run(bare_stat, stdin=tree / "paths", cwd=tree)], ROUNDS)

    for case, (ours, theirs) in cases.items():
        name = f"{count} textures, {case}"
        report(f"{name}, wall", ours.wall * 1e3, "ninja", theirs.wall * 1e3, "ms", most=0.75)
        report(f"{name}, CPU", ours.cpu * 1e3, "ninja", theirs.cpu * 1e3, "ms", most=1)
        report(f"{name}, wall", ours.wall * 1e3, "bare stat", stat.wall * 1e3, "ms")
    peak = max(ours.megabytes for ours, _ in cases.values())
    report(f"{count} textures, peak memory", peak, "limit", 250, "MB", most=1)
    if f" {count} cooked" in first.out:
        report(f"{count} textures, first cook, peak memory", first.megabytes, "limit", 250, "MB", most=1)


def measure_corpus(client: Path) -> None:
    """ninja has one edge for each file, and so less to check: it knows nothing of what a package has read."""
    tree = TREES / "cook-corpus"
    if not (tree / "build.ninja").exists():
        print(f"making {tree}", flush=True)
        shutil.copytree(client, tree / "src", copy_function=shutil.copyfile, dirs_exist_ok=True)
        (tree / "src/edited.dds").write_bytes(texture(0))
        files = sorted(path for path in (tree / "src").rglob("*") if path.is_file())
        write_ninja_file(tree, (path.relative_to(tree / "src").as_posix() for path in files))
    # A real client has faults, and a cook that repeats one exits with 1.
    first = subprocess.run([GRANARY, "cook", "src", "-o", "cooked"], cwd=tree, capture_output=True, check=False)
    for case, (ours, theirs) in race_ninja(tree, "edited.dds", first.returncode).items():
        report(f"the corpus, {case}, wall", ours.wall * 1e3, "ninja", theirs.wall * 1e3, "ms")
        report(f"the corpus, {case}, CPU", ours.cpu * 1e3, "ninja", theirs.cpu * 1e3, "ms")


def main() -> None:
    TREES.mkdir(parents=True, exist_ok=True)
    bare_stat = TREES.resolve() / "bare_stat"
    run(os.environ.get("CC", "cc"), "-O2", "-o", bare_stat, Path(__file__).parent / "support" / "bare_stat.c")
    for size in sys.argv[1:] or ["10000", "100000", "corpus"]:
        if size != "corpus":
            measure(int(size), bare_stat)
        elif client := corpus_client():
            measure_corpus(client)


if __name__ == "__main__":
    main()
