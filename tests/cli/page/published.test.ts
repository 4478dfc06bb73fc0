// Sites that were written from the sample, on a plain web server.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { visit } from "./reader.ts";
import { host, newFolder, only, publish, sampleClient } from "./sites.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const client = sampleClient();
const sample = await host(publish(client, ...only("item:*", "mob:*", "farm", "**/smoke.mse")));

visit("the search finds names and numbers, and Back returns to it", sample, async (reader) => {
  await reader.open();
  await reader.loadPictures();
  await reader.search("11213");
  assert.equal((await reader.cardNames()).length, 1);
  await reader.search("+7 PITCH");
  assert.deepEqual(await reader.cardNames(), ["Pitchfork+7"]);
  await reader.search("no such thing");
  assert.ok(await reader.find("heading", "Nothing was found").isVisible());
  await reader.search("pitchfork");
  assert.deepEqual(await reader.cardNames(), ["Pitchfork"]);
  assert.deepEqual(
    reader.requests.filter((name) => /stage-|\.glb/.test(name)),
    [],
  );

  await reader.click("link", /^Pitchfork/);
  assert.equal(reader.address, "#/item/10");
  assert.ok(reader.requests.some((name) => name.includes("stage-")));
  await reader.look();
  await reader.goBack();
  assert.equal(await reader.find("searchbox", "Search by name or number").inputValue(), "pitchfork");
  assert.deepEqual(await reader.cardNames(), ["Pitchfork"]);
  await reader.goBack();
  assert.equal(reader.address, "");
});

visit("an item opens by its address, and shows on a class at any level", sample, async (reader) => {
  await reader.open("#/item/11200");
  const { before, after } = await reader.seeChange(() => reader.click("radio", "+9"));
  assert.ok(after.brightness > before.brightness + 1, "the last level shines");
  assert.match((await reader.heading()) ?? "", /\+9$/);
  assert.equal(reader.address, "#/item/11209");

  await reader.open("#/item/19");
  await reader.seeChange(() => reader.click("radio", "Warrior (male)"));
  await reader.click("link", "Try it in the dressing room");
  assert.equal(reader.address, "#/dress?class=warrior_m&weapon=19");
});

visit("a monster plays its clips, and turns by keyboard and mouse", sample, async (reader) => {
  const { keyboard, mouse } = reader.page;
  await reader.open("#/mobs");
  await reader.press("/");
  await keyboard.type("101");
  await reader.press("Enter");
  await reader.press("Enter");
  assert.equal(reader.address, "#/mob/101");
  // Past the links to the list and to the kind, to the 3D view.
  for (let presses = 0; presses < 3; ++presses) await keyboard.press("Tab");
  const { before } = await reader.seeChange(() => keyboard.press("ArrowLeft"));
  const zoom = await reader.seeChange(() => keyboard.press("+"));
  assert.ok(zoom.after.cover > zoom.before.cover);
  await reader.seeChange(async () => {
    await mouse.move(300, 350);
    await mouse.down();
    await mouse.move(400, 360);
    await mouse.up();
  });
  await reader.press("Home");
  assert.ok(Math.abs((await reader.look()).cover - before.cover) < 1e-4);

  await reader.seeChange(() => reader.choose("Clip", "run"));
  assert.equal(reader.address, "#/mob/101?clip=run");
  await reader.seeChange(() => reader.find("slider", "Time in clip").fill("50"));
  await reader.playClip();
});

visit("the dressing room joins armour, hair, weapon and sash, and its address holds them", sample, async (reader) => {
  await reader.open("#/dress");
  for (const slot of ["Armour", "Hair", "Weapon", "Sash"]) {
    await reader.click("radio", slot);
    await reader.seeChange(() => reader.page.locator(".rack input").last().click());
  }
  const outfit = new URLSearchParams(reader.address.split("?")[1]);
  const numbers = ["armour", "hair", "weapon", "sash"].map((slot) => outfit.get(slot));
  assert.deepEqual(numbers, ["11210", "45001", "10", "85001"]);

  await reader.click("link", /^More about/);
  await reader.goBack();
  const { before, after } = await reader.seeChange(() => reader.click("radio", "None"));
  assert.ok(after.cover < before.cover, "the wings are gone");
});

visit("an effect moves, and a map opens in 3D when asked", sample, async (reader) => {
  await reader.open("#/effects");
  await reader.click("link", /^smoke/);
  await reader.click("button", "Play");
  await reader.loadPictures();
  const movie = await reader.page.locator(".movie").getAttribute("src");
  assert.ok((await (await fetch(sample + movie)).text()).includes("acTL"), "it is an animated PNG");

  await reader.click("link", "Maps");
  await reader.click("link", /^farm/);
  await reader.loadPictures();
  assert.deepEqual(
    reader.requests.filter((name) => name.endsWith(".glb")),
    [],
  );
  await reader.click("button", "Open in 3D");
  await reader.look();
});

