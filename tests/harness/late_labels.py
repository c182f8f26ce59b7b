"""Simulated chargebacks, replayed before they have all come, beside what they turn out to be."""

import json
import re
import subprocess
from dataclasses import dataclass, field

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score

from harness import CUTOFFD, DAY
from harness.configs import monitor
from harness.daemon import write_config

END = 1_700_000_000  # Late in a day.
MATURITY = 60 * DAY
THRESHOLD = 0.07
FRAUD_RATE = 0.04
COST_RATIO = 13


def curve_of(distribution):
    return {f"{d}d": round(float(distribution.cdf(d)), 5) for d in [*range(1, 61), 90, 120]}


# The first is one processor's published curve, which the method was tuned on.
DELAYS = {
    "published": {"14d": 0.41, "30d": 0.66, "60d": 0.86},
    "log-normal": curve_of(stats.lognorm(0.8, scale=20)),
    "exponential": curve_of(stats.expon(scale=15)),
    "statements": curve_of(stats.weibull_min(2.2, loc=3, scale=28)),
    "gamma": curve_of(stats.gamma(1.7, scale=14)),
    "two waves": {"1d": 0.02, "4d": 0.25, "25d": 0.4, "35d": 0.85, "60d": 0.95},
}


@dataclass
class Trial:
    frauds_a_day: float = 100
    days: float = 120
    delays: str = "published"
    reviewed: float = 0.6
    evasion_days: float = 0  # That halves precision, up to the end.
    seed: int = 1
    ends_at: int | None = None  # Otherwise each seed ends at another time of day.
    options: tuple = ()  # More for `simulate`.
    labels: dict = field(default_factory=dict)  # More for the monitor's sections.
    scores: dict = field(default_factory=dict)

    def monitor(self):
        sources = [{"name": name, "where": {"source": name}} for name in ("review", "report")]
        labels = {
            "sources": sources,
            "unlabeled": "negative",
            "blocked": "never",
            "maturity": "60d",
        }
        return monitor(
            scores=self.scores,
            labels=labels | self.labels,
            operating_points={"review": {"threshold": THRESHOLD, "cost_ratio": COST_RATIO}},
            windows={"traffic": "24h"},
        )

    def run(self, folder, with_truth=True):
        """Returns the report at the end, and keeps the truth."""
        self.end = self.ends_at or END + self.seed * 4001
        command = [
            "simulate",
            "--end",
            self.end,
            "--duration",
            f"{self.days}d",
            "--seed",
            self.seed,
        ]
        command += ["--rate", self.frauds_a_day / FRAUD_RATE / DAY, "--fraud-rate", FRAUD_RATE]
        command += ["--separation", 1.8, "--review-from", THRESHOLD, "--reviewed", self.reviewed]
        command += self.options
        if "--delay-curve" not in self.options:
            command += ["--delay-curve", json.dumps(DELAYS[self.delays])]
        if self.labels.get("unlabeled") != "unknown":
            command += ["--fraud-only"]
        if self.evasion_days:
            command += ["--evasion-for", f"{self.evasion_days}d", "--evading", 0.66]
        if with_truth:
            command += ["--truth", folder / "truth.csv"]
        config = write_config(folder / "late.yaml", {"monitors": [self.monitor()]})
        with subprocess.Popen([CUTOFFD, *map(str, command)], stdout=subprocess.PIPE) as traffic:
            replay = [CUTOFFD, "replay", "-c", config, "--scores", "-", "--json", "--now", self.end]
            output = subprocess.check_output(list(map(str, replay)), stdin=traffic.stdout)
        if with_truth:
            self.truth = Truth(folder / "truth.csv")
        return json.loads(output)["monitors"][0]


class Truth:
    def __init__(self, path):
        text = re.sub(rb",(?=[,\n])", b",inf", path.read_bytes()).splitlines()
        table = np.loadtxt(text, delimiter=",", skiprows=1, usecols=(1, 2, 4, 6))
        self.time, self.known_at = table[:, 0] / 1000, table[:, 3] / 1000
        self.score, self.fraud = table[:, 1], table[:, 2] == 1
        self.by_maturity = self.fraud & (self.known_at <= self.time + MATURITY)

    def figures(self, start, end, known_by=np.inf):
        """Of the frauds that are reported by maturity, had nothing been blocked."""
        chosen = (self.time >= start) & (self.time < end)
        positive = (self.by_maturity & (self.known_at <= known_by))[chosen]
        flagged = self.score[chosen] >= THRESHOLD
        return {
            "precision": positive[flagged].mean(),
            "recall": flagged[positive].mean(),
            "roc_auc": roc_auc_score(positive, self.score[chosen]),
            "cost": (flagged & ~positive).sum() + COST_RATIO * (positive & ~flagged).sum(),
        }


def estimates(quality):
    """A quality row's figures, each with its interval."""
    both = quality | quality["points"]["review"]["deployed"]
    names = ("precision", "recall", "roc_auc", "cost")
    return {name: (both[name], both[f"{name}_interval"]) for name in names}


def drift_episodes(report):
    return [e for e in report["alerts"] if e["alert"] == "outcome_drift"]
