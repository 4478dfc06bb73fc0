"""Rewrites the table of codes in docs/diagnostics.md from their declarations in src/. With --check, only compares."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "diagnostics.md"
MARKER = "<!-- All below is written by scripts/diagnostics_table.py. -->\n"

STRING = r'"(?:[^"\\]|\\.)*"'
DECLARATION = re.compile(
    rf"constexpr Code (\w+)\{{\s*(?:\.id =\s*)?({STRING}),\s*(?:\.remedy =\s*)?((?:{STRING}\s*)+)"
    r"(?:,\s*(?:\.unsupported =\s*)?(true|false))?,?\s*\}"
)
TITLES = {
    "base": "Files and usage",
    "client": "Inputs, references and clients",
    "kinds": "Inputs, references and clients",
    "tasks": "Inputs, references and clients",
    "cook": "Cooking",
    "formats/archive": "Archives",
    "formats/cooked": "Cooked files",
    "formats/gltf": "glTF",
    "formats/gltf/read": "glTF",
    "kinds/gltf": "Importing",
    "formats/granny": "Granny files",
    "formats/image": "Images",
    "formats/metin2": "Scripts, map files and packs",
    "gpu": "Graphics",
    "pictures": "Drawing",
    "sample": "The sample",
    "viewer": "The window",
}


@dataclass(frozen=True, order=True)
class Code:
    title: str
    id: str
    remedy: str
    unsupported: bool


def text_of(literals: str) -> str:
    return re.sub(r"\\(.)", r"\1", "".join(piece[1:-1] for piece in re.findall(STRING, literals)))


def codes_in(header: Path) -> list[Code]:
    source = header.read_text(encoding="utf-8")
    declarations = DECLARATION.findall(source)
    if len(declarations) != source.count("constexpr Code "):
        sys.exit(f"{header}: a Code is declared in a form that this script cannot read")
    folder = header.parent.relative_to(ROOT / "src").as_posix()
    title = TITLES.get(folder) or TITLES.get(folder.split("/")[0], folder)
    return [Code(title, text_of(id_), text_of(remedy), flag == "true") for _, id_, remedy, flag in declarations]


def table(codes: list[Code]) -> str:
    lines = []
    for title in sorted({code.title for code in codes}, key=str.lower):
        lines += ["", f"### {title}", "", "| Code | Remedy |", "|---|---|"]
        for code in sorted(code for code in codes if code.title == title):
            remedy = code.remedy.replace("|", r"\|").replace("<", "&lt;")
            lines.append(f"| `{code.id}`{' (unsupported)' if code.unsupported else ''} | {remedy} |")
    return "\n".join(lines) + "\n"


def main() -> int:
    codes = [code for header in sorted((ROOT / "src").rglob("*.hpp")) for code in codes_in(header)]
    if repeated := [id_ for id_, count in Counter(code.id for code in codes).items() if count > 1]:
        sys.exit(f"These codes are declared twice: {', '.join(repeated)}")
    page = PAGE.read_text(encoding="utf-8")
    wanted = page[: page.index(MARKER)] + MARKER + table(codes)
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(wanted, encoding="utf-8", newline="\n")
    elif page != wanted:
        sys.exit("docs/diagnostics.md is out of date. Run: ./dev exec python scripts/diagnostics_table.py")
    return 0


if __name__ == "__main__":
    sys.exit(main())
