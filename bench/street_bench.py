"""A frame of a street in the corpus's town, against the same frame from release 0.1.0.

GRANARY_RELEASED is the path of that release's program. It draws stand-ins for trees, a gradient and tinted water. This
one draws trees, clouds, textured water, the map's effects, and a figure with its shadow.
"""

import os
import statistics
import tempfile
from pathlib import Path

from support.programs import GRANARY, corpus_client, report, require, run

SIZE = "1280x800"
STREET = ["--eye", "738,594", "--pitch", "5"]  # Between the square and a bridge.
FIGURE_AT = "732,594"
FEW, MANY = 6, 18
ROUNDS = 3


def frame_milliseconds(program: str, *arguments: str | Path) -> float:
    """Of processor time. The camera turns once round, in a short series and in a long one.

    Both see the same things, so their difference holds no loading and no uploading. The time that it takes to write one
    of the pictures again is taken off too.
    """
    with tempfile.TemporaryDirectory() as scratch:

        def series(frames: int) -> float:
            folder = Path(scratch, str(frames))
            flags = [*STREET, "--size", SIZE, "--frames", str(frames), "--software"]
            done = run(program, "render", *arguments, *flags, "-o", folder / "street.png")
            require(len(list(folder.iterdir())) == frames, "frames are missing")
            return done.cpu

        extra = series(MANY) - series(FEW)
        picture = Path(scratch, str(FEW), "street_000.png")
        encoding = run(program, "export", picture, "-o", Path(scratch, "again.png")).cpu - run(program, "--version").cpu
    return (extra / (MANY - FEW) - encoding) * 1e3


def main() -> None:
    client = corpus_client()
    if client is None:
        return
    released = os.environ.get("GRANARY_RELEASED")
    if released is None:
        print("no baseline; set GRANARY_RELEASED to the program of release 0.1.0")
        return
    town = client / "metin2_map_a1"
    figure = client / "ymir work/pc/warrior/warrior_novice.gr2"

    for look in ("game", "studio"):
        ours: list[str | Path] = [figure, "--on", town, "--at", FIGURE_AT, "--look", look]
        theirs: list[str | Path] = [town, "--look", look]
        # Fills the driver's cache of shaders, which would otherwise count against the long series.
        with tempfile.TemporaryDirectory() as scratch:
            for program, arguments in ((GRANARY, ours), (released, theirs)):
                flags = [*STREET, "--size", "320x200", "--frames", str(FEW), "--software"]
                run(program, "render", *arguments, *flags, "-o", scratch)
        rounds = [(frame_milliseconds(GRANARY, *ours), frame_milliseconds(released, *theirs)) for _ in range(ROUNDS)]
        now, before = (statistics.median(times) for times in zip(*rounds, strict=True))
        report(f"a {SIZE} frame in the {look} look", now, "release 0.1.0", before, "ms", most=2)


if __name__ == "__main__":
    main()
