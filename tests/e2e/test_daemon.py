import contextlib
import http.client
import json
import re
import subprocess
import time
from urllib.parse import urlsplit

import pytest

from harness import DAY, ROOT
from harness.configs import monitor, simulated_monitor
from harness.daemon import cutoffd, figures, row, write_config


def request(process, method, path):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(process.url).netloc)) as client:
        client.request(method, path)
        response = client.getresponse()
        return response.status, response.read()


def test_the_demo_starts_with_weeks_of_history_and_goes_on(demo):
    report = demo.report()
    mature = row(report["quality"], window="30d", basis="mature")
    assert mature["events"] > 19 * DAY * 0.25
    assert row(report["quality"], window="7d", basis="estimated")["prior_share"] < 0.01
    assert mature["roc_auc"] == pytest.approx(0.948, abs=0.01)
    later = demo.report_when(lambda r: r["counts"]["scores"] > report["counts"]["scores"])
    assert later["counts"]["duplicates"] == later["counts"]["unmatched_labels"] == 0


def test_a_live_scrape_passes_promtool(demo):
    demo.settled()
    scrape = demo.get("/metrics")
    lint = subprocess.run(
        ["promtool", "check", "metrics"], input=scrape, capture_output=True, text=True, check=False
    )
    assert (lint.returncode, lint.stdout + lint.stderr) == (0, "")


def test_the_manual_lists_exactly_the_metrics_there_are(demo):
    rows = re.findall(r"^\|([^|]*)", (ROOT / "docs/metrics.md").read_text(), re.MULTILINE)
    listed = set(re.findall(r"cutoffd_\w+", " ".join(rows)))
    code = "".join(path.read_text() for path in (ROOT / "daemon/export").glob("*.cc"))
    assert listed == set(re.findall(r'"(cutoffd_\w+)"', code))
    assert listed >= {s.name for s in demo.metrics().samples if s.name.startswith("cutoffd_")}


def test_http_is_read_only(demo):
    assert request(demo, "GET", "/-/healthy")[0] == request(demo, "GET", "/-/ready")[0] == 200
    assert request(demo, "HEAD", "/metrics?x=1") == (200, b"")
    assert request(demo, "POST", "/metrics")[0] == 405
    assert request(demo, "GET", "/nothing")[0] == 404


def test_run_continues_from_a_backfill_and_absorbs_the_overlap(broker, run, replay, tmp_path):
    files = tmp_path / "scores.csv.gz", tmp_path / "labels.jsonl"
    traffic = ["simulate", "--duration", "10d", "--rate", 0.02, "--end", int(time.time())]
    cutoffd(*traffic, "--scores", files[0], "--labels", files[1])
    topics = broker.topic_name(), broker.topic_name()
    cutoffd(*traffic, *broker.destination(*topics))
    config = simulated_monitor(*topics)
    state = tmp_path / "state"
    earlier = ["--now", int(time.time()) - 4 * DAY, "--state-dir", state]
    backfilled = replay(config, files[0], *earlier, labels=files[1:])["counts"]["scores"]
    assert "not empty" in replay(config, files[0], *earlier, labels=files[1:], status=2)

    report = run(config, dir=str(state)).settled(duplicates=backfilled)
    expected = replay(config, files[0], "--now", report["clock"], labels=files[1:])
    assert 0 < backfilled < expected["counts"]["scores"]
    expected["counts"]["duplicates"] = backfilled
    assert figures(report) == figures(expected)


def test_backfills_leave_each_other_alone_and_an_unfinished_one_is_redone(replay, tmp_path):
    state = tmp_path / "state"
    for name, age in ("old", 90 * DAY), ("new", 0):
        records = [{"id": n, "timestamp": time.time() - age, "score": 0.1} for n in range(40)]
        replay(monitor(name=name), records, "--state-dir", state)
    assert "not empty" in replay(monitor(name="old"), records, "--state-dir", state, status=2)

    (state / "UNFINISHED_REPLAY").write_text("new\n")
    config = {"kafka": {"brokers": "127.0.0.1:1"}, "state": {"dir": str(state)}}
    path = write_config(tmp_path / "run.yaml", config | {"monitors": [monitor(name="new")]})
    assert "unfinished replay" in cutoffd("run", "--config", path, status=2).stderr
    assert replay(monitor(name="new"), records, "--state-dir", state)["counts"]["duplicates"] == 0


def test_check_says_where_a_config_is_wrong(tmp_path):
    cutoffd("check", "--config", ROOT / "config/reference.yaml")
    path = tmp_path / "c.yaml"
    path.write_text("kafka:\n  brokers: b:1\n  properties:\n    fetch.max: 1\nmonitors: []\n")
    assert f"{path}:5: monitors: expected a list" in cutoffd("check", "-c", path, status=2).stderr
    path.write_text(path.read_text().replace("[]", json.dumps([monitor()])))
    message = cutoffd("check", "-c", path, status=2).stderr
    assert f"{path}:4: kafka.properties.fetch.max: " in message
    path.write_text(path.read_text().replace("fetch.max: 1", "security.protocol: ${SECRET}"))
    message = cutoffd("check", "-c", path, status=2, env={"SECRET": "hunter2"}).stderr
    assert 'Invalid value "${SECRET}"' in message
    assert "No such file" in cutoffd("check", "-c", tmp_path / "none", status=2).stderr
    assert "--config is required" in cutoffd("run", status=2).stderr


@pytest.mark.parametrize("page", ["README.md", "docs/config.md"])
def test_the_manuals_whole_configs_are_valid(page, tmp_path):
    blocks = re.findall(r"```yaml\n(kafka:.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    for block in blocks:
        (tmp_path / "c.yaml").write_text(block)
        assert cutoffd("check", "-c", tmp_path / "c.yaml").stdout.endswith("is valid.\n")
