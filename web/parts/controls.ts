// Fields and buttons. All are the browser's own, so they work by keyboard and with a screen reader.

import { type Child, element } from "../dom.ts";
import { symbol, type SymbolName } from "./symbols.ts";

export interface Option {
  value: string;
  label: string;
  /** Shown in a fainter colour after the label. */
  note?: string;
}

type Changed = (value: string) => void;

export function searchField(label: string, value: string, changed: Changed) {
  const input = element("input", { type: "search", value, placeholder: label, ariaLabel: label, spellcheck: false });
  input.autocomplete = "off";
  input.oninput = () => changed(input.value);
  return { input, box: element("label", "search", symbol("search"), input) };
}

export function dropDown(label: string, options: Option[], value: string, changed: Changed): HTMLElement {
  const rows = options.map((option) => new Option(option.label, option.value, false, option.value === value));
  const select = element("select", { ariaLabel: label, onchange: () => changed(select.value) }, ...rows);
  return element("label", "drop-down", element("span", {}, label), select);
}

/** A group of radio buttons. There is one of each label on a page. */
export function choice(label: string, options: Option[], value: string, changed: Changed): HTMLElement {
  const buttons = options.map((option) => {
    const note = option.note !== undefined && element("small", {}, option.note);
    return radio(label, option.value === value, () => changed(option.value), element("span", {}, option.label), note);
  });
  return element("fieldset", "choice", element("legend", {}, label), element("div", {}, ...buttons));
}

export function radio(group: string, checked: boolean, onchange: () => void, ...face: Child[]): HTMLElement {
  return element("label", "radio", element("input", { type: "radio", name: group, checked, onchange }), ...face);
}

export function symbolButton(name: SymbolName, label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { className: "round", ariaLabel: label, title: label, onclick }, symbol(name));
}

/** A button that says "Pause" while something plays, and "Play" while it does not. */
export class PlayButton {
  readonly element: HTMLButtonElement;
  #playing = false;

  constructor(pressed: () => void) {
    this.element = symbolButton("play", "Play", () => {
      this.playing = !this.playing;
      pressed();
    });
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(playing: boolean) {
    this.#playing = playing;
    this.element.title = playing ? "Pause" : "Play";
    this.element.ariaLabel = this.element.title;
    this.element.replaceChildren(symbol(playing ? "pause" : "play"));
  }
}
