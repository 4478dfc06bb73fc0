"""How the time to cook a script grows from 200 shapes to 2,000, with the local cache on and off."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from support.programs import GRANARY, Run, race, report, require, run

FEW = 200
MANY = 10 * FEW
MOST_GROWTH = 12
SHAPE = """Group ShapeData{0:02}
{{
ShapeIndex {0}
Model "keeper.gr2"
SourceSkin "keeper.dds"
TargetSkin "keeper_feast.dds"
}}
"""


def write_script(client: Path, shapes: int) -> None:
    (client / f"ymir work/pc/keeper/shapes{shapes}.msm").write_text(
        'ScriptType RaceDataScript\nBaseModelFileName "d:/ymir work/pc/keeper/keeper.gr2"\n'
        f'Group ShapeData\n{{\nPathName "d:/ymir work/pc/keeper/"\nShapeDataCount {shapes}\n'
        + "".join(map(SHAPE.format, range(shapes)))
        + "}\n"
    )


def cook(client: Path, shapes: int) -> Run:
    output = client.parent / "cooked"
    shutil.rmtree(output, ignore_errors=True)
    done = run(GRANARY, "cook", client, "-o", output, "--only", f"shapes{shapes}.msm", "--jobs", "1", "--json")
    require(len(done.cook_report("desktop")["cooked"]) == shapes + 1, "not every shape was cooked")
    return done


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        client = Path(folder, "client")
        run(GRANARY, "sample", client)
        for shapes in (FEW, MANY):
            write_script(client, shapes)
        for case, settings in {"cache on": "", "cache off": "[cache]\nmax_size_mb = 0\n"}.items():
            (client / "granary.toml").write_text(settings)
            few, many = race([partial(cook, client, shapes) for shapes in (FEW, MANY)], 5)
            report(f"{MANY} shapes, {case}, CPU", many.cpu, str(FEW), few.cpu, "s", most=MOST_GROWTH)


if __name__ == "__main__":
    main()
