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


def seconds_when_watching(command: list[str | Path], edit: Callable[[], None]) -> float:
    """By the cook's own clock, which leaves out the 30 ms for which it gathers the events of one save."""
    with subprocess.Popen([*command, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as cook:
        assert cook.stdout is not None
        cook.stdout.readline()
        reports = []
        for _ in range(9):
            edit()
            reports.append(json.loads(cook.stdout.readline()))
        cook.terminate()
    require(all(one["platforms"]["desktop"]["cooked"] == [SECTOR] for one in reports), "the watch cooked more")
    return float(statistics.median(one["seconds"] for one in reports))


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
            time.sleep(0.03)
            return run(*command)

        [whole] = race([clean], 5)
        [again] = race([moved], 9)
        watching = seconds_when_watching(command, move)
    [start] = race([lambda: run(GRANARY, "--version")], 9)
    require(again.cook_report("desktop")["cooked"] == [SECTOR], "not just the one sector was cooked")
    rival = f"a clean cook of {len(whole.cook_report('desktop')['cooked'])} packages"
    report("one building moved", again.wall * 1e3, rival, whole.wall * 1e3, "ms", most=1 / 20)
    report("  of which starting the program", start.wall * 1e3, "all", again.wall * 1e3, "ms")
    report("the same under --watch", watching * 1e3, rival, whole.wall * 1e3, "ms", most=1 / 20)


if __name__ == "__main__":
    main()
