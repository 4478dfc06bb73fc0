// Small line drawings, on a grid of 24 by 24.

const PATHS = {
  items: "M20 4v4L10 18l-4-4L16 4zM4.5 12.5l7 7M8 16l-4 4",
  mobs: "M5 3c0 3 1 4.5 3 5M19 3c0 3-1 4.5-3 5M6 13a6 6 0 0 1 12 0v2l-3 2v4H9v-4l-3-2zM9.5 13l1 .5M14.5 13l-1 .5M12 18v3",
  maps: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  effects: "M10 5l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v5M16.5 5.5h5",
  files: "M6 3h8l5 5v13H6zM14 3v5h5",
  model: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  texture: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  folder: "M3 6h6l2 2h10v11H3z",
  dress: "M8 4L3 8l3 3 2-1v10h8V10l2 1 3-3-5-4c-1 3-7 3-8 0z",
  hair: "M5 20c1-3-1-6 0-10a7.2 7.2 0 0 1 14 0c1 4-1 7 0 10M8 11c3 0 5-2 6-4l2 4v3a4 4 0 0 1-8 0z",
  sash: "M12 9C10 6 6 5 2 5c0 7 4 12 10 13 6-1 10-6 10-13-4 0-8 1-10 4zM12 9v9",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 0 0-13 0zM15.5 15.5L20 20",
  play: "M8 5l11 7-11 7z",
  pause: "M8.5 5v14M15.5 5v14",
  closer: "M5 12h14M12 5v14",
  farther: "M5 12h14",
  reset: "M5 12a7 7 0 1 0 2.5-5.4L5 9M5 4v5h5",
  none: "M6 6l12 12M18 6L6 18",
};

export type SymbolName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

export function symbol(name: SymbolName): SVGElement {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.classList.add("symbol");
  drawing.ariaHidden = "true";
  drawing.append(path);
  return drawing;
}
