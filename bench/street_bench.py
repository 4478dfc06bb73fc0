"""A frame of a street in the corpus's town, against the same frame from release 0.1.0.

GRANARY_RELEASED is the path of that release's program. It draws stand-ins for trees, a gradient and tinted water. This
one draws trees, clouds, textured water, the map's effects, and a figure with its shadow.
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

SIZE = "1280x800"
EYE = "738,594,3"
FIGURE_AT = "731,594"
FEW, MANY = 8, 24
ROUNDS = 3


def main() -> None:
    client = corpus_client()
    released = os.environ.get("GRANARY_RELEASED")
    if client is None:
        return
    if released is None:
        print("no baseline; set GRANARY_RELEASED to the program of release 0.1.0")
        return
    town = client / "metin2_map_a1"
    figure = client / "ymir work/pc/warrior/warrior_novice.gr2"

    def turn(look: str, frames: int, *command: str | Path) -> Callable[[], Run]:
        """Once round on the spot. TGA files take next to no time to encode."""

        def draw() -> Run:
            with tempfile.TemporaryDirectory() as folder:
                flags = ["--eye", EYE, "--size", SIZE, "--look", look, "--frames", str(frames), "--software"]
                done = run(*command, *flags, "-o", Path(folder, "street.tga"))
                require(len(os.listdir(folder)) == frames, "frames are missing")
            return done

        return draw

    ours: list[str | Path] = [GRANARY, "render", figure, "--on", town, "--at", FIGURE_AT]
    theirs: list[str | Path] = [released, "render", town]
    for look in ("game", "studio"):
        # Both series see all round, so their difference holds no loading, no uploading and no compiling.
        runners = [turn(look, frames, *command) for command in (ours, theirs) for frames in (FEW, MANY)]
        for warm_up in runners[::2]:
            warm_up()
        few, many, few_before, many_before = race(runners, ROUNDS)
        to_ms = 1e3 / (MANY - FEW)
        now, before = (many.cpu - few.cpu) * to_ms, (many_before.cpu - few_before.cpu) * to_ms
        report(f"a {SIZE} frame in the {look} look, processor time", now, "release 0.1.0", before, "ms", most=2)


if __name__ == "__main__":
    main()
