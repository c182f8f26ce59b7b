import json
import time

import pytest
from confluent_kafka import Consumer, TopicPartition

from harness import DAY
from harness.configs import monitor
from harness.daemon import row

pytestmark = pytest.mark.usefixtures("each_librdkafka")


def scores(ids, **more):
    return [{"id": n, "score": 0.9} | more for n in ids]


def test_monitors_share_a_topic_and_a_new_one_starts_from_the_earliest(broker, run):
    topic = broker.create_topic(2)
    broker.send(topic, scores(range(10), model="card", shadow=0.1) + scores([10], model="loan"))
    card = monitor(topic, topic, name="card", scores={"where": {"model": "card"}})
    daemon = run(card, monitor(topic, topic, name="loan", scores={"where": {"model": "loan"}}))
    daemon.settled(0, scores=10)
    daemon.settled(1, scores=1)

    shadow = monitor(topic, topic, name="shadow", scores={"fields": {"score": "shadow"}})
    daemon.config["monitors"] = [card, shadow]
    assert "not reloaded" not in daemon.reload()
    report = daemon.settled(1, scores=10, bad_score=1)
    assert row(report["traffic"], window="1h")["points"]["review"]["flagged"] == 0
    assert daemon.settled(0, scores=10)["counts"]["duplicates"] == 0
    assert daemon.metrics().find("cutoffd_scores_total", monitor="loan") == []


def test_fields_can_come_from_the_key_a_header_and_the_record_time(broker, run):
    topics = broker.create_topic(), broker.create_topic()
    then = int(time.time() - 3 * DAY) * 1000
    body = [json.dumps({"result": {"scores": [0.1, 0.9]}, "timestamp": "ignored"})]
    broker.send(topics[0], body, key="k1", headers={"shop": b'"a"\\\n\xff'}, timestamp=then)
    broker.send(topics[1], [{"id": "k1", "label": True}])
    fields = {"id": "kafka:key", "timestamp": "kafka:timestamp", "score": "result.scores[1]"}
    daemon = run(monitor(*topics, scores={"fields": fields}, segments=["kafka:header:shop"]))
    report = daemon.settled(scores=1, labels=1)
    assert row(report["quality"], window="1d")["events"] == 0
    segment = 'kafka:header:shop="a"\\\\x0a\\xff'
    assert daemon.metrics().get("cutoffd_recall_ratio", segment=segment, window="7d") == 1


def test_bad_records_are_counted_by_reason_logged_sparingly_and_skipped(broker, run):
    topic = broker.create_topic(**{"max.message.bytes": 10_000_000})
    now = time.time()
    bad = {
        "malformed": b'{"id": 1, "score": 0.5',
        "too_large": {"id": 1, "score": 0.5, "padding": "x" * 2**20},
        "missing_id": {"score": 0.5},
        "bad_score": {"id": 1, "score": "n/a"},
        "bad_label": {"id": 1, "label": "maybe"},
        "bad_weight": {"id": 1, "score": 0.5, "w": -1},
        "bad_timestamp": {"id": 1, "score": 0.5, "timestamp": "yesterday"},
        "future": {"id": 1, "score": 0.5, "timestamp": now + 2 * 3600},
        "expired": {"id": 1, "score": 0.5, "timestamp": now - 31 * DAY},
    }
    broker.send(topic, scores(range(10, 20)) + [*bad.values()] * 3 + scores([20]))
    daemon = run(monitor(topic, topic, scores={"fields": {"weight": "w"}}))
    assert daemon.settled(scores=11)["counts"]["rejected"] == dict.fromkeys(bad, 3)
    assert daemon.metrics().get("cutoffd_rejected_total", topic=topic, reason="future") == 3
    assert daemon.log.count(" rejected ") == len(bad)
    assert f"{topic} partition 0 offset 13 as bad_score: `score` is 'n/a'" in daemon.log


def test_only_committed_transactions_count_and_their_markers_are_no_backlog(broker, run):
    topic = broker.create_topic()
    producer = broker.producer(**{"transactional.id": topic})
    producer.init_transactions(60)
    for n, finish in enumerate([producer.commit_transaction, producer.abort_transaction]):
        producer.begin_transaction()
        producer.produce(topic, json.dumps({"id": n, "score": 0.9}))
        producer.flush(60)
        finish(60)
    daemon = run(monitor(topic, topic))
    daemon.wait_for_metric("cutoffd_consumer_lag_records", 0)
    assert daemon.report_when(lambda r: r["caught_up"])["counts"]["scores"] == 1


def test_offsets_are_committed_for_lag_tools(broker, run):
    topic = broker.create_topic()
    broker.send(topic, scores(range(5)))
    daemon = run(monitor(topic, topic))
    daemon.settled(scores=5)
    assert daemon.stop() == 0
    group = Consumer(broker.settings | {"group.id": daemon.config["kafka"]["group_id"]})
    committed = group.committed([TopicPartition(topic, 0)], 60)[0].offset
    group.close()
    assert committed == 5


def test_every_compression_codec_is_read(broker, run):
    topic = broker.create_topic()
    for n, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        producer = broker.producer(**{"compression.type": codec, "linger.ms": 50})
        for record in scores(range(100 * n, 100 * n + 100)):
            producer.produce(topic, json.dumps(record))
        assert producer.flush(60) == 0
    assert run(monitor(topic, topic)).settled()["counts"]["scores"] == 400
