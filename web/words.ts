// How the catalogue's names and numbers are written on the page.

const RANKS = ["Pawn", "Strong pawn", "Knight", "Strong knight", "Boss", "King"];
const SEXES: Record<string, string> = { m: "male", w: "female" };

export function kindLabel(kind: string): string {
  if (kind === "npc") return "NPC";
  return kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("_", " ");
}

/** `warrior_m` is "Warrior (male)". */
export function raceLabel(name: string): string {
  const [kind = name, letter = ""] = name.split("_");
  const sex = SEXES[letter];
  return sex ? `${kindLabel(kind)} (${sex})` : kindLabel(name);
}

export function rankLabel(rank: number): string {
  return RANKS[rank] ?? `Rank ${rank}`;
}

export function numberLabel(number: number): string {
  return number.toLocaleString("en");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${numberLabel(count)} ${count === 1 ? one : many}`;
}

export function sizeLabel(bytes: number): string {
  if (bytes < 1e3) return counted(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function folderOf(id: string): string {
  return id.slice(0, Math.max(id.lastIndexOf("/"), 0));
}

export function fileNameOf(id: string): string {
  return id.slice(id.lastIndexOf("/") + 1);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
