"""From the real broker, through cutoffd, Prometheus and Alertmanager, to a webhook."""

import json
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from harness import HOUR, ROOT, free_port, running, wait_for
from harness.configs import monitor
from harness.daemon import write_config

DEPLOY = ROOT / "deploy/prometheus"


def test_the_rules_pass_their_cases_and_each_has_a_runbook():
    subprocess.run(["promtool", "test", "rules", "rules_test.yml"], cwd=DEPLOY, check=True)
    subprocess.run(["promtool", "check", "config", "prometheus.yml"], cwd=DEPLOY, check=True)
    groups = yaml.safe_load((DEPLOY / "rules.yml").read_text())["groups"]
    cases = yaml.safe_load((DEPLOY / "rules_test.yml").read_text())["tests"]
    tested = {(c["alertname"], bool(c["exp_alerts"])) for t in cases for c in t["alert_rule_test"]}
    headings = re.findall(r"^#+ (.*)", (ROOT / "docs/runbooks.md").read_text(), re.MULTILINE)
    anchors = {"docs/runbooks.md#" + heading.lower().replace(" ", "-") for heading in headings}
    for rule in (rule for group in groups for rule in group["rules"]):
        assert {(rule["alert"], True), (rule["alert"], False)} <= tested
        assert rule["annotations"]["runbook"] in anchors


@pytest.fixture
def webhook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.alerts += json.loads(body)["alerts"]
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.alerts = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_shift_pages_once_for_two_replicas(broker, run, webhook, tmp_path):
    topic = broker.create_topic(2)
    now = int(time.time())
    times = range(now - 5 * HOUR, now)
    flags_every = [5 if at > now - HOUR // 2 else 50 for at in times]
    broker.send(
        topic,
        [
            {"id": at, "timestamp": at, "score": 0.9 if at % every == 0 else 0.1}
            for at, every in zip(times, flags_every, strict=True)
        ],
    )
    config = monitor(topic, topic, alerts={"score_drift": {"enabled": False}})
    replicas = [run(config, name=name) for name in "ab"]
    for replica in replicas:
        [episode] = replica.settled(scores=len(times))["alerts"]
        assert 0 < episode["since"] - (now - HOUR // 2) <= 600
        assert "raises flagged_rate_shift for all" in replica.log
    metrics, labels = replicas[0].metrics(), {"window": "1h", "point": "review"}
    assert metrics.get("cutoffd_flagged_expected_ratio", **labels) == pytest.approx(0.02, rel=0.1)
    upper = metrics.get("cutoffd_flagged_band_ratio", bound="upper", **labels)
    assert metrics.get("cutoffd_flagged_ratio", **labels) > upper

    alertmanager = f"127.0.0.1:{free_port()}"
    hook = {"url": f"http://127.0.0.1:{webhook.server_port}"}
    routes = {"route": {"receiver": "hook", "group_wait": "3s"}}
    routes["receivers"] = [{"name": "hook", "webhook_configs": [hook]}]
    shipped = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())
    shipped |= {"global": {"evaluation_interval": "1s"}, "rule_files": [str(DEPLOY / "rules.yml")]}
    shipped["alerting"]["alertmanagers"][0]["static_configs"] = [{"targets": [alertmanager]}]
    targets = [{"targets": [replica.url.removeprefix("http://") for replica in replicas]}]
    shipped["scrape_configs"][0] |= {"scrape_interval": "1s", "static_configs": targets}
    with (
        running(
            tmp_path / "alertmanager.log",
            "prometheus-alertmanager",
            f"--config.file={write_config(tmp_path / 'alertmanager.yml', routes)}",
            f"--storage.path={tmp_path / 'alertmanager'}",
            f"--web.listen-address={alertmanager}",
            "--cluster.listen-address=",
        ),
        running(
            tmp_path / "prometheus.log",
            "prometheus",
            f"--config.file={write_config(tmp_path / 'prometheus.yml', shipped)}",
            f"--storage.tsdb.path={tmp_path / 'prometheus'}",
            f"--web.listen-address=127.0.0.1:{free_port()}",
            "--rules.alert.resend-delay=1s",
        ),
    ):
        [page] = wait_for(lambda: webhook.alerts, "a page")
    assert page["labels"] == {
        "alertname": "CutoffdFlaggedRateShift",
        "severity": "page",
        "monitor": "model",
        "segment": "all",
        "point": "review",
    }
