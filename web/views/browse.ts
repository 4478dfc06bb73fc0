// Under `--serve`: the client's folders and files.

import { addressOf, chosen, remember } from "../address.ts";
import { element, fill, link } from "../dom.ts";
import { searchField } from "../parts/controls.ts";
import { severityBadge, whenChecked } from "../parts/findings.ts";
import { nothingFound, paged, trailToFolder } from "../parts/layout.ts";
import { symbol, type SymbolName } from "../parts/symbols.ts";
import { fold, search } from "../search.ts";
import { type FileRow, type Finding, loadFiles } from "../site.ts";
import type { Page, Visit } from "../view.ts";
import { counted, fileNameOf, folderOf, sizeLabel } from "../words.ts";

const PAGE_SIZE = 200;

const SYMBOLS: Record<string, SymbolName> = {
  actor: "mobs",
  model: "model",
  tree: "model",
  clip: "play",
  texture: "texture",
  effect: "effects",
  map: "maps",
};

interface Row {
  id: string;
  /** As seen from the folder that is open. */
  name: string;
  symbol: SymbolName;
  note: string;
}

function fileRow([id, bytes, kind]: FileRow, prefix: string): Row {
  const note = bytes === null ? "" : sizeLabel(bytes);
  return { id, name: id.slice(prefix.length), symbol: SYMBOLS[kind ?? ""] ?? "files", note };
}

/** What lies directly in the folder, with folders first. */
function contentsOf(files: FileRow[], prefix: string): Row[] {
  const folders = new Map<string, number>();
  const rows: Row[] = [];
  for (const file of files) {
    const [name = "", below] = file[0].slice(prefix.length).split("/", 2);
    if (below === undefined) rows.push(fileRow(file, prefix));
    else folders.set(name, (folders.get(name) ?? 0) + 1);
  }
  const folderRow = ([name, count]: [string, number]): Row => {
    return { id: prefix + name, name, symbol: "folder", note: counted(count, "file") };
  };
  return [...folders].map(folderRow).concat(rows);
}

/** How many findings of that severity each file has, and each folder with all below it. */
function tally(findings: Finding[], severity: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const finding of findings.filter((other) => other.severity === severity)) {
    for (let id = finding.file; id !== ""; id = folderOf(id)) counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  return counts;
}

export async function browseView({ catalogue, address }: Visit): Promise<Page | null> {
  if (!catalogue.live) return null;
  const folder = address.id.replace(/\/+$/, "");
  const prefix = folder === "" ? "" : `${folder}/`;
  const files = (await loadFiles()).filter(([id]) => id.startsWith(prefix));
  if (files.length === 0 && folder !== "") return null;

  let searchable: { text: string; file: FileRow }[] | undefined;
  function found(): Row[] {
    if (chosen("q").trim() === "") return contentsOf(files, prefix);
    searchable ??= files.map((file) => ({ text: fold(file[0].slice(prefix.length)), file }));
    return search(searchable, chosen("q")).map(({ file }) => fileRow(file, prefix));
  }

  // The findings come later. Only the badges change then, so that the focus stays where it is.
  const tallies = new Map<string, Map<string, number>>();
  const badges = new Map<Row, HTMLElement>();
  function showBadges(): void {
    for (const [{ id }, place] of badges) {
      const own = [...tallies].map(([severity, counts]) => {
        const count = counts.get(id);
        return count !== undefined && severityBadge(severity, counted(count, severity));
      });
      fill(place, ...own);
    }
  }

  const results = element("div", "results");
  function update(): void {
    const { rows, pager } = paged(found(), PAGE_SIZE);
    badges.clear();
    const lines = rows.map((row) => {
      badges.set(row, element("span", "badges"));
      const href = addressOf(row.symbol === "folder" ? "browse" : "file", row.id);
      const cells = [
        symbol(row.symbol),
        element("span", "name", row.name),
        badges.get(row),
        element("small", {}, row.note),
      ];
      return element("li", {}, link(href, "", ...cells));
    });
    showBadges();
    fill(results, rows.length > 0 ? element("ul", "rows", ...lines) : nothingFound(), pager);
  }
  update();

  const checking = element("div");
  whenChecked(checking, (findings) => {
    for (const severity of ["error", "warning"]) tallies.set(severity, tally(findings, severity));
    fill(checking);
    showBadges();
  });
  const field = searchField("Find a file below this folder", chosen("q"), (query) => {
    remember({ q: query, page: null });
    update();
  });
  const title = fileNameOf(folder) || "Folders";
  const above = folder !== "" && trailToFolder(folderOf(folder));
  const heading = element(
    "header",
    "heading",
    above,
    element("h1", {}, title),
    element("p", "faint", counted(files.length, "file")),
  );
  return { title, body: [heading, element("div", "listing", element("div", "toolbar", field.box, checking), results)] };
}
