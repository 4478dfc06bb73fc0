"""A picture in a batch against a picture from a process of its own, and memory over a long batch."""

import shutil
import statistics
import tempfile
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, report, require, run

SIZE = "256x256"
LONG_BATCH = 1000
SHORT_BATCH = 200
SEPARATE_RUNS = 12


def render(source: Path, output: Path) -> Run:
    return run(GRANARY, "render", source, "-o", output, "--size", SIZE)


def gather_models(client: Path) -> list[Path]:
    """Makes a client, and gives its models: a spread of the corpus's, or else the sample's figure."""
    from_corpus = corpus_client()
    if from_corpus is None:
        run(GRANARY, "sample", client)
        return [client / "ymir work/pc/keeper/keeper.gr2"]
    shutil.copytree(from_corpus / "ymir work", client / "ymir work", ignore=shutil.ignore_patterns("*.msa", "*_lod_*"))
    patterns = ["pc/*/*.gr2", "item/weapon/*.gr2", "zone/a/building/*.gr2", "zone/b/obj/*.gr2"]
    return [path for pattern in patterns for path in sorted((client / "ymir work").glob(pattern))]


def fill(folder: Path, models: list[Path], count: int) -> list[Path]:
    """Copies `count` models, taken evenly from `models`, into the folder."""
    folder.mkdir()
    return [Path(shutil.copyfile(models[i * len(models) // count], folder / f"{i:04}.gr2")) for i in range(count)]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        client, pictures = Path(scratch, "client"), Path(scratch, "pictures")
        models = gather_models(client)
        fill(client / "short", models, SHORT_BATCH)
        fill(client / "long", models, LONG_BATCH)
        singles = fill(client / "singles", models, SEPARATE_RUNS)

        # Fills the driver's cache of shaders, which would otherwise count against the separate processes.
        render(client / "short", pictures / "warm")
        separate = statistics.mean(render(model, pictures / "single.png").wall for model in singles)
        short = render(client / "short", pictures / "short")
        long = render(client / "long", pictures / "long")
        require(len(list((pictures / "long").iterdir())) == LONG_BATCH, "the batch left pictures out")

    each = long.wall / LONG_BATCH
    report(f"a {SIZE} picture in a batch", each * 1e3, "in its own process", separate * 1e3, "ms", most=0.2)
    report(f"peak memory, {LONG_BATCH} pictures", long.megabytes, str(SHORT_BATCH), short.megabytes, "MB", most=1.1)


if __name__ == "__main__":
    main()
