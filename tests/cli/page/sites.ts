// Makes clients and sites with the program, and hosts them on loopback. page_test.cpp sets the variables.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

const program = process.env["GRANARY_PROGRAM"] ?? "granary";
const scratch = fs.mkdtempSync(path.join(tmpdir(), "page-"));
// The records of the sites that are written go there.
process.env["XDG_CACHE_HOME"] = scratch;
const stops: (() => unknown)[] = [];

after(async () => {
  for (const stop of stops.reverse()) await stop();
  fs.rmSync(scratch, { recursive: true });
});

const corpusFolder = process.env["GRANARY_CORPUS"];
/** Its root, and then the flags that open it. */
export const corpus = corpusFolder && [`${corpusFolder}/metin2`, "--keys", `${corpusFolder}/tables/test-keys.toml`];

/** What was started last is stopped first. */
export function stopAtTheEnd(stop: () => unknown): void {
  stops.push(stop);
}

export function newFolder(): string {
  return fs.mkdtempSync(path.join(scratch, "folder-"));
}

/** Gives what it prints, and throws if it fails. */
export function granary(...words: string[]): string {
  return execFileSync(program, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export function sampleClient(): string {
  const folder = newFolder();
  granary("sample", folder);
  return folder;
}

/** Gives the site's folder. */
export function publish(...words: string[]): string {
  const site = newFolder();
  granary("catalogue", ...words, "-o", site);
  return site;
}

export function only(...entries: string[]): string[] {
  return entries.flatMap((entry) => ["--only", entry]);
}

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** The plainest of web servers, which has the site below a path. Gives the site's address. */
export async function host(site: string): Promise<string> {
  const prefix = "/my%20server/wiki/";
  const server = createServer((request, response) => {
    const name = new URL(request.url ?? "", "http://localhost").pathname;
    const file = path.join(site, name.slice(prefix.length) || "index.html");
    if (name.startsWith(prefix) && fs.existsSync(file)) {
      response.setHeader("Content-Type", CONTENT_TYPES[path.extname(file)] ?? "application/octet-stream");
      response.end(fs.readFileSync(file));
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  stopAtTheEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;
}

/** Starts `--serve`, and gives its address. */
export async function serve(...words: string[]): Promise<string> {
  const flags = ["--serve", "--port", "0", "--json"];
  const server = spawn(program, ["catalogue", ...words, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  stopAtTheEnd(() => server.kill() && ended);
  for await (const line of createInterface({ input: server.stdout })) {
    return (JSON.parse(line) as { address: string }).address;
  }
  throw new Error("--serve ended without printing an address");
}
