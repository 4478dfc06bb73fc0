// Under `--serve`: what `check` found.

import { addressOf } from "../address.ts";
import { element, fill, link } from "../dom.ts";
import { type Finding, loadFindings } from "../site.ts";
import { counted, kindLabel, reasonOf } from "../words.ts";
import { notice, section } from "./layout.ts";

const MOST_ON_AN_ENTRY = 100;

export function severityBadge(severity: string, text = kindLabel(severity)): HTMLElement {
  return element("span", severity === "error" ? "badge error" : "badge", text);
}

function row({ code, severity, file, line, message, remedy }: Finding): HTMLElement {
  const place = file !== "" && link(addressOf("file", file), "", line ? `${file}, line ${line}` : file);
  return element(
    "li",
    {},
    element("div", {}, severityBadge(severity), place, element("code", {}, code)),
    element("p", {}, message),
    remedy && element("p", "remedy", remedy),
  );
}

export function findingList(findings: Finding[]): HTMLElement {
  return element("ul", "findings", ...findings.map(row));
}

/** Says in `place` that the check runs, which can take a while, and calls `show` when it is done. */
export function whenChecked(place: HTMLElement, show: (findings: Finding[]) => void): void {
  fill(place, element("p", "faint", "Checking the client…"));
  loadFindings().then(show, (error) => fill(place, notice("The check failed", reasonOf(error))));
}

/** The findings in a file, or below a folder. */
export function findingsOf(id: string): HTMLElement {
  const place = element("div");
  whenChecked(place, (all) => {
    const own = all.filter(({ file }) => file === id || file.startsWith(`${id}/`));
    if (own.length === 0) {
      fill(place, element("p", "faint", "The check found nothing wrong here."));
      return;
    }
    const more = link(addressOf("findings", "", { q: id }), "", `See all ${counted(own.length, "finding")}`);
    fill(place, findingList(own.slice(0, MOST_ON_AN_ENTRY)), own.length > MOST_ON_AN_ENTRY && more);
  });
  return section("Findings", null, place);
}
