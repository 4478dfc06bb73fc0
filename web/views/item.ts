// One item: alone or on a wearer, at any of its upgrade levels.

import { addressOf, chosen, remember } from "../address.ts";
import { byNumber, type Catalogue, grouped, type ItemEntry, mayWear, wearersOf } from "../catalogue.ts";
import { type Child, element, fill, link } from "../dom.ts";
import { dressedLook, figureLook, type Look, modelLook, shineOf, slotOf } from "../looks.ts";
import { cards, thumbnail } from "../parts/cards.ts";
import { choice } from "../parts/controls.ts";
import { entryLayout, facts, section, trailToKind } from "../parts/layout.ts";
import { Showcase } from "../parts/showcase.ts";
import { symbol } from "../parts/symbols.ts";
import { upgradeChoice } from "../parts/upgrades.ts";
import { type Item, loadItem, type Race } from "../site.ts";
import type { Page, Visit } from "../view.ts";
import { counted, kindLabel, raceLabel } from "../words.ts";

const MOST_RELATED = 8;

async function lookOf(item: Item, wearer: Race | undefined): Promise<Look | null> {
  const slot = slotOf(item);
  if (wearer && slot) return dressedLook(wearer, { [slot]: item });
  if (item.figure) return figureLook(item.figure);
  return item.model ? modelLook(item.model, slot === "weapon" ? "weapon" : "figure", shineOf(item)) : null;
}

function factsOf(catalogue: Catalogue, item: Item): HTMLElement {
  const forAll = item.wearers.length > 1 && item.wearers.length === catalogue.races.length;
  return facts({
    Number: item.vnum,
    Kind: kindLabel(item.kind),
    [item.role ? "Worn by" : "Used by"]: forAll ? "Every class" : item.wearers.map(raceLabel).join(", "),
    Size: item.cells ? counted(item.cells, "cell") : null,
    Shine: item.specular ? `${item.specular}%` : null,
  });
}

/** The items of its kind that lie nearest by number. */
function related(catalogue: Catalogue, entry: ItemEntry): Child {
  const others = grouped(catalogue.items.filter(({ kind, series }) => kind === entry.kind && series !== entry.series));
  if (others.length === 0) return null;
  const before = others.filter(({ first }) => first.vnum < entry.vnum).length;
  const start = Math.max(Math.min(before - MOST_RELATED / 2, others.length - MOST_RELATED), 0);
  const all = link(addressOf("items", "", { kind: entry.kind }), "", "See all");
  return section("More of this kind", all, cards("items", others.slice(start, start + MOST_RELATED)));
}

export async function itemView({ catalogue, address, signal }: Visit): Promise<Page | null> {
  const opened = byNumber(catalogue.items, address.id);
  if (!opened) return null;
  let entry = opened;
  const slot = slotOf(entry);
  const wearers = slot ? wearersOf(catalogue).filter((race) => mayWear(catalogue, race, opened)) : [];
  // Armour and hair have no model of their own.
  const showsAlone = slot === "weapon" || slot === "sash";
  const wearer = () => wearers.find(({ name }) => name === chosen("class")) ?? (showsAlone ? undefined : wearers[0]);

  const showcase = new Showcase(signal);
  const title = element("h1", { dir: "auto" });
  const summary = element("div", "summary");
  const tryOn = link("", "button", symbol("dress"), "Try it in the dressing room");

  function show(item: Item): void {
    title.textContent = entry.name;
    const description = item.description && element("p", { dir: "auto" }, item.description);
    const portrait = element(
      "div",
      "portrait",
      thumbnail(entry.image, "items"),
      description || element("p", {}, entry.name),
    );
    fill(summary, portrait, factsOf(catalogue, item));
    tryOn.href = addressOf("dress", "", { class: (wearer() ?? wearers[0])?.name, [slot ?? ""]: item.vnum });
    const poster = { picture: item.picture ?? item.icon, standIn: "items", isIcon: !item.picture } as const;
    void showcase.show(lookOf(item, wearer()), poster);
  }

  function update(): void {
    const wanted = entry;
    loadItem(wanted.vnum).then(
      (item) => wanted === entry && !signal.aborted && show(item),
      (error: Error) => showcase.show(Promise.reject(error), { picture: null, standIn: "items" }),
    );
  }

  const levels = upgradeChoice(catalogue, entry, (vnum) => {
    const before = entry.name;
    entry = byNumber(catalogue.items, vnum) ?? entry;
    document.title = entry.name + document.title.slice(before.length);
    remember({}, vnum);
    update();
  });
  const options = wearers.map(({ name }) => ({ value: name, label: raceLabel(name) }));
  if (showsAlone) options.unshift({ value: "", label: "Nobody" });
  const classes = choice("Shown on", options, wearer()?.name ?? "", (name) => {
    remember({ class: name });
    update();
  });

  show(await loadItem(entry.vnum));
  const panel = [levels, wearers.length > 0 && classes, summary, wearers.length > 0 && tryOn];
  const layout = entryLayout([trailToKind("items", entry.kind), title], showcase.element, panel);
  return { title: entry.name, section: "items", body: [layout, related(catalogue, entry)] };
}
