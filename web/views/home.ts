// The first page: the client's players, and a taste of each list.

import { addressOf } from "../address.ts";
import {
  type Catalogue,
  type Entry,
  type Group,
  grouped,
  type ListName,
  LISTS,
  listsOf,
  wearersOf,
} from "../catalogue.ts";
import { element, link } from "../dom.ts";
import { cards, thumbnail } from "../parts/cards.ts";
import { notice, section } from "../parts/layout.ts";
import { symbol } from "../parts/symbols.ts";
import type { Page, Visit } from "../view.ts";
import { numberLabel, raceLabel } from "../words.ts";

// These keep the first page small, whatever the client's size.
const MOST_PLAYERS = 4;
const MOST_CARDS: Record<ListName, number> = { items: 8, mobs: 4, maps: 1, effects: 6, files: 6 };

/** Some entries from all over the list, with different pictures if there are any. */
function sampleOf(entries: Entry[], count: number): Group[] {
  const all = grouped(entries);
  if (all.length <= count) return all;
  const byPicture = new Map<string | null, Group>();
  for (const group of all) {
    const { list, image } = group.first;
    // The picture of an item with no icon takes ten times the bytes.
    const suits = image && (list !== "items" || image.startsWith("icons/"));
    if (suits && !byPicture.has(image)) byPicture.set(image, group);
  }
  const pool = byPicture.size > 0 ? [...byPicture.values()] : all;
  const stride = Math.max(Math.floor(pool.length / count), 1);
  return pool.filter((_, place) => place % stride === 0).slice(0, count);
}

function banner(catalogue: Catalogue): HTMLElement {
  const races = wearersOf(catalogue);
  const players = races
    .filter((race) => race.picture)
    .slice(0, MOST_PLAYERS)
    .map(({ name, picture }) => {
      const href = addressOf("dress", "", { class: name });
      return element("a", { href, ariaLabel: raceLabel(name), title: raceLabel(name) }, thumbnail(picture, "dress"));
    });
  const counts = listsOf(catalogue).map((list) => {
    const count = element("strong", {}, numberLabel(catalogue[list].length));
    return link(addressOf(list), "", count, element("span", {}, LISTS[list].title));
  });
  const words = element(
    "div",
    "words",
    !/catalogue/i.test(catalogue.title) && element("p", "eyebrow", "The catalogue of"),
    element("h1", {}, catalogue.title),
    element("div", "counts", ...counts),
    races.length > 0 && link(addressOf("dress"), "button", symbol("dress"), "Enter the dressing room"),
  );
  return element("section", "banner", words, players.length > 0 && element("div", "players", ...players));
}

export function homeView({ catalogue }: Visit): Page {
  const shelves = listsOf(catalogue).map((list) => {
    const { title } = LISTS[list];
    const all = element("a", { href: addressOf(list), ariaLabel: `See all: ${title}` }, "See all");
    return section(title, all, cards(list, sampleOf(catalogue[list], MOST_CARDS[list])));
  });
  const empty = shelves.length === 0 && notice("Nothing is listed", "This catalogue has no entries.");
  return { title: catalogue.title, body: [banner(catalogue), element("div", "shelves", ...shelves), empty] };
}
