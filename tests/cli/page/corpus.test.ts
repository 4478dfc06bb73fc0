// A real client. Its whole site takes minutes to write, so that is served, which makes only what is asked for.

import assert from "node:assert/strict";
import { visit } from "./reader.ts";
import { corpus, host, only, publish, serve } from "./sites.ts";

assert.ok(corpus);
const client = corpus;

const whole = () => serve(...client);
visit("the first page takes under 1 MB, and a dressed warrior under 3 MB more", whole, async (reader) => {
  await reader.open();
  await reader.loadPictures();
  const first = await reader.bytesFetched();
  await reader.page.evaluate(() => (location.hash = "#/dress?class=warrior_m&armour=11299&hair=73001&weapon=19"));
  await reader.settle();
  await reader.look();
  await reader.loadPictures();
  const warrior = (await reader.bytesFetched()) - first;
  console.log(`first page: ${first} bytes; dressed warrior: ${warrior} bytes more`);
  assert.ok(first > 100_000 && first < 1_000_000);
  assert.ok(warrior > 500_000 && warrior < 3_000_000);
  assert.equal(reader.requests.filter((name) => name.startsWith("clips/")).length, 1);
  assert.equal(await reader.find("combobox", "Clip").inputValue(), "onehand_sword/wait");

  await reader.choose("Clip", "onehand_sword/combo_01");
  await reader.playClip();
});

const part = () => host(publish(...client, "--no-pictures", ...only("item:1129?", "item:100?", "mob:20016")));
visit("a published part is searched, shown and dressed", part, async (reader) => {
  await reader.open("#/mob/20016");
  await reader.playClip();
  await reader.search("FEKETEVAS vert");
  assert.deepEqual(await reader.cardNames(), ["Feketevas Vért"]);
  await reader.click("link", /^Feketevas/);
  await reader.look();
  await reader.click("link", "Try it in the dressing room");
  await reader.seeChange(() => reader.choose("Class", "assassin_w"));
  await reader.click("radio", "Weapon");
  await reader.seeChange(() => reader.page.locator(".rack input").last().click());
  await reader.goBack();
  assert.equal(await reader.heading(), "Feketevas Vért+0");
});
