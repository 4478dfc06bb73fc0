"""Cooking the corpus for the game after one texture is repainted, beside a clean cook.

The changed pack is written whole, so it is timed for the texture with the median pack, and for one in the largest.
"""

import json
import shutil
import tempfile
import time
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

ROUNDS = 5


def measure(client: Path, folder: Path) -> None:
    def cook(output: str) -> Run:
        return run(GRANARY, "cook", client, "-o", folder / output, "--platform", "game", "--json")

    def clean() -> Run:
        shutil.rmtree(folder / "clean", ignore_errors=True)
        return cook("clean")

    def after_repainting(texture: Path) -> Run:
        texture.write_bytes(texture.read_bytes()[:-8] + time.time_ns().to_bytes(8))
        time.sleep(0.03)
        cooked = cook("kept")
        done = cooked.cook_report("game")
        require(len(done["cooked"]) == 1 and len(done["written"]) == 2, "not one file and one pack were cooked")
        return cooked

    cook("kept")
    textures: list[tuple[int, Path]] = []
    for index in sorted((folder / "kept/game/pack").glob("*.eix")):
        if index.read_bytes().startswith(b"EPKD"):
            names = [
                entry["name"] for entry in json.loads(run(GRANARY, "pack", "list", index, "--json").out)["entries"]
            ]
            files = [client / name.removeprefix("d:/") for name in names if name.endswith(".dds")]
            textures += [(index.with_suffix(".epk").stat().st_size, file) for file in files if file.exists()]
    textures.sort()
    median, largest = textures[len(textures) // 2], textures[-1]

    whole, *edits = race([clean, lambda: after_repainting(median[1]), lambda: after_repainting(largest[1])], ROUNDS)
    for (size, _), edit in zip((median, largest), edits, strict=True):
        name = f"one texture in a pack of {size / 1e6:.0f} MB"
        report(f"{name}, wall", edit.wall * 1e3, "clean cook", whole.wall * 1e3, "ms", most=0.1)
        report(f"{name}, CPU", edit.cpu * 1e3, "clean cook", whole.cpu * 1e3, "ms", most=0.1)


def main() -> None:
    from_corpus = corpus_client()
    if from_corpus is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        client = Path(folder) / "client"
        shutil.copytree(from_corpus, client, copy_function=shutil.copyfile)
        measure(client, Path(folder))


if __name__ == "__main__":
    main()
