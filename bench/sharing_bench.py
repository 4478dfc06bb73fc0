"""The shared cache on nginx, for `mobile`: fetching against cooking, the cost of a bad server, and shards' balance."""

import os
import shutil
import signal
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from support.programs import GRANARY, Run, corpus_client, race, report, require, run

NGINX_CONFIG = Path(__file__).parent.parent / "tests" / "cook" / "nginx.conf"


@contextmanager
def nginx(rules: str = "") -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        config = NGINX_CONFIG.read_text()
        for word, value in {"FOLDER": folder, "PORT": str(port), "LISTEN": "", "RULES": rules}.items():
            config = config.replace(f"@{word}@", value)
        Path(folder, "nginx.conf").write_text(config)
        program = Path(os.environ["GRANARY_TOOLS"], "sbin", "nginx")
        server = subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", f"{folder}/nginx.conf"])
        try:
            while not Path(folder, "nginx.pid").exists():
                require(server.poll() is None, "nginx did not start")
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.kill()
            server.wait()


def cook(client: Path, output: Path, *flags: str) -> Run:
    shutil.rmtree(output, ignore_errors=True)
    return run(GRANARY, "cook", client, "-o", output, "--platform", "mobile", "--json", *flags)


def require_same_output(a: Path, b: Path) -> None:
    run("diff", "--recursive", "--brief", a / "mobile", b / "mobile")


def measure_fetching(client: Path, folder: Path) -> tuple[Run, Run]:
    """Gives a clean cook, and one that only fetched."""
    cooked = cook(client, folder / "clean")
    shutil.copytree(client, folder / "checkout")
    with nginx() as (url, _):
        run(GRANARY, "cook", client, "-o", folder / "clean", "--platform", "mobile", "--cache", url)
        [fetched] = race([lambda: cook(folder / "checkout", folder / "fresh", "--cache", url)], 3)
    require(fetched.cook_report("mobile")["cooked"] == [], "the fresh checkout cooked something")
    require_same_output(folder / "clean", folder / "fresh")
    report("fresh checkout, from the cache", fetched.wall, "cooking", cooked.wall, "s", most=1 / 3)
    return cooked, fetched


def measure_balance(client: Path, folder: Path, whole: Run, collecting: Run) -> None:
    """The shards run one after another, each on an empty cache, since side by side none could count on another."""
    for count in (2, 8, 32):
        seconds = []
        for index in range(count):
            shutil.rmtree(folder / "cache", ignore_errors=True)
            flags = ["--cache", str(folder / "cache"), "--shard", f"{index}/{count}"]
            seconds.append(cook(client, folder / "unused", *flags).wall)
        report(f"{count} shards, the slowest", max(seconds), "the mean", statistics.mean(seconds), "s")
        report("  one cook", whole.wall, "the slowest shard, then collecting", max(seconds) + collecting.wall, "s")


def measure_bad_servers(folder: Path) -> None:
    sample = folder / "sample"
    run(GRANARY, "sample", sample)
    alone = cook(sample, folder / "alone")
    for fault in ("dead", "hanging", "wrong bytes"):
        with nginx("return 200 'wrong';" if fault == "wrong bytes" else "") as (url, server):
            if fault != "wrong bytes":
                server.send_signal(signal.SIGKILL if fault == "dead" else signal.SIGSTOP)
            hindered = cook(sample, folder / "hindered", "--cache", url)
        require(hindered.err.count("[cache-fault]") == 1, f"not one warning:\n{hindered.err}")
        require_same_output(folder / "alone", folder / "hindered")
        report(f"delay, server {fault}", max(hindered.wall - alone.wall, 0), "limit", 5, "s", most=1)


def main() -> None:
    os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure_bad_servers(folder)
        if client := corpus_client():
            measure_balance(client, folder, *measure_fetching(client, folder))


if __name__ == "__main__":
    main()
