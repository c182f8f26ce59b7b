import { type Cuts, fpr, precision, recall } from "./cuts";
import { byId } from "./dom";
import { compact, count, decimal, percent, score } from "./format";
import { type Axis, type Drawing, Plot, type Series, type XY } from "./plot";
import { chosen } from "./state";
import type { Cut } from "./types";

const plots = {
  roc: new Plot("roc"),
  precisionRecall: new Plot("precision-recall"),
  cost: new Plot("cost"),
  scores: new Plot("scores"),
  reliability: new Plot("reliability"),
};

interface Scene {
  cuts: Cuts;
  tried: Cut | undefined;
  pick: (threshold: number) => void;
}

function share(title: string): Axis {
  return { title, format: percent, min: 0, max: 1, step: 0.2 };
}

function dashed(label: string, points: XY[]): Series {
  return { label, points, color: "muted", line: "dashed" };
}

function decadeBelow(value: number): number {
  return 10 ** Math.floor(Math.log10(value));
}

function marks({ cuts, tried }: Scene, place: (cut: Cut) => XY): Series[] {
  const at = (cut: Cut | undefined) => (cut ? [place(cut)] : []);
  // The figures of one version's recommendation do not lie on the curves of all versions' events.
  const threshold = cuts.recommended?.threshold;
  const recommended =
    cuts.figures?.recommended_for && threshold != null ? cuts.at(threshold) : cuts.recommended;
  return [
    { label: "Deployed", points: at(cuts.deployed), color: "deployed", marker: "rect" },
    {
      label: cuts.repriced ? "Cheapest" : "Recommended",
      points: at(recommended),
      color: "recommended",
      marker: "triangle",
    },
    { label: "Tried", points: at(tried), color: "ink", marker: "circle", hollow: true },
  ];
}

/** What all plots of cuts share: their marks, their tooltip, and dragging the threshold. */
function alongCuts(
  scene: Scene,
  place: (cut: Cut) => XY,
  series: (points: XY[]) => Series[],
): Omit<Drawing, "caption" | "x" | "y"> {
  const all = scene.cuts.all;
  const targets = all.map(place);
  return {
    series: [...series(targets), ...marks(scene, place)],
    targets,
    describe: (index) => {
      const cut = all[index] as Cut;
      return [
        `Threshold ${score(cut.threshold)}`,
        `TPR ${percent(recall(cut))}`,
        `FPR ${percent(fpr(cut))}`,
        `Precision ${percent(precision(cut))}`,
        ...(cut.cost === null ? [] : [`Cost ${count(cut.cost)}`]),
      ];
    },
    pick: (index) => scene.pick(all[index]?.threshold as number),
  };
}

function scoreAxis({ answer }: Cuts, title: string): Axis {
  const { from, logarithmic } = answer.histogram;
  return { title, format: compact, log: logarithmic, min: from[0], max: from.at(-1) };
}

function roc(scene: Scene): Drawing {
  const { answer } = scene.cuts;
  const log = chosen("log") === null ? (answer.prevalence ?? 1) < 0.005 : chosen("log") === "1";
  byId<HTMLInputElement>("log").checked = log;
  const min = log ? Math.min(Math.max(decadeBelow(1 / answer.negatives), 1e-5), 0.01) : 0;
  const chance = Array.from({ length: 41 }, (_, i) => (log ? min ** (1 - i / 40) : i / 40));
  const interval = answer.roc_auc_interval?.map(decimal).join(" to ");
  return {
    caption: `AUC ${decimal(answer.roc_auc)}${interval ? ` (${interval})` : ""}`,
    x: { ...share("False-positive rate"), log, min },
    y: share("True-positive rate"),
    ...alongCuts(
      scene,
      (cut) => ({ x: Math.max(fpr(cut) ?? 0, min), y: recall(cut) }),
      (points) => [
        { points: [{ x: min, y: 0 }, ...points], color: "curve", line: "solid", fill: "start" },
        dashed(
          "Chance",
          chance.map((x) => ({ x, y: x })),
        ),
      ],
    ),
  };
}

function precisionRecall(scene: Scene): Drawing {
  const { average_precision, prevalence } = scene.cuts.answer;
  return {
    caption: `Average precision ${decimal(average_precision)}; prevalence ${percent(prevalence)}`,
    x: share("Recall"),
    y: share("Precision"),
    ...alongCuts(
      scene,
      (cut) => ({ x: recall(cut), y: precision(cut) }),
      (points) => [
        { points, color: "curve", line: "solid" },
        dashed(
          "Prevalence",
          [0, 1].map((x) => ({ x, y: prevalence })),
        ),
      ],
    ),
  };
}

