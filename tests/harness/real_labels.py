"""Labels as real ones come: in clusters, on working days, and in two public data sets."""

import csv
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import DAY
from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config
from harness.late_labels import Trial, estimates

FIGURES = ("precision", "recall", "roc_auc", "cost")
LABEL_ALERTS = (
    "quality_drop",
    "outcome_drift",
    "scores_inverted",
    "target_unreachable",
    "labels_stalled",
    "labels_unmatched",
)
MONDAY = 1_700_438_400


def trial(seed: int, *options: object, **settings) -> Trial:
    """Ten weeks of 40 frauds a day, which are all reported by a `maturity` of 30 days."""
    delays = ("--delay-curve", "{7d: 0.3, 14d: 0.65, 30d: 1}")
    usual = {"frauds_a_day": 40, "days": 70, "labels": {"maturity": "30d"}}
    return Trial(seed=seed, options=delays + options, **usual | settings)


def true_figures(folder: Path, events: int, evasion: bool = False) -> dict[str, float]:
    """The simulated model's own, from a long run. Its cost is that of one event."""
    long = trial(0, frauds_a_day=events * 0.04, days=1, evasion_days=2 if evasion else 0)
    long.run(folder)
    figures = long.truth.figures(0, np.inf)
    return figures | {"cost": figures["cost"] / len(long.truth.time)}


def covered(quality: dict, truth: dict[str, float]) -> list[bool]:
    """For each of FIGURES, whether a quality row's interval holds the truth."""
    truth = truth | {"cost": truth["cost"] * quality["events"]}
    intervals = {name: interval for name, (_, interval) in estimates(quality).items()}
    return [bool(intervals[n]) and intervals[n][0] <= truth[n] <= intervals[n][1] for n in FIGURES]


@dataclass(frozen=True)
class RealFile:
    name: str
    threshold: float
    cost_ratio: float
    timezone: str
    positives_only: bool

    def rows(self, data: Path) -> list[dict[str, str]]:
        with gzip.open(data / f"{self.name}.csv.gz", "rt") as file:
            return list(csv.DictReader(file))

    def command(self, data: Path, folder: Path) -> list:
        """To replay it. Positive-only labels are every credit, however late it came."""
        dated = (r for r in self.rows(data) if r["label_timestamp"])
        lines = (
            f"{r['id']},{r['label_timestamp']},{1 if self.positives_only else r['label']}\n"
            for r in dated
        )
        (labels := folder / "labels.csv").write_text("id,timestamp,label\n" + "".join(lines))
        silence = {"unlabeled": "negative", "blocked": "never", "maturity": "30d"}
        config = monitor(
            labels=silence if self.positives_only else {"unlabeled": "unknown"},
            operating_points={
                "review": {"threshold": self.threshold, "cost_ratio": self.cost_ratio}
            },
            timezone=self.timezone,
        )
        scores = (f"{r['id']},{r['timestamp']},{r['score']}\n" for r in self.rows(data))
        (path := folder / "scores.csv").write_text("id,timestamp,score\n" + "".join(scores))
        config_path = write_config(folder / "real.yaml", {"monitors": [config]})
        return ["replay", "-c", config_path, "--scores", path, "--labels", labels, "--json"]

    def episodes(self, data: Path, folder: Path) -> tuple[list[dict], float, float]:
        """Those of the label alerts, and the times of the first score and the last."""
        times = [float(r["timestamp"]) for r in self.rows(data)]
        start, end = min(times), max(times)
        done = cutoffd(*self.command(data, folder), "--now", int(end))
        alerts = json.loads(done.stdout)["monitors"][0]["alerts"]
        own = [e | {"until": e["until"] or end} for e in alerts if e["alert"] in LABEL_ALERTS]
        return own, start, end


RETAIL = RealFile("retail_returns", 0.05, 19, "Europe/London", positives_only=True)
FLIGHTS = RealFile("flight_delays", 0.125, 7, "America/New_York", positives_only=False)


def retail_weeks(data: Path, folder: Path, dates: list[int]) -> Iterator[dict[str, dict]]:
    """For each date: the 7d rows by basis, and what the latest week turned out to be."""
    rows = RETAIL.rows(data)
    time = np.array([float(r["timestamp"]) for r in rows])
    positive = np.array([r["label"] == "1" for r in rows])
    flagged = np.array([float(r["score"]) >= RETAIL.threshold for r in rows])
    command = RETAIL.command(data, folder)
    for now in dates:
        quality = json.loads(cutoffd(*command, "--now", now).stdout)["monitors"][0]["quality"]
        week = {b: row(quality, window="7d", basis=b) for b in ("mature", "estimated")}
        week = {basis: own | own["points"]["review"]["deployed"] for basis, own in week.items()}
        chosen = (time >= week["estimated"]["start"]) & (time <= now)
        truth = {
            "positives": positive[chosen].sum(),
            "precision": positive[chosen & flagged].mean(),
        }
        yield week | {"truth": truth}


# The ends of 27 Wednesdays, from 11 May to 9 November 2011. Each leaves its week time to mature.
RETAIL_DATES = [1_305_158_399 + week * 7 * DAY for week in range(27)]
