"""250 million pending ids: backfill under a memory cap, size, speed, chargebacks and a crash."""

import argparse
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from bench.measure import cpu_seconds, from_proc, print_heading, print_row, seconds, timed
from bench.workload import backfill, scratch
from harness import CUTOFFD, DAY
from harness.broker import Broker
from harness.configs import simulated_monitor
from harness.daemon import Daemon, cutoffd

DAYS = 90
CHARGEBACKS = 100_000
MORE_SCORES = 5_000_000


def forget_cache(folder: Path) -> None:
    for path in folder.rglob("*.sst"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(broker: Broker, folder: Path, ids: int) -> dict[str, str]:
    topics = [broker.create_topic(6), broker.create_topic(6)]
    monitor = simulated_monitor(*topics)
    monitor["labels"] |= {"maturity": "60d"}
    end = int(time.time()) - DAY
    traffic = ["--duration", f"{DAYS}d", "--rate", ids / DAYS / DAY, "--end", end, "--labeled", 0]
    # Every so many ids are kept on the way, to be charged back later.
    keep = f"| tee >(sed -n '0~{ids // CHARGEBACKS}p' > {folder}/kept.jsonl)"
    cost, _ = timed(
        backfill(folder, monitor, *traffic, keep, prefix=("prlimit", f"--data={2**30}"))
    )
    speed = f"{ids / cost.cpu_seconds:,.0f} a CPU-second"
    found = {"`replay` under a 1 GiB cap": f"{speed}; {cost.peak_mib:.0f} MiB"}

    daemon = Daemon(folder, broker.address, [monitor])
    try:
        stored = daemon.report()["counts"]["scores"]
        found["Ids"] = f"{stored:,}"
        time.sleep(20)  # For the sealing that the replay left.
        size = sum(path.stat().st_size for path in (folder / "state").rglob("*"))
        found["Disk"] = f"{size / stored:.1f} bytes an id"

        def take(field: str, count: int) -> tuple[float, float, float]:
            """Lets the stopped daemon go on. Gives wall time, CPU time and the slowest scrape."""
            cpu, started, slowest = cpu_seconds(daemon.process.pid), time.monotonic(), 0.0
            daemon.process.send_signal(signal.SIGCONT)
            while (
                json.loads(daemon.get("/api/v1/overview"))["monitors"][0]["counts"][field] < count
            ):
                slowest = max(slowest, seconds(lambda: daemon.get("/metrics"), 1))
                time.sleep(0.25)
            return time.monotonic() - started, cpu_seconds(daemon.process.pid) - cpu, slowest

        daemon.process.send_signal(signal.SIGSTOP)
        kept = [json.loads(line)["id"] for line in (folder / "kept.jsonl").read_text().splitlines()]
        broker.send(topics[1], [{"id": own, "timestamp": end, "label": 1} for own in kept])
        forget_cache(folder)
        wall, _, slowest = take("labels", len(kept))
        assert daemon.report()["counts"]["unmatched_labels"] == 0
        found[f"{CHARGEBACKS:,} chargebacks, uncached"] = (
            f"{wall:.1f} s; slowest scrape {1000 * slowest:.0f} ms"
        )

        daemon.process.send_signal(signal.SIGSTOP)
        more = ["--duration", "23h", "--rate", MORE_SCORES / 23 / 3600, "--labeled", 0.1]
        cutoffd("simulate", *more, "--seed", 2, *broker.destination(*topics))
        ends = broker.end_offsets(topics[0], 6), broker.end_offsets(topics[1], 6)
        _, cpu, _ = take("scores", stored + ends[0])
        found["`run`, 10% labeled"] = f"{(sum(ends) - len(kept)) / cpu:,.0f} a CPU-second"
        found["Peak memory of `run`"] = (
            f"{from_proc(daemon.process.pid, 'status', 'VmHWM') / 1024:.0f} MiB"
        )

        daemon.stop(signal.SIGKILL)
        forget_cache(folder)
        found["Ready after `kill -9`, uncached"] = f"{seconds(daemon.start, 1):.1f} s"
        command = [CUTOFFD, "backup", "-c", daemon.config_path, folder / "backup"]
        found["Backup"] = (
            f"{seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1):.0f} s"
        )
    finally:
        daemon.stop(signal.SIGKILL)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench large", description=__doc__)
    parser.add_argument(
        "--ids",
        type=int,
        nargs="+",
        default=[25_000_000, 250_000_000],
        help="needs 130 bytes of disk each",
    )
    options = parser.parse_args()
    with scratch() as (folder, broker):
        columns = [measure(broker, folder / str(ids), ids) for ids in options.ids]
    print_heading("", *(f"{ids // 10**6} million" for ids in options.ids))
    for name in columns[0]:
        print_row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main()
