// Under `--serve`: all that `check` found.

import { chosen, remember } from "../address.ts";
import { element, fill } from "../dom.ts";
import { dropDown, searchField } from "../parts/controls.ts";
import { findingList, whenChecked } from "../parts/findings.ts";
import { nothingFound, notice, paged } from "../parts/layout.ts";
import { fold, search } from "../search.ts";
import type { Finding } from "../site.ts";
import type { Page, Visit } from "../view.ts";
import { counted } from "../words.ts";

const PAGE_SIZE = 100;

const SEVERITIES = [
  { value: "", label: "Any" },
  { value: "error", label: "Errors" },
  { value: "warning", label: "Warnings" },
];

export function findingsView({ catalogue, signal }: Visit): Page | null {
  if (!catalogue.live) return null;
  const count = element("p", { className: "faint", role: "status" });
  const results = element("div", "results");
  let all: (Finding & { text: string })[] | null = null;

  function update(): void {
    if (!all || signal.aborted) return;
    const wanted = chosen("severity");
    const found = search(all, chosen("q")).filter(({ severity }) => wanted === "" || severity === wanted);
    const { rows, pager } = paged(found, PAGE_SIZE);
    count.textContent = counted(found.length, "finding");
    if (all.length === 0) fill(results, notice("All is well", "The check found nothing wrong in this client."));
    else fill(results, found.length > 0 ? findingList(rows) : nothingFound(), pager);
  }
  whenChecked(results, (findings) => {
    all = findings.map((finding) => ({ ...finding, text: fold(`${finding.file} ${finding.code} ${finding.message}`) }));
    update();
  });

  const choose = (name: string) => (value: string) => {
    remember({ [name]: value, page: null });
    update();
  };
  const field = searchField("Filter by file, code or words", chosen("q"), choose("q")).box;
  const toolbar = element(
    "div",
    "toolbar",
    field,
    dropDown("Severity", SEVERITIES, chosen("severity"), choose("severity")),
  );
  const title = "Findings";
  const heading = element("header", "heading", element("h1", {}, title), count);
  return { title, body: [heading, element("div", "listing", toolbar, results)] };
}
