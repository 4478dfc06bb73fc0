// The dressing room: one class with armour, hair, weapon and sash together. The address holds the whole outfit.

import { chosen, remember } from "../address.ts";
import {
  addressOfEntry,
  byNumber,
  type Catalogue,
  type Group,
  grouped,
  type ItemEntry,
  mayWear,
  nameOfGroup,
  upgradesOf,
  wearersOf,
} from "../catalogue.ts";
import { element, fill, link } from "../dom.ts";
import { dressedLook, type Look, type Outfit, type Slot, slotOf, SLOTS } from "../looks.ts";
import { thumbnail } from "../parts/cards.ts";
import { dropDown, radio, searchField } from "../parts/controls.ts";
import { entryLayout } from "../parts/layout.ts";
import { Showcase } from "../parts/showcase.ts";
import type { SymbolName } from "../parts/symbols.ts";
import { upgradeChoice } from "../parts/upgrades.ts";
import { search } from "../search.ts";
import { loadItem, type Race } from "../site.ts";
import type { Page, Visit } from "../view.ts";
import { kindLabel, numberLabel, raceLabel } from "../words.ts";

const MOST_ON_THE_RACK = 300;
const SYMBOLS: Record<Slot, SymbolName> = { armour: "dress", hair: "hair", weapon: "items", sash: "sash" };

class DressingRoom {
  readonly showcase: Showcase;
  readonly #catalogue: Catalogue;
  readonly #slots = element("fieldset", { className: "slots", ariaLabel: "Slot" });
  readonly #faces = new Map<Slot, HTMLElement>();
  readonly #rack = element("fieldset", "rack");
  readonly #levels = element("div");
  readonly #about = element("p", "about");
  readonly #search = searchField("Filter by name or number", "", () => this.#fillRack());
  #race: Race;

  constructor(catalogue: Catalogue, race: Race, signal: AbortSignal) {
    this.showcase = new Showcase(signal);
    this.#catalogue = catalogue;
    this.#race = race;
    for (const slot of SLOTS) {
      const face = element("span", "face");
      this.#faces.set(slot, face);
      this.#slots.append(radio("slot", slot === this.#slot, () => this.#openSlot(slot), face));
    }
    this.#fillRack();
    this.#fillLevels();
    this.#dress();
  }

  panel(): HTMLElement[] {
    const races = wearersOf(this.#catalogue);
    const options = races.map(({ name }) => ({ value: name, label: raceLabel(name) }));
    const classes = dropDown("Class", options, this.#race.name, (value) => {
      // What this class may not wear stays in the address, and comes back with a class that may.
      this.#race = races.find(({ name }) => name === value) ?? this.#race;
      remember({ class: value });
      this.#fillRack();
      this.#fillLevels();
      this.#dress();
    });
    return [classes, this.#slots, this.#search.box, this.#rack, this.#levels, this.#about];
  }

  /** The one whose items are on the rack. */
  get #slot(): Slot {
    return SLOTS.find((slot) => slot === chosen("slot")) ?? "armour";
  }

  #fits(item: ItemEntry, slot: Slot): boolean {
    return slotOf(item) === slot && mayWear(this.#catalogue, this.#race, item);
  }

  #wornIn(slot: Slot): ItemEntry | undefined {
    const item = byNumber(this.#catalogue.items, chosen(slot));
    return item && this.#fits(item, slot) ? item : undefined;
  }

  #openSlot(slot: Slot): void {
    remember({ slot });
    this.#search.input.value = "";
    this.#fillRack();
    this.#fillLevels();
    this.#fillAbout();
  }

  /** Another item keeps the upgrade level of the one that it replaces, unless the search picked out one level. */
  #putOn(group: Group<ItemEntry> | null): void {
    const slot = this.#slot;
    const level = this.#wornIn(slot)?.level;
    const levels = group && group.first !== group.last ? upgradesOf(this.#catalogue, group.first) : [];
    const item = levels.find((other) => other.level === level) ?? group?.first;
    remember({ [slot]: item?.vnum });
    this.#fillLevels();
    this.#dress();
  }

  #fillRack(): void {
    const slot = this.#slot;
    const worn = this.#wornIn(slot);
    const fitting = this.#catalogue.items.filter((item) => this.#fits(item, slot));
    const groups = grouped(search(fitting, this.#search.input.value));
    const peg = (group: Group<ItemEntry> | null, name: string, picture: HTMLElement) => {
      const isWorn = worn?.series === group?.first.series && (group?.first !== group?.last || worn === group?.first);
      const made = radio("rack", isWorn, () => this.#putOn(group), picture, element("span", { dir: "auto" }, name));
      made.title = name;
      return made;
    };
    const pegs = groups
      .slice(0, MOST_ON_THE_RACK)
      .map((group) => peg(group, nameOfGroup(group), thumbnail(group.first.image, SYMBOLS[slot])));
    const hidden = groups.length - pegs.length;
    const rest = hidden > 0 && element("p", "faint", `${numberLabel(hidden)} more. Use the filter to find them.`);
    this.#rack.ariaLabel = kindLabel(slot);
    fill(this.#rack, peg(null, "None", thumbnail(null, "none")), ...pegs, rest);
    this.#rack.scrollTop = 0;
  }

  #fillLevels(): void {
    const slot = this.#slot;
    const worn = this.#wornIn(slot);
    const upgrade = (vnum: string) => {
      remember({ [slot]: vnum });
      this.#dress();
    };
    fill(this.#levels, worn && upgradeChoice(this.#catalogue, worn, upgrade));
  }

  #fillAbout(): void {
    const worn = this.#wornIn(this.#slot);
    fill(this.#about, worn && link(addressOfEntry(worn), "", `More about ${worn.name}`));
  }

  #dress(): void {
    for (const [slot, face] of this.#faces) {
      fill(face, thumbnail(this.#wornIn(slot)?.image, SYMBOLS[slot]), element("span", {}, kindLabel(slot)));
      face.title = this.#wornIn(slot)?.name ?? "";
    }
    this.#fillAbout();
    void this.showcase.show(this.#look(), { picture: this.#race.picture, standIn: "dress" });
  }

  async #look(): Promise<Look | null> {
    const outfit: Outfit = {};
    const load = async (slot: Slot) => {
      const worn = this.#wornIn(slot);
      if (worn) outfit[slot] = await loadItem(worn.vnum);
    };
    await Promise.all(SLOTS.map(load));
    return dressedLook(this.#race, outfit);
  }
}

export function dressView({ catalogue, signal }: Visit): Page | null {
  const races = wearersOf(catalogue);
  const race = races.find(({ name }) => name === chosen("class")) ?? races[0];
  if (!race) return null;
  const room = new DressingRoom(catalogue, race, signal);
  const title = "Dressing room";
  const layout = entryLayout([element("h1", {}, title)], room.showcase.element, room.panel());
  layout.classList.add("dressing");
  return { title, body: [layout] };
}
