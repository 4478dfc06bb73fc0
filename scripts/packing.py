"""What the packages of all systems share: the manual, and the licences of what they ship."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = Path(os.environ["CONDA_PREFIX"])
# Compiled into the program, so no shipped library speaks for them.
COMPILED_IN = {"cli11", "cpp-httplib", "fmt", "glm", "nlohmann_json", "tomlplusplus", "webgpu-headers", "xxhash"}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def write(target: Path, text: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text)


def add_manual(package: Path) -> None:
    for name in ["LICENSE", "README.md"]:
        copy(ROOT / name, package / name)
    shutil.copytree(ROOT / "docs", package / "docs")


Record = dict[str, Any]  # What conda knows of an installed package, and its "environment".


def records_of(environment: Path) -> list[Record]:
    paths = sorted((environment / "conda-meta").glob("*.json"))
    return [json.loads(path.read_text()) | {"environment": environment} for path in paths]


def info_of(record: Record) -> Path:
    info = Path(record["extracted_package_dir"]) / "info"
    if not info.is_dir():
        sys.exit(f"package: {info} is gone; remove {record['environment']} and run this again")
    return info


def add_licence_texts(folder: Path, record: Record, records: list[Record]) -> None:
    texts = info_of(record) / "licenses"
    if texts.is_dir():
        shutil.copytree(texts, folder)
    for name in record["files"]:
        if name.startswith("share/licenses/"):
            copy(record["environment"] / name, folder / Path(name).name)
    if record["license"].startswith("GPL-3.0"):
        # GCC's libraries bring only their exception to this licence.
        binutils = next(other for other in records if other["name"].startswith("binutils_impl"))
        copy(info_of(binutils) / "licenses/COPYING3", folder / "COPYING3")
    if record["license"] == "blessing":
        # SQLite's notice heads its header.
        header = next(name for name in record["files"] if name.endswith("include/sqlite3.h"))
        write(folder / "NOTICE", (record["environment"] / header).read_text().split("*****")[0] + "*/\n")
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


def add_licence_of_three(folder: Path) -> str:
    """three.js is in the program, as a part of the catalogue's page. Returns its line for the list."""
    three = Path(output_of(ROOT / "scripts/node_tools.sh", "page").strip()) / "three"
    copy(three / "LICENSE", folder / "three.js/LICENSE")
    package = json.loads((three / "package.json").read_text())
    return f"three.js {package['version']}: {package['license']}\n"


def add_licences(folder: Path, preface: str, shipped: list[Record], records: list[Record]) -> None:
    """Writes a folder for each of `shipped`, and a list of them. `records` has binutils, for the text of the GPL."""
    text = preface + "\nThis software is based in part on the work of the Independent JPEG Group.\n\n"
    for record in shipped:
        add_licence_texts(folder / record["name"], record, records)
        text += f"{record['name']} {record['version']}: {record['license']}\n"
        if "GPL" in record["license"]:
            text += source_of(record)
    write(folder / "README.txt", text + add_licence_of_three(folder))
