"""A clean cook of the corpus: two cores against one, and its memory against that of a tree three times the size."""

import shutil
import tempfile
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, run


def main() -> None:
    from_corpus = corpus_client()
    if from_corpus is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "out"

        def cook(client: Path, jobs: int) -> Run:
            shutil.rmtree(output, ignore_errors=True)
            return run(GRANARY, "cook", client, "-o", output, "--jobs", str(jobs))

        one, two = race([lambda: cook(from_corpus, 1), lambda: cook(from_corpus, 2)], 2)
        report("clean cook, one core", one.wall, "two cores", two.wall, "s", least=1.7)

        tripled = Path(folder) / "tripled"
        shutil.copytree(from_corpus, tripled)
        for copy in ("second", "third"):
            shutil.copytree(from_corpus, tripled / "copies" / copy)
        report("peak memory, three corpora", cook(tripled, 2).megabytes, "one", two.megabytes, "MB", most=1.5)


if __name__ == "__main__":
    main()
