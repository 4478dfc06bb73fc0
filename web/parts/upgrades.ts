// The choice of an item's upgrade level.

import { type Catalogue, type ItemEntry, upgradesOf } from "../catalogue.ts";
import type { Child } from "../dom.ts";
import { choice } from "./controls.ts";

/** Nothing, for an item that has no other levels. `changed` gets the number of the item at the chosen level. */
export function upgradeChoice(catalogue: Catalogue, item: ItemEntry, changed: (vnum: string) => void): Child {
  const levels = upgradesOf(catalogue, item).map(({ vnum, level }) => ({ value: `${vnum}`, label: `+${level ?? 0}` }));
  if (levels.length < 2) return null;
  const buttons = choice("Upgrade level", levels, `${item.vnum}`, changed);
  buttons.classList.add("levels");
  return buttons;
}
