// The sample under `--serve`.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { type Reader, visit } from "./reader.ts";
import { sampleClient, serve } from "./sites.ts";

const client = sampleClient();
const donkey = `${client}/ymir work/npc/donkey`;
const oddName = "<img src=x onerror=alert(1)> #1?.gr2";
fs.writeFileSync(`${donkey}/${oddName}`, "not a model");
const site = await serve(client);

/** Saves a change, and waits until the page has drawn itself again. */
async function edit(reader: Reader, change: () => void): Promise<void> {
  const heading = await reader.page.locator("main h1").elementHandle();
  change();
  await reader.page.waitForFunction((old) => !old?.isConnected, heading);
  await reader.settle();
}

visit("the folders lead to each file, with its findings", site, async (reader) => {
  await reader.open("#/browse");
  for (const name of [/^ymir work/, /^npc/, /^donkey/]) await reader.click("link", name);
  await reader.click("link", /^run\.msa/);
  assert.equal(await reader.find("combobox", "Clip").inputValue(), "run");
  await reader.playClip();
  await reader.page.getByText("The check found nothing wrong here.").waitFor();
  await reader.goBack();

  await reader.click("link", /^<img src=x.*1 warning/);
  assert.equal(await reader.page.locator(".facts code").textContent(), `ymir work/npc/donkey/${oddName}`);
  assert.equal(await reader.page.locator(".status").textContent(), "There is no model to show.");
  assert.equal(await reader.page.locator(".findings code").textContent(), "gr2-not-granny");

  await reader.click("link", "Findings");
  await reader.choose("Severity", "warning");
  assert.deepEqual(await reader.page.locator(".findings a").allTextContents(), [`ymir work/npc/donkey/${oddName}`]);
  await reader.choose("Severity", "error");
  assert.equal(await reader.page.locator(".findings li").count(), 0);
  await reader.click("link", "Folders");
  await reader.search("donkey dds", "Find a file below this folder");
  await reader.click("link", /donkey\.dds/);
  await reader.loadPictures();
});

visit("a saved edit shows, and the camera stays", site, async (reader) => {
  await reader.open("#/mob/101");
  await reader.seeChange(() => reader.click("button", "Zoom out"));
  const paint = () => fs.copyFileSync(`${client}/ymir work/zone/farm/red_planks.dds`, `${donkey}/donkey.dds`);
  const { before, after } = await reader.seeChange(() => edit(reader, paint));
  assert.equal(after.cover, before.cover);

  await reader.open("#/file/ymir%20work/npc/donkey/donkey.gr2");
  await reader.look();
  await edit(reader, () => fs.rmSync(`${donkey}/donkey.gr2`));
  assert.equal(await reader.page.locator(".status").textContent(), "The client has no such file.");
});
