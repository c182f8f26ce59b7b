"""What following the advice would have cost on real data, and how often the advice flips.

CUTOFFD_REFERENCE_DATA names the data's folder.
"""

import argparse
import csv
import gzip
import json
import os
import tempfile
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bench.measure import print_heading, print_row
from harness import DAY
from harness.back_tests import seconds
from harness.configs import monitor
from harness.daemon import cutoffd, write_config

WEEK = 7 * DAY
MONTH = 30 * DAY
# A change that costs this much more in the next month was bad advice.
REGRET = 0.02


@dataclass(frozen=True)
class DataSet:
    threshold: float
    cost_ratio: float
    labels: dict
    timezone: str
    first: str  # The first and last day on which advice is asked for.
    last: str  # A month with all its labels must follow.
    history_days: int  # That a replay needs to see all that the daemon would have kept.


DATA_SETS = {
    "retail_returns": DataSet(
        0.05,
        19,
        {"unlabeled": "negative", "maturity": "30d", "blocked": "never"},
        "Europe/London",
        "2011-04-04",
        "2011-10-10",
        70,
    ),
    "flight_delays": DataSet(0.125, 7, {}, "America/New_York", "2013-03-04", "2013-12-02", 40),
    "hotel_cancellations": DataSet(
        0.5, 19, {"maturity": "365d"}, "UTC", "2016-06-06", "2017-07-31", 800
    ),
}


class Events:
    def __init__(self, path: Path, data_set: DataSet) -> None:
        def times(column: str) -> np.ndarray:
            texts = (row[column] for row in rows)
            return np.array([float(t) if t.isdigit() else seconds(t) for t in texts])

        with gzip.open(path, "rt") as file:
            rows = list(csv.DictReader(file))
        self.data_set = data_set
        self.time, labeled_at = times("timestamp"), times("label_timestamp")
        self.score = np.array([float(row["score"]) for row in rows])
        self.positive = np.array([row["label"] == "1" for row in rows])
        has_label = self.positive | (data_set.labels.get("unlabeled") != "negative")
        self.lines = np.array(
            [
                f"{n},{self.time[n]:.0f},{row['score']},"
                + (f"{row['label']},{labeled_at[n]:.0f}\n" if has_label[n] else ",\n")
                for n, row in enumerate(rows)
            ],
            dtype=object,
        )

    def cost(self, threshold: float, start: float, length: float) -> float:
        within = (self.time >= start) & (self.time < start + length)
        flagged, positive = self.score[within] >= threshold, self.positive[within]
        missed = (positive & ~flagged).sum()
        return float((flagged & ~positive).sum() + self.data_set.cost_ratio * missed)

    def report(self, folder: Path, threshold: float, start: float, now: float, drift: bool) -> dict:
        """Of a replay that knows nothing after `now`."""
        records = folder / "records.csv"
        lines = self.lines[(self.time >= start) & (self.time < now)]
        records.write_text("id,timestamp,score,label,labeled_at\n" + "".join(lines))
        source = {"topic": "labels", "fields": {"timestamp": "labeled_at"}}
        point = {"threshold": threshold, "cost_ratio": self.data_set.cost_ratio}
        config = monitor(
            labels={"sources": [source]} | self.data_set.labels,
            operating_points={"p": point},
            timezone=self.data_set.timezone,
            # The advice at the end does not depend on it, and it takes time.
            alerts={"threshold_drift": {"enabled": drift}},
        )
        path = write_config(folder / "c.yaml", {"monitors": [config]})
        done = cutoffd("replay", "-c", path, "--scores", records, "--now", int(now), "--json")
        return json.loads(done.stdout)["monitors"][0]


@dataclass
class Outcome:
    weeks: int = 0
    unknown: int = 0
    extra: list[float] = field(default_factory=list)  # Each change's cost in the next month.
    followed: float = 0
    unchanged: float = 0

    def cells(self) -> list[str]:
        extra = self.extra
        return [
            *map(str, (self.weeks, self.unknown, len(extra), sum(e > REGRET for e in extra))),
            f"{np.mean(extra):+.1%}, {max(extra):+.1%}" if extra else "-",
            f"{self.followed / self.unchanged - 1:+.1%}",
        ]


def back_test(
    events: Events, folder: Path, start: float, weeks: np.ndarray, options: argparse.Namespace
) -> Outcome:
    outcome, running = Outcome(), start
    for now in weeks:
        history = now - events.data_set.history_days * DAY
        advice = events.report(folder, running, history, now, drift=False)["advice"]["p"]
        advised = running
        outcome.weeks += 1
        outcome.unknown += advice["action"] == "unknown"
        if advice["action"] == "change":
            # No probability reaches 2, so that flags nothing.
            advised = 2 if advice["threshold"] is None else advice["threshold"]
            extra = events.cost(advised, now, MONTH) / events.cost(running, now, MONTH) - 1
            outcome.extra.append(extra)
            if options.list:
                day = f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d}"
                print(f"  {day}: {running} to {advised}, {extra:+.1%}. {advice['reason']}")
        outcome.followed += events.cost(advised, now, WEEK)
        outcome.unchanged += events.cost(start, now, WEEK)
        if not options.stay:
            running = min(advised, 1)
    return outcome


def flips(events: Events, folder: Path, threshold: float, days: np.ndarray) -> list[str]:
    """threshold_drift follows the advice at each midnight, so its episodes are the "change"s."""
    report = events.report(folder, threshold, 0, days[-1], drift=True)
    episodes = [e for e in report["alerts"] if e["alert"] == "threshold_drift"]
    spans = [(max(e["since"], days[0]), e["until"] or days[-1]) for e in episodes]
    lengths = [(until - since) / DAY for since, until in spans if until > since]
    edges = sum(days[0] < edge < days[-1] for span in spans for edge in span)
    months = (days[-1] - days[0]) / MONTH
    return [f"{edges / months:.2f}", ", ".join(f"{length:.0f}" for length in lengths) or "-"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench advice", description=__doc__)
    parser.add_argument("--data-sets", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    parser.add_argument(
        "--halves",
        nargs="+",
        type=int,
        choices=[0, 1, 2],
        default=[1, 2, 0],
        help="0 is both in one run",
    )
    parser.add_argument(
        "--odds",
        nargs="+",
        type=float,
        default=[1],
        help="start with the threshold's odds so far off",
    )
    parser.add_argument(
        "--stay", action="store_true", help="go back to the first threshold after each week"
    )
    parser.add_argument("--list", action="store_true", help="also print each change")
    options = parser.parse_args()

    print_heading(
        *("Data", "Half", "From", "Weeks", "Unknown", "Changes", "Cost over 2% more"),
        *("Next 30 days: mean, worst", "Against never changing"),
        *("Flips a month, if ignored", "Days of each change"),
    )
    for name in options.data_sets:
        data_set = DATA_SETS[name]
        events = Events(Path(os.environ["CUTOFFD_REFERENCE_DATA"], f"{name}.csv.gz"), data_set)
        weeks = np.arange(seconds(data_set.first), seconds(data_set.last) + 1, WEEK)
        halves = [weeks, *np.array_split(weeks, 2)]
        for factor in options.odds:
            odds = factor * data_set.threshold / (1 - data_set.threshold)
            start = float(f"{odds / (1 + odds):.3g}")
            for half in options.halves:
                with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
                    outcome = back_test(events, Path(folder), start, halves[half], options)
                    flipped = flips(events, Path(folder), start, halves[half])
                print_row(f"`{name}`", half or "both", start, *outcome.cells(), *flipped)


if __name__ == "__main__":
    main()
