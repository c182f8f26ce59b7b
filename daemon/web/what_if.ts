import { type Cuts, precision, recall } from "./cuts";
import { byId, fill, make } from "./dom";
import { count, percent, score } from "./format";
import { COSTS, choose } from "./state";
import type { Cut } from "./types";

function show(id: string, value: number | null): HTMLInputElement {
  const input = byId<HTMLInputElement>(id);
  if (input !== document.activeElement) input.value = value === null ? "" : String(value);
  return input;
}

function figures(cut: Cut, deployed: Cut | undefined, perDay: boolean): Node[] {
  const rows: [string, string, (c: Cut) => number | null, (value: number | null) => string][] = [
    ["precision", "Precision", precision, percent],
    ["recall", "Recall", recall, percent],
    ["flags", perDay ? "Flags a day" : "Flagged", (c) => c.flagged_per_day, count],
    ["total-cost", "Cost", (c) => c.cost, count],
  ];
  return rows.flatMap(([id, name, of, format]) => {
    const [now, before] = [of(cut), deployed && of(deployed)];
    const change =
      now !== null && before && Math.abs(now / before - 1) > 5e-4 ? now / before - 1 : 0;
    const text =
      change === 0
        ? ""
        : `${change > 0 ? "+" : "−"}${percent(Math.abs(Number(change.toPrecision(2))))}`;
    return [
      make("dt", {}, name),
      make("dd", { id }, format(now)),
      make("dd", { className: "muted", title: "Against the deployed threshold" }, text),
    ];
  });
}

/** The controls for the threshold and the costs, and what they lead to. */
export function showWhatIf(
  cuts: Cuts,
  cut: Cut,
  perDay: boolean,
  redraw: () => void,
  reprice: () => void,
): void {
  const pick = (threshold: number | null) => {
    choose("threshold", threshold);
    redraw();
  };
  const slider = byId<HTMLInputElement>("slider");
  const last = cuts.all.length - 1;
  slider.max = String(last);
  slider.value = String(
    last -
      cuts.all.findLastIndex(
        (c) => (c.threshold as number) >= (cut.threshold ?? Number.POSITIVE_INFINITY),
      ),
  );
  slider.ariaValueText = score(cut.threshold);
  slider.oninput = () => pick(cuts.all[last - slider.valueAsNumber]?.threshold ?? null);

  const threshold = show("threshold", cut.threshold);
  threshold.oninput = () => pick(threshold.value === "" ? null : threshold.valueAsNumber);
  for (const name of COSTS) {
    const input = show(name, cuts.costs[name]);
    input.disabled = !cuts.figures || (name === "cost_fn_per_amount" && !cuts.answer.has_amounts);
    input.oninput = () => {
      if (!input.validity.valid) return;
      choose(name, input.value === "" ? null : input.valueAsNumber);
      reprice();
    };
  }
  const recommended = cuts.recommended?.threshold ?? null;
  Object.assign(byId<HTMLButtonElement>("try-recommended"), {
    disabled: recommended === null,
    onclick: () => pick(recommended),
  });
  byId("reset").onclick = () => {
    for (const name of ["threshold", ...COSTS]) choose(name, null);
    reprice();
  };

  for (const cell of ["tp", "fp", "tn", "fn"] as const) byId(cell).textContent = count(cut[cell]);
  fill(byId("figures"), ...figures(cut, cuts.deployed, perDay));
}
