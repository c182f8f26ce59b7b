// The parts of the documents in docs/report.md that the page reads.

export type Interval = [number, number];

export interface Cut {
  threshold: number | null;
  tp: number;
  fp: number;
  tn: number;
  fn: number;
  flagged_per_day: number;
  cost: number | null;
}

export interface PointFigures {
  deployed: Cut & { precision_interval: Interval | null; recall_interval: Interval | null };
  optimal: { recommended: Cut | null };
  not_recommended: string | null;
  recommended_for: string | null;
  near_optimal: { lowest: number | null; highest: number | null } | null;
  held_out_saving: number | null;
  held_out_saving_ratio: number | null;
  held_out_on: "test_file" | "random_folds" | "later_days" | "previous_version" | null;
}

export interface Advice {
  action: "keep" | "change" | "unknown";
  threshold: number | null;
  reason: string;
  version: string | null;
  basis: string | null;
  window: string | null;
}

export interface Costs {
  cost_fp: number;
  cost_fn: number;
  cost_fn_per_amount: number;
}

export interface Answer {
  point: string | null;
  costs: Costs;
  positives: number;
  negatives: number;
  prevalence: number | null;
  roc_auc: number | null;
  roc_auc_interval: Interval | null;
  average_precision: number | null;
  unobserved_share?: number | null;
  label_completeness?: { positive: number | null; negative: number | null };
  prior_share?: number | null;
  biased?: boolean;
  /** What the intervals of a file assume. */
  note?: string;
  calibration: { reliability: { from: number; predicted: number | null; observed: number }[] };
  points: Record<string, PointFigures>;
  histogram: { logarithmic: boolean; from: number[]; positives: number[]; negatives: number[] };
  curve: {
    threshold: number[];
    tp: number[];
    fp: number[];
    flagged_per_day: number[];
    cost: (number | null)[];
  };
  /** What one more unit of each cost would add, at each threshold and then at none. */
  cost_slopes: Record<keyof Costs, number[]>;
  cost_of_flagging_nothing: number | null;
  has_amounts: boolean;
}

export interface View {
  segment: string;
  window: string;
  basis: string;
  start: number;
  end: number;
  events: number;
}

export interface Episode {
  alert: string;
  segment: string;
  point: string | null;
  since: number;
  until: number | null;
  summary: string;
}

export interface Change {
  time: number;
  what: string;
  point: string | null;
  from: string | number | null;
  to: string | number | null;
}

export interface Monitor {
  name: string;
  clock: number;
  caught_up: boolean;
  counts: { scores: number };
  points: Record<string, { threshold: number | null }>;
  advice: Record<string, Advice>;
  segments: string[];
  windows: string[];
  views: View[];
  missing_bases: { basis: string; reason: string; expected: number | null }[];
  alerts: Episode[];
  changes: Change[];
  versions: { version: string; points: Record<string, { matching_threshold: number | null }> }[];
  label_delays: { class: string; flagged: boolean; age: number[]; share: number[] }[];
}

/** One point's hours, in columns. */
export interface Trail {
  time: number[];
  rate: (number | null)[];
  expected: (number | null)[];
  lower: (number | null)[];
  upper: (number | null)[];
}
export type Trails = Record<string, Trail>;

/** What a saved report carries in place of a daemon. */
export interface Saved {
  title: string;
  warnings: string[];
  monitors: Monitor[];
  answers: (Answer & Partial<View>)[];
  trails: Record<string, Trails>;
}
