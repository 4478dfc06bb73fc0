"""The town of the corpus: cooking again after one building has moved, against a clean cook of all that it uses."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

TOWN = "metin2_map_a1"
SECTOR = f"{TOWN}/001001"
ITS_FIRST_X = "48686.042969"
ROUNDS = 21


def seconds_when_watching(command: list[str | Path], edit: Callable[[], None]) -> float:
    """From the start of the save to the report, so the wait that gathers the save's events counts."""
    with subprocess.Popen([*command, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as cook:
        assert cook.stdout is not None
        cook.stdout.readline()
        lines, seconds = [], []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            edit()
            lines.append(cook.stdout.readline())
            seconds.append(time.perf_counter() - start)
        cook.terminate()
    cooked = [json.loads(line)["platforms"]["desktop"]["cooked"] for line in lines]
    require(all(packages == [SECTOR] for packages in cooked), "the watch cooked more")
    return statistics.median(seconds)


def main() -> None:
    from_corpus = corpus_client()
    if from_corpus is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        client, output = Path(folder, "client"), Path(folder, "out")
        shutil.copytree(from_corpus, client, copy_function=shutil.copyfile)
        config = Path(folder, "granary.toml")
        config.write_text(f'roots = ["{TOWN}/setting.txt"]\n')
        objects = client / SECTOR / "areadata.txt"
        original = objects.read_text()
        places = count(48000)

        command: list[str | Path] = [GRANARY, "cook", client, "-o", output, "--config", config, "--json"]

        def clean() -> Run:
            shutil.rmtree(output, ignore_errors=True)
            return run(*command)

        def move() -> None:
            objects.write_text(original.replace(ITS_FIRST_X, str(next(places))))

        def moved() -> Run:
            move()
            return run(*command)

        [whole] = race([clean], 5)
        [again] = race([moved], ROUNDS)
        watching = seconds_when_watching(command, move)
    require(again.cook_report("desktop")["cooked"] == [SECTOR], "not just the one sector was cooked")
    rival = f"a clean cook of {len(whole.cook_report('desktop')['cooked'])} packages"
    report("one building moved", again.wall * 1e3, rival, whole.wall * 1e3, "ms", most=1 / 20)
    report("the same under --watch", watching * 1e3, rival, whole.wall * 1e3, "ms", most=1 / 20)


if __name__ == "__main__":
    main()
