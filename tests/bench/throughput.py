"""Records per CPU-second of `run` and `replay`, beside kcat only reading the same topics."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import CUTOFFD
from harness.broker import Broker
from harness.configs import simulated_monitor
from harness.daemon import Daemon, cutoffd, write_config


@dataclass
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float


def reap(process: subprocess.Popen, started: float) -> Cost:
    """Waits for the process, and gives what all its threads used from start to exit."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, process.args
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)


class Workload:
    """The same seeded traffic in two files and in two topics."""

    def __init__(self, broker: Broker, folder: Path, days: float, scores: int, labeled: float):
        self.broker, self.folder = broker, folder
        self.topics = [broker.create_topic(6), broker.create_topic(3)]
        self.files = [folder / "scores.jsonl", folder / "labels.jsonl"]
        self.monitor = simulated_monitor(*self.topics)
        end = int(time.time())
        traffic = ["simulate", "--duration", f"{days}d", "--rate", scores / days / 86400]
        traffic += ["--labeled", labeled, "--end", end]
        cutoffd(*traffic, "--scores", self.files[0], "--labels", self.files[1])
        topics = ["--scores-topic", self.topics[0], "--labels-topic", self.topics[1]]
        cutoffd(*traffic, "--brokers", broker.address, *topics)
        self.counts = []
        for path in self.files:
            with path.open("rb") as file:
                self.counts.append(sum(1 for _ in file))

    def check(self, report: dict) -> None:
        counts = report["counts"]
        assert [counts["scores"], counts["labels"]] == self.counts, counts
        assert counts["duplicates"] == counts["unmatched_labels"] == 0, counts

    def kcat(self) -> Cost:
        total = Cost(0, 0, 0)
        for topic, count in zip(self.topics, self.counts, strict=True):
            command = ["kcat", "-b", self.broker.address, "-C", "-t", topic, "-q", "-f", ""]
            # With its default queue, kcat on this librdkafka spends most of its time asleep.
            command += ["-c", str(count), "-X", "queued.min.messages=2000000"]
            command += ["-X", "queued.max.messages.kbytes=1000000"]
            cost = reap(started=time.monotonic(), process=subprocess.Popen(command))
            total.cpu_seconds += cost.cpu_seconds
            total.wall_seconds += cost.wall_seconds
            total.peak_mib = max(total.peak_mib, cost.peak_mib)
        return total

    def run(self) -> Cost:
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        started = time.monotonic()
        daemon = Daemon(self.folder / "run", self.broker.address, [self.monitor])
        try:
            daemon.wait(lambda: daemon.report()["caught_up"], "the end", seconds=3600, pause=0.25)
            self.check(daemon.report())
        finally:
            daemon.process.terminate()
        return reap(daemon.process, started)

    def replay(self) -> Cost:
        config = write_config(self.folder / "replay.yaml", {"monitors": [self.monitor]})
        command = [CUTOFFD, "replay", "--config", config, "--json"]
        command += ["--scores", self.files[0], "--labels", self.files[1]]
        with (self.folder / "report.json").open("w+") as output:
            cost = reap(started=time.monotonic(), process=subprocess.Popen(command, stdout=output))
            output.seek(0)
            self.check(json.load(output)["monitors"][0])
        return cost


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--scores", type=int, default=5_000_000)
    parser.add_argument("--days", type=float, nargs="+", default=[1, 30], help="that they span")
    parser.add_argument("--labeled", type=float, nargs="+", default=[0.1], help="share of scores")
    parser.add_argument("--runs", type=int, default=3, help="to take the median of")
    options = parser.parse_args()

    print("| Span | Labeled | Program | Records per CPU-second | CPU | Wall | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        broker = Broker(Path(folder))
        try:
            for days in options.days:
                for labeled in options.labeled:
                    load = Workload(broker, Path(folder), days, options.scores, labeled)
                    for program in (load.kcat, load.run, load.replay):
                        costs = [program() for _ in range(options.runs)]
                        cpu = statistics.median(c.cpu_seconds for c in costs)
                        wall = statistics.median(c.wall_seconds for c in costs)
                        print(
                            f"| {days:g} d | {labeled:.0%} | `{program.__name__}` "
                            f"| {round(sum(load.counts) / cpu, -3):,.0f} | {cpu:.1f} s "
                            f"| {wall:.1f} s | {max(c.peak_mib for c in costs):.0f} MiB |",
                            flush=True,
                        )
        finally:
            broker.stop()


if __name__ == "__main__":
    main()
