// Entries as cards with a picture.

import { addressOfEntry, type Entry, type Group, type ListName, nameOfGroup } from "../catalogue.ts";
import { element, link } from "../dom.ts";
import { locate } from "../site.ts";
import { folderOf, kindLabel } from "../words.ts";
import { symbol, type SymbolName } from "./symbols.ts";

/** The picture in its frame. The symbol stands in if there is none, or if it does not load. */
export function thumbnail(file: string | null | undefined, standIn: SymbolName): HTMLElement {
  if (!file) return element("span", "thumbnail", symbol(standIn));
  const image = element("img", { loading: "lazy", decoding: "async", alt: "", src: locate(file) });
  image.onerror = () => image.replaceWith(symbol(standIn));
  return element("span", "thumbnail", image);
}

export function noteOn({ first, last }: Group): string {
  switch (first.list) {
    case "items":
      if (first === last || last.list !== "items" || first.level === null) return kindLabel(first.kind);
      return `${kindLabel(first.kind)} · +${first.level} to +${last.level}`;
    case "mobs":
      return first.level && first.kind !== "npc" ? `Level ${first.level}` : kindLabel(first.kind);
    case "maps":
      return first.file.sectors ? `${first.file.sectors.join(" × ")} sectors` : "";
    default:
      return folderOf(first.file.id).replace(/^ymir work\//, "");
  }
}

/** An effect moves while its card is pointed at. A page of moving pictures would be too large to load at once. */
function playOnHover(card: HTMLElement, entry: Entry): void {
  const image = card.querySelector("img");
  const movie = "file" in entry && entry.file.movie;
  if (!image || !movie) return;
  const still = image.src;
  for (const event of ["pointerenter", "focus"]) card.addEventListener(event, () => (image.src = locate(movie)));
  for (const event of ["pointerleave", "blur"]) card.addEventListener(event, () => (image.src = still));
}

function card(group: Group): HTMLElement {
  const entry = group.first;
  const number = entry.vnum !== undefined && element("span", "number", `#${entry.vnum}`);
  const name = element("strong", { dir: "auto" }, nameOfGroup(group));
  const caption = element("span", "caption", name, element("small", {}, element("span", {}, noteOn(group)), number));
  const made = link(addressOfEntry(entry), "card", thumbnail(entry.image, entry.list), caption);
  playOnHover(made, entry);
  return element("li", {}, made);
}

export function cards(list: ListName, groups: Group[]): HTMLElement {
  return element("ul", `cards ${list}`, ...groups.map(card));
}
