"""How the processor time grows with ten times the pack folders, and with ten times the inputs of a batch."""

import struct
import tempfile
from collections.abc import Callable
from pathlib import Path

from support.programs import GRANARY, Run, race, report, require, run

TIMES = 10
MOST_GROWTH = 12
PACK_FOLDERS = 100
FILES_IN_A_PACK = 20
INPUTS = 2000

# So small that finding it is most of the work.
TEXTURE = struct.pack("<2xB9xHHBB", 2, 4, 4, 24, 0) + bytes(range(48))


def write_textures(folder: Path, stem: str, count: int) -> None:
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"{stem}{number}.tga").write_bytes(TEXTURE)


def write_packs(root: Path, count: int) -> None:
    # All share one virtual folder, so a name's folder says nothing of its pack.
    for number in range(count):
        write_textures(root / f"pack{number}" / "ymir work" / "item", f"p{number}_", FILES_IN_A_PACK)


def compare(name: str, runner: Callable[[int], Run], files: int) -> None:
    """`runner` takes the scale, and must print how many files it went through."""
    few, many = race([lambda: runner(1), lambda: runner(TIMES)], 3)
    require(f"{files * TIMES} " in many.out[-200:] + many.err[-200:], f"{name}: not every file was taken")
    report(f"{name}, {TIMES} times, CPU", many.cpu, "once", few.cpu, "s", most=MOST_GROWTH)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        for scale in (1, TIMES):
            write_packs(top / f"packs{scale}" / "client", PACK_FOLDERS * scale)
            write_textures(top / f"textures{scale}" / "flat", "t", INPUTS * scale)

        def check_packs(scale: int) -> Run:
            return run(GRANARY, "check", top / f"packs{scale}" / "client")

        def export_packs(scale: int) -> Run:
            return run(GRANARY, "export", top / f"packs{scale}" / "client", "-o", tempfile.mkdtemp(dir=top))

        def export_anew(scale: int) -> Run:
            return run(GRANARY, "export", top / f"textures{scale}" / "flat", "-o", tempfile.mkdtemp(dir=top))

        def export_again(scale: int) -> Run:
            return run(GRANARY, "export", top / f"textures{scale}" / "flat", "-o", top / f"again{scale}")

        compare("check of pack folders", check_packs, PACK_FOLDERS * FILES_IN_A_PACK)
        compare("export of pack folders", export_packs, PACK_FOLDERS * FILES_IN_A_PACK)
        compare("export of textures", export_anew, INPUTS)
        for scale in (1, TIMES):
            export_again(scale)
        compare("export over earlier outputs", export_again, INPUTS)


if __name__ == "__main__":
    main()
