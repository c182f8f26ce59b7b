"""Alerts on real traffic whose model never changed, and how soon faults planted in it page."""

import argparse
import collections
import os
import tempfile
from pathlib import Path

import numpy as np

from bench.measure import print_heading, print_row
from harness import DAY
from harness.real_labels import FLIGHTS, RETAIL
from harness.real_traffic import BANK_HOLIDAYS, RealTraffic, day_of, pages


def halves(traffic: RealTraffic) -> dict[str, tuple[int, int]]:
    return {"first": (traffic.start, traffic.middle), "second": (traffic.middle, traffic.end)}


def print_episodes(name: str, traffic: RealTraffic) -> None:
    episodes = traffic.episodes()
    for half, (start, end) in halves(traffic).items():
        own = [e for e in episodes if start <= e["since"] < end]
        holidays = sum(day_of(e["since"]) in BANK_HOLIDAYS for e in pages(own))
        months = (end - start) / (30 * DAY)
        counts = collections.Counter(e["alert"] for e in own).most_common()
        by_alert = ", ".join(f"`{alert}` {count}" for alert, count in counts)
        other_pages = f"{(len(pages(own)) - holidays) / months:.2f}"
        print_row(f"`{name}`", half, f"{months:.1f}", other_pages, holidays, by_alert or "none")


def print_delays(traffic: RealTraffic, every_days: int) -> None:
    faults = {
        "Tripled odds": (traffic.hours_to_page_tripled_odds, 48),
        "A stall": (traffic.hours_to_page_stall, 3),
    }
    for fault, (hours_to_page, deadline) in faults.items():
        for half, (start, end) in halves(traffic).items():
            hours = [hours_to_page(t) for t in traffic.onsets(every_days) if start <= t < end]
            in_time = f"{sum(h <= deadline for h in hours)} of {len(hours)} in {deadline} h"
            print_row(fault, half, f"{np.median(hours):.1f} h", f"{max(hours):.1f} h", in_time)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench real_alarms", description=__doc__)
    parser.add_argument("--every", type=int, default=3, help="days between planted faults")
    options = parser.parse_args()
    data = Path(os.environ["CUTOFFD_REFERENCE_DATA"])
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        print_heading("Data", "Half", "Months", "Pages a month", "And on holidays", "All episodes")
        for file in (RETAIL, FLIGHTS):
            print_episodes(file.name, RealTraffic(file, data, Path(folder)))
        print_heading("Fault", "Half", "Median", "Slowest", "Paged")
        print_delays(RealTraffic(RETAIL, data, Path(folder)), options.every)


if __name__ == "__main__":
    main()
