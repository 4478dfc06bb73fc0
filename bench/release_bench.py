"""Clean cooks of the corpus and an export of its warrior, against release 0.1.0, in processor time and in size.

GRANARY_RELEASED is the path of that release's program. Both get a copy of the corpus without the kinds of file that
the release does not cook. Name `gltf`, `export` or `desktop` in GRANARY_BENCH_PARTS to run only those.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

# Trees, effects with their meshes, projectiles, collision, parts of pictures and sounds.
LATER_SUFFIXES = {".spt", ".mse", ".mde", ".msf", ".mdatr", ".sub", ".wav", ".mp3", ".ogg"}


def is_later_kind(name: str) -> bool:
    name = name.lower()
    return Path(name).suffix in LATER_SUFFIXES or name.endswith(("_proto", "_list.txt", "npclist.txt"))


def megabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def compare(name: str, ours: Run, theirs: Run, sizes: tuple[float, float], speed: float, size: float) -> None:
    report(f"{name}, the release, processor", theirs.cpu, "Granary", ours.cpu, "s", least=speed)
    report(f"{name}, size", sizes[0], "the release", sizes[1], "MB", most=size)


def cook_both(released: str, client: Path, platform: str, speed: float, rounds: int) -> None:
    outputs = client.with_name("ours"), client.with_name("theirs")

    def cook(program: str, output: Path) -> Callable[[], Run]:
        def once() -> Run:
            shutil.rmtree(output, ignore_errors=True)
            return run(program, "cook", client, "-o", output, "--platform", platform)

        return once

    ours, theirs = race([cook(GRANARY, outputs[0]), cook(released, outputs[1])], rounds)
    folders = outputs[0] / platform, outputs[1] / platform
    names = [file.relative_to(folders[1]) for file in folders[1].rglob("*")]
    lost = [name for name in names if not (folders[0] / name).exists()]
    require(not lost, f"the release writes files that Granary does not: {lost[:5]}")
    sizes = megabytes_in(folders[0]), megabytes_in(folders[1])
    compare(f"the corpus for {platform}", ours, theirs, sizes, speed=speed, size=1)


def export_both(released: str, client: Path) -> None:
    files = client.with_name("ours.glb"), client.with_name("theirs.glb")
    ours = run(GRANARY, "export", client / "warrior_m.msm", "-o", files[0])
    theirs = run(released, "export", client / "warrior_m.msm", "-o", files[1])
    require("gltf-inexact" not in ours.err, "a clip of the warrior's is outside its tolerance")
    sizes = files[0].stat().st_size / 1e6, files[1].stat().st_size / 1e6
    compare("export warrior_m.msm", ours, theirs, sizes, speed=5, size=0.6)


def main() -> None:
    corpus = corpus_client()
    if corpus is None:
        return
    released = os.environ.get("GRANARY_RELEASED")
    if not released:
        print("no baseline; set GRANARY_RELEASED to the program of release 0.1.0")
        return
    parts = os.environ.get("GRANARY_BENCH_PARTS", "export desktop gltf")
    with tempfile.TemporaryDirectory() as folder:
        client = Path(folder) / "client"
        shutil.copytree(corpus, client, ignore=lambda _, names: list(filter(is_later_kind, names)))
        if "export" in parts:
            export_both(released, client)
        if "desktop" in parts:
            cook_both(released, client, "desktop", speed=2.5, rounds=3)
        if "gltf" in parts:
            cook_both(released, client, "gltf", speed=8, rounds=1)


if __name__ == "__main__":
    main()
