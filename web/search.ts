// Finds entries by number, or by words in any order, whatever their letter case and accents.

export interface Searchable {
  /** The entry's name, and what else it is found by, as `fold` gives it. */
  text: string;
  vnum?: number;
}

/** Letters that Unicode does not take apart into a plain letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ı: "i", ł: "l", đ: "d", ø: "o", ß: "ss", æ: "ae", ς: "σ", "\\": "/" };
const ODD_LETTERS = /[ıłđøßæς\\]/g;

export function fold(text: string): string {
  const unmarked = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return unmarked.replace(ODD_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** The best come first: that very number, names that start so, other names, numbers that start so. */
export function search<Entry extends Searchable>(entries: Entry[], query: string): Entry[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return entries;
  const phrase = words.join(" ");
  // Files write numbers with zeros in front, and cards with a `#`.
  const digits = /^#?0*(\d+)$/.exec(phrase)?.[1];

  const exact: Entry[] = [];
  const starting: Entry[] = [];
  const containing: Entry[] = [];
  const similar: Entry[] = [];
  for (const entry of entries) {
    if (digits && entry.vnum === Number(digits)) exact.push(entry);
    else if (entry.text.startsWith(phrase)) starting.push(entry);
    else if (words.every((word) => entry.text.includes(word))) containing.push(entry);
    else if (digits && String(entry.vnum).startsWith(digits)) similar.push(entry);
  }
  return exact.concat(starting, containing, similar);
}
