"""The town of the corpus: cooking again after one building has moved, against a clean cook of all that it uses."""

import shutil
import tempfile
import time
from itertools import count
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

TOWN = "metin2_map_a1"
SECTOR = f"{TOWN}/001001"
ITS_FIRST_X = "48686.042969"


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

        def cook() -> Run:
            return run(GRANARY, "cook", client, "-o", output, "--config", config, "--json")

        def clean() -> Run:
            shutil.rmtree(output, ignore_errors=True)
            return cook()

        def moved() -> Run:
            objects.write_text(original.replace(ITS_FIRST_X, str(next(places))))
            time.sleep(0.03)
            return cook()

        [whole] = race([clean], 5)
        [again] = race([moved], 9)
    require(again.cook_report("desktop")["cooked"] == [SECTOR], "not just the one sector was cooked")
    rival = f"a clean cook of {len(whole.cook_report('desktop')['cooked'])} packages"
    report("one building moved", again.wall * 1e3, rival, whole.wall * 1e3, "ms", most=1 / 20)


if __name__ == "__main__":
    main()
