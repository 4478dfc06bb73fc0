// What every view is given, and what it gives.

import type { Address } from "./address.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Child } from "./dom.ts";

export interface Visit {
  catalogue: Catalogue;
  address: Address;
  /** Aborted when another view takes this one's place. */
  signal: AbortSignal;
}

export interface Page {
  title: string;
  /** The view of the menu's link under which this page lies. */
  section?: string;
  body: Child[];
}

/** Null if the address names nothing. */
export type View = (visit: Visit) => Page | null | Promise<Page | null>;
