import { type Cuts, precision, recall } from "./cuts";
import { byId, fill, make } from "./dom";
import { count, percent, score, time } from "./format";
import { chosenCosts, type Selection } from "./state";
import type { Advice, Episode, Interval, Monitor } from "./types";

// The first screen: is anything wrong, which threshold runs, and which should.

function banner(kind: string, title: string, ...lines: (Node | string)[]): HTMLElement {
  return make("div", { className: `card ${kind}` }, make("h2", {}, title), ...lines);
}

export function subjectOf(episode: Episode): string {
  const where = [episode.point, episode.segment === "all" ? null : episode.segment].filter(Boolean);
  return where.length > 0 ? ` (${where.join(", ")})` : "";
}

function alarm(episode: Episode, monitor: Monitor): HTMLElement {
  const version = monitor.versions.find((v) => `version=${v.version}` === episode.segment);
  const matching = version?.points[episode.point ?? ""]?.matching_threshold;
  // Once the advice has a threshold of its own, another beside it would only confuse.
  const advised = monitor.advice[episode.point ?? ""];
  const overruled =
    advised?.version === version?.version &&
    advised?.action !== "unknown" &&
    advised?.threshold !== matching;
  const fix =
    matching == null || overruled
      ? ""
      : make(
          "strong",
          {},
          ` At a threshold of ${score(matching)} it would flag as many as before.`,
        );
  const link = make("a", { href: `#runbook-${episode.alert}` }, episode.alert);
  return make("p", { className: "alarm" }, link, `${subjectOf(episode)}: ${episode.summary}`, fix);
}

export function showStatus(
  monitor: Monitor | undefined,
  warnings: string[],
  failure: string,
): void {
  const banners: HTMLElement[] = [];
  if (failure) banners.push(banner("wrong", "These figures are not current", failure));
  if (warnings.length > 0)
    banners.push(
      banner("unsure", "Read this first", ...warnings.map((text) => make("p", {}, text))),
    );
  const firing = monitor?.alerts.filter((episode) => episode.until === null) ?? [];
  if (monitor && firing.length > 0) {
    // Those for all traffic matter most, and many segments may fire with them.
    const isSegment = (e: Episode) => Number(e.segment !== "all" && e.alert !== "threshold_stale");
    const first = firing.sort((a, b) => isSegment(a) - isSegment(b)).slice(0, 4);
    const more =
      firing.length > first.length
        ? make(
            "p",
            { className: "alarm" },
            make("a", { href: "#events" }, `${firing.length - first.length} more`),
          )
        : "";
    banners.push(
      banner(
        "wrong",
        `⚠ ${firing.length} ${firing.length > 1 ? "alerts are" : "alert is"} firing`,
        ...first.map((e) => alarm(e, monitor)),
        more,
      ),
    );
  }
  if (monitor && !monitor.caught_up) {
    banners.push(
      banner("unsure", "Not up to date", "A topic has a backlog, or Kafka cannot be reached."),
    );
  } else if (monitor?.counts.scores === 0) {
    banners.push(
      banner(
        "unsure",
        "No score has come yet",
        "Check the topic and its fields with cutoffd check --sample 100.",
      ),
    );
  } else if (monitor && firing.length === 0 && !failure) {
    banners.push(banner("fine", "✓ No alert is firing"));
  }
  fill(byId("status"), ...banners);
}

function tile(id: string, title: string, value: string, note: string): HTMLElement {
  return make(
    "div",
    { id, className: "card" },
    make("h2", {}, title),
    make("p", { className: "big" }, value),
    make("p", { className: "muted" }, note),
  );
}

function within(interval: Interval | null | undefined, otherwise: string): string {
  return interval ? `95% interval ${interval.map(percent).join(" to ")}` : otherwise;
}

function headline({ action, threshold, reason, basis, window }: Advice): HTMLElement {
  const value = threshold === null ? "flag nothing" : score(threshold);
  const titles = { keep: `Keep ${value}`, change: `Change to ${value}`, unknown: "Not known" };
  const source = basis ? ` This goes by all traffic in the ${basis} ${window} window.` : "";
  return tile("advice", "Advice", titles[action], reason.replaceAll("`", "") + source);
}

const HELD_OUT = {
  test_file: "the test file",
  random_folds: "held-out events",
  later_days: "later days",
  previous_version: "the previous version's events",
};

