// Headings, tables of facts and other pieces that several views are laid out with.

import { addressOf, addressWith, chosen } from "../address.ts";
import { type ListName, LISTS } from "../catalogue.ts";
import { type Child, element, link } from "../dom.ts";
import { kindLabel } from "../words.ts";

export function notice(title: string, text: string): HTMLElement {
  return element("div", "notice", element("h2", {}, title), element("p", {}, text));
}

export function nothingFound(): HTMLElement {
  return notice("Nothing was found", "Try fewer words, a part of a name, or a number.");
}

export function section(title: string, more: Child, ...content: Child[]): HTMLElement {
  return element("section", "shelf", element("header", {}, element("h2", {}, title), more), ...content);
}

export function trail(...steps: HTMLAnchorElement[]): HTMLElement {
  return element("nav", { className: "trail", ariaLabel: "You are here" }, ...steps);
}

export function trailToKind(list: ListName, kind?: string): HTMLElement {
  const steps = [link(addressOf(list), "", LISTS[list].title)];
  if (kind) steps.push(link(addressOf(list, "", { kind }), "", kindLabel(kind)));
  return trail(...steps);
}

/** A folder and those above it, as links into the file browser. */
export function trailToFolder(folder: string): HTMLElement {
  const names = folder.split("/").filter(Boolean);
  const steps = names.map((name, depth) => link(addressOf("browse", names.slice(0, depth + 1).join("/")), "", name));
  return trail(link(addressOf("browse"), "", "Folders"), ...steps);
}

/** Facts with no value are left out. */
export function facts(rows: Record<string, Child | number>): HTMLElement {
  const list = element("dl", "facts");
  for (const [name, value] of Object.entries(rows)) {
    const shown = typeof value === "number" ? String(value) : value;
    if (shown) list.append(element("div", {}, element("dt", {}, name), element("dd", {}, shown)));
  }
  return list;
}

/** An entry's page: its heading, what it looks like, and a panel beside that. */
export function entryLayout(heading: Child[], showcase: HTMLElement, panel: Child[]): HTMLElement {
  const side = element("aside", "panel", ...panel);
  return element("article", "entry", element("header", "heading", ...heading), showcase, side);
}

/** The rows of the page that the address chooses, and links to the other pages. */
export function paged<Row>(rows: Row[], pageSize: number): { rows: Row[]; pager: Child } {
  const last = Math.ceil(rows.length / pageSize);
  if (last <= 1) return { rows, pager: null };
  const current = Math.min(Math.max(parseInt(chosen("page")) || 1, 1), last);
  const to = (page: number, text: string) => {
    const href = addressWith({ page: page > 1 ? page : null });
    return element("a", { href, ariaCurrent: page === current ? "page" : null }, text);
  };

  const pager = element("nav", { className: "pager", ariaLabel: "Pages" });
  if (current > 1) pager.append(to(current - 1, "Previous"));
  let before = 0;
  for (const page of [1, current - 1, current, current + 1, last]) {
    if (page <= before || page > last) continue;
    if (page > before + 1) pager.append(element("span", {}, "…"));
    pager.append(to(page, String(page)));
    before = page;
  }
  if (current < last) pager.append(to(current + 1, "Next"));
  return { rows: rows.slice((current - 1) * pageSize, current * pageSize), pager };
}
