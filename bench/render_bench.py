"""A picture in a batch against a picture from a process of its own, and memory over a long batch."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SIZE = "256x256"
LONG_BATCH = 1000
SHORT_BATCH = 200
SEPARATE_RUNS = 12


@dataclass
class Cost:
    seconds: float
    peak_megabytes: float


def render(program: str, source: Path, output: Path) -> Cost:
    command = [program, "render", str(source), "-o", str(output), "--size", SIZE]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - start, kilobytes / 1024)


def gather_models(program: str, client: Path) -> list[Path]:
    """Makes a client, and gives its models: a spread of the corpus's, or else the sample's figure."""
    real = Path(os.environ.get("GRANARY_SHARED", "../shared")) / "corpus/metin2/ymir work"
    if not real.is_dir():
        print("no corpus: drawing the sample")
        subprocess.run([program, "sample", str(client)], check=True, stdout=subprocess.DEVNULL)
        return [client / "ymir work/pc/keeper/keeper.gr2"]
    shutil.copytree(real, client / "ymir work", ignore=shutil.ignore_patterns("*.msa", "*_lod_*"))
    patterns = ["pc/*/*.gr2", "item/weapon/*.gr2", "zone/a/building/*.gr2", "zone/b/obj/*.gr2"]
    return [path for pattern in patterns for path in sorted((client / "ymir work").glob(pattern))]


def fill(folder: Path, models: list[Path], count: int) -> list[Path]:
    """Copies `count` models, taken evenly from `models`, into the folder."""
    folder.mkdir()
    return [Path(shutil.copyfile(models[i * len(models) // count], folder / f"{i:04}.gr2")) for i in range(count)]


def report(name: str, ours: float, rival: str, theirs: float, unit: str, ceiling: float) -> None:
    ratio = ours / theirs
    verdict = "met" if ratio <= ceiling else "MISSED"
    print(f"{name}: {ours:.1f} {unit}; {rival}: {theirs:.1f} {unit}; ratio {ratio:.3f}, at most {ceiling}: {verdict}")


def main() -> None:
    program = os.environ["GRANARY_PROGRAM"]
    with tempfile.TemporaryDirectory() as scratch:
        client, pictures = Path(scratch, "client"), Path(scratch, "pictures")
        models = gather_models(program, client)
        fill(client / "short", models, SHORT_BATCH)
        fill(client / "long", models, LONG_BATCH)
        singles = fill(client / "singles", models, SEPARATE_RUNS)

        # Fills the driver's cache of shaders, which would otherwise count against the separate processes.
        render(program, client / "short", pictures / "warm")
        separate = sum(render(program, model, pictures / "single.png").seconds for model in singles) / len(singles)
        short = render(program, client / "short", pictures / "short")
        long = render(program, client / "long", pictures / "long")
        if len(list((pictures / "long").iterdir())) != LONG_BATCH:
            sys.exit("the batch left pictures out")

    each = long.seconds / LONG_BATCH
    report(f"a {SIZE} picture in a batch", each * 1000, "in its own process", separate * 1000, "ms", 0.2)
    report(
        f"peak memory over {LONG_BATCH} pictures",
        long.peak_megabytes,
        f"over {SHORT_BATCH}",
        short.peak_megabytes,
        "MB",
        1.1,
    )


if __name__ == "__main__":
    main()
