"""Builds the fuzzers of fuzz/ with ASan and UBSan, and runs them. Started by `./dev fuzz`.

Inputs that reach new code are kept in build/fuzz-sanitized/work/NAME/found, and the next run goes on from them.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/fuzz-sanitized"
WORK = BUILD / "work"
MAX_INPUT_SIZE = 1 << 17  # Unless a fixture is larger.
SAMPLES_PER_PATTERN = 6
SWEEP_RUNS = 5000
SWEEP_SECONDS = 10
LIMITS = ["-timeout=60", "-rss_limit_mb=2048", "-malloc_limit_mb=1100"]
SANITIZERS = {"ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=32", "UBSAN_OPTIONS": "print_stacktrace=1"}


@dataclass
class Fuzzer:
    name: str
    fixtures: list[Path]
    samples: list[Path]

    def run(self, *arguments: str | Path) -> str:
        """The fuzzer's output. Raises CalledProcessError on a finding."""
        command = [BUILD / "fuzz" / f"{self.name}_fuzzer", *arguments]
        environment = SANITIZERS | dict(os.environ)
        return subprocess.check_output(command, stderr=subprocess.STDOUT, env=environment, errors="replace")

    def mutate(self, found: Path, *flags: str) -> str:
        seeds = WORK / self.name / "seeds"
        shutil.rmtree(seeds, ignore_errors=True)
        seeds.mkdir(parents=True)
        for index, seed in enumerate(self.fixtures + self.samples):
            shutil.copyfile(seed, seeds / str(index))
        found.mkdir(exist_ok=True)
        artifacts = f"-artifact_prefix={seeds.parent}/"
        longest = max([MAX_INPUT_SIZE, *(fixture.stat().st_size for fixture in self.fixtures)])
        output = self.run(found, seeds, artifacts, f"-max_len={longest}", *LIMITS, *flags)
        runs, edges = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", output)[-1]
        return f"{runs} mutations reaching {edges} edges"

    def sweep(self) -> str:
        cuts = [self.run("--cut-all", *self.fixtures), self.run("--cut-some", *self.samples)]
        whole, partial = (output.splitlines()[-1] for output in cuts)
        scratch = WORK / self.name / "swept"
        shutil.rmtree(scratch, ignore_errors=True)
        mutations = self.mutate(scratch, "-seed=1", f"-runs={SWEEP_RUNS}", f"-max_total_time={SWEEP_SECONDS}")
        return f"{whole} of {len(self.fixtures)} fixtures, {partial} of {len(self.samples)} sample files, {mutations}"


def make_sample() -> list[Path]:
    """The sample client and all that is cooked from it."""
    folder = WORK / "sample"
    shutil.rmtree(folder, ignore_errors=True)
    loose = ["cook", folder / "client", "-o", folder / "loose", "--platform", "desktop,mobile"]
    archive = ["cook", folder / "client", "-o", folder / "archived", "--archive"]
    for arguments in (["sample", folder / "client"], loose, archive):
        subprocess.run([ROOT / "build/bin/granary", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return sorted(filter(Path.is_file, folder.rglob("*")))


def load_fuzzer(name: str, sample: list[Path]) -> Fuzzer:
    source = (ROOT / "fuzz" / f"{name}_fuzzer.cpp").read_text()
    patterns = " ".join(re.findall(r"^// Seeds: (.*)$", source, re.MULTILINE)).split()
    fixtures = [file for file in sorted(ROOT.glob("tests/**/fixtures/**/*")) if file.is_file()]
    fuzzer = Fuzzer(name, [file for file in fixtures if any(map(file.match, patterns))], [])
    for pattern in patterns:
        by_size = sorted((file for file in sample if file.match(pattern)), key=lambda file: file.stat().st_size)
        fuzzer.samples += by_size[:: len(by_size) // SAMPLES_PER_PATTERN + 1]
    if not fuzzer.fixtures and not fuzzer.samples:
        sys.exit(f"fuzz/{name}_fuzzer.cpp has no seeds: no file matches its '// Seeds:' line")
    return fuzzer


def main() -> int:
    known = sorted(file.stem.removesuffix("_fuzzer") for file in ROOT.glob("fuzz/*_fuzzer.cpp"))
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", choices=known, metavar="NAME", help=f"of {', '.join(known)}; default all")
    parser.add_argument("--sweep", action="store_true", help="cut the seeds short and try a fixed set of mutations")
    parser.add_argument("--minutes", type=float, default=5, help="to share between the fuzzers (default 5)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="fuzzers to run at once")
    arguments = parser.parse_args()
    names = arguments.names or known

    subprocess.run(["cmake", "--build", BUILD, "--target", *(f"{name}_fuzzer" for name in names)], check=True)
    sample = make_sample()
    limit = f"-max_total_time={max(1, round(arguments.minutes * 60 / len(names)))}"

    def passes(fuzzer: Fuzzer) -> bool:
        try:
            summary = fuzzer.sweep() if arguments.sweep else fuzzer.mutate(WORK / fuzzer.name / "found", limit)
        except subprocess.CalledProcessError as finding:
            print(*finding.output.splitlines()[-80:], f"{fuzzer.name}: FAILED", sep="\n", flush=True)
            return False
        print(f"{fuzzer.name}: {summary}; nothing found", flush=True)
        return True

    with ThreadPoolExecutor(arguments.jobs) as pool:
        return 0 if all(list(pool.map(passes, [load_fuzzer(name, sample) for name in names]))) else 1


if __name__ == "__main__":
    sys.exit(main())
