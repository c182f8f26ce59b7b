"""Drives the built binary and a real broker, for the end-to-end tests and the benchmarks."""

import contextlib
import os
import socket
import subprocess
import sysconfig
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CUTOFFD = os.environ.get("CUTOFFD", str(ROOT / "build/release/cutoffd"))
SANITIZED = Path(CUTOFFD).parent.name in ("asan", "tsan")
HOUR = 3600
DAY = 24 * HOUR


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=600 if SANITIZED else 120, pause=0.05):
    """Returns the condition's first true value. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(pause)
    return value


@contextlib.contextmanager
def running(log, *command):
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            yield
        finally:
            process.terminate()


def fetch(url, trust=None, **headers):
    tls = [urllib.request.HTTPSHandler(context=trust)] if trust else []
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), *tls)
    with direct.open(urllib.request.Request(url, headers=headers), timeout=60) as response:
        return response.read().decode()


def current_librdkafka(folder):
    """An LD_LIBRARY_PATH that gives cutoffd the recent build in Confluent's Python client."""
    [library] = Path(sysconfig.get_path("platlib")).glob("confluent_kafka.libs/librdkafka*")
    (folder / "librdkafka.so.1").symlink_to(library)
    return f"{folder}:{library.parent}"
