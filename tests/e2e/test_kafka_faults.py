"""Faults of Kafka. Each ends with the figures of an undisturbed run over what Kafka still has."""

import json
import signal
import time

import pytest

from harness.broker import Broker
from harness.configs import monitor
from harness.events import events

each_librdkafka = pytest.mark.usefixtures("each_librdkafka")


@pytest.fixture
def reading(broker, run):
    """A topic, and a daemon that has read its first hundred events."""
    topic = broker.create_topic()
    broker.send(topic, events(range(100)))
    daemon = run(monitor(topic, topic))
    daemon.settled(scores=100)
    return topic, daemon


def begin_transaction(broker, topic, ids):
    producer = broker.producer(**{"transactional.id": topic, "transaction.timeout.ms": 600_000})
    producer.init_transactions(60)
    producer.begin_transaction()
    for event in events(ids):
        producer.produce(topic, json.dumps(event))
    assert producer.flush(60) == 0
    return producer


@each_librdkafka
def test_a_topic_that_appears_later_or_grows_is_read_from_its_start(
    broker, run, assert_undisturbed
):
    topic = broker.topic_name()
    daemon = run(monitor(topic, topic))
    daemon.wait_for_log(f"waiting for the topic {topic}")
    assert daemon.metrics().get("cutoffd_topic_available") == 0

    broker.create_topic(name=topic)
    broker.send(topic, events([0]))
    daemon.settled(scores=1)
    # The second time so many that the client is made anew, with a smaller prefetch for each.
    for partitions, ids in (3, range(1, 100)), (20, range(100, 200)):
        broker.grow_topic(topic, partitions)
        broker.send(topic, events(ids))
        assert_undisturbed(daemon, range(ids.stop), duplicates=0)
    daemon.wait_for_metric("cutoffd_consumer_lag_records", 0)
    assert daemon.metrics().get("cutoffd_rewinds_total") == 0


@each_librdkafka
def test_the_clock_holds_while_the_broker_is_down_also_at_start(
    broker, reading, assert_undisturbed
):
    topic, daemon = reading
    broker.stop()
    try:
        held = daemon.report_when(lambda r: not r["caught_up"])["clock"]
        daemon.wait_for_metric("cutoffd_brokers_reachable", 0)
        time.sleep(2)
        assert daemon.report()["clock"] == held
        assert daemon.stop() == 0
        daemon.start()
        daemon.wait_for_log("no broker of .* answers")
        assert (daemon.report()["clock"], daemon.report()["counts"]["scores"]) == (held, 100)
    finally:
        broker.start()
    broker.send(topic, events(range(100, 200)))
    assert_undisturbed(daemon, range(200), duplicates=0)
    assert daemon.report()["clock"] > held


@each_librdkafka
@pytest.mark.parametrize("meanwhile", ["stopped", "running", "frozen"])
def test_a_longer_topic_of_the_same_name_is_read_from_its_start(
    broker, reading, assert_undisturbed, meanwhile
):
    topic, daemon = reading
    if meanwhile == "stopped":
        assert daemon.stop() == 0
    if meanwhile == "frozen":
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(2)
    broker.delete_topic(topic)
    if meanwhile == "running":
        daemon.wait_for_log("waiting for the topic")
    broker.create_topic(name=topic)
    broker.send(topic, events(range(100, 250)))
    daemon.start() if meanwhile == "stopped" else daemon.process.send_signal(signal.SIGCONT)

    assert_undisturbed(daemon, range(250), duplicates=0)
    assert (
        daemon.log.count("was cut or made anew")
        == daemon.metrics().get("cutoffd_rewinds_total")
        == 1
    )


@pytest.mark.parametrize("after", [0, 50], ids=["at its end", "within it"])
def test_a_new_topic_with_no_record_at_the_old_offset_is_noticed(
    broker, reading, assert_undisturbed, after
):
    topic, daemon = reading
    assert daemon.stop() == 0
    broker.delete_topic(topic)
    broker.create_topic(name=topic)
    begin_transaction(broker, topic, range(100, 199)).commit_transaction(60)  # Marked at 99.
    broker.send(topic, events(range(199, 199 + after)))
    daemon.start()
    assert_undisturbed(daemon, range(199 + after), duplicates=0)


def test_a_shorter_topic_of_the_same_name_is_read_from_its_start(
    broker, reading, assert_undisturbed
):
    topic, daemon = reading
    assert daemon.stop() == 0
    broker.delete_topic(topic)
    broker.create_topic(name=topic)
    broker.send(topic, events(range(100, 110)))
    daemon.start()
    assert_undisturbed(daemon, range(110), duplicates=0)


@each_librdkafka
@pytest.mark.parametrize("monitors", [1, 2], ids=["alone", "beside a new monitor"])
def test_offsets_that_fall_out_of_retention_are_lost_loudly(
    broker, reading, assert_undisturbed, monitors
):
    topic, daemon = reading
    daemon.config["monitors"] += [monitor(topic, topic, name="new")][: monitors - 1]
    assert daemon.stop() == 0
    broker.send(topic, events(range(100, 200)))
    broker.delete_records(topic, before=107)
    daemon.start()

    assert_undisturbed(daemon, [*range(100), *range(107, 200)], duplicates=0)
    assert "lost offsets 100 to 106 to retention" in daemon.log
    daemon.reload()
    assert daemon.metrics().get("cutoffd_lost_records_total") == 7
    assert daemon.metrics().get("cutoffd_rewinds_total") == 0


def test_an_open_transaction_shows_as_a_backlog_and_loses_nothing(
    broker, reading, assert_undisturbed
):
    topic, daemon = reading
    producer = begin_transaction(broker, topic, [100])
    broker.send(topic, events(range(101, 120)))
    daemon.wait_for_metric("cutoffd_consumer_lag_records", 20)
    daemon.wait_for_log("waits for a transaction that is open at offset 100")
    assert daemon.report_when(lambda r: not r["caught_up"])["counts"]["scores"] == 100

    assert daemon.stop() == 0
    daemon.start()
    producer.commit_transaction(60)
    assert_undisturbed(daemon, range(120), duplicates=0)


def test_a_damaged_batch_holds_up_only_its_partition_until_it_is_whole(
    broker, run, assert_undisturbed
):
    topic = broker.create_topic(2)
    for ids in range(100), range(100, 200), range(200, 300):
        broker.send(topic, events(ids), partition=0)
    broker.send(topic, events(range(300, 3000)), partition=1)

    with next(broker.folder.glob(f"data/{topic}-0/*.log")).open("r+b", buffering=0) as segment:
        place = segment.read().index(b'"id": 150,') + len('"id": ')
        segment.seek(place)
        segment.write(b"9")
        daemon = run(monitor(topic, topic))
        daemon.wait_for_log(f"cannot read {topic} partition 0 .* CRC")
        report = daemon.report_when(lambda r: r["counts"]["scores"] >= 2700)
        assert (report["caught_up"], report["counts"]["scores"] <= 2850) == (False, True)
        segment.seek(place)
        segment.write(b"1")
    assert_undisturbed(daemon, range(3000), duplicates=0)


def test_another_cluster_is_read_from_its_start_and_may_restart(
    reading, tmp_path, assert_undisturbed
):
    topic, daemon = reading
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
