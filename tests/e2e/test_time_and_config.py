"""A system clock that jumps, and configs that change, under a running daemon."""

import os
import signal
import time
from pathlib import Path

import pytest

from harness import CUTOFFD, HOUR, SANITIZED
from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config
from harness.events import events


@pytest.fixture
def skewed(broker, run, tmp_path):
    """A topic, a daemon that reads it, and a function that puts the daemon's clock off."""
    if SANITIZED:
        pytest.skip("libfaketime and the sanitizers both take over the clock calls")
    offset = tmp_path / "offset"
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    preload = f"{Path(CUTOFFD).with_name('libc11_threads.so')} {library}"
    faked = os.environ | {"LD_PRELOAD": preload, "FAKETIME_TIMESTAMP_FILE": str(offset)}
    faked |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}

    def skew(hours):
        (draft := tmp_path / "draft").write_text(f"{hours * HOUR:+d}")
        draft.replace(offset)

    topic = broker.create_topic()
    broker.send(topic, events(range(100)))
    daemon = run(monitor(topic, topic))
    assert daemon.stop() == 0
    skew(0)
    daemon.start(env=faked)
    daemon.settled(scores=100)
    return topic, daemon, skew


@pytest.mark.parametrize("hours", [-24, 24 * 400], ids=["back", "ahead"])
def test_a_jump_of_the_system_clock_changes_no_figure(broker, skewed, assert_undisturbed, hours):
    topic, daemon, skew = skewed
    skew(hours)
    daemon.wait_for_log("the system clock has jumped")
    broker.send(topic, events(range(100, 200)))
    assert_undisturbed(daemon, range(200), future=0)
    assert daemon.report()["clock"] == pytest.approx(time.time(), abs=600)


def test_a_reload_applies_all_of_a_change_or_none(broker, run):
    topic = broker.create_topic()
    broker.send(topic, [{"id": 1, "score": 0.4, "label": 1}])
    config = monitor(topic, topic)
    daemon = run(config)
    daemon.settled(scores=1)

    def shown():
        metrics = daemon.metrics()
        return (
            metrics.get("cutoffd_config_last_reload_successful"),
            metrics.get("cutoffd_threshold"),
            metrics.get("cutoffd_cost", window="7d"),
        )

    config["operating_points"]["review"] = {"threshold": 0.25, "cost_ratio": 7}
    config["scores"]["scale"] = "raw"
    assert "`scale` was probability" in daemon.reload()
    daemon.wait(lambda: shown() == (0, 0.5, 19), "the refusal to show")
    del config["scores"]["scale"]
    assert "not reloaded" not in daemon.reload()
    assert shown() == (1, 0.25, 7)

    broker.send(topic, [{"id": 2, "score": 0.4, "label": 1}])
    cut = row(daemon.settled(scores=2)["quality"], window="7d")["points"]["review"]["deployed"]
    assert (cut["tp"], cut["fn"]) == (1, 1)


@pytest.mark.parametrize(
    ("section", "key", "value"), [("state", "dir", "elsewhere"), ("http", "listen", "127.0.0.1:1")]
)
def test_a_reload_says_what_needs_a_restart(run, section, key, value):
    daemon = run(monitor())
    daemon.config[section][key] = value
    assert "needs a restart" in daemon.reload()
    daemon.wait_for_metric("cutoffd_config_last_reload_successful", 0)


def test_a_clean_stop_keeps_everything_and_a_new_scale_is_refused(broker, run):
    topic = broker.create_topic()
    broker.send(topic, [{"id": 1, "score": 0.4}])
    daemon = run(monitor(topic, topic), checkpoint_interval="1h")
    daemon.settled(scores=1)
    assert daemon.stop(signal.SIGINT) == 0

    changed = daemon.config | {"monitors": [monitor(topic, topic, scores={"scale": "logit"})]}
    path = write_config(daemon.config_path.with_name("changed.yaml"), changed)
    assert "give the monitor a new name" in cutoffd("run", "--config", path, status=2).stderr
    daemon.start()
    assert daemon.report()["counts"]["scores"] == 1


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
