// Decides which files the 3D view joins for a model, a figure or a dressed player.

import { type Clip, type Figure, type Item, loadFigure, type Race } from "./site.ts";

export interface Piece {
  model: string;
  /** From 0 to 1. */
  shine: number;
  /** The bone that holds it, if it is a weapon. */
  hand?: string;
}

export interface Look {
  /** The camera stays as it is while this stays the same. */
  subject: string;
  framing: "figure" | "weapon" | "map";
  body: Piece;
  worn: Piece[];
  clips: Clip[];
  idle: string | null;
}

export const SLOTS = ["armour", "hair", "weapon", "sash"] as const;
export type Slot = (typeof SLOTS)[number];
export type Outfit = Partial<Record<Slot, Item>>;

const SLOT_OF_ROLE: Record<string, Slot> = {
  armour: "armour",
  costume: "armour",
  hair: "hair",
  weapon: "weapon",
  "weapon skin": "weapon",
  sash: "sash",
};

export function slotOf({ role }: { role: string | null }): Slot | undefined {
  return SLOT_OF_ROLE[role ?? ""];
}

export function shineOf(item: Item | undefined): number {
  return Math.min(item?.specular ?? 0, 100) / 100;
}

export function modelLook(model: string, framing: Look["framing"] = "figure", shine = 0): Look {
  return { subject: model, framing, body: { model, shine }, worn: [], clips: [], idle: null };
}

/** A figure in one of its shapes and with one of its hairs, or else the defaults. Null if it has no model. */
export async function figureLook(
  file: string,
  shape?: string | number | null,
  hair?: string | number | null,
): Promise<Look | null> {
  const figure = await loadFigure(file);
  const body = modelOf(figure.shapes, shape) ?? figure.body;
  if (!body) return null;
  const hairModel = modelOf(figure.hair, hair) ?? modelOf(figure.hair, 0);
  const worn = hairModel ? [{ model: hairModel, shine: 0 }] : [];
  return { ...modelLook(body), subject: file, worn, clips: figure.clips, idle: figure.idle };
}

export async function dressedLook(race: Race, { armour, hair, weapon, sash }: Outfit): Promise<Look | null> {
  if (!race.figure) return null;
  const look = await figureLook(race.figure, armour?.shape, hair?.hair);
  if (!look) return null;
  look.body.shine = shineOf(armour);

  const sashModel = sash?.sashes?.[race.name];
  if (sashModel) look.worn.push({ model: sashModel, shine: shineOf(sash) });
  if (weapon?.model) {
    const figure = await loadFigure(race.figure);
    for (const hand of handsFor(weapon, figure)) look.worn.push({ model: weapon.model, shine: shineOf(weapon), hand });
    const stance = figure.clips.find((clip) => clip.name.startsWith(`${weapon.clip_folder}/wait`));
    look.idle = stance?.name ?? look.idle;
  }
  return look;
}

/** The key may come from the address. */
function modelOf(models: Record<string, string>, key: string | number | null | undefined): string | undefined {
  return Object.hasOwn(models, key ?? "") ? models[key ?? ""] : undefined;
}

function handsFor(weapon: Item, { hands }: Figure): string[] {
  const bones = [hands.right, hands.left].filter((bone) => bone !== null);
  if (weapon.hands === "both") return bones;
  return weapon.hands === "left" ? bones.slice(-1) : bones.slice(0, 1);
}
