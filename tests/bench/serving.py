"""A daemon with history: start-up, scrapes, reports, reload, backup and steady traffic."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bench.measure import cpu_seconds, from_proc, print_heading, print_row, seconds
from bench.workload import backfill, scratch
from harness import CUTOFFD, DAY
from harness.broker import Broker
from harness.configs import simulated_monitor
from harness.daemon import Daemon, cutoffd

BYTES_AN_ID = 42


def watch(daemon: Daemon, duration: float) -> dict[str, str]:
    """Under a scrape every 15 seconds."""
    pid = daemon.process.pid
    scrapes, ages = [], []

    def gauge(text: str, name: str) -> float:
        return float(text.partition(f"\n{name}")[2].partition("\n")[0].split()[-1])

    text = daemon.get("/metrics")
    cpu, written = cpu_seconds(pid), from_proc(pid, "io", "write_bytes")
    scores = gauge(text, "cutoffd_scores_total")
    started = time.monotonic()
    while time.monotonic() - started < duration:
        time.sleep(15)
        before = time.monotonic()
        text = daemon.get("/metrics")
        scrapes.append(time.monotonic() - before)
        ages.append(time.time() - gauge(text, "cutoffd_segment_report_timestamp_seconds"))
    # The store's own size would not do, since compactions of its history move it by more.
    grown = BYTES_AN_ID * (gauge(text, "cutoffd_scores_total") - scores)
    written = from_proc(pid, "io", "write_bytes") - written
    return {
        "CPU": f"{(cpu_seconds(pid) - cpu) / (time.monotonic() - started):.2%}",
        "scrape": f"{1000 * statistics.median(scrapes):.0f} ms",
        "oldest segment figures": f"{max(ages):.0f} s",
        "report, all": f"{1000 * gauge(text, 'cutoffd_report_duration_seconds'):.0f} ms",
        "report, segments": "{:.0f} ms".format(
            1000 * gauge(text, 'cutoffd_report_duration_seconds{scope="segments"}')
        ),
        "written": f"{written / 1e6:.1f} MB",
        "written for each byte of new state": f"{written / max(grown, 1):.1f}",
    }


def measure(
    broker: Broker, folder: Path, segments: list[str], days: int, options: argparse.Namespace
) -> dict[str, str]:
    topics = [broker.create_topic(6), broker.create_topic(6)]
    monitor = simulated_monitor(*topics) | {"segments": segments, "max_segment_values": 198}
    monitor["labels"] |= {"maturity": f"{days - 37}d"}
    history = ["--duration", f"{days}d", "--rate", options.scores / days / DAY]
    mix = ["--labeled", "0.1", "--merchants", "198"]
    subprocess.run(backfill(folder, monitor, *history, *mix), check=True, stdout=subprocess.DEVNULL)
    started = time.monotonic()
    daemon = Daemon(folder, broker.address, [monitor])
    found = {"Start-up": f"{time.monotonic() - started:.2f} s"}
    try:
        metrics = daemon.metrics()
        found["Series"] = f"{len(metrics.samples):,}"
        found["Histograms"] = f"{metrics.get('cutoffd_history_memory_bytes') / 2**20:.0f} MiB"
        for path in ("report", "curve", "curve?basis=estimated"):
            found[f"`/api/v1/{path}`"] = (
                f"{1000 * seconds(lambda p=path: daemon.get(f'/api/v1/{p}')):.0f} ms"
            )
        found["Reload"] = f"{seconds(daemon.reload, 3):.2f} s"
        backup = ["backup", "-c", daemon.config_path]
        took = seconds(lambda: cutoffd(*backup, tempfile.mkdtemp(dir=folder)), 3)
        found["Backup"] = f"{took:.2f} s"
        found["Idle: CPU"] = watch(daemon, 30)["CPU"]
        live = [CUTOFFD, "simulate", "--duration", "1s", "--follow", "--seed", "2", *mix]
        live += ["--rate", "1000", "--steady", "--label-delay", "20s"]
        with subprocess.Popen([*live, *broker.destination(*topics)]) as traffic:
            try:
                found |= {
                    f"1,000 a second: {name}": value
                    for name, value in watch(daemon, options.seconds).items()
                }
            finally:
                traffic.terminate()
        found["Peak memory"] = f"{from_proc(daemon.process.pid, 'status', 'VmHWM') / 1024:.0f} MiB"
    finally:
        daemon.stop()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench serving", description=__doc__)
    parser.add_argument("--scores", type=int, default=10_000_000, help="of history")
    parser.add_argument("--seconds", type=float, default=120, help="of steady traffic")
    options = parser.parse_args()
    with scratch() as (folder, broker):
        few = measure(broker, folder / "few", ["country", "channel"], 44, options)
        many = measure(broker, folder / "many", ["merchant"], 120, options)
    print_heading("", "11 segments, 44 days", "200 segments, 120 days")
    for name, value in few.items():
        print_row(name, value, many[name])


if __name__ == "__main__":
    main()
