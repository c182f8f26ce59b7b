"""How often 95% intervals hold the truth when labels behave as real ones do.

The tables of real data need CUTOFFD_REFERENCE_DATA, which names its folder.
"""

import argparse
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bench.measure import print_heading, print_row
from harness import DAY, HOUR
from harness.daemon import row
from harness.late_labels import Trial, estimates
from harness.real_labels import (
    FIGURES,
    FLIGHTS,
    LABEL_ALERTS,
    MONDAY,
    RETAIL,
    RETAIL_DATES,
    covered,
    retail_weeks,
    trial,
    true_figures,
)

# Enough that the truth's own error is a tenth of a week's.
EVENTS_FOR_TRUTH = 1_000_000
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def print_coverage(
    name: str, trials: Sequence[Trial], views: Sequence[str], truth: dict[str, float], folder: Path
) -> None:
    reports = [each.run(folder, with_truth=False)["quality"] for each in trials]
    for view in views:
        window, basis = view.split()
        rows = [row(quality, window=window, basis=basis) for quality in reports]
        shares = np.mean([covered(own, truth) for own in rows], axis=0)
        found = [estimates(own) for own in rows]
        halves = [np.mean([np.diff(f[n][1]) / 2 for f in found if f[n][1]]) for n in FIGURES[:3]]
        bias = np.mean([f["precision"][0] for f in found]) - truth["precision"]
        cells = [*(f"{share:.0%}" for share in shares), *(f"±{half:.3f}" for half in halves)]
        print_row(name, f"{window} `{basis}`", *cells, f"{bias:+.3f}")


def print_coverage_heading() -> None:
    covers = ("Covers precision", "recall", "AUC", "cost")
    print_heading("Labels", "Figures", *covers, "Precision", "Recall", "AUC", "Bias of precision")


def clusters(seeds: Sequence[int], folder: Path) -> None:
    truth = true_figures(folder, EVENTS_FOR_TRUTH)
    habits = {f"{n} a card": ("--frauds-per-card", n) for n in (1, 2, 4)}
    print_coverage_heading()
    for name, options in (habits | {"Baskets of 10": ("--basket-size", 10)}).items():
        trials = [trial(seed, *options) for seed in seeds]
        print_coverage(name, trials, ("7d mature", "30d mature", "7d estimated"), truth, folder)


def weekdays(seeds: Sequence[int], folder: Path) -> None:
    truth = true_figures(folder, EVENTS_FOR_TRUTH)
    print_coverage_heading()
    for day, name in enumerate(WEEKDAYS):
        # From 08:00, before the reviewers come, to 11:00.
        trials = [
            trial(
                seed,
                "--weekday-reviews",
                days=45,
                ends_at=MONDAY + day * DAY + (8 + seed % 4) * HOUR,
            )
            for seed in seeds
        ]
        print_coverage(f"{name} morning", trials, ("7d estimated", "1d estimated"), truth, folder)


def evasion(seeds: Sequence[int], folder: Path) -> None:
    truth = true_figures(folder, EVENTS_FOR_TRUTH, evasion=True)
    print_coverage_heading()
    for frauds, reviewed in [(10, 0.6), (10, 0), (100, 0.6), (100, 0)]:
        settings = {"frauds_a_day": frauds, "reviewed": reviewed, "days": 45, "evasion_days": 7}
        name = f"Evasion, {frauds} a day, {'with' if reviewed else 'no'} reviews"
        trials = [trial(seed, **settings) for seed in seeds]
        print_coverage(name, trials, ("7d estimated",), truth, folder)


def retail(_: Sequence[int], folder: Path) -> None:
    weeks = list(retail_weeks(Path(os.environ["CUTOFFD_REFERENCE_DATA"]), folder, RETAIL_DATES))
    middle = len(weeks) // 2
    print_heading("Weeks", "Basis", "Error of precision", "Error of positives", "Covers precision")
    for name, part in [("First 13", weeks[:middle]), ("Last 14", weeks[middle:]), ("All", weeks)]:
        for basis in ("estimated", "mature"):
            precision, positives = (
                np.mean([abs(week[basis][figure] - week["truth"][figure]) for week in part])
                for figure in ("precision", "positives")
            )
            ends = [(w[basis]["precision_interval"], w["truth"]["precision"]) for w in part]
            held = np.mean([low <= truth <= high for (low, high), truth in ends])
            print_row(name, f"`{basis}`", f"{precision:.4f}", f"{positives:.0f}", f"{held:.0%}")


def alerts(_: Sequence[int], folder: Path) -> None:
    print_heading("Data", "Alert", "Episodes, first half", "Time on", "Second half", "Time on")
    for file in (RETAIL, FLIGHTS):
        episodes, start, end = file.episodes(Path(os.environ["CUTOFFD_REFERENCE_DATA"]), folder)
        middle = (start + end) / 2
        for alert in LABEL_ALERTS:
            own = [e for e in episodes if e["alert"] == alert]
            cells = []
            for first, last in [(start, middle), (middle, end)]:
                on = sum(max(min(e["until"], last) - max(e["since"], first), 0) for e in own)
                cells += [
                    sum(first <= e["since"] < last for e in own),
                    f"{on / (last - first):.0%}",
                ]
            if own:
                print_row(f"`{file.name}`", f"`{alert}`", *cells)


def main() -> None:
    tables = {table.__name__: table for table in (clusters, weekdays, evasion, retail, alerts)}
    parser = argparse.ArgumentParser(prog="./dev bench intervals", description=__doc__)
    parser.add_argument("--trials", type=int, default=100, help="for each row")
    parser.add_argument("--seed", type=int, default=1000, help="that of the first trial")
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        for name in options.only:
            tables[name](range(options.seed, options.seed + options.trials), Path(folder))


if __name__ == "__main__":
    main()
