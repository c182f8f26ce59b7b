"""Today's precision while chargebacks are still coming: our estimate beside its alternatives."""

import argparse
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from harness import DAY
from harness.daemon import row
from harness.late_labels import DELAYS, MATURITY, THRESHOLD, Trial, drift_episodes, estimates

UNTUNED = [name for name in DELAYS if name != "published"]


def cbpe(trial: Trial, start: float) -> float:
    """NannyML's label-free precision, fitted on the latest four weeks that are mature."""
    warnings.simplefilter("ignore")
    import nannyml
    import pandas as pd

    truth = trial.truth
    events = pd.DataFrame({"score": truth.score, "label": truth.by_maturity.astype(int)})
    events["flagged"] = (events.score >= THRESHOLD).astype(int)
    age = trial.end - truth.time
    estimator = nannyml.CBPE(
        y_pred_proba="score",
        y_pred="flagged",
        y_true="label",
        metrics=["precision"],
        problem_type="classification_binary",
        chunk_number=1,
    ).fit(events[(age >= MATURITY) & (age < MATURITY + 28 * DAY)])
    result = estimator.estimate(events[truth.time >= start].drop(columns="label"))
    return float(result.filter(period="analysis").to_df()["precision"]["value"].iloc[0])


def errors(trial: Trial) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        quality = trial.run(Path(folder))["quality"]
    if not any(r["basis"] == "estimated" for r in quality):
        return {"missing": 1}
    week = row(quality, window="7d", basis="estimated")
    truth = trial.truth.figures(week["start"], week["end"])
    ours = estimates(week)
    precision = {"ours": ours["precision"][0]}
    precision["silence"] = trial.truth.figures(week["start"], week["end"], trial.end)["precision"]
    if trial.days * DAY > MATURITY:
        mature = row(quality, window="7d", basis="mature")
        precision |= {
            "mature": estimates(mature)["precision"][0],
            "cbpe": cbpe(trial, week["start"]),
        }
    return (
        {name: abs(value - truth["precision"]) for name, value in precision.items()}
        | {f"covers {n}": low <= truth[n] <= high for n, (_, (low, high)) in ours.items()}
        | {"width": np.diff(ours["precision"][1])[0] / 2, "missing": 0}
    )


def days_to_notice(trial: Trial) -> float:
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        episodes = drift_episodes(trial.run(Path(folder), with_truth=False))
    onset = trial.end - trial.evasion_days * DAY
    return min(((e["since"] - onset) / DAY for e in episodes if e["since"] > onset), default=np.inf)


def months_with_alarms(trial: Trial) -> int:
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        episodes = drift_episodes(trial.run(Path(folder), with_truth=False))
    return len({(trial.end - e["since"]) // (30 * DAY) for e in episodes})


def trials(count: int, options: argparse.Namespace, **settings: float) -> list[Trial]:
    shapes = options.shapes
    return [
        Trial(delays=shapes[n % len(shapes)], seed=options.seed + n, **settings)
        for n in range(count)
    ]


def accuracy(pool: ProcessPoolExecutor, options: argparse.Namespace) -> None:
    print(
        "| Frauds a day | History | Reviews | Evasion | cutoffd | CBPE | Maturity | Silence ",
        end="",
    )
    print(
        "| Interval | Covers precision | recall | AUC | cost | No estimate |\n" + "|---" * 14 + "|"
    )
    rows = [(f, 90, 0.6, e) for f in (10, 100, 1000) for e in (0, 7)]
    rows += [(100, 90, 0, 0), (100, 90, 0, 7), (1000, 30, 0.6, 0)]
    for frauds, days, reviewed, evasion in rows:
        count = options.trials // (4 if frauds * days > 50_000 else 1)
        settings = {"frauds_a_day": frauds, "days": days, "reviewed": reviewed}
        found = list(pool.map(errors, trials(count, options, evasion_days=evasion, **settings)))
        mean = {k: np.mean([f[k] for f in found if k in f]) for each in found for k in each}
        cells = [
            f"{frauds:,}",
            f"{days} d",
            "yes" if reviewed else "no",
            "yes" if evasion else "no",
        ]
        cells += [
            f"{mean[k]:.3f}" if k in mean else "-" for k in ("ours", "cbpe", "mature", "silence")
        ]
        cells += [f"±{mean['width']:.3f}"]
        cells += [f"{mean[f'covers {k}']:.0%}" for k in ("precision", "recall", "roc_auc", "cost")]
        print("|", " | ".join([*cells, f"{mean['missing']:.0%}"]), "|", flush=True)


def alarms(pool: ProcessPoolExecutor, options: argparse.Namespace) -> None:
    print(
        "\n| Frauds a day | Reviews | Days to notice | Slowest tenth | Months with a false alarm |"
    )
    print("|---" * 5 + "|")
    for frauds, reviewed in [(10, 0.6), (100, 0.6), (100, 0), (1000, 0.6)]:
        settings = {"frauds_a_day": frauds, "reviewed": reviewed}
        count = options.trials // (4 if frauds > 100 else 1)
        evaded = trials(count, options, days=70, evasion_days=25, **settings)
        delays = np.quantile(list(pool.map(days_to_notice, evaded)), [0.5, 0.9], method="higher")
        months = 3 if frauds > 100 else 12
        healthy = trials(count // 2, options, days=30 * months, **settings)
        false = sum(pool.map(months_with_alarms, healthy))
        cells = [f"{frauds:,}", "yes" if reviewed else "no", *(f"{d:.1f}" for d in delays)]
        print("|", " | ".join([*cells, f"{false} of {months * len(healthy)}"]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench late_labels", description=__doc__)
    parser.add_argument("--trials", type=int, default=20, help="a row; a quarter for the largest")
    parser.add_argument("--shapes", nargs="+", choices=list(DELAYS), default=UNTUNED)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--only", choices=["accuracy", "alarms"])
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for table in (accuracy, alarms):
            if options.only in (None, table.__name__):
                table(pool, options)


if __name__ == "__main__":
    main()
