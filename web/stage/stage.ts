// The 3D view. Only this folder uses three.js, and it is loaded when a view first needs it. A browser allows few
// WebGL contexts, so there is one stage, which each view borrows.

import { type Box3, Matrix4, Scene, Vector3, WebGLRenderer } from "three";
import type { Look } from "../looks.ts";
import { type Clip, locate } from "../site.ts";
import { OrbitCamera } from "./camera.ts";
import { loadModel, type Model, unload } from "./models.ts";
import { Puppet } from "./puppet.ts";
import { cameraLights, Shadow, skyLight } from "./scenery.ts";

const MOST_PIXELS_PER_POINT = 2;
const WEAPON_TILT = -0.6;

/** Turns a weapon, which lies as it would in a hand, so that its length goes up and its broad side faces us. */
function uprightTurn(bounds: Box3): Matrix4 {
  const size = bounds.getSize(new Vector3());
  const centre = bounds.getCenter(new Vector3());
  const [, wide = 0, long = 1] = [0, 1, 2].sort((a, b) => size.getComponent(a) - size.getComponent(b));
  // The grip is at the origin, and goes down.
  const up = new Vector3().setComponent(long, centre.getComponent(long) < 0 ? -1 : 1);
  const right = new Vector3().setComponent(wide, 1);
  const turn = new Matrix4().makeBasis(right, up, right.clone().cross(up)).transpose();
  return turn.premultiply(new Matrix4().makeRotationZ(WEAPON_TILT));
}

export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly camera: OrbitCamera;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #shadow = new Shadow();
  /** What is shown or on its way, so that a change of one piece loads only that piece. */
  readonly #models = new Map<string, Promise<Model>>();
  #puppet: Puppet | null = null;
  #subject = "";
  #clip: Clip | undefined;
  #seconds = 0;
  #playing = false;
  #lastFrameMs: number | null = null;
  #frameRequested = false;
  /** Set while a view has the stage. */
  #advanced: ((fraction: number) => void) | null = null;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.canvas = canvas;
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel = "3D view. Arrow keys turn it, or move it with Shift. Plus and minus zoom. Home resets.";
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.setClearColor(0, 0);
    this.camera = new OrbitCamera(canvas, () => this.#redraw());
    this.camera.lens.add(...cameraLights());
    this.#scene.add(this.camera.lens, skyLight(), this.#shadow);
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.#redraw());
  }

  /** Whether there is anything to see. Nothing changes if the call is `outdated` by the time that all is loaded. */
  async show(look: Look, clip: Clip | undefined, outdated: () => boolean): Promise<boolean> {
    const used = new Set<string>();
    const [body, motion, ...worn] = await Promise.all([
      this.#load(look.body.model, look.framing, used),
      clip && this.#load(clip.file, "clip", used),
      ...look.worn.map((piece) => this.#load(piece.model, piece.hand ?? "worn", used)),
    ]);
    if (outdated()) return false;
    this.#unloadAllBut(used);

    body.shine.value = look.body.shine;
    const pieces = worn.map((model, place) => {
      model.shine.value = look.worn[place]?.shine ?? 0;
      return { model: model.file.scene, hand: look.worn[place]?.hand };
    });
    const animation = motion?.file.animations[0];
    const puppet = new Puppet(body.file.scene, pieces, animation && { skeleton: motion.file.scene, animation });
    this.#puppet?.root.removeFromParent();
    this.#puppet = puppet;
    this.#scene.add(puppet.root);
    if (clip?.file !== this.#clip?.file) this.#seconds = 0;
    this.#clip = clip;
    return this.#arrange(puppet, look);
  }

  /** Draws, until `close`. `advanced` is told how far the clip has played, from 0 to 1. */
  open(advanced: (fraction: number) => void): void {
    this.#advanced = advanced;
    this.#resize();
  }

  close(): void {
    this.#advanced = null;
  }

  play(playing: boolean): void {
    this.#playing = playing;
    this.#lastFrameMs = null;
    this.#redraw();
  }

  seek(fraction: number): void {
    // At the very end a clip starts again.
    this.#seconds = Math.min(fraction, 0.9999) * (this.#puppet?.duration ?? 0);
    this.#redraw();
  }

  /** A file that serves twice, as a dagger does, is loaded once for each `use`. */
  #load(file: string, use: string, used: Set<string>): Promise<Model> {
    const key = `${use} ${locate(file)}`;
    used.add(key);
    const model = this.#models.get(key) ?? loadModel(file);
    this.#models.set(key, model);
    model.catch(() => this.#models.delete(key));
    return model;
  }

  #unloadAllBut(used: Set<string>): void {
    for (const [key, model] of this.#models) {
      if (used.has(key)) continue;
      this.#models.delete(key);
      model.then(unload, () => {});
    }
  }

  /** Places the subject and its shadow, and the camera if the subject is another. False if it has no mesh. */
  #arrange(puppet: Puppet, { subject, framing }: Look): boolean {
    puppet.pose(0);
    if (framing === "weapon") {
      puppet.root.applyMatrix4(uprightTurn(puppet.bounds(true)));
      puppet.pose(0);
    }
    const bounds = puppet.bounds(framing !== "map");
    if (bounds.isEmpty()) return false;
    this.#shadow.visible = framing === "figure";
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#shadow.placeBelow(bounds);
      this.camera.frame(bounds, framing);
    }
    return true;
  }

  /** Resizing clears the canvas, so it is drawn at once. */
  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT));
    this.camera.setAspect(width / height);
    this.#draw();
  }

  /** Frames are drawn only while something moves. */
  #redraw(): void {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame((nowMs) => {
      this.#frameRequested = false;
      const duration = this.#puppet?.duration ?? 0;
      if (this.#advanced && this.#playing && duration > 0) {
        this.#seconds = (this.#seconds + (nowMs - (this.#lastFrameMs ?? nowMs)) / 1000) % duration;
        this.#lastFrameMs = nowMs;
        this.#redraw();
      }
      this.#draw();
    });
  }

  #draw(): void {
    if (!this.#advanced || !this.#puppet) return;
    this.#puppet.pose(this.#seconds);
    this.#renderer.render(this.#scene, this.camera.lens);
    this.#advanced(this.#seconds / (this.#puppet.duration || 1));
  }
}

let stage: Stage | null = null;

/** Null if the browser has no WebGL 2. */
export function theStage(): Stage | null {
  if (stage) return stage;
  const canvas = document.createElement("canvas");
  // The picture is kept, so that the browser's "Save image" works.
  const context = canvas.getContext("webgl2", { alpha: true, antialias: true, preserveDrawingBuffer: true });
  stage = context && new Stage(canvas, context);
  return stage;
}
