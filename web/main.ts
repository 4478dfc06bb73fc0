// Starts the page, and shows the view that the address names.

import { currentAddress } from "./address.ts";
import { type Catalogue, readCatalogue } from "./catalogue.ts";
import { element, fill } from "./dom.ts";
import { followEdits } from "./edits.ts";
import { Frame } from "./frame.ts";
import { notice } from "./parts/layout.ts";
import { keepPlace, leavePlace, returnToPlace } from "./places.ts";
import { forgetAnswers, loadIndex } from "./site.ts";
import type { Page, View, Visit } from "./view.ts";
import { browseView } from "./views/browse.ts";
import { dressView } from "./views/dress.ts";
import { fileView } from "./views/file.ts";
import { findingsView } from "./views/findings.ts";
import { homeView } from "./views/home.ts";
import { itemView } from "./views/item.ts";
import { listView } from "./views/list.ts";
import { mobView } from "./views/mob.ts";
import { resultsView } from "./views/results.ts";
import { reasonOf } from "./words.ts";

const VIEWS = new Map<string, View>([
  ["", homeView],
  ["search", resultsView],
  ["items", listView("items")],
  ["mobs", listView("mobs")],
  ["maps", listView("maps")],
  ["effects", listView("effects")],
  ["files", listView("files")],
  ["item", itemView],
  ["mob", mobView],
  ["map", fileView("maps")],
  ["effect", fileView("effects")],
  ["file", fileView("files")],
  ["dress", dressView],
  ["browse", browseView],
  ["findings", findingsView],
]);

function problem(title: string, text: string): Page {
  return { title, body: [notice(title, text)] };
}

async function pageFor(visit: Visit): Promise<Page> {
  try {
    const page = await VIEWS.get(visit.address.view)?.(visit);
    return page ?? problem("Not in this catalogue", "Nothing has this address. Try the search.");
  } catch (error) {
    return problem("This could not be loaded", `${reasonOf(error)} Try to load the page again.`);
  }
}

function run(first: Catalogue): void {
  let catalogue = first;
  let shown = new AbortController();
  const frame = new Frame(() => void show(() => scrollTo(0, 0)));

  async function show(afterwards: () => void): Promise<void> {
    shown.abort();
    shown = new AbortController();
    const visit = { catalogue, address: currentAddress(), signal: shown.signal };
    frame.main.ariaBusy = "true";
    const page = await pageFor(visit);
    if (visit.signal.aborted) return;
    frame.show(visit, page);
    frame.main.ariaBusy = "false";
    afterwards();
  }

  async function showEdit(): Promise<void> {
    forgetAnswers();
    catalogue = readCatalogue(await loadIndex());
    await show(keepPlace(frame.main));
  }

  addEventListener("hashchange", () => {
    leavePlace(frame.main);
    void show(() => returnToPlace(frame.main));
  });
  void show(() => returnToPlace(null));
  if (catalogue.live) void followEdits(showEdit, (connected) => frame.showConnection(connected));
}

try {
  run(readCatalogue(await loadIndex()));
} catch (error) {
  fill(document.body, element("main", {}, notice("The catalogue could not be loaded", reasonOf(error))));
}
