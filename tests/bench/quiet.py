"""How seldom alerts fire for a healthy model, and how surely threshold_drift finds tripled odds."""

import argparse
import collections
import json
import tempfile
from pathlib import Path

import numpy as np

from harness.daemon import cutoffd, write_config
from harness.payments import Payments, watching
from harness.real_traffic import PAGES


def replay(folder: Path, payments: Payments, **overrides: object) -> dict:
    config = write_config(folder / "c.yaml", {"monitors": [watching(**overrides)]})
    scores = payments.write(folder / "payments.csv")
    done = cutoffd("replay", "-c", config, "--scores", scores, "--now", payments.end, "--json")
    return json.loads(done.stdout)["monitors"][0]


def healthy(folder: Path, seeds: range) -> None:
    days = 180
    episodes = collections.Counter()
    for seed in seeds:
        for episode in replay(folder, Payments(days, rate=0.2, shops=50, seed=seed))["alerts"]:
            episodes[episode["alert"], episode["segment"] == "all"] += 1
    months = len(seeds) * days / 30
    pages = sum(episodes[alert, True] for alert in PAGES)
    print(f"Healthy, 50 segments, {months:.0f} months: {episodes.total()} episodes, {pages} pages")
    for (alert, whole), count in episodes.items():
        print(f"  {alert} for {'all' if whole else 'a segment'}: {count}")


def threshold_drift(folder: Path, seeds: range) -> None:
    # 500 positives in the 30d window.
    rate = 500 / 0.02 / 30 / 86400
    false = found = 0
    for seed in seeds:
        payments = Payments(60, rate=rate, seed=seed)
        alerts = replay(folder, payments)["alerts"]
        month = [e for e in alerts if (e["until"] or np.inf) > payments.at(30)]
        false += any(e["alert"] == "threshold_drift" for e in month)
        payments = Payments(30, rate=rate, seed=seed)
        payments.shift += np.log(3) * (-1) ** seed
        found += any(e["alert"] == "threshold_drift" for e in replay(folder, payments)["alerts"])
    print(f"threshold_drift, {len(seeds)} trials at 500 positives:")
    print(f"  a false alarm in {false / len(seeds):.1%} of months")
    print(f"  odds off by three, either way, found in {found / len(seeds):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench quiet", description=__doc__)
    parser.add_argument("--seed", type=int, default=7000, help="the first")
    parser.add_argument("--half-years", type=int, default=6)
    parser.add_argument("--trials", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        healthy(Path(folder), range(options.seed, options.seed + options.half_years))
        threshold_drift(Path(folder), range(options.seed, options.seed + options.trials))


if __name__ == "__main__":
    main()
