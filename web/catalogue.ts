// The site's index, as lists of entries that can be searched and shown on cards.

import { addressOf } from "./address.ts";
import { fold, type Searchable } from "./search.ts";
import type { ClientFile, Index, ItemRow, MobRow, Race } from "./site.ts";
import { fileNameOf } from "./words.ts";

export type ListName = "items" | "mobs" | "maps" | "effects" | "files";

interface Common extends Searchable {
  name: string;
  kind: string;
  image: string | null;
}

export interface ItemEntry extends Common {
  list: "items";
  vnum: number;
  level: number | null;
  /** The number that all upgrade levels of this item share. */
  series: number;
  /** Bit N stands for `races[N]`. */
  wearers: number;
  /** How it is worn, if a figure can show it. */
  role: string | null;
}

export interface MobEntry extends Common {
  list: "mobs";
  vnum: number;
  level: number | null;
  rank: number | null;
}

export interface FileEntry extends Common {
  list: "maps" | "effects" | "files";
  file: ClientFile;
}

export type Entry = ItemEntry | MobEntry | FileEntry;

export interface Catalogue {
  title: string;
  live: boolean;
  races: Race[];
  items: ItemEntry[];
  mobs: MobEntry[];
  maps: FileEntry[];
  effects: FileEntry[];
  files: FileEntry[];
}

/** Each list has a view of its own name. `view` shows one entry of it. */
export const LISTS: Record<ListName, { title: string; view: string }> = {
  items: { title: "Items", view: "item" },
  mobs: { title: "Monsters and NPCs", view: "mob" },
  maps: { title: "Maps", view: "map" },
  effects: { title: "Effects", view: "effect" },
  files: { title: "Files", view: "file" },
};

export function readCatalogue(index: Index): Catalogue {
  const imageAt = (place: number | null) => (place === null ? null : (index.images[place] ?? null));
  const kindAt = (place: number) => index.kinds[place] ?? "other";

  const itemOf = ([vnum, name, kind, image, level, series, wearers, role]: ItemRow): ItemEntry => ({
    list: "items",
    vnum,
    name: name || `Item ${vnum}`,
    text: fold(name),
    kind: kindAt(kind),
    image: imageAt(image),
    level,
    series: series ?? vnum,
    wearers,
    role: role === null ? null : kindAt(role),
  });
  const mobOf = ([vnum, name, kind, image, level, rank]: MobRow): MobEntry => ({
    list: "mobs",
    vnum,
    name: name || `Monster ${vnum}`,
    text: fold(name),
    kind: kindAt(kind),
    image: imageAt(image),
    level,
    rank,
  });
  return {
    title: index.title || "Catalogue",
    live: index.live,
    races: index.races,
    items: index.items.map(itemOf),
    mobs: index.mobs.map(mobOf),
    maps: index.maps.map((file) => fileEntry("maps", file, "map")),
    effects: index.effects.map((file) => fileEntry("effects", file, topFolderOf(file.id))),
    files: index.files.map((file) => fileEntry("files", file, file.kind ?? "other")),
  };
}

function fileEntry(list: FileEntry["list"], file: ClientFile, kind: string): FileEntry {
  const name = file.name || fileNameOf(file.id);
  return { list, name, text: fold(`${name} ${file.id}`), kind, image: file.picture ?? null, file };
}

/** The first folder that tells one effect from another: `pc`, or `hit` for `ymir work/effect/hit/`. */
function topFolderOf(id: string): string {
  const folders = id.split("/").slice(0, -1);
  return folders.find((folder) => folder !== "ymir work" && folder !== "effect") ?? "other";
}

/** The lists that have entries. */
export function listsOf(catalogue: Catalogue): ListName[] {
  return (Object.keys(LISTS) as ListName[]).filter((list) => catalogue[list].length > 0);
}

export function addressOfEntry(entry: Entry): string {
  return addressOf(LISTS[entry.list].view, "file" in entry ? entry.file.id : entry.vnum);
}

export function byNumber<Numbered extends { vnum: number }>(entries: Numbered[], id: string): Numbered | undefined {
  const vnum = /^\d+$/.test(id) ? Number(id) : NaN;
  return entries.find((entry) => entry.vnum === vnum);
}

export function mayWear(catalogue: Catalogue, race: Race, item: ItemEntry): boolean {
  return (item.wearers & (1 << catalogue.races.indexOf(race))) !== 0;
}

/** The races that have a figure to dress. */
export function wearersOf(catalogue: Catalogue): Race[] {
  return catalogue.races.filter((race) => race.figure !== null);
}

export function upgradesOf(catalogue: Catalogue, item: ItemEntry): ItemEntry[] {
  return catalogue.items.filter((other) => other.series === item.series);
}

/** What one card stands for: an entry, or some upgrade levels of an item. */
export interface Group<Member extends Entry = Entry> {
  first: Member;
  last: Member;
}

/** Joins neighbours that are levels of one item. */
export function grouped<Member extends Entry>(entries: Member[]): Group<Member>[] {
  const groups: Group<Member>[] = [];
  for (const entry of entries) {
    const open = groups.at(-1);
    if (open && isUpgrade(open.last, entry)) open.last = entry;
    else groups.push({ first: entry, last: entry });
  }
  return groups;
}

function isUpgrade(before: Entry, entry: Entry): boolean {
  if (before.list !== "items" || entry.list !== "items") return false;
  return entry.series === before.series && entry.vnum > before.vnum;
}

export function nameOfGroup({ first, last }: Group): string {
  return first === last ? first.name : first.name.replace(/(?<=\S)\s*\+\s*\d+$/, "");
}
