import { COSTS } from "./state";
import type { Answer, Costs, Cut, PointFigures } from "./types";

export function precision(cut: Cut): number | null {
  return cut.tp + cut.fp > 0 ? cut.tp / (cut.tp + cut.fp) : null;
}

export function recall(cut: Cut): number | null {
  return cut.tp + cut.fn > 0 ? cut.tp / (cut.tp + cut.fn) : null;
}

export function fpr(cut: Cut): number | null {
  return cut.fp + cut.tn > 0 ? cut.fp / (cut.fp + cut.tn) : null;
}

/** An answer's cuts, priced at the reader's costs. */
export class Cuts {
  /** By descending threshold. */
  readonly all: Cut[];
  readonly figures: PointFigures | undefined;
  readonly costs: Costs;
  /** Whether the answer was worked out for other costs, as it always is in a saved report. */
  readonly repriced: boolean;
  readonly deployed: Cut | undefined;
  readonly recommended: Cut | undefined;
  private readonly nothing: Cut;

  constructor(
    readonly answer: Answer,
    costs: Partial<Costs>,
  ) {
    this.costs = { ...answer.costs, ...costs };
    this.repriced = COSTS.some((name) => this.costs[name] !== answer.costs[name]);
    this.figures = answer.points[answer.point ?? ""];
    const { curve } = answer;
    const cutAt = (threshold: number | null, i: number): Cut => {
      const [tp = 0, fp = 0, given = answer.cost_of_flagging_nothing] = [
        curve.tp[i],
        curve.fp[i],
        curve.cost[i],
      ];
      const more = COSTS.reduce(
        (sum, name) =>
          sum + (this.costs[name] - answer.costs[name]) * (answer.cost_slopes[name][i] ?? 0),
        0,
      );
      return {
        threshold,
        tp,
        fp,
        fn: Math.max(answer.positives - tp, 0),
        tn: Math.max(answer.negatives - fp, 0),
        flagged_per_day: curve.flagged_per_day[i] ?? 0,
        cost: given === null && !this.repriced ? null : (given ?? 0) + more,
      };
    };
    this.all = curve.threshold.map(cutAt);
    this.nothing = cutAt(null, this.all.length);
    const running = this.figures?.deployed;
    this.deployed =
      running && this.repriced
        ? { ...running, cost: running.threshold === null ? null : this.at(running.threshold).cost }
        : running;
    const advised = this.figures?.optimal.recommended ?? undefined;
    // Other costs do not mend too few events, or untrusted ones.
    const trusted = advised || answer.cost_of_flagging_nothing === null;
    this.recommended = this.repriced && trusted ? this.cheapest() : advised;
  }

  at(threshold: number): Cut {
    return {
      ...(this.all.findLast((cut) => (cut.threshold as number) >= threshold) ?? this.nothing),
      threshold,
    };
  }

  private cheapest(): Cut {
    return this.all.reduce(
      (best, cut) => ((best.cost ?? 0) <= (cut.cost ?? 0) ? best : cut),
      this.nothing,
    );
  }
}
