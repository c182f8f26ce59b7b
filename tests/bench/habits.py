"""How often alerts fire for a healthy model, when its traffic has the habits of real traffic."""

import argparse
import collections
import csv
import gzip
import hashlib
import json
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bench.measure import print_heading, print_row
from harness import CUTOFFD, DAY, HOUR
from harness.daemon import cutoffd, write_config
from harness.real_traffic import PAGES

MONTH = 30 * DAY
# From here, New York's clocks go forward on day 54. The first two weeks hold no pay-day, which
# score_drift would take into its reference.
START = int(datetime(2024, 1, 16, tzinfo=UTC).timestamp())
# About 7,800 events and 78 frauds a day.
TRAFFIC = "--rate 0.09 --fraud-rate 0.01"
CHARGEBACKS = "--fraud-only --delay-curve '{7d: 0.3, 14d: 0.65, 30d: 0.97}' --reviewed 0.6"
# A burst has paged if a page is on at some time from its first payment to this long after.
BURST_REACH = HOUR


@dataclass(frozen=True)
class Habit:
    options: str = ""
    chargebacks: bool = False  # And reviews. Otherwise both classes are labeled within hours.
    learning_days: int = 14

    @property
    def has_bursts(self) -> bool:
        return "--card-testing" in self.options


HABITS = {
    "none": Habit(),
    "chargebacks": Habit(chargebacks=True),
    "cards": Habit("--frauds-per-card 4", chargebacks=True),
    "baskets": Habit("--basket-size 10"),
    "weekday_reviews": Habit("--weekday-reviews", chargebacks=True),
    "office_hours": Habit("--office-hours --timezone America/New_York"),
    "nightly_batch": Habit("--nightly-batch 30m"),
    "pay_days": Habit("--pay-days 0.4", learning_days=60),
    "billing": Habit("--billing 2000", learning_days=60),
    "day_swings": Habit("--day-swing 0.2"),
    "card_testing": Habit("--card-testing 7d"),
}


@dataclass(frozen=True)
class Episode:
    seed: int
    alert: str
    segment: str
    since: float
    until: float  # The end of the run, if it is still on.
    summary: str

    @property
    def pages(self) -> bool:
        return self.alert in PAGES and self.segment == "all"


def monitor_for(habit: Habit) -> dict:
    labels: dict = {"sources": [{"topic": "labels"}], "unlabeled": "unknown"}
    if habit.chargebacks:
        sources = [
            {"topic": "labels", "name": name, "where": {"source": name}}
            for name in ("review", "report")
        ]
        labels = {"sources": sources, "unlabeled": "negative", "maturity": "30d"}
    costs = {"false_positive": 3, "true_positive": 3, "false_negative": 60}  # Even at 0.05.
    return {
        "name": "model",
        "scores": {"topic": "scores"},
        "labels": labels | {"blocked": "never"},
        "operating_points": {"review": {"threshold": 0.05, "costs": costs}},
        "segments": ["country"],
    }


def simulated(simulator: str, cache: Path, name: str, seed: int, days: int) -> Path:
    """The file of records, named for its options, with that of its bursts beside it."""
    habit = HABITS[name]
    options = shlex.split(f"{TRAFFIC} {habit.options} {CHARGEBACKS if habit.chargebacks else ''}")
    options += ["--seed", str(seed), "--duration", f"{days}d", "--end", str(START + days * DAY)]
    digest = hashlib.sha256(" ".join(options).encode()).hexdigest()[:8]
    records = cache / f"{name}-{days}d-{seed}-{digest}.csv"
    if not records.exists():
        # So that a run that is interrupted leaves nothing to be taken for a whole file.
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            scores, truth = Path(folder, "records.csv"), Path(folder, "truth.csv.gz")
            more = ["--truth", truth] if habit.has_bursts else []
            subprocess.run([simulator, "simulate", *options, "--scores", scores, *more], check=True)
            bursts = burst_starts(truth) if habit.has_bursts else []
            records.with_suffix(".json").write_text(json.dumps(bursts))
            scores.rename(records)
    return records


def burst_starts(truth: Path) -> list[float]:
    starts: dict[str, float] = {}
    with gzip.open(truth, "rt") as file:
        for row in csv.DictReader(file):
            if row["origin"] == "card_testing":
                starts.setdefault(row["cluster"], int(row["timestamp"]) / 1000)
    return list(starts.values())


