// A camera that orbits its subject, by mouse, touch and keyboard.

import { type Box3, MathUtils, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";
import type { Look } from "../looks.ts";

const FIELD_OF_VIEW = 30;
const TURN_STEP = MathUtils.degToRad(15);
const PAN_STEP_PIXELS = 40;
const ZOOM_STEP = 0.85;

/** The first view: degrees, and how much wider than the subject the picture is. */
const FRAMINGS: Record<Look["framing"], { yaw: number; pitch: number; margin: number }> = {
  figure: { yaw: 15, pitch: 8, margin: 1.12 },
  weapon: { yaw: 20, pitch: 5, margin: 1.2 },
  map: { yaw: 0, pitch: 42, margin: 1.02 },
};

const ARROWS: Record<string, [right: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export class OrbitCamera {
  readonly lens = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #controls: OrbitControls;
  readonly #canvas: HTMLCanvasElement;
  #subject: { bounds: Box3; framing: Look["framing"] } | null = null;
  /** Whether the reader has moved it since it was last reset. */
  #moved = false;

  constructor(canvas: HTMLCanvasElement, changed: () => void) {
    this.#canvas = canvas;
    this.#controls = new OrbitControls(this.lens, canvas);
    this.#controls.addEventListener("change", () => {
      this.#moved = true;
      this.#fitDepth();
      changed();
    });
    canvas.addEventListener("keydown", (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.#press(event)) event.preventDefault();
    });
  }

  frame(bounds: Box3, framing: Look["framing"]): void {
    this.#subject = { bounds, framing };
    const isMap = framing === "map";
    this.#controls.screenSpacePanning = !isMap;
    this.#controls.zoomToCursor = isMap;
    this.#controls.maxPolarAngle = isMap ? Math.PI / 2 : Math.PI;
    // A figure fills most of a phone's screen, so a finger that goes up or down must still scroll the page.
    this.#canvas.style.touchAction = isMap ? "none" : "pan-y";
    this.reset();
  }

  reset(): void {
    if (!this.#subject) return;
    const { bounds, framing } = this.#subject;
    const { yaw, pitch, margin } = FRAMINGS[framing];
    const centre = bounds.getCenter(this.#controls.target);
    const back = new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(90 - pitch), MathUtils.degToRad(yaw));
    const distance = this.#distanceToSee(bounds, back, margin);
    this.lens.position.copy(centre).addScaledVector(back, distance);
    this.#controls.minDistance = distance / (framing === "map" ? 500 : 10);
    this.#controls.maxDistance = distance * 4;
    this.#controls.update();
    this.#fitDepth();
    this.#moved = false;
  }

  /** A factor below 1 comes closer. */
  zoom(factor: number): void {
    this.#controls.dollyIn(factor);
  }

  setAspect(aspect: number): void {
    this.lens.aspect = aspect;
    this.lens.updateProjectionMatrix();
    if (!this.#moved) this.reset();
  }

  /** From the centre of the box, along `back`, to where all its corners are in the picture. */
  #distanceToSee(bounds: Box3, back: Vector3, margin: number): number {
    const right = new Vector3().crossVectors(this.lens.up, back).normalize();
    const up = new Vector3().crossVectors(back, right);
    const slope = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / margin;
    const half = bounds.getSize(new Vector3()).divideScalar(2);
    let distance = 0.01;
    for (let bits = 0; bits < 8; ++bits) {
      const corner = new Vector3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1).multiply(half);
      const aside = Math.max(Math.abs(corner.dot(right)) / this.lens.aspect, Math.abs(corner.dot(up)));
      distance = Math.max(distance, corner.dot(back) + aside / slope);
    }
    return distance;
  }

  #fitDepth(): void {
    const distance = this.#controls.getDistance();
    this.lens.near = distance / 20;
    this.lens.far = distance + this.#controls.maxDistance;
    this.lens.updateProjectionMatrix();
  }

  /** Whether the key means something here. */
  #press({ key, shiftKey }: KeyboardEvent): boolean {
    const arrow = ARROWS[key];
    if (arrow && shiftKey) {
      this.#controls.pan(-arrow[0] * PAN_STEP_PIXELS, arrow[1] * PAN_STEP_PIXELS);
    } else if (arrow) {
      this.#controls.rotateLeft(arrow[0] * TURN_STEP);
      this.#controls.rotateUp(arrow[1] * TURN_STEP);
    } else if (key === "+" || key === "=") {
      this.zoom(ZOOM_STEP);
    } else if (key === "-") {
      this.zoom(1 / ZOOM_STEP);
    } else if (key === "Home") {
      this.reset();
    } else {
      return false;
    }
    return true;
  }
}
