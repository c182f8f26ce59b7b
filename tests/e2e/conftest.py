import json
import os
import signal
from pathlib import Path

import pytest

from harness import current_librdkafka
from harness.broker import Broker
from harness.configs import monitor
from harness.daemon import Daemon, Process, cutoffd, write_config
from harness.events import events


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    broker = Broker(tmp_path_factory.mktemp("kafka"))
    yield broker
    broker.stop()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    demo = Process(tmp_path_factory.mktemp("demo") / "log", "demo", "--listen", "127.0.0.1:0")
    yield demo
    assert demo.stop(signal.SIGINT) == 0


@pytest.fixture(scope="session")
def told(demo):
    """The demo, once its story is over."""
    demo.wait_for_log("4. The fix")
    return demo


@pytest.fixture
def run(broker, tmp_path):
    """Starts a daemon on the real broker, and checks at the end that it stops cleanly."""
    daemons = []

    def start(*monitors, name="daemon", **state):
        folder = tmp_path / f"{tmp_path.name}-{name}"
        daemons.append(Daemon(folder, broker.address, list(monitors), **state))
        return daemons[-1]

    yield start
    statuses = [daemon.stop() for daemon in daemons]
    assert set(statuses) <= {0, -signal.SIGKILL}, [daemon.log for daemon in daemons]


@pytest.fixture
def replay(tmp_path):
    """Replays a file, or a list of records, and returns the report or, on failure, the message."""

    def as_file(name, records):
        if not isinstance(records, list):
            return records
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    def start(monitor, scores, *options, labels=(), status=0, **how):
        config = write_config(tmp_path / "replay.yaml", {"monitors": [monitor]})
        files = ["--scores", as_file("scores", scores)]
        for n, records in enumerate(labels):
            files += ["--labels", as_file(f"labels{n}", records)]
        done = cutoffd(
            "replay", "--config", config, "--json", *files, *options, status=status, **how
        )
        return json.loads(done.stdout)["monitors"][0] if status == 0 else done.stderr

    return start


@pytest.fixture
def assert_undisturbed(replay):
    """Waits for these events, and compares the figures with those of a replay of them."""

    def check(daemon, ids, **counts):
        report = daemon.settled(scores=len(ids), **counts)
        expected = replay(monitor(), events(ids), "--now", report["clock"])
        assert report["quality"] == expected["quality"]

    return check


@pytest.fixture(params=["the system's librdkafka", "a current librdkafka"])
def each_librdkafka(request, monkeypatch, tmp_path):
    if "current" in request.param:
        monkeypatch.setenv("LD_LIBRARY_PATH", current_librdkafka(tmp_path))


@pytest.fixture(scope="session")
def reference_data():
    if "CUTOFFD_REFERENCE_DATA" not in os.environ:
        pytest.skip("CUTOFFD_REFERENCE_DATA does not name the folder of public data sets")
    return Path(os.environ["CUTOFFD_REFERENCE_DATA"])
