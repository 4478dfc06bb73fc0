"""Makes a relocatable Linux archive of a finished build, and prints its path. Started by `./dev package`.

bin/granary finds its libraries in ../lib, and the software Vulkan driver beside those. Only the C library comes from
the system that it runs on.
"""

import argparse
import json
import platform
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from packing import COMPILED_IN, ENVIRONMENT, ROOT, add_licences, add_manual, copy, output_of, records_of, write

# Loaded while the program runs, so no binary lists them. Dear ImGui's library links SDL2, which loads SDL3.
LOADED_LATE = ["libvulkan.so.1", "libvulkan_lvp.so", "libSDL3.so.0", "libwgpu_native.so"]
# The oldest that the archive runs on, as the manual says.
GLIBC = (2, 34)
COMPLETIONS = {
    "bash": "share/bash-completion/completions/granary",
    "zsh": "share/granary/completions.zsh",
    "fish": "share/fish/vendor_completions.d/granary.fish",
}


def libraries_for(program: Path, build: Path) -> list[Path]:
    """The environment's libraries that the program needs, directly or not."""
    behind_stubs = build / "late-libraries.txt"  # See cmake/LateLibraries.cmake.
    late_names = LOADED_LATE + (behind_stubs.read_text().split() if behind_stubs.exists() else [])
    late = [ENVIRONMENT / "lib" / name for name in late_names]
    found = re.findall(r"=> (.+) \(0x", output_of("ldd", program, *late))
    names = {Path(path).name for path in found if Path(path).resolve().is_relative_to(ENVIRONMENT.resolve())}
    return sorted({*late, *(ENVIRONMENT / "lib" / name for name in names)})


def add_software_driver(package: Path) -> None:
    for source in (ENVIRONMENT / "share/vulkan/icd.d").glob("lvp_icd*.json"):
        description = json.loads(source.read_text())
        description["ICD"]["library_path"] = "../../../lib/libvulkan_lvp.so"
        write(package / source.relative_to(ENVIRONMENT), json.dumps(description, indent=2))


def add_licences_for(package: Path, libraries: list[Path]) -> None:
    """Those of each package that a shipped library comes from, and of those that are compiled in."""
    files = {str(library.resolve().relative_to(ENVIRONMENT.resolve())) for library in libraries}
    records = records_of(ENVIRONMENT)
    compiled_in = COMPILED_IN | {"libvulkan-headers"}
    shipped = [record for record in records if record["name"] in compiled_in or not files.isdisjoint(record["files"])]
    preface = (
        "Built with these packages, unmodified: three.js from npm, and the rest from conda-forge. Those under the GPL\n"
        "or the LGPL are shared libraries in lib/, and you may replace them with builds of your own. GCC's\n"
        "libraries are also linked into the program, as their exception allows."
    )
    add_licences(package / "share/granary/licences", preface, shipped, records)


def check_glibc(binaries: list[Path]) -> None:
    for binary in binaries:
        versions = re.findall(r"\bGLIBC_(\d+)\.(\d+)", output_of("objdump", "--private-headers", binary))
        newest = max(((int(major), int(minor)) for major, minor in versions), default=GLIBC)
        if newest > GLIBC:
            sys.exit(f"package: {binary.name} needs glibc {newest[0]}.{newest[1]}, which is newer than the manual says")


def fill(package: Path, build: Path) -> None:
    built = build / "bin/granary"
    program = package / "bin/granary"
    copy(built, program)
    output_of("strip", program)
    output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", program)
    libraries = libraries_for(built, build)
    for library in libraries:
        copy(library, package / "lib" / library.name)
    add_software_driver(package)
    add_licences_for(package, libraries)
    check_glibc([program, *libraries])

    output_of("cmake", "--install", build / "src/runtime", "--prefix", package)
    for shell, name in COMPLETIONS.items():
        write(package / name, output_of(program, "completions", shell))
    add_manual(package)
    shutil.copytree(ROOT / "examples", package / "examples")


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--level", type=int, default=6, help="how hard gzip tries")
    arguments = parser.parse_args()
    if platform.system() != "Linux":
        sys.exit("package: only Linux packages can be made; elsewhere, use build/bin/granary in place")

    version = output_of(arguments.build / "bin/granary", "--version").split()[-1]
    name = f"granary-{version}-linux-{platform.machine()}"
    archive = arguments.output / f"{name}.tar.gz"
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch) / name, arguments.build)
        with tarfile.open(archive, "w:gz", compresslevel=arguments.level) as tar:
            tar.add(Path(scratch) / name, name, filter=without_owner)
    print(archive)


if __name__ == "__main__":
    main()
