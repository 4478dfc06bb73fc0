// One monster or NPC.

import { byNumber, grouped } from "../catalogue.ts";
import { element } from "../dom.ts";
import { figureLook } from "../looks.ts";
import { cards, thumbnail } from "../parts/cards.ts";
import { entryLayout, facts, section, trailToKind } from "../parts/layout.ts";
import { Showcase } from "../parts/showcase.ts";
import { loadMob } from "../site.ts";
import type { Page, Visit } from "../view.ts";
import { kindLabel, rankLabel } from "../words.ts";

const MOST_RELATED = 12;

export async function mobView({ catalogue, address, signal }: Visit): Promise<Page | null> {
  const entry = byNumber(catalogue.mobs, address.id);
  if (!entry) return null;
  const mob = await loadMob(entry.vnum);
  const showcase = new Showcase(signal);
  void showcase.show(mob.figure ? figureLook(mob.figure) : null, { picture: mob.picture, standIn: "mobs" });

  const portrait = mob.picture && element("div", "likeness", thumbnail(mob.picture, "mobs"));
  const table = facts({
    Number: mob.vnum,
    Kind: kindLabel(mob.kind),
    Level: mob.level,
    Rank: mob.rank === null || mob.kind === "npc" ? null : rankLabel(mob.rank),
  });
  const heading = [trailToKind("mobs", entry.kind), element("h1", { dir: "auto" }, entry.name)];
  const alike = catalogue.mobs.filter((other) => other !== entry && other.image && other.image === entry.image);
  const related = section("With the same look", null, cards("mobs", grouped(alike.slice(0, MOST_RELATED))));
  const body = [entryLayout(heading, showcase.element, [portrait, table]), alike.length > 0 && related];
  return { title: entry.name, section: "mobs", body };
}
