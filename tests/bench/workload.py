"""Seeded traffic in files and topics, and the figures that every program must agree on."""

import contextlib
import json
import struct
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import CUTOFFD, DAY
from harness.broker import Broker
from harness.configs import simulated_monitor
from harness.daemon import cutoffd, row, write_config

PARTITIONS = 6  # Of both topics, as Kafka Streams needs.
TEXTS = ["currency", "country", "channel", "merchant", "model_version"]
FIELDS = {
    "scores": {"id": "string", "timestamp": "long", "score": "double", "amount": "double"}
    | dict.fromkeys(TEXTS, "string"),
    "labels": {"id": "string", "timestamp": "long", "label": "long", "source": "string"},
}


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def avro(record: dict, fields: dict[str, str]) -> bytes:
    def value(own: str | float, kind: str) -> bytes:
        if kind == "string":
            return varint(2 * len(own)) + own.encode()
        return varint(2 * own) if kind == "long" else struct.pack("<d", own)

    return b"".join([value(record[name], kind) for name, kind in fields.items()])


def protobuf(record: dict, fields: dict[str, str]) -> bytes:
    def value(number: int, own: str | float, kind: str) -> bytes:
        if kind == "string":
            return bytes([8 * number + 2, len(own)]) + own.encode()
        return (
            bytes([8 * number]) + varint(own)
            if kind == "long"
            else struct.pack("<Bd", 8 * number + 1, own)
        )

    # The first byte is the index of the message.
    return b"\0" + b"".join(
        [value(n, record[name], kind) for n, (name, kind) in enumerate(fields.items(), 1)]
    )


def schema(encode: object, fields: dict[str, str]) -> dict:
    if encode is avro:
        listed = [{"name": name, "type": kind} for name, kind in fields.items()]
        return {"schema": json.dumps({"type": "record", "name": "R", "fields": listed})}
    lines = (
        f"{kind.replace('long', 'int64')} {name} = {n};"
        for n, (name, kind) in enumerate(fields.items(), 1)
    )
    return {
        "schemaType": "PROTOBUF",
        "schema": f'syntax = "proto3"; message R {{ {" ".join(lines)} }}',
    }


@contextlib.contextmanager
def scratch() -> Iterator[tuple[Path, Broker]]:
    """A folder and a broker, which both go at the end."""
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as folder:
        broker = Broker(Path(folder))
        try:
            yield Path(folder), broker
        finally:
            broker.stop()


def backfill(folder: Path, monitor: dict, *traffic: object, prefix: tuple = ()) -> list[str]:
    """The command that replays simulated traffic from a pipe into a daemon's folder."""
    folder.mkdir()
    config = write_config(folder / "replay.yaml", {"monitors": [monitor]})
    simulate = " ".join(map(str, [CUTOFFD, "simulate", *traffic]))
    replay = [CUTOFFD, "replay", "-c", config, "--scores", "-", "--state-dir", folder / "state"]
    return ["bash", "-c", f"exec {' '.join(map(str, [*prefix, *replay]))} < <({simulate})"]


def figures_of(report: dict) -> dict[str, float]:
    month = row(report["quality"], window="30d", basis="observed")
    cut = month["points"]["review"]["deployed"]
    return {"scores": report["counts"]["scores"], "roc_auc": month["roc_auc"]} | {
        cell: cut[cell] for cell in ("tp", "fp", "tn", "fn")
    }


class Workload:
    """Four weeks of events, so that all lie in the longest window."""

    def __init__(self, folder: Path, scores: int, labeled: float):
        self.folder = folder
        self.files = {name: folder / f"{name}.jsonl" for name in FIELDS}
        self.traffic = ["simulate", "--duration", "28d", "--rate", scores / 28 / DAY]
        self.traffic += ["--labeled", labeled, "--end", int(time.time())]
        cutoffd(*self.traffic, "--scores", self.files["scores"], "--labels", self.files["labels"])
        self.counts = []
        for path in self.files.values():
            with path.open("rb") as file:
                self.counts.append(sum(1 for _ in file))
        self.records = sum(self.counts)
        self.agreed: dict[str, float] | None = None

    def publish(self, broker: Broker) -> list[str]:
        topics = [broker.create_topic(PARTITIONS) for _ in FIELDS]
        cutoffd(*self.traffic, *broker.destination(*topics))
        return topics

    def publish_as(self, encode: object, broker: Broker, registry: object) -> list[str]:
        topics = [broker.create_topic(PARTITIONS) for _ in FIELDS]
        producer = broker.producer(
            **{"partitioner": "murmur2", "linger.ms": 20, "queue.buffering.max.messages": 0}
        )
        for topic, (name, fields) in zip(topics, FIELDS.items(), strict=True):
            frame = struct.pack(">bI", 0, registry.register(topic, schema(encode, fields))["id"])
            with self.files[name].open() as file:
                for record in map(json.loads, file):
                    producer.produce(topic, frame + encode(record, fields), record["id"])
        assert producer.flush(600) == 0
        return topics

    def monitor(self, topics: list[str], encoding: str = "json") -> dict:
        monitor = simulated_monitor(*topics)
        monitor["scores"]["format"] = monitor["labels"]["sources"][0]["format"] = encoding
        return monitor

    def check(self, figures: dict[str, float]) -> None:
        """Counts must be equal, and AUC within what binning allows."""
        self.agreed = self.agreed or figures
        assert figures["scores"] == self.counts[0], figures
        assert figures.keys() == self.agreed.keys()
        assert all(abs(value - self.agreed[name]) < 5e-4 for name, value in figures.items()), (
            figures,
            self.agreed,
        )
