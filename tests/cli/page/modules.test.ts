// The page's own modules, in Node, against what the program says.

import assert from "node:assert/strict";
import { registerHooks } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { readCatalogue } from "../../../web/catalogue.ts";
import { dressedLook, type Outfit, slotOf } from "../../../web/looks.ts";
import { fold, search } from "../../../web/search.ts";
import { forgetAnswers, loadIndex, loadItem } from "../../../web/site.ts";
import { corpus, granary, sampleClient, serve } from "./sites.ts";

// What a browser and the bundler would provide. No texture is looked at here.
const packages = pathToFileURL(`${process.env["NODE_PATH"]}/`).href;
registerHooks({
  resolve: (name, context, next) =>
    next(name, name.startsWith("three") ? { ...context, parentURL: packages } : context),
});
Object.assign(globalThis, { self: globalThis, createImageBitmap: async () => ({}) });
const { Group } = await import("three");
const { loadModel } = await import("../../../web/stage/models.ts");
const { Puppet } = await import("../../../web/stage/puppet.ts");

const fetchAddress = fetch;

/** The page's modules then fetch their files from that client's site. */
async function openSite(client: string[]): Promise<void> {
  const site = await serve(...client, "--no-pictures");
  forgetAnswers();
  globalThis.fetch = (name) => fetchAddress(site + String(name));
}

const SECONDS = 0.31;
const TOLERANCE_CM = 0.3;

interface Scene {
  race: string;
  items: number[];
  clip: string;
}

/** The corners of the box around the figure, in the game's axes and centimetres. */
async function boundsOnThePage({ race, items, clip }: Scene): Promise<number[]> {
  const outfit: Outfit = {};
  for (const item of await Promise.all(items.map(loadItem))) outfit[slotOf(item) ?? assert.fail(item.name)] = item;
  const wearer = (await loadIndex()).races.find(({ name }) => name === race) ?? assert.fail(race);
  const look = (await dressedLook(wearer, outfit)) ?? assert.fail(race);
  const motion = (await loadModel(look.clips.find(({ name }) => name === clip)?.file ?? assert.fail(clip))).file;
  const sceneOf = async (model: string) => (await loadModel(model)).file.scene;
  const worn = await Promise.all(look.worn.map(async ({ model, hand }) => ({ model: await sceneOf(model), hand })));
  const animation = motion.animations[0] ?? assert.fail(clip);
  const puppet = new Puppet(await sceneOf(look.body.model), worn, { skeleton: motion.scene, animation });
  puppet.pose(SECONDS);
  const { min, max } = puppet.bounds(true);
  return [min.x, -max.z, min.y, max.x, -min.z, max.y].map((metres) => metres * 100);
}

async function expectPosesOfTheProgram(client: string[], scenes: Scene[]): Promise<void> {
  await openSite(client);
  for (const scene of scenes) {
    const [first, ...others] = scene.items;
    const outfit = [`item:${first}`, "--race", scene.race, ...others.flatMap((vnum) => ["--wear", `${vnum}`])];
    const pose = granary("pose", ...outfit, "--root", ...client, "--motion", scene.clip, `--time=${SECONDS}`, "--json");
    const { min, max } = (JSON.parse(pose) as { bounds: { min: number[]; max: number[] } }).bounds;
    const exact = [...min, ...max];
    const shown = await boundsOnThePage(scene);
    const error = Math.max(...exact.map((side, place) => Math.abs(side - (shown[place] ?? NaN))));
    assert.ok(error < TOLERANCE_CM, JSON.stringify({ scene, exact, shown }));
  }
}

test("the sample's dressed player fills the box that `pose` gives", () =>
  expectPosesOfTheProgram(
    [sampleClient()],
    [{ race: "warrior_m", items: [11209, 45001, 19, 85001], clip: "general/wait" }],
  ));

test("so do real players, with a sword, two daggers and a bow", { skip: !corpus }, () =>
  expectPosesOfTheProgram(corpus || [], [
    { race: "warrior_m", items: [11299, 73001, 19], clip: "onehand_sword/combo_01" },
    { race: "assassin_w", items: [1009], clip: "dualhand_sword/wait" },
    { race: "assassin_w", items: [2009], clip: "bow/wait" },
  ]),
);

test("a body without the hand's bone leaves the weapon off", () => {
  const [body, held, dropped] = [new Group(), new Group(), new Group()];
  body.userData["name"] = "right";
  const puppet = new Puppet(body, [
    { model: held, hand: "right" },
    { model: dropped, hand: "left" },
  ]);
  assert.deepEqual(
    puppet.root.children.map(({ id }) => id),
    [body.id, held.id],
  );
});

test("the search finds the items that `find` does", async () => {
  const client = sampleClient();
  await openSite([client]);
  const { items } = readCatalogue(await loadIndex());
  for (const query of ["smock", "+3 SMOCK", "creme", "27001"]) {
    const wanted = JSON.parse(granary("find", query, "--root", client, "--json")) as { items: { vnum: number }[] };
    const numbers = (found: { vnum: number }[]) => new Set(found.map(({ vnum }) => vnum));
    assert.ok(wanted.items.length > 0, query);
    assert.deepEqual(numbers(search(items, query)), numbers(wanted.items), query);
  }
});

test("the search ignores accents in any alphabet, and puts the best first", () => {
  const names = ["Uzun Kılıç", "Miecz Pełni", "Großschwert", "Ёж", "장검", "Long sword", "Sword", "Lot 19"];
  const entries = names.map((name, place) => ({ name, text: fold(name), vnum: [190, 19][place] ?? place }));
  const found = (query: string) => search(entries, query).map(({ name }) => name);
  for (const [place, query] of ["KILIC", "pelni", "gross", "еж", "검"].entries())
    assert.deepEqual(found(query), [names[place]]);
  assert.deepEqual(found("sword"), ["Sword", "Long sword"]);
  assert.deepEqual(found("19"), ["Miecz Pełni", "Lot 19", "Uzun Kılıç"]);
  assert.deepEqual(found("00019"), ["Miecz Pełni", "Uzun Kılıç"]);
});
