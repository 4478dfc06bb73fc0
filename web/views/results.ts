// What the search field finds, in all lists.

import { addressOf } from "../address.ts";
import { type Entry, grouped, LISTS, listsOf } from "../catalogue.ts";
import { element, link } from "../dom.ts";
import { cards } from "../parts/cards.ts";
import { nothingFound, section } from "../parts/layout.ts";
import { search } from "../search.ts";
import type { Page, Visit } from "../view.ts";
import { counted, numberLabel } from "../words.ts";

const MOST_OF_A_LIST = 12;

export function resultsView({ catalogue, address }: Visit): Page {
  const query = address.choices.get("q") ?? "";
  const results = listsOf(catalogue)
    .map((list) => ({ list, found: search<Entry>(catalogue[list], query) }))
    .filter(({ found }) => found.length > 0);
  // The list that has that very number comes first.
  const hasNumber = (found: Entry[]) => Number(found[0]?.vnum === Number(query));
  results.sort((a, b) => hasNumber(b.found) - hasNumber(a.found));

  const shelves = results.map(({ list, found }) => {
    const groups = grouped(found);
    const all = link(addressOf(list, "", { q: query }), "", `See all ${numberLabel(found.length)}`);
    const shown = groups.slice(0, MOST_OF_A_LIST);
    return section(LISTS[list].title, shown.length < groups.length && all, cards(list, shown));
  });
  const total = results.reduce((sum, { found }) => sum + found.length, 0);
  const count = element("p", { className: "faint", role: "status" }, counted(total, "entry", "entries"));
  const heading = element("header", "heading", element("h1", {}, "Search"), count);
  return { title: "Search", body: [heading, ...shelves, total === 0 && nothingFound()] };
}
