import type { Costs, Monitor, View } from "./types";

// All that the reader has chosen lives in the URL, so that a link shows the same.
const parameters = new URLSearchParams(location.search);
let pendingWrite: number | undefined;

export const COSTS = ["cost_fp", "cost_fn", "cost_fn_per_amount"] as const;
export const BASES = ["estimated", "observed", "mature"];

export function chosen(name: string): string | null {
  return parameters.get(name);
}

export function chosenNumber(name: string): number | null {
  const value = Number.parseFloat(parameters.get(name) ?? "");
  return Number.isFinite(value) ? value : null;
}

export function choose(name: string, value: string | number | null): void {
  if (value === null) parameters.delete(name);
  else parameters.set(name, String(value));
  // Browsers limit how often this may be done, and a drag would pass that.
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(() => history.replaceState(null, "", `?${parameters}`), 100);
}

export function chosenCosts(): Partial<Costs> {
  return Object.fromEntries(
    COSTS.map((name) => [name, chosenNumber(name)]).filter(
      ([, cost]) => typeof cost === "number" && cost >= 0,
    ),
  );
}

export interface Selection {
  monitor: Monitor;
  segment: string;
  window: string;
  basis: string;
  point: string;
  view: View | undefined;
}

/** The choices, with a default for each that is missing or no longer there. */
export function select(monitors: Monitor[]): Selection {
  const among = (name: string, values: string[], otherwise = values[0] ?? "") =>
    values.find((value) => value === chosen(name)) ?? otherwise;
  const monitor = monitors.find((m) => m.name === chosen("monitor")) ?? (monitors[0] as Monitor);
  const segment = among("segment", monitor.segments, "all");
  const window = among("window", monitor.windows, monitor.windows.at(-1));
  const views = monitor.views.filter((v) => v.segment === segment && v.window === window);
  const best = BASES.find((basis) => views.some((v) => v.basis === basis && v.events > 0));
  const basis = among("basis", BASES, best ?? views[0]?.basis);
  const point = among("point", Object.keys(monitor.points));
  return { monitor, segment, window, basis, point, view: views.find((v) => v.basis === basis) };
}