function recommendation(
  cuts: Cuts | undefined,
  span: string,
  advised: number | null,
): HTMLElement[] {
  const { recommended, figures } = cuts ?? {};
  if (!cuts || !recommended) {
    return [
      tile(
        "recommended",
        "Recommended",
        "–",
        figures?.not_recommended ?? "There are no figures to go by.",
      ),
    ];
  }
  if (cuts.repriced) {
    return [
      tile(
        "recommended",
        "Cheapest at your costs",
        score(recommended.threshold),
        "On these very events, and without the limits.",
      ),
    ];
  }
  const range = figures?.near_optimal;
  const near =
    range && range.lowest !== range.highest
      ? `Near-optimal: ${score(range.lowest)} ${range.highest === null ? "and up" : `to ${score(range.highest)}`}`
      : "";
  const saving = figures?.held_out_saving ?? null;
  const heldOut = HELD_OUT[figures?.held_out_on ?? "random_folds"];
  const version = figures?.recommended_for ? `For version ${figures.recommended_for}. ` : "";
  const note =
    saving === null
      ? "There are too few events to measure it."
      : saving <= 0
        ? `The threshold that runs cost no more on ${heldOut}.`
        : `${percent(figures?.held_out_saving_ratio)} of the cost ${span}, on ${heldOut}`;
  return [
    tile(
      "recommended",
      "Recommended",
      recommended.threshold === null ? "flag nothing" : score(advised ?? recommended.threshold),
      version + near,
    ),
    tile(
      "saving",
      "Its saving here",
      saving !== null && saving <= 0 ? "nothing" : count(saving),
      note,
    ),
  ];
}

export function showTiles(cuts: Cuts | undefined, selection: Selection | undefined): void {
  const advice = selection?.monitor.advice[selection.point];
  fill(byId("headline"), ...(advice ? [headline(advice)] : []));
  // The view's figures may be seconds newer than the advice, but in its view the two are one.
  const advised =
    advice?.action === "change" &&
    selection?.segment === "all" &&
    selection.basis === advice.basis &&
    selection.window === advice.window &&
    Object.keys(chosenCosts()).length === 0
      ? advice.threshold
      : null;
  const point = selection ? selection.monitor.points[selection.point] : cuts?.deployed;
  if (!point) {
    fill(byId("tiles"));
    return;
  }
  const deployed = cuts?.figures?.deployed;
  const quality = deployed
    ? [
        tile(
          "deployed-precision",
          "Precision",
          percent(precision(deployed)),
          within(deployed.precision_interval, "No flagged event has a known outcome."),
        ),
        tile(
          "deployed-recall",
          "Recall",
          percent(recall(deployed)),
          within(deployed.recall_interval, "No fraud has been reported."),
        ),
      ]
    : [];

  fill(
    byId("tiles"),

    tile(
      "running",
      "Threshold that runs",
      point.threshold === null ? "varies" : score(point.threshold),
      selection?.point ?? "",
    ),
    ...recommendation(cuts, selection ? `in ${selection.window}` : "of the file", advised),
    ...quality,
  );
}

/** Why the selection has no curves. */
export function absence({ monitor, basis, view }: Selection): string {
  const missing = monitor.missing_bases.find((m) => m.basis === basis);
  if (missing)
    return `There are no ${basis} figures. ${missing.reason}${missing.expected ? ` The first come at ${time(missing.expected)} UTC.` : ""}`;
  return view?.events
    ? "No event in this window has a known outcome yet."
    : "No event was scored in this window.";
}

export function showNotes(
  cuts: Cuts | undefined,
  selection: Selection | undefined,
  why: string,
): void {
  const { view } = selection ?? {};
  const { label_completeness: known, prior_share, unobserved_share, biased } = cuts?.answer ?? {};
  const notes = [
    cuts?.answer.note,
    view &&
      cuts &&
      `${count(view.events)} events from ${time(view.start)} to ${time(view.end)} UTC.`,
    known?.positive != null &&
      `${percent(known.positive)} of their fraud labels have come${view?.basis === "estimated" ? "; the rest are estimated" : ""}.`,
    biased &&
      `So have ${percent(known?.negative)} of the others, which biases these figures: use the estimated basis.`,
    (prior_share ?? 0) >= 0.01 &&
      `${percent(prior_share)} of the estimate is assumed, not learned.`,
    unobserved_share &&
      `${percent(unobserved_share)} were blocked with no holdout, and are left out.`,
  ].filter(Boolean);
  fill(
    byId("notes"),
    why ? make("p", { className: "card why" }, why.replaceAll("`", "")) : notes.join(" "),
  );
}
