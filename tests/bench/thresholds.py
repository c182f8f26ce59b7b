"""The true regret of the recommended threshold, beside that of the plain cheapest cut."""

import argparse
import tempfile
from pathlib import Path

from harness.regret import Model

MODELS = {
    "Calibrated": Model(),
    "Odds off by 3": Model(score="odds x3"),
    "Raw, linear": Model(score="raw"),
    "Raw, skewed": Model(score="raw skewed"),
    "Raw, 0 to 1,000": Model(score="raw 0-1000"),
    "Per-amount costs": Model(per_amount=True),
    "Weak model, costs 1:8": Model(frauds=((1, 1.3, 1),), prevalence=0.06, cost_ratio=8),
    "Costs 2:1": Model(cost_ratio=0.5),
    "Wide frauds": Model(frauds=((1, 2.4, 1.5),)),
    "30% of frauds unseen": Model(frauds=((0.7, 3.6, 1), (0.3, 0.2, 1))),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench thresholds", description=__doc__)
    parser.add_argument("--trials", type=int, default=40, help="at 500 positives; a fifth at 5,000")
    parser.add_argument("--seed", type=int, default=5)
    options = parser.parse_args()

    print("| Model | Positives | Cheapest cut | `evaluate` | `replay` |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        for name, model in MODELS.items():
            for positives, trials in (500, options.trials), (5000, max(options.trials // 5, 1)):
                mean = model.mean_regrets(
                    Path(folder), positives, trials, options.seed, ("evaluate", "replay")
                )
                print(
                    f"| {name} | {positives:,} | {mean['evaluate', 'empirical']:.2%} "
                    f"| {mean['evaluate', 'recommended']:.2%} "
                    f"| {mean['replay', 'recommended']:.2%} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
