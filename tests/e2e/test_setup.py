"""From topics or files to a config: `init` and `check --sample`, and files as people save them."""

import csv
import gzip
import io
import json
import os
import pty
import random
import re
import subprocess
import time
from datetime import UTC, datetime

import pytest
import yaml

from harness import CUTOFFD, DAY
from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config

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


ROWS = [
    (
        f"t{n}",
        datetime(2026, 3, 1 + n, n % 24, 15, tzinfo=UTC),
        (n * 37 % 100) / 100,
        n % 3 // 2,
        997.25 + 3 * n,
    )
    for n in range(28)
]


def saved(
    separator=",", number=str, date="%Y-%m-%d %H:%M:%S", header=str, end="\n", above="", index=False
):
    table = [[header(name) for name in ("id", "timestamp", "score", "label", "amount")]]
    table += [[i, t.strftime(date), number(s), y, number(a)] for i, t, s, y, a in ROWS]
    if index:
        table = [[n - 1 if n else "", *cells] for n, cells in enumerate(table)]
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator=end).writerows(table)
    return (above + out.getvalue()).encode()


def german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


FORMS = {
    "excel in germany": saved(";", german, "%d.%m.%Y %H:%M", end="\r\n", above="\ufeff"),
    "quoted decimal commas": saved(number=german),
    "excel in america": saved(number="{:,}".format, date="%-m/%-d/%Y %-I:%M %p"),
    "day first": saved("\t", date="%d/%m/%Y %H:%M"),
    "month names": saved(date="%d %b %Y %H:%M"),
    "title and old line ends": saved(end="\r", above="Export; March\r\r"),
    "header case and index": saved(header=lambda name: f" {name.upper()} ", index=True),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_as_a_clean_one(replay, tmp_path, form):
    (clean := tmp_path / "clean.csv").write_bytes(saved())
    (path := tmp_path / "saved.csv").write_bytes(FORMS[form])
    costs = {"false_positive": 1, "false_negative": {"per_amount": 1}}
    config = monitor(
        scores={"fields": {"amount": "amount"}},
        operating_points={"p": {"threshold": 0.5, "costs": costs}},
    )
    assert replay(config, path) == replay(config, clean)
    figures = [
        cutoffd("evaluate", p, "--cost-fn-per-amount", 1, "--json").stdout for p in (path, clean)
    ]
    assert figures[0] == figures[1]
    [drafted] = yaml.safe_load(cutoffd("init", path, "--unlabeled", "unknown").stdout)["monitors"]
    month = row(replay(drafted, path)["quality"], window="30d", basis="observed")
    assert month["roc_auc"] == json.loads(figures[1])["roc_auc"]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"id,timestamp,score\na,03/04/2026,0.5\n", 2, "whether the day or the month comes first"),
        (b"id;timestamp;score\na;2026-03-04;1,234\n", 2, "a decimal mark or groups thousands"),
        (gzip.compress(saved())[:-20], 1, "cut off"),
    ],
    ids=["date", "number", "gzip"],
)
def test_a_file_that_is_ambiguous_or_cut_off_names_the_cause(
    replay, tmp_path, content, status, cause
):
    (path := tmp_path / "saved.csv").write_bytes(content)
    assert cause in replay(monitor(), path, status=status)
