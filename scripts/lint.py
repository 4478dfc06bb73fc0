"""Runs the formatter and the linters on the project, or on the paths given. Started by `./dev lint`.

clang-tidy is slow, so each clean result is remembered under a hash of all that could change it: the tool, its
settings, the compile command, the source and every header of ours that the source reaches.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CLEAN_RESULTS = Path(os.environ["GRANARY_HOME"]) / "lint"
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
C_FAMILY = {".c", ".cpp", ".h", ".hpp", ".mm"}
JAVASCRIPT_FAMILY = {".js", ".mjs", ".cjs", ".ts"}


def project_files(paths: list[str]) -> list[Path]:
    listing = ["git", "ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard", "--"]
    names = subprocess.check_output([*listing, *(paths or [str(ROOT)])], text=True).split("\0")
    return sorted({ROOT / name for name in names if (ROOT / name).is_file()})


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT, check=False).returncode == 0


@cache
def node_modules() -> str:
    return subprocess.check_output([ROOT / "scripts/node_tools.sh"], text=True).strip()


def node_tool_passes(tool: str, flags: list[str], files: list[Path]) -> bool:
    """The tools are installed only if there are files for them."""
    return not files or passes(["env", f"NODE_PATH={node_modules()}", f"{node_modules()}/.bin/{tool}", *flags], files)


def types_pass(files: list[Path]) -> bool:
    """The packages lie outside the checkout, so tsc gets settings that add their place to those of tsconfig.json."""
    if not files:
        return True
    types = f"{node_modules()}/@types"
    options = {"paths": {"*": [f"{types}/*", f"{node_modules()}/*"]}, "typeRoots": [types], "types": ["node"]}
    settings = {"extends": str(ROOT / "tsconfig.json"), "compilerOptions": options, "files": list(map(str, files))}
    (BUILD / "tsconfig.json").write_text(json.dumps(settings))
    return node_tool_passes("tsc", ["--project"], [BUILD / "tsconfig.json"])


def joined_sources(compiled: Path) -> list[Path]:
    """The sources behind a file of a unity build. Each is linted alone, which also shows that it compiles alone."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in INCLUDE.findall(compiled.read_text())]


@cache
def compile_flags() -> dict[Path, list[str]]:
    """Each compiled source's flags, less those of the precompiled header, which only its compiler can read."""
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])[1:]
        kept = [word for word in words if word.startswith(("-D", "-I", "-std=", "-m"))]
        kept += [f"-isystem{words[i + 1]}" for i, word in enumerate(words) if word == "-isystem"]
        kept.append(f"-isystem{os.environ['CONDA_PREFIX']}/include")
        for source in joined_sources(Path(entry["file"])):
            flags.setdefault(source.resolve(), kept)
    return flags


@cache
def included_files(file: Path, folders: tuple[Path, ...]) -> list[Path]:
    names = INCLUDE.findall(file.read_text(errors="replace"))
    candidates = (folder / name for name in names for folder in (file.parent, *folders))
    return [candidate.resolve() for candidate in candidates if candidate.is_file()]


def fingerprint(source: Path, flags: list[str]) -> str:
    folders = tuple(Path(flag[2:]) for flag in flags if flag.startswith("-I"))
    reached = {source}
    pending = [source]
    while pending:
        found = set(included_files(pending.pop(), folders)) - reached
        reached |= found
        pending += found
    settings = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    # The environments' paths hold a hash of their pins, and so stand for the versions of tools and libraries.
    words = [os.environ["GRANARY_TOOLS"], os.environ["CONDA_PREFIX"], str(source), *flags]
    digest = hashlib.sha256("\0".join(words).replace(str(ROOT), "").encode())
    for file in [*sorted(reached), *filter(Path.is_file, settings)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def precompile_library_headers(header: Path, user: Path) -> Path:
    """Reading the libraries' headers is two thirds of clang-tidy's time, so they are read once."""
    flags = [flag for flag in compile_flags()[user] if not flag.startswith("-I")]
    precompiled = CLEAN_RESULTS / f"{fingerprint(header, flags)}.pch"
    if not precompiled.exists():
        command = ["clang++", "-w", "-c", "-x", "c++-header", "-", "-fpch-instantiate-templates", "-o", precompiled]
        subprocess.run([*map(str, command), *flags], input=header.read_bytes(), check=True)
    return precompiled


def tidy(source: Path, flags: list[str], precompiled: Path) -> bool:
    clean = CLEAN_RESULTS / fingerprint(source, flags)
    if clean.exists():
        return True
    command = ["clang-tidy", "--quiet", str(source), "--", *flags]
    if "-std=c++23" in flags and not any(flag.startswith("-m") for flag in flags):
        command += ["-include-pch", str(precompiled), "-Xclang", "-fno-validate-pch"]
    result = subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        clean.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def tidy_all(files: list[Path]) -> bool:
    CLEAN_RESULTS.mkdir(parents=True, exist_ok=True)
    flags = compile_flags()
    sources = [file for file in files if file.suffix in {".c", ".cpp"}]
    for source in sources:
        if source not in flags:
            print(f"lint: {source.relative_to(ROOT)} is not compiled on this system; only its format is checked")
    # Two checks walk all that was precompiled, so only tests get the test libraries.
    for_tests = precompile_library_headers(ROOT / "tests/support/library_headers.hpp", ROOT / "tests/support/main.cpp")
    for_others = precompile_library_headers(ROOT / "src/base/precompiled.hpp", ROOT / "src/base/text.cpp")

    def tidy_one(source: Path) -> bool:
        return tidy(source, flags[source], for_tests if source.is_relative_to(ROOT / "tests") else for_others)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(tidy_one, [source for source in sources if source in flags]))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="format the files in place first")
    parser.add_argument("--format-only", action="store_true", help="leave out clang-tidy and the other linters")
    parser.add_argument("paths", nargs="*")
    arguments = parser.parse_args()

    files = project_files(arguments.paths)
    python = [file for file in files if file.suffix == ".py"]
    javascript = [file for file in files if file.suffix in JAVASCRIPT_FAMILY]
    shell = [file for file in files if file.suffix in {".sh", ".sbatch"} or file in {ROOT / "dev", ROOT / ".ci/run"}]
    results = [
        passes(
            ["clang-format", *(["-i"] if arguments.fix else ["--dry-run", "--Werror"])],
            [file for file in files if file.suffix in C_FAMILY],
        ),
        passes(["ruff", "format", "--quiet", *([] if arguments.fix else ["--diff"])], python),
        node_tool_passes(
            "prettier",
            ["--print-width=120", "--log-level=warn", "--write" if arguments.fix else "--check"],
            [file for file in files if file.suffix in JAVASCRIPT_FAMILY | {".css", ".html"}],
        ),
    ]
    if not arguments.format_only:
        results += [
            passes(["ruff", "check", "--quiet"], python),
            passes(["mypy", "--no-error-summary"], python),
            passes(["shellcheck", "--external-sources"], shell),
            node_tool_passes("eslint", ["--max-warnings=0"], javascript),
            types_pass([file for file in files if file.suffix == ".ts"]),
            tidy_all(files),
        ]
    print(f"lint: {len(files)} files, {'clean' if all(results) else 'FAILED'}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
