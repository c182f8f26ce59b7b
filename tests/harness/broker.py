"""A real Apache Kafka broker, started as `./dev kafka` starts it."""

import itertools
import json
import os
import subprocess

from confluent_kafka import KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewPartitions, NewTopic, OffsetSpec

from harness import ROOT, free_port, wait_for


class Broker:
    def __init__(self, folder, properties=""):
        """`properties` may name @PORT@ and @CONTROLLER_PORT@."""
        self.folder = folder
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.settings = {"bootstrap.servers": self.address, "log_level": 0}
        (folder / "more.properties").write_text(properties.replace("@PORT@", str(self.port)))
        self._topics = itertools.count()
        self.start()

    def start(self):
        with (self.folder / "broker.log").open("a") as log:
            self.process = subprocess.Popen(
                [ROOT / "dev", "kafka", str(self.port)],
                env=os.environ | {"KAFKA_DIR": str(self.folder)},
                stdout=log,
                stderr=log,
            )
        self.admin = AdminClient(self.settings | {"reconnect.backoff.max.ms": 500})
        wait_for(self._answers, "the broker to answer")

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "broker.log").read_text()
        try:
            return self.admin.list_topics(timeout=1).brokers
        except KafkaException:
            return False

    def stop(self):
        self.process.terminate()
        self.process.wait(120)

    def topic_name(self):
        return f"topic{next(self._topics)}"

    def create_topic(self, partitions=1, name=None, **config):
        name = name or self.topic_name()
        self.admin.create_topics([NewTopic(name, partitions, config=config)])[name].result(60)
        self._wait_for_leaders(name, partitions)
        return name

    def delete_records(self, topic, before):
        for deletion in self.admin.delete_records([TopicPartition(topic, 0, before)]).values():
            deletion.result(60)

    def delete_topic(self, name):
        self.admin.delete_topics([name])[name].result(60)

    def grow_topic(self, name, partitions):
        self.admin.create_partitions([NewPartitions(name, partitions)])[name].result(60)
        self._wait_for_leaders(name, partitions)

    def _wait_for_leaders(self, name, partitions):
        def answered():
            self.admin.list_topics(name, 60)  # Or the client would go by what it knew before.
            ends = {TopicPartition(name, p): OffsetSpec.latest() for p in range(partitions)}
            answers = self.admin.list_offsets(ends).values()
            return all(answer.exception(60) is None for answer in answers)

        wait_for(answered, f"the leaders of {name}")

    def end_offsets(self, name, partitions):
        ends = {TopicPartition(name, p): OffsetSpec.latest() for p in range(partitions)}
        return sum(answer.result(60).offset for answer in self.admin.list_offsets(ends).values())

    def destination(self, scores, labels):
        """The options that have `simulate` write to these topics."""
        return ["--brokers", self.address, "--scores-topic", scores, "--labels-topic", labels]

    def producer(self, **settings):
        defaults = {"enable.idempotence": True, "message.max.bytes": 10_000_000}
        return Producer(self.settings | defaults | settings)

    def send(self, topic, records, **options):
        """Dicts go as JSON, keyed by id unless `options` say otherwise; the rest as they are."""
        failures = []
        producer = self.producer(**{"queue.buffering.max.messages": 0})
        for record in records:
            structured = isinstance(record, dict)
            producer.produce(
                topic,
                json.dumps(record) if structured else record,
                on_delivery=lambda error, _: error and failures.append(error),
                **({"key": str(record.get("id"))} if structured else {}) | options,
            )
        assert producer.flush(120) == 0
        assert not failures
