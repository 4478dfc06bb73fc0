// The site's files as docs/catalogue.md describes them, and how they are fetched.

export interface Race {
  name: string;
  figure: string | null;
  picture: string | null;
}

export interface Item {
  vnum: number;
  name: string;
  description: string | null;
  kind: string;
  role: string | null;
  level: number | null;
  cells: number | null;
  specular: number | null;
  wearers: string[];
  icon: string | null;
  picture: string | null;
  model: string | null;
  figure: string | null;
  shape: number | null;
  hair: number | null;
  hands: "right" | "left" | "both" | null;
  clip_folder: string | null;
  sashes: Record<string, string> | null;
}

export interface Mob {
  vnum: number;
  name: string;
  kind: string;
  rank: number | null;
  level: number | null;
  picture: string | null;
  figure: string | null;
}

/** A map, an effect, or any other file of the client. Each has only some of these. */
export interface ClientFile {
  id: string;
  name: string | null;
  kind?: string | null;
  bytes?: number | null;
  sectors?: [across: number, down: number] | null;
  picture?: string | null;
  movie?: string | null;
  model?: string | null;
  figure?: string | null;
  clip?: string | null;
}

export interface Clip {
  name: string;
  file: string;
}

export interface Figure {
  body: string | null;
  shapes: Record<string, string>;
  hair: Record<string, string>;
  hands: { right: string | null; left: string | null };
  clips: Clip[];
  idle: string | null;
}

export interface Finding {
  code: string;
  severity: string;
  file: string;
  line: number | null;
  message: string;
  remedy: string | null;
}

type Row = [vnum: number, name: string, kind: number, image: number | null, level: number | null];
export type ItemRow = [...Row, series: number | null, wearers: number, role: number | null];
export type MobRow = [...Row, rank: number | null];
export type FileRow = [id: string, bytes: number | null, kind: string | null];

export interface Index {
  title: string | null;
  live: boolean;
  kinds: string[];
  images: string[];
  races: Race[];
  items: ItemRow[];
  mobs: MobRow[];
  maps: ClientFile[];
  effects: ClientFile[];
  files: ClientFile[];
}

const VNUMS_IN_A_FILE = 1000;

const answers = new Map<string, Promise<unknown>>();
let edits = 0;

/** Forgets all that was fetched, because a file of the client has changed. */
export function forgetAnswers(): void {
  answers.clear();
  edits += 1;
}

/** Where to fetch a file of the site. A browser keeps a page's pictures by address, so each edit changes it. */
export function locate(file: string): string {
  return edits === 0 ? file : `${file}${file.includes("?") ? "&" : "?"}edit=${edits}`;
}

/** A site that is published again keeps its names, so the server is always asked whether a file has changed. */
export async function fetchFile(file: string): Promise<Response> {
  const response = await fetch(file, { cache: "no-cache" });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${file}.`);
  return response;
}

function loadJson<T>(file: string): Promise<T> {
  let answer = answers.get(file);
  if (!answer) {
    answer = fetchFile(file).then((response) => response.json());
    answers.set(file, answer);
    answer.catch(() => answers.delete(file));
  }
  return answer as Promise<T>;
}

async function loadNumbered<T extends { vnum: number }>(list: string, vnum: number): Promise<T> {
  const file = `data/${list}-${Math.floor(vnum / VNUMS_IN_A_FILE)}.json`;
  const entry = (await loadJson<Record<string, T[]>>(file))[list]?.find((other) => other.vnum === vnum);
  if (!entry) throw new Error(`${file} does not have the number ${vnum}.`);
  return entry;
}

export const loadIndex = () => loadJson<Index>("data/index.json");
export const loadItem = (vnum: number) => loadNumbered<Item>("items", vnum);
export const loadMob = (vnum: number) => loadNumbered<Mob>("mobs", vnum);
export const loadFigure = (file: string) => loadJson<Figure>(file);

// Only `--serve` has these.
export const loadFile = (id: string) => loadJson<ClientFile>(`live/file.json?id=${encodeURIComponent(id)}`);
export const loadFiles = async () => (await loadJson<{ files: FileRow[] }>("live/files.json")).files;
export const loadFindings = async () => (await loadJson<{ findings: Finding[] }>("live/findings.json")).findings;

export async function fetchRevision(): Promise<number> {
  const response = await fetchFile("live/revision.json");
  return ((await response.json()) as { revision: number }).revision;
}
