// The page's addresses: `#/item/19?class=warrior_m`. All of one is behind the `#`, so any server can host the site
// under any path.

export interface Address {
  view: string;
  /** What the view shows: a number, or the name of a file or folder. */
  id: string;
  choices: URLSearchParams;
}

/** A choice that is empty is left out of the address. */
export type Choices = Record<string, string | number | null | undefined>;

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentAddress(): Address {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [view = "", ...id] = path.split("/");
  return { view, id: decode(id.join("/")), choices: new URLSearchParams(query.join("?")) };
}

export function addressOf(view: string, id: string | number = "", choices: Choices = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(choices)) {
    if ((value ?? "") !== "") query.set(name, String(value));
  }
  const path = id === "" ? [view] : [view, ...String(id).split("/").map(encodeURIComponent)];
  return `#/${path.join("/")}${query.size > 0 ? `?${query}` : ""}`;
}

/** The current address with some other choices, and perhaps another id. */
export function addressWith(choices: Choices, id?: string | number): string {
  const current = currentAddress();
  return addressOf(current.view, id ?? current.id, { ...Object.fromEntries(current.choices), ...choices });
}

/** Notes what was chosen on the page, without a step in the browser's history. */
export function remember(choices: Choices, id?: string | number): void {
  history.replaceState(history.state, "", addressWith(choices, id));
}

/** A choice of the current address, or "". */
export function chosen(name: string): string {
  return currentAddress().choices.get(name) ?? "";
}
