// A real client. Its whole site takes minutes to write, so that is served, which makes only what is asked for.

import assert from "node:assert/strict";
import { visit } from "./reader.ts";
import { corpus, host, only, publish, serve } from "./sites.ts";

assert.ok(corpus);
const client = corpus;

const whole = await serve(...client);

visit("the first page takes under 1 MB, and a dressed warrior under 3 MB more", whole, async (reader) => {
  await reader.open();
  await reader.loadPictures();
  const first = await reader.bytesFetched();
  await reader.open("#/dress?class=warrior_m&armour=11299&hair=73001&weapon=19");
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

visit("a real item is found, and tried on another class with its weapon", whole, async (reader) => {
  await reader.open("#/search?q=FEKETEVAS+vert");
  await reader.click("link", /^Feketevas Vért.*#11290/);
  await reader.look();
  await reader.click("link", "Try it in the dressing room");
  await reader.seeChange(() => reader.choose("Class", "assassin_w"));
  await reader.click("radio", "Weapon");
  await reader.search("1009", "Filter by name or number");
  await reader.seeChange(() => reader.click("radio", "Tőr+9"));
  await reader.goBack();
  assert.equal(await reader.heading(), "Feketevas Vért+0");
});

const part = () => host(publish(...client, "--no-pictures", ...only("mob:20016")));
visit("a published monster opens by its address, and plays its clip", part, async (reader) => {
  await reader.open("#/mob/20016");
  assert.equal(await reader.heading(), "Kovács");
  await reader.playClip();
});
