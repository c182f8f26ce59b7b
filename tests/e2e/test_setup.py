"""From topics or files to a config: `init` and `check --sample`."""

import os
import pty
import random
import re
import subprocess
import time

import pytest
import yaml

from harness import CUTOFFD, DAY
from harness.configs import monitor
from harness.daemon import cutoffd, write_config

NOW = int(time.time())


@pytest.fixture(scope="module")
def topics(broker):
    scores, disputes = broker.create_topic(3), broker.create_topic()
    chance = random.Random(1)
    broker.send(
        scores,
        [
            {
                "eventId": f"e{n}",
                "txn": {"paymentId": f"p{n}", "amount": 5 + n / 7, "country": "AB"[n % 2]},
                "scoredAt": NOW - 10_000 + 10 * n,
                "riskScore": -1 if n % 50 == 0 else chance.randrange(1000),
                "card": {"${HOME}: #": "x"},
            }
            for n in range(1000)
        ],
    )
    broker.send(
        disputes, [{"id": f"d{n}", "charge": f"p{12 * n + 1}", "created": NOW} for n in range(100)]
    )
    return scores, disputes


def test_init_drafts_a_config_that_check_can_try(broker, topics, tmp_path):
    command = ["init", "--brokers", broker.address, "--scores", topics[0], "--labels", topics[1]]
    assert "Answer with --unlabeled" in cutoffd(*command, status=2, stdin=subprocess.DEVNULL).stderr
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"negative\n60d\nnever\n")
    draft = cutoffd(*command, stdin=terminal).stdout
    assert re.search(r"score: riskScore +# GUESS", draft)
    [drafted] = yaml.safe_load(draft)["monitors"]
    fields = {
        "id": "txn.paymentId",
        "timestamp": "scoredAt",
        "score": "riskScore",
        "amount": "txn.amount",
    }
    assert (drafted["scores"]["fields"], drafted["scores"]["scale"]) == (fields, "raw")
    assert drafted["labels"]["sources"][0]["fields"] == {"id": "charge", "timestamp": "created"}
    assert (drafted["labels"]["maturity"], drafted["segments"]) == ("60d", ["txn.country"])

    (path := tmp_path / "c.yaml").write_text(draft)
    shown = cutoffd("check", "--config", path, "--sample", 2000).stdout
    assert re.search(r"score \d+ at 20.*txn.paymentId=p\d+", shown)
    assert "20 rejected, the first as bad_score: `riskScore` is '-1'" in shown
    assert "84 of 100 labeled ids (84.00%) find a score among all 980 scores" in shown
    rate, megabytes = re.search(
        r"At ([\d.]+) scores a second.*about (\d+) MB of disk", shown
    ).groups()
    assert float(rate) == pytest.approx(0.098, rel=0.02)
    assert int(megabytes) > 45e-6 * 0.098 * 97 * DAY


def test_check_fails_if_no_record_can_be_used_or_a_topic_is_missing(broker, topics, tmp_path):
    def check(*names):
        config = {"kafka": {"brokers": broker.address}, "monitors": [monitor(*names)]}
        return cutoffd(
            "check", "-c", write_config(tmp_path / "c.yaml", config), "--sample", 30, status=1
        )

    assert "`score` is missing" in check(*topics).stdout
    assert "the topic nothing: Broker: Unknown topic" in check("nothing").stderr


def test_init_prints_no_secret():
    options = ["init", "t", "--brokers", "127.0.0.1:1", "-X", "sasl.password=hunter2"]
    done = subprocess.run([CUTOFFD, *options], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "${NAME}" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr
