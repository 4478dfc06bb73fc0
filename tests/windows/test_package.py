"""The zip, used under Wine as people use it, and compared with the Linux program. `./dev test --windows` starts this.

GRANARY_WHOLE_CORPUS=1 compares the cooks of all the corpus, instead of a slice.
"""

import contextlib
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from harness import ROOT, Program, cache_server, tree_of, wait_until, windows_path

CORPUS = Path(os.environ["GRANARY_SHARED"]).resolve() / "corpus"
# A map, textures, scripts, clips, effects, trees, and another game's models.
SLICE = [
    "metin2/metin2_map_duel/**",
    "metin2/textureset/*",
    "metin2/ymir work/npc_pet/**",
    "metin2/ymir work/effect/hit/**",
    "metin2/ymir work/tree/b1_beech*",
    "other/bg3/**",
]
PLATFORMS = ["desktop", "gltf", "mobile", "game"]
KEEPER = "ymir work/pc/keeper"


class Package(unittest.TestCase):
    scratch: Path
    unpacked: Path
    client: Path  # The sample, as the Windows program writes it. No test changes it.
    windows: Program
    linux: Program

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve() / "메틴2 my mods"
        with zipfile.ZipFile(os.environ["GRANARY_WINDOWS_ZIP"]) as archive:
            archive.extractall(cls.scratch)
        [cls.unpacked] = cls.scratch.iterdir()
        cls.windows = Program(["wine", str(cls.unpacked / "granary.exe")], windows_path, cls.scratch)
        cls.linux = Program([str(ROOT / "build/bin/granary")], str, cls.scratch)
        cls.client = cls.long_folder("shared") / "client"
        cls.windows.run("sample", cls.client)
        cls.linux.run("cook", cls.client, "-o", cls.scratch / "cooked", "--platform", ",".join(PLATFORMS))

    @classmethod
    def long_folder(cls, name: str) -> Path:
        folder = cls.scratch.joinpath(name[:30], *["아주 긴 폴더 with a long name"] * 11)
        assert len(str(folder)) > 260
        folder.mkdir(parents=True)
        return folder

    def setUp(self) -> None:
        self.folder = self.long_folder(self._testMethodName.removeprefix("test_"))

    def assert_same_files(self, got: Path, wanted: Path) -> None:
        got_tree, wanted_tree = tree_of(got), tree_of(wanted)
        self.assertTrue(wanted_tree)
        names = sorted(got_tree | wanted_tree)
        self.assertEqual([name for name in names if got_tree.get(name) != wanted_tree.get(name)], [])

    def assert_same_cooks(self, root: Path) -> None:
        """Faults included: both must fail on the same files, for the same reasons."""
        reports = [
            program.json("cook", root, "-o", self.folder / name, "--platform", ",".join(PLATFORMS), status=None)
            for name, program in [("windows", self.windows), ("linux", self.linux)]
        ]
        self.assert_same_files(self.folder / "windows", self.folder / "linux")
        for platform in PLATFORMS:
            windows, linux = (report["platforms"][platform] for report in reports)
            self.assertTrue(linux["cooked"])
            self.assertEqual((windows["cooked"], windows["failed"]), (linux["cooked"], linux["failed"]))
        print(f"{len(tree_of(self.folder / 'linux'))} files", end=" ", flush=True)

    def test_the_sample_is_that_of_linux(self) -> None:
        self.linux.run("sample", self.folder)
        self.assert_same_files(self.client, self.folder)

    def test_check_finds_what_linux_finds(self) -> None:
        self.windows.run("check", self.client)
        shutil.copytree(self.client, self.folder / "client")
        (self.folder / "client" / KEEPER / "keeper.dds").write_bytes(b"DDS cut short")
        (self.folder / "client" / KEEPER / "walk.gr2").unlink()
        windows, linux = (
            program.json("check", self.folder / "client", status=1) for program in [self.windows, self.linux]
        )
        self.assertIn("walk.gr2", str(linux))
        self.assertEqual(str(windows).replace(f"Z:{self.folder}", str(self.folder)), str(linux))

    def test_export_and_import_give_the_bytes_of_linux(self) -> None:
        for name, program in [("windows", self.windows), ("linux", self.linux)]:
            out = self.folder / name
            program.run("export", self.client / KEEPER / "keeper.msm", "-o", out / "지기 actor.glb")
            program.run("export", self.client / KEEPER / "keeper.gr2", "--no-motions", "-o", out / "model.glb")
            program.run(
                "import", out / "model.glb", "--like", self.client / KEEPER / "keeper.gr2", "-o", out / "지기.gr2"
            )
        self.assert_same_files(self.folder / "windows", self.folder / "linux")

    def test_the_sample_cooks_to_the_bytes_of_linux_and_only_once(self) -> None:
        cook = ("cook", self.client, "-o", self.folder, "--platform", ",".join(PLATFORMS))
        self.windows.run(*cook)
        self.assert_same_files(self.folder, self.scratch / "cooked")
        again = self.windows.json(*cook)["platforms"]
        self.assertEqual({name: report["cooked"] for name, report in again.items()}, {name: [] for name in PLATFORMS})

    def test_archives_have_the_bytes_of_linux(self) -> None:
        for name, program in [("windows", self.windows), ("linux", self.linux)]:
            program.run("cook", self.client, "-o", self.folder / name, "--archive")
        self.assert_same_files(self.folder / "windows", self.folder / "linux")

    @unittest.skipUnless(CORPUS.is_dir(), "no corpus")
    def test_the_corpus_cooks_to_the_bytes_of_linux(self) -> None:
        if os.environ.get("GRANARY_WHOLE_CORPUS"):
            for name in ["metin2", "metin2-more", "other", "dds"]:
                with self.subTest(name):
                    self.folder = self.long_folder(name)
                    self.assert_same_cooks(CORPUS / name)
            return
        for pattern in SLICE:
            files = [path for path in CORPUS.glob(pattern) if path.is_file()]
            self.assertTrue(files, pattern)
            for file in files:
                copy = self.folder.joinpath("slice", *file.relative_to(CORPUS).parts[1:])
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        self.assert_same_cooks(self.folder / "slice")

    def test_each_system_takes_all_from_a_cache_that_the_other_filled(self) -> None:
        for giver, taker, platforms in [(self.linux, self.windows, PLATFORMS), (self.windows, self.linux, ["desktop"])]:
            with cache_server() as url:
                cook = ("cook", self.client, "--platform", ",".join(platforms), "--cache", url, "-o")
                given = giver.json(*cook, self.folder / f"given {len(platforms)}")["platforms"]
                taken = taker.json(*cook, self.folder / f"taken {len(platforms)}")["platforms"]
            for name in platforms:
                self.assertEqual((taken[name]["cooked"], taken[name]["from_cache"]), ([], given[name]["cooked"]))
                self.assert_same_files(self.folder / f"taken {len(platforms)}" / name, self.scratch / "cooked" / name)

    def test_a_killed_cook_is_finished_by_the_next(self) -> None:
        cook = ("cook", self.client, "-o", self.folder / "out", "--platform", "mobile", "--jobs", "1")
        with self.windows.start(*cook, log=self.folder / "log") as process:
            wait_until(lambda: any(self.folder.glob("out/mobile/**/*.cooked")), process)
            process.kill()
        self.assertFalse((self.folder / "out/mobile/granary.manifest").exists())
        self.windows.run(*cook)
        self.assert_same_files(self.folder / "out/mobile", self.scratch / "cooked/mobile")

    def test_a_watch_cooks_each_save_and_ends_on_ctrl_c(self) -> None:
        client, log = self.folder / "client", self.folder / "log"
        shutil.copytree(self.client / KEEPER, client / KEEPER)
        cooked = self.folder / "out/desktop" / KEEPER
        wanted = (self.scratch / "cooked/desktop" / KEEPER / "keeper_feast.dds.cooked").read_bytes()
        with self.windows.start("cook", client, "-o", self.folder / "out", "--watch", log=log) as process:
            try:
                wait_until(lambda: b"Watching" in log.read_bytes(), process)
                for name in ["keeper.dds", "새 폴더/새 옷.dds"]:
                    (client / KEEPER / name).parent.mkdir(exist_ok=True)
                    shutil.copy(client / KEEPER / "keeper_feast.dds", client / KEEPER / name)
                    output = cooked / f"{name}.cooked"
                    wait_until(lambda: output.is_file() and output.read_bytes() == wanted, process)  # noqa: B023
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(300), 0)
            finally:
                process.kill()

    def test_a_patch_is_that_of_linux(self) -> None:
        for name, program in [("windows", self.windows), ("linux", self.linux)]:
            program.run("patch", self.scratch / "cooked/game", "-o", self.folder / name)
        self.assert_same_files(self.folder / "windows", self.folder / "linux")

    def test_a_client_on_a_server_is_cooked_to_a_server(self) -> None:
        share = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc/서버/share"
        share.parent.mkdir(parents=True, exist_ok=True)
        share.unlink(missing_ok=True)
        share.symlink_to(self.folder)
        self.addCleanup(share.unlink)
        shutil.copytree(self.client, self.folder / "client")
        self.windows.run("cook", "\\\\서버\\share\\CLIENT\\", "-o", "\\\\서버\\share\\out")
        self.assert_same_files(self.folder / "out/desktop", self.scratch / "cooked/desktop")
        self.windows.run("export", f"\\\\서버\\share\\client\\{KEEPER}\\keeper.msm", "-o", self.folder / "actor.glb")

    def test_a_relative_path_may_have_wildcards_but_a_pattern_keeps_its_own(self) -> None:
        keeper = (self.client / KEEPER).relative_to(self.scratch)
        self.assertIn(b"Actor on", self.windows.run("info", f"{keeper}\\*.MSM").stdout)
        self.assertIn(b"INPUT is one path", self.windows.run("export", f"{keeper}\\*.gr2", "-o", "x", status=2).stderr)
        (self.scratch / "decoy.tga").touch()
        report = self.windows.json("cook", self.client, "-o", self.folder, "--only", "*.tga")
        self.assertIn("ymir work/item/weapon/pitchfork.tga", report["platforms"]["desktop"]["cooked"])

    def test_a_console_shows_korean_and_a_pipe_gets_utf8(self) -> None:
        said = self.windows.run("info", "없는 파일.gr2", status=1).stderr
        self.assertIn("없는 파일.gr2".encode(), said)
        self.assertNotRegex(said, b"[\r\x1b]")

        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        words = self.windows.words("info", "없는파일.gr2")
        shown = b""
        with subprocess.Popen(words, cwd=self.scratch, stdin=terminal, stdout=terminal, stderr=terminal):
            os.close(terminal)
            with contextlib.suppress(OSError):  # The last program has closed the terminal.
                while piece := os.read(screen, 4096):
                    shown += piece
        self.assertIn("없는파일.gr2".encode(), shown)

    def test_view_names_what_to_use_instead(self) -> None:
        self.assertIn(b"catalogue --serve", self.windows.run("view", self.client, status=2).stderr)

    def test_render_without_wgpu_says_where_to_get_the_pinned_version(self) -> None:
        [version] = re.findall(r"wgpu-native==(\S+)", (ROOT / "env/build.txt").read_text())
        library = self.unpacked / "wgpu_native.dll"
        library.unlink(missing_ok=True)
        render = ("render", self.client / KEEPER / "keeper.gr2", "-o", self.folder / "keeper.png")
        self.assertRegex(self.windows.run(*render, status=1).stderr.decode(), f"(?s){version}.*https://.*beside")
        shutil.copy(self.unpacked / "deflate.dll", library)
        self.addCleanup(library.unlink)
        self.assertIn(b"lacks wgpu", self.windows.run(*render, status=1).stderr)

    def test_the_zip_has_the_commands_of_linux_and_a_text_for_each_licence(self) -> None:
        windows, linux = (
            re.findall(rb"(?m)^  (\w+) ", program.run("--help").stdout.split(b"SUBCOMMANDS")[1])
            for program in [self.windows, self.linux]
        )
        self.assertIn(b"cook", linux)
        self.assertCountEqual(windows, linux)
        licences = self.unpacked / "licences"
        names = re.findall(r"(?m)^(\S+) \d\S*: ", (licences / "README.txt").read_text())
        self.assertLessEqual({"libcurl", "libiconv", "icu", "fmt", "vc14_runtime", "gcc_impl_win-64"}, set(names))
        self.assertIn("three.js", names)
        self.assertNotIn("lzo", names)
        self.assertEqual([name for name in names if not tree_of(licences / name)], [])

    def test_the_disk_is_never_asked_through_gccs_library(self) -> None:
        """Wine allows long paths to every call, so only the program's symbols can show this."""
        nm = Path(os.environ["GRANARY_MINGW"]) / "bin/x86_64-w64-mingw32-nm"
        asking = re.compile(
            r"([\w.]+)\.obj: +U (std::filesystem::(?!__cxx11::path|__cxx11::filesystem_error|__cxx11::hash_value)"
            r".*|std::basic_(filebuf|[io]?fstream).*|_?w?fopen)$",
            re.MULTILINE,
        )
        libraries = sorted((ROOT / "build/windows/src").glob("*/*.a"))
        listed = subprocess.check_output(
            [nm, "--demangle", "--undefined-only", "--print-file-name", *libraries], text=True
        )
        # Only the viewer uses the first. In the second it is CLI11, for features that are not used.
        self.assertEqual({found[1] for found in asking.finditer(listed)}, {"temporary_client.cpp", "command.cpp"})
