import { byId, fill, make } from "./dom";
import { age, percent, time } from "./format";
import { Plot, type Series } from "./plot";
import type { Selection } from "./state";
import { subjectOf } from "./summary";
import type { Change, Monitor, Trail } from "./types";

// What happened over time: the flagged rate, alerts and changes, and the coming of labels.

const flagged = new Plot("flagged");
const delays = new Plot("delays");
const DAY = 86400;

function describe(change: Change): string {
  return `${[change.point, change.what].filter(Boolean).join(" ")}: from ${change.from ?? "none"} to ${change.to ?? "none"}`;
}

export function showFlagged(
  { monitor, segment, point }: Selection,
  trail: Trail | undefined,
): void {
  const [min, max] = [trail?.time[0], trail?.time.at(-1)];
  if (!trail || min === undefined || max === undefined) {
    const isVersion = segment.startsWith("version=");
    flagged.explain(
      !point
        ? "The monitor has no operating point."
        : isVersion
          ? "A version has no baseline of its own. Choose the segment all."
          : "It is drawn once five minutes of scores have been judged.",
    );
    return;
  }
  const column = (values: (number | null)[]) =>
    trail.time.map((x, i) => ({ x, y: values[i] ?? null }));
  const top =
    1.25 * Math.max(...trail.rate.map(Number), 1.5 * Math.max(...trail.expected.map(Number)), 1e-4);
  const end = max + 3600;
  const episodes = monitor.alerts.filter(
    (e) => e.segment === segment && (e.point ?? point) === point && (e.until ?? end) > min,
  );
  const shades = episodes.slice(-50).map(
    (e, i): Series => ({
      label: i === 0 ? "Alert" : "",
      points: [e.since, e.until ?? end].map((x) => ({ x, y: top })),
      color: "deployed",
      fill: "start",
    }),
  );
  const changes = monitor.changes.filter((c) => c.time >= min && (c.point ?? point) === point);
  const within = (x: number, from: number, to: number) => from < x + 3600 && to >= x;
  flagged.draw({
    caption: `The share that ${point} flagged in each hour, and the band beyond which an hour alone would alert`,
    x: {
      title: "UTC",
      min,
      max: end,
      step: end - min > 2 * DAY ? DAY : 3600,
      format: (x) => (x % DAY === 0 ? time(x).slice(5, 10) : time(x).slice(11)),
    },
    y: { title: "Flagged", format: percent, min: 0, max: Math.min(top, 1) },
    series: [
      {
        label: "Flagged",
        points: column(trail.rate),
        color: "curve",
        line: "solid",
        marker: trail.time.length < 3 ? "circle" : undefined,
      },
      { label: "Expected", points: column(trail.expected), color: "muted", line: "dashed" },
      { label: "Band", points: column(trail.upper), color: "muted", fill: "+1" },
      { points: column(trail.lower), color: "muted" },
      ...shades,
      {
        label: "Change",
        points: changes.map((c) => ({ x: Math.min(c.time, end), y: 0 })),
        color: "ink",
        marker: "rectRot",
      },
    ],
    targets: trail.time.map((x) => ({ x, y: 0 })),
    byX: true,
    describe: (i) => {
      const x = trail.time[i] as number;
      return [
        `${time(x)} UTC`,
        `Flagged ${percent(trail.rate[i])}; expected ${percent(trail.expected[i])}`,
        ...new Set(episodes.filter((e) => within(x, e.since, e.until ?? end)).map((e) => e.alert)),
        ...changes.filter((c) => within(x, c.time, c.time)).map((c) => describe(c).slice(0, 60)),
      ];
    },
  });
}

export function showDelays(monitor: Monitor): void {
  if (monitor.label_delays.length === 0) {
    delays.explain(
      monitor.missing_bases.find((m) => m.basis === "estimated")?.reason ??
        "No label has come yet.",
    );
    return;
  }
  const series = monitor.label_delays.map(
    (curve): Series => ({
      label: `${curve.class === "positive" ? "Fraud" : "Legitimate"}, ${curve.flagged ? "flagged" : "not flagged"}`,
      points: curve.age.map((x, i) => ({ x, y: curve.share[i] ?? null })),
      color: curve.class === "positive" ? "other" : "curve",
      line: curve.flagged ? "solid" : "dashed",
      marker: curve.flagged ? "circle" : "rect",
    }),
  );
  const targets = series.flatMap((s) => s.points);
  const max = Math.max(...targets.map((p) => p.x ?? 0));
  delays.draw({
    caption: "The share of labels that have come, by the event's age",
    x: {
      title: "Age",
      format: age,
      min: 0,
      max,
      step: max > 2 * DAY ? DAY * Math.ceil(max / DAY / 7) : max / 4,
    },
    y: {
      title: "Reported",
      format: percent,
      min: 0,
      max: Math.max(...targets.map((p) => p.y ?? 0), 1),
      step: 0.2,
    },
    series,
    targets,
    describe: (i) => [`${percent(targets[i]?.y)} by ${age(targets[i]?.x ?? 0)}`],
  });
}

export function showEvents(monitor: Monitor): void {
  const row = (when: string, ...what: (Node | string)[]) =>
    make(
      "div",
      { className: "event" },
      make("span", { className: "muted" }, when),
      make("span", {}, ...what),
    );
  const rows = [
    ...monitor.alerts.map((e) => ({
      at: e.since,
      row: row(
        `${time(e.since)} to ${e.until ? time(e.until).slice(5) : "now"}`,
        make("strong", {}, e.alert),
        `${subjectOf(e)}: ${e.summary}`,
      ),
    })),
    ...monitor.changes.map((c) => ({ at: c.time, row: row(time(c.time), describe(c)) })),
  ];
  rows.sort((a, b) => b.at - a.at);
  fill(
    byId("events"),
    ...(rows.length > 0
      ? rows.map((r) => r.row)
      : [make("p", { className: "muted" }, "No alert has fired, and nothing has changed.")]),
  );
}
