"""Faults of Kafka, the disk and the store. Each ends with the figures of an undisturbed run."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

import pytest

from harness import ROOT
from harness.broker import Broker
from harness.configs import monitor, simulated_monitor
from harness.daemon import cutoffd, row

NOW = int(time.time())


def events(ids):
    return [
        {"id": n, "timestamp": NOW - 9000 + n // 10, "score": n % 97 / 97, "label": n % 3 // 2}
        for n in ids
    ]


@pytest.fixture
def assert_undisturbed(replay):
    def check(daemon, ids, **counts):
        report = daemon.settled(scores=len(ids), **counts)
        assert (
            report["quality"] == replay(monitor(), events(ids), "--now", report["clock"])["quality"]
        )

    return check


def test_an_open_transaction_holds_its_records_back_and_loses_none(broker, run, assert_undisturbed):
    topic = broker.create_topic()
    broker.send(topic, events(range(10)))
    producer = broker.producer(**{"transactional.id": f"open-{topic}"})
    producer.init_transactions(60)
    producer.begin_transaction()
    producer.produce(topic, json.dumps(events([10])[0]))
    producer.flush(60)
    broker.send(topic, events(range(11, 20)))
    daemon = run(monitor(topic, topic))
    daemon.settled(scores=10)
    assert daemon.stop() == 0
    daemon.start()
    producer.commit_transaction(60)
    assert_undisturbed(daemon, range(20), duplicates=0)


def test_another_cluster_is_read_from_its_start_and_may_restart(
    broker, run, tmp_path, assert_undisturbed
):
    topic = broker.create_topic()
    broker.send(topic, events(range(100)))
    daemon = run(monitor(topic, topic))
    daemon.settled(scores=100)
    other = Broker(tmp_path)
    try:
        other.create_topic(name=topic)
        other.send(topic, events(range(50, 300)))
        daemon.config["kafka"]["brokers"] = [other.address]
        daemon.reload()
        daemon.wait_for_log("was cut or made anew")
        daemon.settled(scores=300)
        other.stop()
        other.start()
        other.send(topic, events(range(300, 400)))
        assert_undisturbed(daemon, range(400), duplicates=50)
    finally:
        daemon.stop()
        other.stop()


@pytest.fixture(params=["a limit on files", "a small disk"])
def filling(request, tmp_path):
    """A state folder, and a function that makes it full for a process, or not."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if request.param == "a limit on files":
        unlimited = resource.RLIM_INFINITY
        yield (
            folder,
            lambda pid, full: resource.prlimit(
                pid, resource.RLIMIT_FSIZE, (20_000 if full else unlimited, unlimited)
            ),
        )
        return
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=16m", "none", folder], check=False
    ).returncode:
        pytest.skip("mounting a small disk takes root")

    def fill(_, full):
        with (
            (folder / "filler").open("wb", buffering=0) as file,
            pytest.raises(OSError, match="No space") if full else file,
        ):
            while full:
                file.write(bytes(4096))

    yield folder, fill
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_pauses_ingest_keeps_serving_and_recovers(
    filling, broker, run, assert_undisturbed
):
    folder, fill = filling
    topic = broker.create_topic(2)
    broker.send(topic, events(range(100)))
    daemon = run(monitor(topic, topic), dir=str(folder / "state"), checkpoint_interval="1s")
    daemon.settled(scores=100)
    fill(daemon.process.pid, True)
    broker.send(topic, events(range(100, 5000)))
    daemon.wait(lambda: daemon.metrics().get("cutoffd_disk_full") == 1, "the pause")
    assert "ingest is paused" in daemon.log
    assert daemon.report()["counts"]["scores"] >= 100
    broker.send(topic, events(range(5000, 6000)))
    fill(daemon.process.pid, False)
    assert_undisturbed(daemon, range(6000), duplicates=0)
    daemon.wait(lambda: daemon.metrics().get("cutoffd_disk_full") == 0, "the end of the pause")


