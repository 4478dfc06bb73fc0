// One map, effect or other file of the client.

import { chosen, remember } from "../address.ts";
import type { FileEntry } from "../catalogue.ts";
import { type Child, element } from "../dom.ts";
import { figureLook, modelLook } from "../looks.ts";
import { dropDown } from "../parts/controls.ts";
import { findingsOf } from "../parts/findings.ts";
import { entryLayout, facts, trailToFolder, trailToKind } from "../parts/layout.ts";
import { movieShowcase, pictureShowcase, Showcase } from "../parts/showcase.ts";
import { symbol } from "../parts/symbols.ts";
import { type ClientFile, loadFigure, loadFile } from "../site.ts";
import type { View } from "../view.ts";
import { fileNameOf, folderOf, kindLabel, sizeLabel } from "../words.ts";

const SECTOR_METRES = 256;
const KIND_OF_LIST = { maps: "map", effects: "effect", files: null };

interface Exhibit {
  showcase: HTMLElement;
  controls?: Child[];
}

async function figureExhibit(figureFile: string, file: ClientFile, signal: AbortSignal): Promise<Exhibit> {
  const figure = await loadFigure(figureFile);
  if (file.clip && chosen("clip") === "" && !signal.aborted) remember({ clip: file.clip });
  const showcase = new Showcase(signal);
  const poster = { picture: file.picture, standIn: "model" } as const;
  const update = () => void showcase.show(figureLook(figureFile, chosen("shape"), chosen("hair")), poster);
  const variants = (label: string, name: string, models: Record<string, string>) => {
    const options = Object.keys(models).map((value) => ({ value, label: value }));
    if (options.length < 2) return null;
    return dropDown(label, options, chosen(name), (value) => {
      remember({ [name]: value });
      update();
    });
  };
  update();
  const controls = [variants("Shape", "shape", figure.shapes), variants("Hair", "hair", figure.hair)];
  return { showcase: showcase.element, controls };
}

/** A map's model is large, so it is fetched only when the reader asks. */
function mapExhibit(model: string, file: ClientFile, signal: AbortSignal): Exhibit {
  const poster = { picture: file.picture, standIn: "maps" } as const;
  const showcase = new Showcase(signal);
  const load = () => showcase.show(modelLook(model, "map"), poster);
  if (chosen("view") === "3d") {
    void load();
    return { showcase: showcase.element };
  }
  const open = element("button", "button over", symbol("model"), "Open in 3D");
  const flat = pictureShowcase(poster, open);
  open.onclick = async () => {
    remember({ view: "3d" });
    flat.replaceWith(showcase.element);
    await load();
    showcase.element.querySelector("canvas")?.focus({ preventScroll: true });
  };
  return { showcase: flat, controls: [element("p", "faint", "The 3D view of a map can be a large download.")] };
}

async function exhibitOf(file: ClientFile, kind: string | null, signal: AbortSignal): Promise<Exhibit> {
  if (file.figure) return figureExhibit(file.figure, file, signal);
  if (file.movie) return { showcase: movieShowcase(file.movie, file.picture, file.name ?? file.id) };
  if (file.model && kind === "map") return mapExhibit(file.model, file, signal);
  if (file.model) {
    const showcase = new Showcase(signal);
    void showcase.show(modelLook(file.model), { picture: file.picture, standIn: "model" });
    return { showcase: showcase.element };
  }
  if (file.picture) return { showcase: pictureShowcase({ picture: file.picture, standIn: "texture" }) };
  const reason = element(
    "p",
    "status",
    file.bytes === null && !kind ? "The client has no such file." : "There is no picture of this.",
  );
  return { showcase: pictureShowcase({ picture: null, standIn: "files" }, reason) };
}

export function fileView(list: FileEntry["list"]): View {
  return async ({ catalogue, address, signal }) => {
    const isBrowsed = catalogue.live && list === "files";
    const file = isBrowsed
      ? await loadFile(address.id)
      : catalogue[list].find((entry) => entry.file.id === address.id)?.file;
    if (!file) return null;
    const kind = file.kind ?? KIND_OF_LIST[list];
    const { showcase, controls = [] } = await exhibitOf(file, kind, signal);

    const title = file.name || fileNameOf(file.id);
    const table = facts({
      Kind: kind && kindLabel(kind),
      Sectors: file.sectors?.join(" × "),
      Area: file.sectors?.map((count) => `${count * SECTOR_METRES} m`).join(" × "),
      Size: typeof file.bytes === "number" && sizeLabel(file.bytes),
      [list === "maps" ? "Folder" : "File"]: element("code", {}, file.id),
    });
    const heading = [isBrowsed ? trailToFolder(folderOf(file.id)) : trailToKind(list), element("h1", {}, title)];
    const body = [entryLayout(heading, showcase, [table, ...controls]), catalogue.live && findingsOf(file.id)];
    return { title, section: isBrowsed ? "browse" : list, body };
  };
}
