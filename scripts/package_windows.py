"""Makes the zip of a finished Windows build, and prints its path. Started by `./dev package --target windows`.

granary.exe lies beside its libraries. All else that it needs is part of Windows 10.
"""

import argparse
import os
import re
import tempfile
import zipfile
from pathlib import Path

from packing import COMPILED_IN, ENVIRONMENT, Record, add_licences, add_manual, copy, output_of, records_of

MINGW = Path(os.environ["GRANARY_MINGW"])
LIBRARIES = Path(os.environ["GRANARY_WINDOWS_LIBRARIES"])
# Parts of the cross compiler that are linked into the program.
LINKED_IN = {"gcc_impl_win-64", "mingw-w64-ucrt-x86_64-crt-git", "mingw-w64-ucrt-x86_64-winpthreads-git"}
PREFACE = (
    "Built with these packages, unmodified: three.js from npm, and the rest from conda-forge. The one under the LGPL\n"
    "is a DLL, and you may replace it with a build of your own. GCC's libraries are linked into granary.exe, as their\n"
    "exception to the GPL allows."
)


def tool(name: str) -> Path:
    return MINGW / "bin" / f"x86_64-w64-mingw32-{name}"


def imports_of(binary: Path) -> list[str]:
    names = re.findall(r"DLL Name: (\S+)", output_of(tool("objdump"), "--private-headers", binary))
    return [name.lower() for name in names]


def libraries_for(binaries: list[Path], offered: dict[str, Path]) -> set[Path]:
    """Those of `offered` that the binaries need, directly or not. Any other is part of Windows."""
    needed: set[Path] = set()
    waiting = list(binaries)
    while waiting:
        binary = waiting.pop()
        for name in imports_of(binary):
            if name in offered and offered[name] not in needed:
                needed.add(offered[name])
                waiting.append(offered[name])
    return needed


def libraries_in(environment: Path) -> dict[str, Path]:
    """By their names in lower case. Where two share a name, that in Library/bin wins."""
    paths = sorted(environment.glob("Library/**/*.dll"), key=lambda path: path.parent.name == "bin")
    offered = {path.name.lower(): path for path in paths}
    # Windows 10 has the Universal C Runtime, and ignores a copy.
    return {name: path for name, path in offered.items() if not name.startswith(("api-ms-", "ucrtbase"))}


def owner_of(library: Path, records: list[Record]) -> Record:
    return next(
        record for record in records if any(record["environment"] / name == library for name in record["files"])
    )


def fill(package: Path, build: Path, wgpu: Path | None) -> None:
    program = package / "granary.exe"
    copy(build / "bin/granary.exe", program)
    output_of(tool("strip"), program)
    offered = libraries_in(LIBRARIES)
    records = records_of(LIBRARIES)
    loaded_late = []
    if wgpu is not None:
        offered = libraries_in(wgpu) | offered
        records += records_of(wgpu)
        loaded_late = [offered["wgpu_native.dll"]]
    libraries = {*loaded_late, *libraries_for([program, *loaded_late], offered)}
    for library in libraries:
        copy(library, package / library.name)

    compiler = records_of(MINGW)
    shipped = [owner_of(library, records) for library in libraries]
    shipped += [record for record in compiler if record["name"] in LINKED_IN]
    shipped += [record for record in records_of(ENVIRONMENT) if record["name"] in COMPILED_IN | {"wgpu-native"}]
    by_name = {record["name"]: record for record in reversed(shipped)}
    add_licences(package / "licences", PREFACE, [by_name[name] for name in sorted(by_name)], compiler)
    add_manual(package)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--wgpu", type=Path, help="an environment that has wgpu_native.dll")
    arguments = parser.parse_args()

    version = re.findall(r"CMAKE_PROJECT_VERSION:STATIC=(.*)", (arguments.build / "CMakeCache.txt").read_text())[0]
    name = f"granary-{version}-windows-x86_64"
    archive = arguments.output / f"{name}.zip"
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch) / name, arguments.build, arguments.wgpu)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
            for path in sorted(Path(scratch).rglob("*")):
                zipped.write(path, path.relative_to(scratch))
    print(archive)


if __name__ == "__main__":
    main()
