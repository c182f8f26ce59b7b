"""Estimates at past dates in two public data sets with real label delays, and the truth."""

import csv
import gzip
import json
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from sklearn.metrics import roc_auc_score

from harness import DAY
from harness.configs import monitor
from harness.daemon import cutoffd, write_config


def seconds(date):
    return datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp() if date else np.inf


@dataclass
class BackTest:
    file: str
    threshold: float
    window: str
    maturity_days: int
    defaults_only: bool  # The other class has no date, so its labels would leak the outcome.
    dates: list

    def run(self, data, folder):
        """For each date: the true figures of the window that ends then, and the report's rows."""
        with (gzip.open if self.file.endswith(".gz") else open)(data / self.file, "rt") as file:
            rows = list(csv.DictReader(file))
        labels = folder / "labels.csv"
        dated = [r for r in rows if r["label"] == "1" or not self.defaults_only]
        lines = (f"{r['id']},{r['label_timestamp']},{r['label']}\n" for r in dated)
        labels.write_text("id,timestamp,label\n" + "".join(lines))
        section = {"maturity": f"{self.maturity_days}d"}
        if self.defaults_only:
            section |= {"unlabeled": "negative", "blocked": "never"}
        config = monitor(
            labels=section,
            operating_points={"p": {"threshold": self.threshold}},
            windows={"quality": self.window},
        )
        command = ["replay", "-c", write_config(folder / "back.yaml", {"monitors": [config]})]
        command += ["--scores", data / self.file, "--labels", labels, "--json"]

        scored = np.array([seconds(r["timestamp"]) for r in rows])
        labeled = np.array([seconds(r["label_timestamp"]) for r in rows])
        score = np.array([float(r["score"]) for r in rows])
        in_time = labeled - scored <= self.maturity_days * DAY
        positive = np.array([r["label"] == "1" for r in rows]) & in_time
        for date in self.dates:
            report = json.loads(cutoffd(*command, "--now", date).stdout)["monitors"][0]
            end = seconds(date) + DAY
            chosen = (scored >= end - int(self.window[:-1]) * DAY) & (scored < end)
            chosen &= in_time | self.defaults_only
            y, flagged = positive[chosen], score[chosen] >= self.threshold
            truth = {
                "positives": y.sum(),
                "precision": y[flagged].mean(),
                "recall": flagged[y].mean(),
            }
            truth["roc_auc"] = roc_auc_score(y, score[chosen])
            so_far = y & (labeled[chosen] < end)
            truth["silence"] = so_far[flagged].mean()
            quality = {r["basis"]: r | r["points"]["p"]["deployed"] for r in report["quality"]}
            yield date, truth, quality


HOTEL = BackTest(
    "hotel_cancellations.csv.gz",
    0.5,
    "30d",
    365,
    False,
    ["2016-07-01", "2016-09-01", "2016-11-01", "2017-01-01", "2017-03-01", "2017-05-01"],
)
LOANS = BackTest(
    "sba_loans.csv", 0.2, "365d", 1825, True, [f"{year}-12-31" for year in range(2005, 2011)]
)
