"""Each shipped example, fed the records that it describes through the real broker."""

import json
import time
from datetime import UTC, datetime

import pytest
import yaml

from harness import ROOT
from harness.daemon import cutoffd, row

EXAMPLES = ROOT / "config/examples"
AT = int(time.time()) - 3600
ISO = datetime.fromtimestamp(AT, UTC).isoformat()
EVENTS = [("a", 0.9, True), ("b", 0.3, True), ("c", 0.5, False), ("d", 0.01, False)]  # AUC 0.75.


def debezium():
    for id_, score, fraud in EVENTS:
        after = {"payment_id": id_, "created_at": AT * 10**6, "risk": str(score)}
        yield "db.public.decisions", {"schema": {}, "payload": {"op": "c", "after": after}}, {}
        review = {
            "op": "u",
            "source": {"ts_ms": AT * 1000},
            "after": {"payment_id": id_, "is_fraud": fraud},
        }
        yield "db.public.reviews", {"payload": review}, {}
    yield "db.public.decisions", {"payload": {"op": "d", "after": None}}, {}
    yield "db.public.decisions", None, {}


def cloudevents():
    for id_, score, fraud in EVENTS:
        event = {"id": f"e{id_}", "type": "com.example.payment.scored", "subject": id_, "time": ISO}
        yield "risk.events", event | {"data": {"score": score}}, {}
        headers = {"ce_type": "com.example.review.closed", "ce_subject": id_, "ce_time": ISO}
        yield "review.events", {"verdict": "Fraud" if fraud else "LEGIT"}, {"headers": headers}
    yield "review.events", {}, {"headers": {"ce_type": "com.example.review.opened"}}


def disputes():
    for id_, score, fraud in EVENTS:
        yield "charges.scored", {"id": id_, "timestamp": AT - 61 * 86400, "score": score}, {}
        dispute = {"id": f"dp{id_}", "charge": id_, "created": AT - 40 * 86400}
        dispute["reason"] = "fraudulent" if fraud else "product_not_received"
        yield "disputes", {"data": {"object": dispute}}, {}


def points():
    for id_, score, fraud in [*EVENTS, ("e", -0.001, True)]:
        yield "fraud.scores", {"id": id_, "timestamp": AT, "score": round(1000 * score)}, {}
        yield "fraud.labels", {"id": id_, "timestamp": AT, "label": float(fraud)}, {}


def one_topic():
    for id_, score, fraud in EVENTS:
        yield "fraud.events", {"kind": "score", "id": id_, "score": score, "label": 0}, {}
        yield "fraud.events", {"kind": "label", "id": id_, "score": 0, "label": int(fraud)}, {}


def shadow():
    for id_, score, fraud in EVENTS:
        yield "fraud.scores", {"id": id_, "scores": {"live": 1 - score, "shadow": score}}, {}
        yield "fraud.labels", {"id": id_, "label": str(fraud)}, {}


@pytest.mark.parametrize("records", [debezium, cloudevents, disputes, points, one_topic, shadow])
def test_an_example_reads_its_records(broker, run, records):
    text = (EXAMPLES / f"{records.__name__.replace('_', '-')}.yaml").read_text()
    topics = {name: broker.create_topic() for name in {topic for topic, _, _ in records()}}
    for name, own in topics.items():
        text = text.replace(f"topic: {name}", f"topic: {own}")
    for topic, record, options in records():
        broker.send(topics[topic], [None if record is None else json.dumps(record)], **options)
    report = run(*yaml.safe_load(text)["monitors"]).settled(monitor=-1, scores=4)
    assert sum(report["counts"]["rejected"].values()) == (records is points)
    basis = "mature" if records is disputes else "observed"
    assert row(report["quality"], window="7d", basis=basis)["roc_auc"] == 0.75


@pytest.mark.parametrize(
    "path",
    [*sorted(EXAMPLES.glob("*.yaml")), ROOT / "config/reference.yaml"],
    ids=lambda path: path.stem,
)
def test_every_shipped_config_is_valid(path):
    assert cutoffd("check", "--config", path).stdout.endswith("is valid.\n")