function cost(scene: Scene): Drawing {
  const { cuts, tried } = scene;
  const least = cuts.all.reduce(
    (low, cut) => Math.min(low, cut.cost ?? low),
    Number.POSITIVE_INFINITY,
  );
  const marked = Math.max(cuts.deployed?.cost ?? 0, tried?.cost ?? 0);
  const most = cuts.all.reduce((high, cut) => Math.max(high, cut.cost ?? 0), 0);
  return {
    caption: "The total, with the other points as deployed",
    x: scoreAxis(cuts, "Threshold"),
    // Flagging everything can cost so much that the minimum would look flat.
    y: {
      title: "Cost",
      format: compact,
      min: 0,
      max: 1.05 * Math.min(Math.max(3 * least, 1.3 * marked) || most, most) || 1,
    },
    byX: true,
    ...alongCuts(
      scene,
      (cut) => ({ x: cut.threshold, y: cut.cost }),
      (points) => [{ points, color: "curve", line: "solid" }],
    ),
  };
}

function scores(scene: Scene): Drawing {
  const { answer } = scene.cuts;
  const { from, positives, negatives } = answer.histogram;
  const shares = (weights: number[], total: number) =>
    from.map((x, i) => ({
      x,
      y: total > 0 ? (weights[Math.min(i, weights.length - 1)] ?? 0) / total : null,
    }));
  return {
    caption: `${count(answer.positives)} frauds and ${count(answer.negatives)} legitimate events`,
    x: scoreAxis(scene.cuts, "Score"),
    y: { title: "Share of the class", format: percent, min: 0 },
    byX: true,
    ...alongCuts(
      scene,
      (cut) => ({ x: cut.threshold, y: 0 }),
      () => [
        {
          label: "Legitimate",
          points: shares(negatives, answer.negatives),
          color: "curve",
          line: "steps",
        },
        {
          label: "Fraud",
          points: shares(positives, answer.positives),
          color: "other",
          line: "steps",
          fill: "start",
        },
      ],
    ),
  };
}

function reliability(scene: Scene): Drawing {
  const { histogram, calibration } = scene.cuts.answer;
  const bands = calibration.reliability;
  const claimed = bands.every((band) => band.predicted !== null);
  const targets = bands.map((band) => ({ x: band.predicted ?? band.from, y: band.observed }));
  const log = claimed && histogram.logarithmic;
  const min = log
    ? decadeBelow(Math.min(...targets.filter((p) => p.y > 0).flatMap((p) => [p.x || 1, p.y]), 0.01))
    : 0;
  const probabilities = claimed && bands.every((band) => band.from >= 0 && band.from <= 1);
  const onAxis = (threshold: number) =>
    claimed && !probabilities ? 1 / (1 + Math.exp(-threshold)) : threshold;
  return {
    caption: claimed
      ? "On the diagonal, scores are true probabilities"
      : "Raw scores claim no probability",
    x: claimed ? { ...share("Predicted"), log, min } : scoreAxis(scene.cuts, "Score"),
    y: { ...share("Observed fraud"), log, min },
    series: [
      { points: targets, color: "curve", line: "solid", marker: "circle" },
      dashed("Calibrated", claimed ? [min, 1].map((x) => ({ x, y: x })) : []),
      ...marks(scene, (cut) => ({
        x: cut.threshold === null ? null : onAxis(cut.threshold),
        y: min,
      })),
    ],
    targets,
    describe: (i) => [
      `Scores from ${score(bands[i]?.from ?? 0)}`,
      `Predicted ${percent(bands[i]?.predicted)}`,
      `Observed ${percent(bands[i]?.observed)}`,
    ],
  };
}

export function showCurves(scene: Scene): void {
  const { answer, all } = scene.cuts;
  const lacking =
    answer.positives === 0
      ? "No fraud has been reported in this view."
      : answer.negatives === 0
        ? "No event in this view is known to be legitimate."
        : "";
  for (const [plot, drawing] of [
    [plots.roc, roc],
    [plots.precisionRecall, precisionRecall],
    [plots.reliability, reliability],
  ] as const) {
    if (lacking) plot.explain(`${lacking} This needs both classes.`);
    else plot.draw(drawing(scene));
  }
  if (all[0]?.cost == null)
    plots.cost.explain(
      "There are no costs. Give the point some in the config, or type them above.",
    );
  else plots.cost.draw(cost(scene));
  plots.scores.draw(scores(scene));
}
