// One list, with its filters. Each filter is a choice of the address.

import { chosen, remember } from "../address.ts";
import { type Catalogue, type Entry, grouped, type ListName, LISTS, mayWear } from "../catalogue.ts";
import { type Child, element, fill } from "../dom.ts";
import { cards } from "../parts/cards.ts";
import { choice, dropDown, type Option, searchField } from "../parts/controls.ts";
import { nothingFound, paged } from "../parts/layout.ts";
import { search } from "../search.ts";
import type { View } from "../view.ts";
import { counted, kindLabel, numberLabel, raceLabel, rankLabel } from "../words.ts";

const PAGE_SIZE = 60;

type Chooser = (name: string) => (value: string) => void;

const levelOf = (entry: Entry) => (entry.list === "mobs" ? (entry.level ?? 0) : 0);
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

const ORDERS = new Map<string, (a: Entry, b: Entry) => number>([
  ["name", (a, b) => byName(a.name, b.name)],
  ["level", (a, b) => levelOf(a) - levelOf(b)],
]);

function matching(catalogue: Catalogue, entries: Entry[]): Entry[] {
  const [kind, rank, raceName] = [chosen("kind"), chosen("rank"), chosen("class")];
  const race = catalogue.races.find(({ name }) => name === raceName);
  const passes = (entry: Entry) => {
    if (kind !== "" && entry.kind !== kind) return false;
    if (entry.list === "items" && race) return mayWear(catalogue, race, entry);
    return entry.list !== "mobs" || rank === "" || String(entry.rank) === rank;
  };
  return search(entries.filter(passes), chosen("q"));
}

function kindOptions(entries: Entry[]): Option[] {
  const counts = new Map<string, number>();
  for (const { kind } of entries) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const kinds = [...counts].map(([value, count]) => ({ value, label: kindLabel(value), note: numberLabel(count) }));
  kinds.sort((a, b) => byName(a.label, b.label));
  return [{ value: "", label: "All", note: numberLabel(entries.length) }, ...kinds];
}

function dropDowns(catalogue: Catalogue, list: ListName, choose: Chooser): Child[] {
  const filter = (label: string, name: string, options: Option[]) =>
    options.length > 1 && dropDown(label, [{ value: "", label: "Any" }, ...options], chosen(name), choose(name));
  const orders = [
    { value: "", label: "Number" },
    { value: "name", label: "Name" },
  ];
  const sortBy = (options: Option[]) => dropDown("Sort by", options, chosen("sort"), choose("sort"));

  if (list === "items") {
    const races = catalogue.races.map(({ name }) => ({ value: name, label: raceLabel(name) }));
    return [filter("Class", "class", races), sortBy(orders)];
  }
  if (list === "mobs") {
    const used = new Set(catalogue.mobs.map(({ rank }) => rank).filter((rank) => rank !== null));
    const ranks = [...used].sort((a, b) => a - b).map((rank) => ({ value: String(rank), label: rankLabel(rank) }));
    return [filter("Rank", "rank", ranks), sortBy([...orders, { value: "level", label: "Level" }])];
  }
  return [];
}

export function listView(list: ListName): View {
  return ({ catalogue }) => {
    const entries: Entry[] = catalogue[list];
    const count = element("p", { className: "faint", role: "status" });
    const results = element("div", "results");

    function update(): void {
      const found = matching(catalogue, entries);
      const groups = grouped(found);
      const order = ORDERS.get(chosen("sort"));
      if (order) groups.sort((a, b) => order(a.first, b.first));
      const { rows, pager } = paged(groups, PAGE_SIZE);
      count.textContent = counted(found.length, "entry", "entries");
      fill(results, found.length > 0 ? cards(list, rows) : nothingFound(), pager);
    }
    const choose: Chooser = (name) => (value) => {
      remember({ [name]: value, page: null });
      update();
    };
    update();

    const { title } = LISTS[list];
    const field = searchField("Filter this list", chosen("q"), choose("q")).box;
    const toolbar = element("div", "toolbar", field, ...dropDowns(catalogue, list, choose));
    const kinds = kindOptions(entries);
    const kindChoice = choice(list === "effects" ? "Folder" : "Kind", kinds, chosen("kind"), choose("kind"));
    const hasKinds = kinds.length > 2;
    const listing = element(
      "div",
      hasKinds ? "listing with-kinds" : "listing",
      toolbar,
      hasKinds && kindChoice,
      results,
    );
    return { title, body: [element("header", "heading", element("h1", {}, title), count), listing] };
  };
}
