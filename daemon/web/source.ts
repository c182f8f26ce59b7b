import type { Answer, Costs, Monitor, Saved, Trails, View } from "./types";

/** Where the figures come from: the daemon, or the file that the page is in. */
export interface Source {
  saved: Saved | null;
  monitors(): Promise<Monitor[]>;
  answer(monitor: string, view: View, point: string, costs: Partial<Costs>): Promise<Answer>;
  trails(monitor: string, segment: string): Promise<Trails>;
}

async function get<T>(path: string, parameters: Record<string, string | number> = {}): Promise<T> {
  // A reverse proxy may serve the page under a prefix, with or without a closing slash.
  const url = new URL(`${location.pathname.replace(/\/$/, "")}/api/v1/${path}`, location.origin);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  const response = await fetch(url);
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).error : await response.text());
}

const daemon: Source = {
  saved: null,
  monitors: async () => (await get<{ monitors: Monitor[] }>("overview")).monitors,
  answer: (monitor, { segment, basis, start, end }, point, costs) =>
    get("curve", { monitor, segment, basis, from: start, to: end, point, ...costs }),
  trails: (monitor, segment) => get("flagged", { monitor, segment }),
};

function file(saved: Saved): Source {
  return {
    saved,
    monitors: async () => saved.monitors,
    answer: async (_monitor, view, point) => {
      const found = saved.answers.find(
        (a) =>
          a.segment === view.segment &&
          a.window === view.window &&
          a.basis === view.basis &&
          (a.point ?? "") === point,
      );
      if (!found) throw new Error("This view was left out, to keep the file small.");
      return found;
    },
    trails: async (_monitor, segment) => saved.trails[segment] ?? {},
  };
}

export function openSource(embedded: string): Source {
  const saved: Saved | null = JSON.parse(embedded);
  return saved ? file(saved) : daemon;
}
