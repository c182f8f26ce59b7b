"""Faults of the disk and the store, and backups. Each ends with undisturbed figures."""

import contextlib
import json
import os
import resource
import shutil
import signal
import subprocess
import time

import pytest

from harness import ROOT
from harness.configs import monitor, simulated_monitor
from harness.daemon import cutoffd
from harness.events import events


@pytest.fixture
def small_disk(tmp_path):
    """A folder, and a function that makes it full, or not."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=16m", "none", folder], check=False
    ).returncode:
        pytest.skip("mounting a small disk takes root")

    def fill(_, full):
        with (folder / "filler").open("wb", buffering=0) as file, contextlib.suppress(OSError):
            while full:
                file.write(bytes(4096))

    yield folder, fill
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def file_limit(tmp_path):
    """The same by a limit on a process's files, as a quota is."""

    def fill(pid, full):
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (20_000 if full else unlimited, unlimited))

    return tmp_path, fill


@pytest.mark.parametrize("disk", ["small_disk", "file_limit"])
def test_a_full_disk_pauses_ingest_keeps_serving_and_recovers(
    disk, request, broker, run, assert_undisturbed
):
    folder, fill = request.getfixturevalue(disk)
    topic = broker.create_topic(2)
    broker.send(topic, events(range(100)))
    daemon = run(monitor(topic, topic), dir=str(folder / "state"), checkpoint_interval="1s")
    daemon.settled(scores=100)
    fill(daemon.process.pid, True)
    broker.send(topic, events(range(100, 5000)))
    daemon.wait_for_metric("cutoffd_disk_full", 1)
    assert "ingest is paused" in daemon.log
    time.sleep(11)  # Past its first attempt to go on.
    assert daemon.report()["counts"]["scores"] >= 100
    broker.send(topic, events(range(5000, 6000)))
    fill(daemon.process.pid, False)
    assert_undisturbed(daemon, range(6000), duplicates=0)
    daemon.wait_for_metric("cutoffd_disk_full", 0)
    assert daemon.stop() == 0


def test_a_start_on_a_full_disk_says_so_and_waits(small_disk, broker, run, assert_undisturbed):
    folder, fill = small_disk
    topic = broker.create_topic()
    daemon = run(monitor(topic, topic), dir=str(folder / "state"))
    assert daemon.stop() == 0
    fill(None, True)
    broker.send(topic, events(range(100)))
    daemon.start(until="ingest is paused")
    daemon.wait_for_metric("cutoffd_disk_full", 1)
    assert daemon.metrics().get("cutoffd_brokers_reachable") is None
    fill(None, False)
    daemon.wait_for_log("ready; serving")
    assert_undisturbed(daemon, range(100), duplicates=0)


def test_a_loss_that_is_found_again_after_a_pause_counts_once(file_limit, broker, run):
    _, fill = file_limit
    topic = broker.create_topic()
    broker.send(topic, events(range(100)))
    daemon = run(monitor(topic, topic), checkpoint_interval="2s")
    daemon.settled(scores=100)
    assert daemon.stop() == 0
    broker.send(topic, events(range(100, 5000)))
    broker.delete_records(topic, before=107)
    daemon.start(preexec_fn=lambda: fill(0, True))
    daemon.wait_for_log("(?s)lost offsets.*ingest is paused")
    fill(daemon.process.pid, False)
    daemon.wait_for_log("there is space again")
    daemon.settled(scores=4993)
    assert daemon.metrics().get("cutoffd_lost_records_total") == 7


def test_a_second_daemon_on_one_folder_is_refused_and_harms_nothing(
    broker, run, assert_undisturbed
):
    topic = broker.create_topic()
    daemon = run(monitor(topic, topic), checkpoint_interval="10ms")
    broker.send(topic, events(range(3000)))
    second = cutoffd("run", "--config", daemon.config_path, status=1, timeout=60)
    assert "locked by another cutoffd" in second.stderr
    assert daemon.stop() == 0
    daemon.start()
    assert_undisturbed(daemon, range(3000), duplicates=0)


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
        (lambda state: os.truncate(largest(state, "MANIFEST*"), 130), "cutoffd restore"),
        (lambda state: (state / "rocksdb/CURRENT").unlink(), "cutoffd restore"),
        (lambda state: (state / "FORMAT").write_text("99\n"), "run the newer cutoffd"),
        (lambda state: (state / "rocksdb.partial").mkdir(), "run that again"),
    ],
    ids=[
        "missing",
        "cut",
        "flipped",
        "manifest",
        "cut manifest",
        "current",
        "newer",
        "half restored",
    ],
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
    os.truncate(largest(tmp_path / "backup6", "MANIFEST*"), 130)
    for backup, cause in ("backup11", "damaged"), ("backup6", "cut short"):
        done = cutoffd("restore", "--state-dir", tmp_path / "new", tmp_path / backup, status=1)
        assert cause in done.stderr


@pytest.mark.parametrize(
    "fixture", sorted((ROOT / "tests/states").glob("format-*")), ids=lambda path: path.name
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
    labels = stored["counts"]["labels"] + len(stored["unlabeled"])
    counts = daemon.report_when(lambda r: r["counts"]["labels"] == labels)["counts"]
    assert counts["unmatched_labels"] == stored["counts"]["unmatched_labels"]
