import manual from "../../docs/runbooks.md";
import { byId, make } from "./dom";

function paragraph(markdown: string): HTMLElement {
  const parts = markdown.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1").split(/(\*\*.*?\*\*|`.*?`)/s);
  const inline = (part: string, i: number) =>
    i % 2 === 0
      ? part
      : part.startsWith("`")
        ? make("code", {}, part.slice(1, -1))
        : make("strong", {}, part.slice(2, -2));
  return make("p", {}, ...parts.map(inline));
}

function openLinked(): void {
  const linked = document.getElementById(location.hash.slice(1));
  if (!(linked instanceof HTMLDetailsElement)) return;
  linked.open = true;
  linked.scrollIntoView();
}

/** The manual's runbooks, so that an alert or a dashboard can link to one at #runbook-NAME. */
export function showRunbooks(): void {
  if (byId("runbooks").hasChildNodes()) return;
  for (const section of manual.split(/^## /m).slice(1)) {
    const [heading = "", ...items] = section.split(/^- /m).map((text) => text.trim());
    const id = `runbook-${heading.toLowerCase().replaceAll(" ", "-")}`;
    byId("runbooks").append(
      make("details", { id }, make("summary", {}, heading), ...items.map(paragraph)),
    );
  }
  addEventListener("hashchange", openLinked);
  openLinked();
}
