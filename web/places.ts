// Keeps the reader's place: how far a view was scrolled, and which control had the focus.

interface Place {
  scroll: number;
  /** Among the view's controls; -1 for none. */
  focus: number;
}

/** By the key that a step of the browser's history holds as its state. */
const places = new Map<unknown, Place>();
let shownStep: unknown;

history.scrollRestoration = "manual";

function controlsOf(main: HTMLElement): HTMLElement[] {
  return [...main.querySelectorAll<HTMLElement>("a, button, input, select")];
}

function placeIn(main: HTMLElement): Place {
  return { scroll: scrollY, focus: controlsOf(main).indexOf(document.activeElement as HTMLElement) };
}

/** Call it when the address has changed, and the view has not yet. */
export function leavePlace(main: HTMLElement): void {
  places.set(shownStep, placeIn(main));
  shownStep = undefined;
}

/** Goes to where this step of the history was left, or to the top. Without `main` the focus stays. */
export function returnToPlace(main: HTMLElement | null): void {
  if (history.state === null) history.replaceState(Math.random(), "");
  shownStep = history.state;
  const place = places.get(shownStep);
  if (main) (controlsOf(main)[place?.focus ?? -1] ?? main).focus({ preventScroll: true });
  scrollTo(0, place?.scroll ?? 0);
}

/** Gives a function that comes back here, after the view is drawn again. */
export function keepPlace(main: HTMLElement): () => void {
  const place = placeIn(main);
  return () => {
    controlsOf(main)[place.focus]?.focus({ preventScroll: true });
    scrollTo(0, place.scroll);
  };
}
