// What an entry looks like: the 3D view with its controls, or else a picture.

import { chosen, remember } from "../address.ts";
import { type Child, element, fill } from "../dom.ts";
import type { Look } from "../looks.ts";
import { type Clip, locate } from "../site.ts";
import type { Stage } from "../stage/stage.ts";
import { fileNameOf, folderOf, reasonOf } from "../words.ts";
import { thumbnail } from "./cards.ts";
import { PlayButton, symbolButton } from "./controls.ts";
import type { SymbolName } from "./symbols.ts";

const REST_POSE = "rest";
const SLIDER_STEPS = 200;
const ZOOM_STEP = 0.75;

/** What shows when there is no 3D view. */
export interface Poster {
  picture: string | null | undefined;
  standIn: SymbolName;
  /** Icons are enlarged, pixel by pixel. */
  isIcon?: boolean;
}

function posterOf({ picture, standIn, isIcon }: Poster): HTMLElement {
  return element("div", isIcon ? "poster icon" : "poster", thumbnail(picture, standIn));
}

export function pictureShowcase(poster: Poster, ...more: Child[]): HTMLElement {
  return element("div", "showcase", element("div", `screen ${poster.standIn}`, posterOf(poster), ...more));
}

export function movieShowcase(movie: string, still: string | null | undefined, name: string): HTMLElement {
  const image = element("img", { className: "movie", alt: name });
  const update = () => (image.src = locate(button.playing ? movie : (still ?? movie)));
  const button: PlayButton = new PlayButton(update);
  update();
  return element("div", "showcase", element("div", "screen effects", image, element("div", "tools", button.element)));
}

/** The clips by their folders. */
function clipOptions(clips: Clip[]): HTMLElement[] {
  const loose: HTMLElement[] = [new Option("Rest pose", REST_POSE)];
  const folders = new Map<string, HTMLElement>();
  for (const { name } of clips) {
    const label = folderOf(name);
    const option = new Option(fileNameOf(name).replaceAll("_", " "), name);
    if (label !== "" && !folders.has(label)) folders.set(label, element("optgroup", { label }));
    if (label === "") loose.push(option);
    else folders.get(label)?.append(option);
  }
  return [...loose, ...folders.values()];
}

/** The clip is the address's choice `clip`, or else the look's idle one. */
export class Showcase {
  readonly element = element("div", "showcase");
  readonly #screen = element("div", "screen");
  readonly #status = element("p", { className: "status", role: "status" });
  readonly #play = new PlayButton(() => this.#stage?.play(this.#play.playing));
  readonly #clips = element("select", { ariaLabel: "Clip" });
  readonly #slider = element("input", { type: "range", max: `${SLIDER_STEPS}`, value: "0", ariaLabel: "Time in clip" });
  readonly #player = element("div", { className: "player", hidden: true });
  readonly #signal: AbortSignal;
  #stage: Stage | null = null;
  #look: Look | null = null;
  #poster: Poster = { picture: null, standIn: "model" };
  /** Counts the calls of `show`, so that a slow one does not overwrite a later one. */
  #turn = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    this.#player.append(this.#play.element, this.#clips, this.#slider);
    this.element.append(this.#screen, this.#player);
    this.#screen.append(this.#status);
    this.#clips.onchange = () => {
      remember({ clip: this.#clips.value });
      void this.show(this.#look, this.#poster);
    };
    this.#slider.oninput = () => {
      this.#play.playing = false;
      this.#stage?.play(false);
      this.#stage?.seek(this.#slider.valueAsNumber / SLIDER_STEPS);
    };
    signal.addEventListener("abort", () => this.#leaveStage());
  }

  /** With no look, or one that cannot be drawn, the poster shows. */
  async show(wanted: Look | null | Promise<Look | null>, poster: Poster): Promise<void> {
    const turn = ++this.#turn;
    const outdated = () => turn !== this.#turn || this.#signal.aborted;
    this.#poster = poster;
    this.element.ariaBusy = "true";
    this.#status.textContent = "Loading…";
    try {
      const look = await wanted;
      const stage = look && (await import("../stage/stage.ts")).theStage();
      if (outdated()) return;
      this.#look = look;
      const drawn = look && stage && (await stage.show(look, this.#chooseClip(look), outdated));
      if (outdated()) return;
      if (drawn) this.#showStage(stage, look);
      else if (look && !stage) this.#showPoster("This browser cannot draw in 3D: it has no WebGL 2.");
      else this.#showPoster(poster.isIcon && !look ? "" : "There is no model to show.");
    } catch (error) {
      if (outdated()) return;
      this.#showPoster(`The model could not be loaded. ${reasonOf(error)}`);
    }
    this.element.ariaBusy = "false";
  }

  #chooseClip({ clips, idle }: Look): Clip | undefined {
    const named = (name: string | null) => clips.find((clip) => clip.name === name);
    const clip = chosen("clip") === REST_POSE ? undefined : (named(chosen("clip")) ?? named(idle));
    fill(this.#clips, ...clipOptions(clips));
    this.#clips.value = clip?.name ?? REST_POSE;
    this.#slider.disabled = !clip;
    return clip;
  }

  #showStage(stage: Stage, look: Look): void {
    this.#status.textContent = "";
    this.#player.hidden = look.clips.length === 0;
    if (!this.#stage) {
      const tools = element(
        "div",
        "tools",
        symbolButton("closer", "Zoom in", () => stage.camera.zoom(ZOOM_STEP)),
        symbolButton("farther", "Zoom out", () => stage.camera.zoom(1 / ZOOM_STEP)),
        symbolButton("reset", "Reset the view", () => stage.camera.reset()),
      );
      fill(this.#screen, stage.canvas, tools, this.#status);
      this.#stage = stage;
    }
    stage.open((fraction) => (this.#slider.valueAsNumber = fraction * SLIDER_STEPS));
    stage.play(this.#play.playing);
  }

  #showPoster(reason: string): void {
    this.#leaveStage();
    this.#status.textContent = reason;
    this.#player.hidden = true;
    fill(this.#screen, posterOf(this.#poster), this.#status);
  }

  #leaveStage(): void {
    this.#stage?.close();
    this.#stage = null;
  }
}
