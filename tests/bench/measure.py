"""What a process used, and tables of that."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float


def stop(process: subprocess.Popen, started: float) -> Cost:
    """Ends a daemon, and gives what all its threads used from start to exit."""
    peak_mib = from_proc(process.pid, "status", "VmHWM") / 1024
    process.terminate()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, process.args
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, peak_mib)


def timed(command: Sequence[object], **options: object) -> tuple[Cost, bytes]:
    """Also gives what it printed. GNU time starts it, or its peak memory would begin at ours."""
    started = time.monotonic()
    words = ["/usr/bin/time", "--format=%U %S %M", *map(str, command)]
    done = subprocess.run(words, capture_output=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    user, system, kibibytes = map(float, done.stderr.splitlines()[-1].split())
    return Cost(user + system, time.monotonic() - started, kibibytes / 1024), done.stdout


def seconds(action: Callable[[], object], runs: int = 5) -> float:
    def once() -> float:
        started = time.monotonic()
        action()
        return time.monotonic() - started

    return statistics.median(once() for _ in range(runs))


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def median_of(runs: int, measure: Callable[[], Cost]) -> Cost:
    costs = [measure() for _ in range(runs)]
    return Cost(
        statistics.median(cost.cpu_seconds for cost in costs),
        statistics.median(cost.wall_seconds for cost in costs),
        max(cost.peak_mib for cost in costs),
    )


def cells(records: int, cost: Cost) -> list[str]:
    rate = f"{round(records / cost.cpu_seconds, -3):,.0f}"
    return [
        rate,
        f"{cost.cpu_seconds:.1f} s",
        f"{cost.wall_seconds:.1f} s",
        f"{cost.peak_mib:.0f} MiB",
    ]


def print_row(*texts: object) -> None:
    print("|", " | ".join(map(str, texts)), "|", flush=True)


def print_heading(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def from_proc(pid: int, file: str, key: str) -> int:
    with open(f"/proc/{pid}/{file}") as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{key}:"))