def largest(state, pattern):
    return max((state / "rocksdb").glob(pattern), key=os.path.getsize)


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 0xFF
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("damage", "way_forward"),
    [
        (lambda state: largest(state, "*.sst").unlink(), "cutoffd restore"),
        (lambda state: os.truncate(largest(state, "*.sst"), 100), "cutoffd restore"),
        (lambda state: flip_a_byte(largest(state, "*.sst")), "cutoffd restore"),
        (lambda state: flip_a_byte(largest(state, "MANIFEST*")), "cutoffd restore"),
        (lambda state: (state / "rocksdb/CURRENT").unlink(), "cutoffd restore"),
        (lambda state: (state / "FORMAT").write_text("2\n"), "run the newer cutoffd"),
        (lambda state: (state / "rocksdb.partial").mkdir(), "run that again"),
    ],
    ids=["missing", "cut", "flipped", "manifest", "current", "newer", "half restored"],
)
def test_a_damaged_or_newer_store_is_refused_with_the_way_forward(broker, run, damage, way_forward):
    topic = broker.create_topic()
    broker.send(topic, events(range(3000)))
    daemon = run(monitor(topic, topic))
    daemon.settled(scores=3000)
    assert daemon.stop() == 0
    damage(daemon.config_path.with_name("state"))
    assert (
        way_forward in cutoffd("run", "--config", daemon.config_path, status=1, timeout=60).stderr
    )


def test_backups_under_load_each_restore_to_the_same_figures(
    broker, run, tmp_path, assert_undisturbed
):
    topic = broker.create_topic(3)
    daemon = run(monitor(topic, topic), checkpoint_interval="10ms")
    for n in range(12):
        broker.send(topic, events(range(3000 * n, 3000 * n + 3000)))
        cutoffd("backup", "--config", daemon.config_path, "--to", tmp_path / f"backup{n}")
    assert (
        "not empty"
        in cutoffd("restore", "-c", daemon.config_path, tmp_path / "backup0", status=2).stderr
    )
    assert daemon.stop(signal.SIGKILL)
    for n in (0, 6, 11):
        shutil.rmtree(daemon.config["state"]["dir"])
        cutoffd("restore", "--config", daemon.config_path, "--from", tmp_path / f"backup{n}")
        daemon.start()
        assert_undisturbed(daemon, range(36_000), duplicates=0)
        assert daemon.stop() == 0

    flip_a_byte(largest(tmp_path / "backup11", "*.sst"))
    assert (
        "damaged"
        in cutoffd(
            "restore", "--state-dir", tmp_path / "new", tmp_path / "backup11", status=1
        ).stderr
    )


@pytest.mark.parametrize(
    "fixture", sorted((ROOT / "tests/states").iterdir()), ids=lambda path: path.name
)
def test_the_state_of_every_format_opens_whole(broker, run, tmp_path, fixture):
    """Never make a fixture again. A new format gets a new one, and a migration for the others."""
    stored = json.loads((fixture / "expected.json").read_text())
    shutil.copytree(fixture / "state", tmp_path / "state")
    topics = (
        broker.create_topic(name=f"{fixture.name}-scores"),
        broker.create_topic(name=f"{fixture.name}-labels"),
    )
    daemon = run(simulated_monitor(*topics), dir=str(tmp_path / "state"))
    report = daemon.settled()
    assert stored["counts"].items() <= report["counts"].items()
    assert all(change in report["changes"] for change in stored["changes"])
    assert all(
        any(e["summary"] == summary for e in report["alerts"]) for summary in stored["alerts"]
    )
    for segment, cut in stored["deployed"].items():
        answer = json.loads(daemon.get(f"/api/v1/curve?segment={segment}"))
        assert cut.items() <= answer["points"]["review"]["deployed"].items()

    # The ledger still knows its ids, in sealed generations and in the open one.
    broker.send(topics[1], [pending | {"label": 1} for pending in stored["unlabeled"]])
    counts = daemon.settled(labels=stored["counts"]["labels"] + len(stored["unlabeled"]))["counts"]
    assert counts["unmatched_labels"] == stored["counts"]["unmatched_labels"]


def test_a_new_segment_window_and_source_count_from_now_on(broker, run):
    topic, reviews = broker.create_topic(), broker.create_topic()
    broker.send(topic, [e | {"shop": "a"} for e in events(range(10))])
    config = monitor(topic, topic)
    daemon = run(config)
    daemon.settled(scores=10)
    config |= {"segments": ["shop"], "windows": {"traffic": ["10s", "24h"]}}
    config["labels"]["sources"].append({"topic": reviews})
    assert "not reloaded" not in daemon.reload()
    broker.send(topic, [{"id": "new", "score": 0.1, "shop": "a"}])
    broker.send(reviews, [{"id": 0, "label": 1}])
    report = daemon.report_when(
        lambda r: (r["counts"]["scores"], r["counts"]["labels"]) == (11, 11)
    )
    assert [
        row(report["traffic"], window="24h", segment=s)["events"] for s in ("all", "shop=a")
    ] == [11, 1]
    assert row(report["quality"], window="7d")["positives"] == 4
