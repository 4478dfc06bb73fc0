// What lies around every view: the site's name, the menu, the search field and the footer.

import { addressOf, currentAddress, remember } from "./address.ts";
import { type Catalogue, listsOf, LISTS, wearersOf } from "./catalogue.ts";
import { element, fill, link } from "./dom.ts";
import { searchField } from "./parts/controls.ts";
import { leavePlace, returnToPlace } from "./places.ts";
import type { Page, Visit } from "./view.ts";

function menuOf(catalogue: Catalogue): [view: string, title: string][] {
  const menu: [string, string][] = listsOf(catalogue).map((list) => [list, LISTS[list].title]);
  if (wearersOf(catalogue).length > 0) menu.push(["dress", "Dressing room"]);
  if (catalogue.live) menu.push(["browse", "Folders"], ["findings", "Findings"]);
  return menu;
}

export class Frame {
  readonly main = element("main", { tabIndex: -1 });
  readonly #name = element("span");
  readonly #menu = element("nav", { className: "menu", ariaLabel: "Sections" });
  readonly #connection = element("p", { className: "connection", role: "alert" });
  readonly #field: HTMLInputElement;

  /** `searched` is called when the search field has changed the address. */
  constructor(searched: () => void) {
    const search = searchField("Search by name or number", "", (query) => {
      this.#noteSearch(query);
      searched();
    });
    this.#field = search.input;
    this.#field.placeholder = "Name or number";
    this.#field.ariaKeyShortcuts = "/";
    this.#field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || currentAddress().view !== "search") return;
      event.preventDefault();
      this.main.querySelector<HTMLElement>(".card")?.focus();
    });
    addEventListener("keydown", (event) => {
      const typing = event.target instanceof HTMLInputElement && event.target.type === "search";
      if (event.key !== "/" || event.ctrlKey || event.metaKey || typing) return;
      event.preventDefault();
      this.#field.focus();
      this.#field.select();
    });

    const skip = element("button", { className: "skip", onclick: () => this.main.focus() }, "Skip to the content");
    const brand = link(addressOf(""), "brand", element("img", { src: "page/icon.svg", alt: "" }), this.#name);
    const footer = element(
      "footer",
      {},
      element("span", {}, "Made with Granary"),
      link("catalogue.json", "", "The data as JSON"),
      link("page/three-licence.txt", "", "Licence of three.js"),
    );
    const header = element("header", "top", element("div", "bar", brand, this.#menu, search.box));
    fill(document.body, skip, header, this.#connection, this.main, footer);
  }

  show({ catalogue, address }: Visit, page: Page): void {
    document.title = page.title === catalogue.title ? page.title : `${page.title} · ${catalogue.title}`;
    this.#name.textContent = catalogue.title;
    const links = menuOf(catalogue).map(([view, title]) => {
      const ariaCurrent = view === (page.section ?? address.view) ? "page" : null;
      return element("a", { href: addressOf(view), ariaCurrent }, title);
    });
    fill(this.#menu, ...links);
    const query = address.view === "search" ? (address.choices.get("q") ?? "") : "";
    if (this.#field.value !== query) this.#field.value = query;
    fill(this.main, ...page.body);
    // On a phone the menu is wider than the screen.
    const current = links.find((other) => other.ariaCurrent);
    if (current) this.#menu.scrollLeft = current.offsetLeft - (this.#menu.clientWidth - current.clientWidth) / 2;
  }

  showConnection(connected: boolean): void {
    const text = connected ? "" : "Granary does not answer. Start it again, and this page will go on.";
    if (this.#connection.textContent !== text) this.#connection.textContent = text;
  }

  /** A whole search is one step in the browser's history. */
  #noteSearch(query: string): void {
    if (currentAddress().view === "search") {
      remember({ q: query });
      return;
    }
    leavePlace(this.main);
    history.pushState(null, "", addressOf("search", "", { q: query }));
    returnToPlace(null);
  }
}
