// build_page.ts FOLDER: bundles web/ into FOLDER/site, and writes FOLDER/page_files.cpp, which holds those files.
// cmake/Page.cmake runs it. The bytes stand in the source itself, so that ccache sees every change to them.

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

const root = path.dirname(import.meta.dirname);
const web = path.join(root, "web");

const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/** Gives what the program prints. If it fails, it has said why, and this script ends too. */
function run(program: string, words: string[], cwd = root): string {
  const result = spawnSync(program, words, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  if (result.error) throw result.error;
  if (result.status !== 0) process.exit(1);
  return result.stdout.trim();
}

/** Fills `site`, and returns the names of its files. */
function bundle(site: string): string[] {
  const modules = run(path.join(root, "scripts/node_tools.sh"), ["page"]);
  const page = path.join(site, "page");
  fs.rmSync(site, { recursive: true, force: true });
  // With --splitting, what main.ts imports late becomes a file of its own: three.js, and the 3D view.
  const flags = ["--bundle", "--splitting", "--format=esm", "--target=es2022", "--minify", "--log-level=warning"];
  const names = ["--entry-names=[name]-[hash]", "--chunk-names=[name]-[hash]", `--outdir=${page}`];
  // A hash depends on the paths of the sources. Seen through a link, three.js has the same path on every machine.
  const sources = path.join(path.dirname(site), "sources");
  fs.rmSync(sources, { recursive: true, force: true });
  fs.cpSync(web, sources, { recursive: true });
  fs.symlinkSync(modules, path.join(sources, "node_modules"));
  run("esbuild", ["main.ts", "style.css", "--preserve-symlinks", ...flags, ...names], sources);
  fs.rmSync(sources, { recursive: true });

  let html = fs.readFileSync(path.join(web, "index.html"), "utf8");
  for (const name of fs.readdirSync(page)) {
    html = html.replace(`"page/${name.replace(/-\w+\./, ".")}"`, `"page/${name}"`);
  }
  fs.writeFileSync(path.join(site, "index.html"), html);
  fs.copyFileSync(path.join(web, "icon.svg"), path.join(page, "icon.svg"));
  fs.copyFileSync(path.join(modules, "three/LICENSE"), path.join(page, "three-licence.txt"));
  return ["index.html", ...fs.readdirSync(page).map((name) => `page/${name}`)].sort();
}

/** A C++ literal of the type std::string_view. */
function literal(bytes: Buffer): string {
  const octal = (letter: string) => "\\" + letter.charCodeAt(0).toString(8).padStart(3, "0");
  return `"${bytes.toString("latin1").replace(/[^ -~]|["\\?]/g, octal)}"sv`;
}

function source(site: string, names: string[]): string {
  const rows = names.map((name) => {
    const bytes = fs.readFileSync(path.join(site, name));
    return `    {"${name}", "${CONTENT_TYPES[path.extname(name)]}", ${literal(bytes)}},`;
  });
  return `#include "catalogue/page_files.hpp"

std::span<const granary::catalogue::PageFile> granary::catalogue::page_files() {
  using namespace std::string_view_literals;
  static constexpr PageFile kFiles[] = {
${rows.join("\n")}
  };
  return kFiles;
}
`;
}

const folder = path.resolve(process.argv[2] ?? ".");
const site = path.join(folder, "site");
fs.writeFileSync(path.join(folder, "page_files.cpp"), source(site, bundle(site)));
