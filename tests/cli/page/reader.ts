// A reader of a site, in a real Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { stopAtTheEnd } from "./sites.ts";

// Unlike `import`, `require` looks along NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core") as typeof import("playwright-core");

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  // SwiftShader gives WebGL with no GPU. The rest of the page is drawn much faster without it.
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-gpu-compositing"],
});
stopAtTheEnd(() => browser.close());

/** It only catches a hang. */
const PATIENCE_MS = 180_000;

/** What the 3D view shows. Its background and the shadow are not opaque, so opaque pixels are the model's. */
export interface Sight {
  /** The share of the view that the model covers. */
  cover: number;
  /** Of the model's pixels, from 0 to 255. */
  brightness: number;
  /** How many colours it has, at 4 bits a channel. */
  colours: number;
  /** Differs if any pixel does. */
  checksum: number;
}

function sightOf(view: HTMLCanvasElement): Sight {
  const paint = new OffscreenCanvas(view.width, view.height).getContext("2d", { willReadFrequently: true });
  paint?.drawImage(view, 0, 0);
  const pixels = new Uint32Array(paint?.getImageData(0, 0, view.width, view.height).data.buffer ?? new ArrayBuffer(0));
  const opaque = pixels.filter((pixel) => pixel >>> 24 === 255);
  return {
    cover: opaque.length / pixels.length,
    brightness: opaque.reduce((sum, pixel) => sum + ((pixel >> 8) & 255), 0) / opaque.length,
    colours: new Set(opaque.map((pixel) => pixel & 0xf0f0f0)).size,
    checksum: pixels.reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0),
  };
}

export class Reader {
  readonly page: Page;
  /** Errors in the console, dialogs, and requests that failed or left the site. */
  readonly problems: string[] = [];
  /** The site's files that were asked for. */
  readonly requests: string[] = [];
  readonly #site: string;
  readonly #sizes: Promise<number>[] = [];

  constructor(page: Page, site: string) {
    this.page = page;
    this.#site = site;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.problems.push(`uncaught: ${error.message}`));
    page.on("console", (message) => {
      if (message.type() === "error") this.problems.push(`console: ${message.text()}`);
    });
    page.on("dialog", (dialog) => {
      this.problems.push(`dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    page.on("request", (request) => {
      if (request.url().startsWith(site)) this.requests.push(request.url().slice(site.length));
      else if (!/^(blob|data):/.test(request.url())) this.problems.push(`left the site: ${request.url()}`);
    });
    page.on("requestfailed", (request) => {
      // A browser drops a picture that no longer shows.
      const isDropped = request.resourceType() === "image" && request.failure()?.errorText === "net::ERR_ABORTED";
      if (!isDropped) this.problems.push(`${request.failure()?.errorText}: ${request.url()}`);
    });
    page.on("response", (response) => {
      if (response.status() >= 400) this.problems.push(`${response.status()}: ${response.url()}`);
      this.#sizes.push(response.headerValue("Content-Length").then(Number, () => 0));
    });
  }

  /** Goes to an address such as `#/item/19`. Only the first call loads the page. */
  async open(address = ""): Promise<void> {
    await this.page.goto(this.#site + address);
    await this.settle();
  }

  /** Waits until nothing is loading, and what was loaded is drawn. */
  async settle(): Promise<void> {
    const twoFrames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    await this.page.evaluate(twoFrames);
    await this.page.waitForFunction(
      () => document.querySelector("main") && !document.querySelector("[aria-busy=true]"),
    );
    await this.page.evaluate(twoFrames);
  }

  /** Loads those below the screen too, and checks that there are some, and that each is a picture. */
  async loadPictures(): Promise<void> {
    const widths = await this.page.locator("main img").evaluateAll((images: HTMLImageElement[]) => {
      for (const image of images) image.loading = "eager";
      return Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth)));
    });
    assert.ok(widths.length > 0 && widths.every((width) => width > 0));
  }

  async bytesFetched(): Promise<number> {
    return (await Promise.all(this.#sizes)).reduce((sum, size) => sum + size, 0);
  }

  get address(): string {
    return this.page.url().slice(this.#site.length);
  }

  heading(): Promise<string | null> {
    return this.page.locator("main h1").textContent();
  }

  cardNames(): Promise<string[]> {
    return this.page.locator(".card strong").allTextContents();
  }

  find(role: Parameters<Page["getByRole"]>[0], name: string | RegExp): Locator {
    return this.page.getByRole(role, { name, exact: true }).first();
  }

  async click(role: Parameters<Page["getByRole"]>[0], name: string | RegExp): Promise<void> {
    await this.find(role, name).click();
    await this.settle();
  }

  async choose(label: string, value: string): Promise<void> {
    await this.find("combobox", label).selectOption(value);
    await this.settle();
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  async search(text: string, field = "Search by name or number"): Promise<void> {
    await this.find("searchbox", field).fill(text);
    await this.settle();
  }

  async goBack(): Promise<void> {
    await this.page.goBack();
    await this.settle();
  }

  /** Fails if the 3D view is blank. */
  async look(): Promise<Sight> {
    assert.equal(await this.page.locator(".status").textContent(), "");
    const sight = await this.page.locator("canvas").evaluate(sightOf);
    assert.ok(sight.cover > 0.003 && sight.cover < 0.9 && sight.colours > 10, JSON.stringify(sight));
    return sight;
  }

  /** Does something, which must change what the 3D view shows. */
  async seeChange(action: () => Promise<unknown>): Promise<{ before: Sight; after: Sight }> {
    const before = await this.look();
    await action();
    await this.settle();
    const after = await this.look();
    assert.notEqual(after.checksum, before.checksum, `nothing changed by ${action}`);
    return { before, after };
  }

  /** Presses Play, sees the figure move, and pauses. */
  async playClip(): Promise<void> {
    const still = await this.look();
    const deadline = Date.now() + PATIENCE_MS;
    await this.find("button", "Play").click();
    while ((await this.look()).checksum === still.checksum) assert.ok(Date.now() < deadline, "the figure never moved");
    await this.click("button", "Pause");
  }
}

/** A test with a reader of its own. It also fails if the reader meets any problem. */
export function visit(
  name: string,
  site: string | (() => Promise<string>),
  body: (reader: Reader) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    // With reduced motion clips start paused, so pictures can be compared, and nothing is drawn in vain.
    const context = await browser.newContext({
      viewport: { width: 1100, height: 640 },
      deviceScaleFactor: 0.7,
      reducedMotion: "reduce",
      ...options,
    });
    const reader = new Reader(await context.newPage(), typeof site === "string" ? site : await site());
    try {
      await body(reader);
      assert.deepEqual(reader.problems, []);
    } finally {
      await context.close();
    }
  });
}