visit("addresses that name nothing say so", sample, async (reader) => {
  await reader.open("#/dress?class=x&armour=19&weapon=x&slot=x&clip=x");
  await reader.look();
  for (const address of ["#/item/5", "#/mob/x", "#/map/%", "#/constructor", "#/browse", "#/findings"]) {
    await reader.open(address);
    assert.ok(await reader.find("heading", "Not in this catalogue").isVisible(), address);
  }
});

visit(
  "no view is wider than a phone",
  sample,
  async (reader) => {
    for (const address of [
      "",
      "#/items",
      "#/mobs",
      "#/search?q=o",
      "#/item/19",
      "#/dress?armour=11209",
      "#/map/farm",
    ]) {
      await reader.open(address);
      assert.equal(await reader.page.evaluate(() => document.documentElement.scrollWidth), 360, address);
    }
  },
  PHONE,
);

visit("a browser without WebGL shows the picture", sample, async (reader) => {
  await reader.page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await reader.open("#/mob/101");
  assert.match((await reader.page.locator(".status").textContent()) ?? "", /WebGL/);
  assert.ok(await reader.page.locator(".poster img").isVisible());
});

/** The items 100000 to 119999, as a server's text tables. Every other one is a fish. */
function siteOfManyItems(): Promise<string> {
  const numbers = Array.from({ length: 20_000 }, (_, place) => 100_000 + place);
  const row = (vnum: number) =>
    [vnum, "x", vnum % 2 ? "ITEM_FISH" : "ITEM_QUEST", 0, 1, ...Array(28).fill(0)].join("\t");
  const name = (vnum: number) => `${vnum}\t${vnum === 100_007 ? MARKUP : `Thing ${vnum.toString(36)}`}`;
  const tables = newFolder();
  fs.writeFileSync(`${tables}/item_proto.txt`, ["VNUM", ...numbers.map(row)].join("\n"));
  fs.writeFileSync(`${tables}/item_names.txt`, ["VNUM", ...numbers.map(name)].join("\n"));
  return host(publish(client, "--tables", tables, "--no-pictures", "--title", MARKUP, ...only("item:1?????")));
}

visit(
  "20,000 entries are searched with no request, and markup in a name stays text",
  siteOfManyItems,
  async (reader) => {
    await reader.open("#/items");
    const count = () => reader.page.getByRole("status").textContent();
    assert.equal(await count(), "20,000 entries");
    assert.equal((await reader.cardNames()).length, 60);
    await reader.page.locator(".card").last().focus();
    const scrolled = () => reader.page.evaluate(() => scrollY);
    const place = await scrolled();
    await reader.search("thing");
    assert.ok(place > 0 && (await scrolled()) === 0);
    await reader.goBack();
    assert.equal(await scrolled(), place);

    await reader.click("radio", /^Fish/);
    assert.equal(await count(), "10,000 entries");
    await reader.click("link", "167");
    assert.equal((await reader.cardNames()).at(-1), "Thing 2klb");
    await reader.search("2KLB", "Filter this list");
    assert.deepEqual(await reader.cardNames(), ["Thing 2klb"]);
    await reader.search(MARKUP);
    assert.deepEqual(await reader.cardNames(), [MARKUP]);
    assert.deepEqual(
      reader.requests.filter((name) => !name.startsWith("page/")),
      ["", "data/index.json"],
    );

    await reader.click("link", /#100007/);
    assert.equal(await reader.heading(), MARKUP);
    assert.equal(await reader.page.title(), MARKUP);
    assert.equal(await reader.page.locator(".brand").textContent(), MARKUP);
    assert.equal(await reader.page.locator("img[src=x]").count(), 0);
  },
);

function siteWithoutTables(): Promise<string> {
  const bare = sampleClient();
  for (const name of ["locale", "npclist.txt"]) fs.rmSync(`${bare}/${name}`, { recursive: true });
  return host(publish(bare, "--no-pictures", ...only("**/*.msm")));
}

visit("a client without tables lists its files, even with no pictures", siteWithoutTables, async (reader) => {
  await reader.open("#/files");
  await reader.click("link", /^keeper/);
  assert.equal(reader.address, "#/file/ymir%20work/pc/keeper/keeper.msm");
  await reader.seeChange(() => reader.choose("Shape", "1"));
  await reader.seeChange(() => reader.choose("Hair", "2"));
});
