"""Makes a relocatable Linux archive of a finished build, and prints its path. Started by `./dev package`.

bin/granary finds its libraries in ../lib, and the software Vulkan driver beside those. Only the C library comes from
the system that it runs on.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = Path(os.environ["CONDA_PREFIX"])
# Loaded while the program runs, so no binary lists them. Dear ImGui's library links SDL2, which loads SDL3.
LOADED_LATE = ["libvulkan.so.1", "libvulkan_lvp.so", "libSDL3.so.0", "libwgpu_native.so"]
# Headers alone, so no shipped library speaks for them.
COMPILED_IN = {"cli11", "glm", "libvulkan-headers", "nlohmann_json", "tomlplusplus", "webgpu-headers"}
# The oldest that the archive runs on, as the manual says.
GLIBC = (2, 34)
COMPLETIONS = {
    "bash": "share/bash-completion/completions/granary",
    "zsh": "share/granary/completions.zsh",
    "fish": "share/fish/vendor_completions.d/granary.fish",
}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def libraries_for(program: Path) -> list[Path]:
    """The environment's libraries that the program needs, directly or not."""
    late = [ENVIRONMENT / "lib" / name for name in LOADED_LATE]
    found = re.findall(r"=> (.+) \(0x", output_of("ldd", program, *late))
    names = {Path(path).name for path in found if Path(path).resolve().is_relative_to(ENVIRONMENT.resolve())}
    return sorted({*late, *(ENVIRONMENT / "lib" / name for name in names)})


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def write(target: Path, text: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text)


def add_software_driver(package: Path) -> None:
    for source in (ENVIRONMENT / "share/vulkan/icd.d").glob("lvp_icd*.json"):
        description = json.loads(source.read_text())
        description["ICD"]["library_path"] = "../../../lib/libvulkan_lvp.so"
        write(package / source.relative_to(ENVIRONMENT), json.dumps(description, indent=2))


Record = dict[str, Any]  # What conda knows of an installed package.


def info_of(record: Record) -> Path:
    info = Path(record["extracted_package_dir"]) / "info"
    if not info.is_dir():
        sys.exit(f"package: {info} is gone; remove {ENVIRONMENT} and run this again")
    return info


def add_licence_texts(folder: Path, record: Record, records: list[Record]) -> None:
    texts = info_of(record) / "licenses"
    if texts.is_dir():
        shutil.copytree(texts, folder)
    for name in record["files"]:
        if name.startswith("share/licenses/"):
            copy(ENVIRONMENT / name, folder / Path(name).name)
    if record["license"].startswith("GPL-3.0"):
        # GCC's libraries bring only their exception to this licence.
        binutils = next(other for other in records if other["name"].startswith("binutils_impl"))
        copy(info_of(binutils) / "licenses/COPYING3", folder / "COPYING3")
    if record["license"] == "blessing":
        # SQLite's notice heads its header.
        write(folder / "NOTICE", (ENVIRONMENT / "include/sqlite3.h").read_text().split("*****")[0] + "*/\n")
    if not folder.is_dir():
        sys.exit(f"package: {record['name']} comes with no text of its licence")


def source_of(record: Record) -> str:
    """Where its authors' source is, and the recipe that holds conda-forge's patches to that."""
    info = info_of(record)
    recipes = [info / "recipe" / name for name in ["rendered_recipe.yaml", "meta.yaml"]]
    recipe = next(path for path in recipes if path.is_file()).read_text()
    archive = re.search(r"\burl:[\s-]+(\S+://\S+)", recipe)
    extra = json.loads((info / "about.json").read_text()).get("extra", {})
    if not archive or "remote_url" not in extra:
        sys.exit(f"package: the recipe of {record['name']} does not say where its source is")
    return f"  Source: {archive[1]}\n  Recipe and patches: {extra['remote_url']}, commit {extra['sha']}\n"


def add_licences(package: Path, libraries: list[Path]) -> None:
    """Those of each package that a shipped library comes from, and of those that are compiled in."""
    shipped = {str(library.resolve().relative_to(ENVIRONMENT.resolve())) for library in libraries}
    records = [json.loads(path.read_text()) for path in sorted((ENVIRONMENT / "conda-meta").glob("*.json"))]
    licences = package / "share/granary/licences"
    text = (
        "Built with these conda-forge packages, unmodified. Those under the GPL or the LGPL are shared libraries in\n"
        "lib/, and you may replace them with builds of your own.\n\n"
    )
    for record in records:
        if record["name"] not in COMPILED_IN and shipped.isdisjoint(record["files"]):
            continue
        add_licence_texts(licences / record["name"], record, records)
        text += f"{record['name']} {record['version']}: {record['license']}\n"
        if "GPL" in record["license"]:
            text += source_of(record)
    write(licences / "README.txt", text)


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
    libraries = libraries_for(built)
    for library in libraries:
        copy(library, package / "lib" / library.name)
    add_software_driver(package)
    add_licences(package, libraries)
    check_glibc([program, *libraries])

    output_of("cmake", "--install", build / "src/runtime", "--prefix", package)
    for shell, name in COMPLETIONS.items():
        write(package / name, output_of(program, "completions", shell))
    for name in ["LICENSE", "README.md"]:
        copy(ROOT / name, package / name)
    for name in ["docs", "examples"]:
        shutil.copytree(ROOT / name, package / name)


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