def replay(records: Path, habit: Habit, seed: int, end: int) -> list[Episode]:
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        config = write_config(Path(folder, "c.yaml"), {"monitors": [monitor_for(habit)]})
        done = cutoffd("replay", "-c", config, "--scores", records, "--now", end, "--json")
    return [
        Episode(seed, e["alert"], e["segment"], e["since"], e["until"] or end, e["summary"])
        for e in json.loads(done.stdout)["monitors"][0]["alerts"]
    ]


def seconds_paging(episodes: Sequence[Episode], start: float) -> float:
    """For how long after `start` at least one page was on."""
    seconds, counted = 0.0, start
    for since, until in sorted((e.since, e.until) for e in episodes if e.pages):
        seconds += max(until - max(since, counted), 0)
        counted = max(counted, until)
    return seconds


@dataclass
class Result:
    months: float
    episodes: list[Episode]  # That were on at any time after the days to learn.
    paging_months: float  # A page that is stuck on counts only once, but shows here.
    bursts_paged: list[bool]


def measure(simulator: str, cache: Path, name: str, seeds: Sequence[int], days: int) -> Result:
    habit = HABITS[name]
    learned, end = START + habit.learning_days * DAY, START + days * DAY
    episodes, paged, paging_seconds = [], [], 0.0
    for seed in seeds:
        records = simulated(simulator, cache, name, seed, days)
        own = [e for e in replay(records, habit, seed, end) if e.until > learned]
        episodes += own
        paging_seconds += seconds_paging(own, learned)
        paged += [
            any(e.pages and e.since <= start + BURST_REACH and e.until > start for e in own)
            for start in json.loads(records.with_suffix(".json").read_text())
            if learned <= start < end - BURST_REACH
        ]
    return Result(len(seeds) * (end - learned) / MONTH, episodes, paging_seconds / MONTH, paged)


def length(episode: Episode) -> str:
    seconds = episode.until - episode.since
    return f"{seconds / DAY:.0f} d" if seconds >= 2 * DAY else f"{seconds / HOUR:.1f} h"


def cells(result: Result) -> list[str]:
    by_alert = collections.Counter(e.alert for e in result.episodes).most_common()
    longest = max(result.episodes, key=lambda e: e.until - e.since, default=None)
    return [
        f"{len(result.episodes) / result.months:.1f}",
        ", ".join(f"`{alert}` {count / result.months:.1f}" for alert, count in by_alert) or "-",
        f"{12 * sum(e.pages for e in result.episodes) / result.months:.0f}",
        f"{result.paging_months / result.months:.1%}",
        f"{length(longest)}, `{longest.alert}`" if longest else "-",
    ]


def print_episodes(name: str, result: Result) -> None:
    print(f"\n{name}:")
    for e in result.episodes:
        since = f"{datetime.fromtimestamp(e.since, UTC):%a %Y-%m-%d %H:%M}"
        print(f"  seed {e.seed}, {since}, {length(e)}, {e.alert} for {e.segment}: {e.summary}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench habits", description=__doc__)
    parser.add_argument(
        "--habits",
        nargs="+",
        choices=HABITS,
        default=list(HABITS),
        metavar="NAME",
        help=", ".join(HABITS),
    )
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--days", type=int, default=180)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the simulated files")
    parser.add_argument(
        "--simulator", default=CUTOFFD, help="the binary that simulates, if not $CUTOFFD"
    )
    parser.add_argument("--list", action="store_true", help="also print each episode")
    options = parser.parse_args()
    if options.days <= (needed := max(HABITS[name].learning_days for name in options.habits)):
        parser.error(f"--days must be more than the {needed} that are left for learning")

    results = {}
    print_heading("Habit", "Episodes a month", "By alert", "Pages a year", "Time paging", "Longest")
    for name in options.habits:
        with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
            cache = options.cache or Path(folder)
            cache.mkdir(parents=True, exist_ok=True)
            results[name] = measure(options.simulator, cache, name, options.seeds, options.days)
        print_row(name, *cells(results[name]))
    for name, result in results.items():
        if paged := result.bursts_paged:
            share = sum(paged) / len(paged)
            print(f"\n{name}: {sum(paged)} of {len(paged)} bursts paged ({share:.0%})")
    if options.list:
        for name, result in results.items():
            print_episodes(name, result)


if __name__ == "__main__":
    main()
