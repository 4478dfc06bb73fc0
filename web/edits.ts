// Under `--serve`: notices when a file of the client is saved.

import { fetchRevision } from "./site.ts";

const PAUSE_MS = 1000;
const PAUSE_AFTER_FAILURE_MS = 5000;

/** Never ends. `connected` is told after each try whether the server answered. */
export async function followEdits(edited: () => Promise<void>, connected: (yes: boolean) => void): Promise<never> {
  // A server that was started again counts from the start, so after a failure any revision is a change.
  let known: number | "none" | "lost" = "none";
  for (;;) {
    try {
      if (known === "none" || !document.hidden) {
        const revision = await fetchRevision();
        if (known !== "none" && revision !== known) await edited();
        known = revision;
      }
    } catch {
      known = "lost";
    }
    connected(known !== "lost");
    await new Promise((resume) => setTimeout(resume, known === "lost" ? PAUSE_AFTER_FAILURE_MS : PAUSE_MS));
  }
}
