"""Records from Confluent's own serializers, through the real broker and a stand-in registry."""

import base64
import importlib
import io
import json
import random
import struct
import subprocess
import sys
import time
from datetime import UTC, datetime
from decimal import Decimal

import fastavro
import pytest
import yaml
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    SchemaRegistryClient,
    header_schema_id_serializer,
    topic_record_subject_name_strategy,
)
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from harness.configs import monitor
from harness.daemon import cutoffd, row
from harness.registry import Registry

NOW = int(time.time())
CHANCE = random.Random(1)
PAYMENTS = [
    {
        "id": n,  # The first is 0, which proto3 does not send. Nor does it a score or label of 0.
        "timestamp": 1000 * (NOW - 3600 - n) + 7,
        "score": [0, 0.5, round(CHANCE.random(), 4)][min(n % 7, 2)],
        "amount": CHANCE.randrange(100_000) / 100,
        "shop": {"channel": CHANCE.choice(["WEB", "APP"])},
        "tags": {"country": CHANCE.choice(["BR", "DE"]), "other": "x"},
        "label": CHANCE.randrange(2),
    }
    for n in range(300)
]

SHOP = {
    "type": "record",
    "name": "Shop",
    "namespace": "common",
    "fields": [
        {"name": "channel", "type": {"type": "enum", "name": "Channel", "symbols": ["WEB", "APP"]}}
    ],
}
AVRO_FIELDS = [
    {"name": "id", "type": "long"},
    {"name": "features", "type": {"type": "array", "items": ["null", "double"]}},
    {"name": "timestamp", "type": {"type": "long", "logicalType": "timestamp-micros"}},
    {"name": "score", "type": ["null", "float"]},
    {
        "name": "amount",
        "type": {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2},
    },
    {"name": "shop", "type": ["null", "common.Shop"]},
    {"name": "tags", "type": {"type": "map", "values": "string"}},
    {"name": "label", "type": "int"},
]
PROTOS = {
    "shop.proto": """syntax = "proto3"; package common;
        message Shop { enum Channel { WEB = 0; APP = 1; } Channel channel = 1; }""",
    "payment.proto": """syntax = "proto3"; package fraud;
        import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
        import "shop.proto";
        message Other { string id = 1; }
        message Outer { message Payment {
          int64 id = 1; repeated double features = 2; google.protobuf.Timestamp timestamp = 3;
          float score = 4; google.protobuf.DoubleValue amount = 5; common.Shop shop = 6;
          map<string, string> tags = 7;
          int32 label = 8; double weight = 9; } }""",
}


def avro_payment(p):
    typed = {
        "timestamp": datetime.fromtimestamp(p["timestamp"] / 1000, UTC),
        "amount": Decimal(str(p["amount"])),
    }
    return p | typed | {"features": [None, 1.5], "risk": p["score"], "note": "new"}


@pytest.fixture(scope="module")
def protos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("protos")
    for name, text in PROTOS.items():
        (folder / name).write_text(text)
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--python_out=.", *PROTOS],
        cwd=folder,
        check=True,
    )
    sys.path.append(str(folder))
    return importlib.import_module("payment_pb2"), folder


def proto_payment(protos, p):
    time = {"seconds": p["timestamp"] // 1000, "nanos": p["timestamp"] % 1000 * 10**6}
    return protos[0].Outer.Payment(
        **p | {"timestamp": time, "amount": {"value": p["amount"]}, "features": [1, 2]}
    )


@pytest.fixture
def registry():
    with Registry() as server:
        yield server
        server.shutdown()


def serializers(kind, registry, protos, **conf):
    """Each takes a payment and a context. Avro has two versions of its schema."""
    client = SchemaRegistryClient({"url": registry.url})
    conf["subject.name.strategy"] = topic_record_subject_name_strategy
    if kind == "json":
        return [
            JSONSerializer(json.dumps({"title": "Payment", "type": "object"}), client, conf=conf)
        ]
    if kind == "protobuf":
        files = [protos[0].DESCRIPTOR, *protos[0].DESCRIPTOR.dependencies]
        registry.proto_texts = {
            base64.b64encode(f.serialized_pb).decode(): PROTOS[f.name]
            for f in files
            if f.name in PROTOS
        }
        serializer = ProtobufSerializer(protos[0].Outer.Payment, client, conf)
        return [lambda p, context: serializer(proto_payment(protos, p), context)]
    client.register_schema("common/shop", Schema(json.dumps(SHOP), "AVRO"))
    renamed = {"name": "risk", "type": "double", "aliases": ["score"]}
    evolved = [{"name": "note", "type": "string"}, renamed] + [
        f for f in AVRO_FIELDS[::-1] if f["name"] != "score"
    ]
    references = [SchemaReference("common.Shop", "common/shop", 1)]
    texts = (
        json.dumps({"type": "record", "name": "Payment", "fields": f})
        for f in (AVRO_FIELDS, evolved)
    )
    return [
        AvroSerializer(client, Schema(text, "AVRO", references), lambda p, _: avro_payment(p), conf)
        for text in texts
    ]


def send(broker, topic, writers, payments=PAYMENTS, **options):
    producer = broker.producer()
    for n, payment in enumerate(payments):
        context = SerializationContext(topic, MessageField.VALUE, [])
        value = writers[n % len(writers)](payment, context)
        producer.produce(topic, value, headers=context.headers, **options)
    assert producer.flush(60) == 0


def watching(topic, **encoding):
    costs = {"false_positive": 1, "false_negative": {"per_amount": 1}}
    return monitor(
        topic,
        scores={"fields": {"amount": "amount", "weight": "weight"}} | encoding,
        labels={"sources": [{"topic": topic} | encoding]},
        operating_points={"review": {"threshold": 0.5, "costs": costs}},
        segments=["shop.channel", "tags.country"],
    )


def assert_as_plain_json(report, replay):
    expected = replay(watching("t"), PAYMENTS, "--now", report["clock"])
    assert len({r["segment"] for r in report["quality"]}) == 5
    assert report["quality"] == expected["quality"]


@pytest.mark.parametrize("in_header", [False, True], ids=["prefix", "header"])
@pytest.mark.parametrize("kind", ["json", "avro", "protobuf"])
def test_every_format_gives_the_figures_of_plain_json(
    broker, run, replay, registry, protos, kind, in_header
):
    topic = broker.create_topic(3)
    conf = {"schema.id.serializer": header_schema_id_serializer} if in_header else {}
    send(broker, topic, serializers(kind, registry, protos, **conf))
    daemon = run(watching(topic, format=kind), kafka={"schema_registry": {"url": registry.url}})
    assert_as_plain_json(daemon.settled(scores=300, labels=300), replay)


@pytest.mark.parametrize("kind", ["avro", "protobuf"])
def test_a_local_schema_reads_records_with_and_without_a_frame(
    broker, run, replay, protos, tmp_path, kind
):
    inline = [f | {"type": SHOP} if f["name"] == "shop" else f for f in AVRO_FIELDS]
    schema = {"type": "record", "name": "Payment", "fields": inline}
    (tmp_path / "payment.avsc").write_text(json.dumps(schema))

    def plain(p, _):
        if kind == "protobuf":
            return proto_payment(protos, p).SerializeToString()
        fastavro.schemaless_writer(out := io.BytesIO(), schema, avro_payment(p))
        return out.getvalue()

    frame = struct.pack(">bI", 0, 42) + (b"\x04\x02\x00" if kind == "protobuf" else b"")
    topic = broker.create_topic()
    send(broker, topic, [plain, lambda p, _: frame + plain(p, _)])
    broker.send(topic, [plain(PAYMENTS[5], None)[:-3], b"\xff" * 40])
    local = {"schema": str(tmp_path / "payment.avsc")}
    if kind == "protobuf":
        local = {"schema": str(protos[1] / "payment.proto"), "message": "fraud.Outer.Payment"}
    assert_as_plain_json(
        run(watching(topic, format=kind, **local)).settled(scores=300, malformed=2), replay
    )


def test_a_registry_outage_holds_the_partition_and_rejects_nothing(broker, run, replay, registry):
    topic = broker.create_topic(2)
    old, new = serializers("avro", registry, None)
    send(broker, topic, [old], PAYMENTS[:100])
    login = {"url": registry.url.replace("//", "//me:hunter2@")}
    registry.login = "me:hunter2"
    daemon = run(watching(topic, format="avro"), kafka={"schema_registry": login})
    daemon.settled(scores=100)
    registry.login = None
    send(broker, topic, [new, old], PAYMENTS[100:101])
    send(broker, topic, [new, old], PAYMENTS[101:])
    daemon.wait_for_log(f"{topic} waits.*status 401")
    for registry.outage in (503, 404):
        time.sleep(1.2)
    daemon.wait_for_metric("cutoffd_topic_lacks_schema", 1)
    registry.outage, registry.login = None, "me:hunter2"
    report = daemon.settled(scores=300, duplicates=0, malformed=0)
    assert_as_plain_json(report, replay)
    assert "hunter2" not in daemon.log + daemon.get("/metrics")


def test_a_schema_that_the_registry_learns_late_loses_no_record(broker, run, replay, registry):
    topic = broker.create_topic()
    send(broker, topic, serializers("avro", registry, None))
    late = registry.schemas.pop()
    daemon = run(watching(topic, format="avro"), kafka={"schema_registry": {"url": registry.url}})
    daemon.report_when(lambda r: r["counts"]["scores"] > 0)
    time.sleep(3)
    registry.schemas.append(late)
    assert_as_plain_json(daemon.settled(scores=300, malformed=0), replay)


def test_a_schema_that_cannot_be_read_holds_up_only_its_partition(broker, run, registry):
    topic = broker.create_topic(2)
    broken = registry.register("broken", {"schema": "{"})
    broker.send(topic, [struct.pack(">bI", 0, broken["id"])], partition=0)
    daemon = run(watching(topic, format="avro"), kafka={"schema_registry": {"url": registry.url}})
    daemon.wait_for_log("is not an Avro schema")
    send(broker, topic, serializers("avro", registry, None), partition=1)
    assert not daemon.report_when(lambda r: r["counts"]["scores"] == 300)["caught_up"]


def test_a_first_field_that_begins_with_zeros_is_not_taken_for_a_frame(broker, run, tmp_path):
    kinds = {"score": "double", "id": "string", "timestamp": "long"}
    schema = {
        "type": "record",
        "name": "S",
        "fields": [{"name": n, "type": t} for n, t in kinds.items()],
    }
    (path := tmp_path / "s.avsc").write_text("\ufeff" + json.dumps(schema))
    chance = random.Random(2)

    def record():
        [widened] = struct.unpack("f", struct.pack("f", chance.uniform(0.6, 1)))
        fields = {"score": widened, "id": chance.randbytes(16).hex(), "timestamp": 1000 * NOW}
        fastavro.schemaless_writer(out := io.BytesIO(), schema, fields)
        return out.getvalue()

    topic = broker.create_topic()
    broker.send(topic, [record() for _ in range(2000)])
    config = monitor(topic, scores={"format": "avro", "schema": str(path)})
    del config["labels"]
    traffic = row(run(config).settled()["traffic"], window="24h")
    assert traffic["points"]["review"]["flagged"] == 2000


def test_a_proto_file_finds_its_imports_from_the_root_of_its_tree(broker, run, protos, tmp_path):
    (folder := tmp_path / "acme/v1").mkdir(parents=True)
    for name, text in PROTOS.items():
        (folder / name).write_text(text.replace('"shop.proto"', '"acme/v1/shop.proto"'))
    topic = broker.create_topic()
    send(broker, topic, [lambda p, _: proto_payment(protos, p).SerializeToString()])
    local = {"schema": str(folder / "payment.proto"), "message": "fraud.Outer.Payment"}
    report = run(watching(topic, format="protobuf", **local)).settled(scores=300)
    assert row(report["traffic"], window="24h", segment="shop.channel=APP")["events"] > 100


def test_a_stray_schema_id_is_rejected_but_a_run_of_them_waits(broker, run, registry):
    topic = broker.create_topic()
    writers = serializers("avro", registry, None)
    broker.send(topic, [b"\0\0\0\0\x63junk", b"{}"])
    send(broker, topic, writers)
    daemon = run(watching(topic, format="avro"), kafka={"schema_registry": {"url": registry.url}})
    daemon.settled(scores=300, malformed=2)
    broker.send(topic, [b"\0\0\0\0\x64junk"] * 100)
    daemon.wait_for_log("is it the right registry")
    assert daemon.report()["counts"]["rejected"]["malformed"] <= 12


def test_a_stray_is_not_counted_again_while_the_record_after_it_waits(broker, run, registry):
    topic = broker.create_topic()
    broker.send(topic, [b"\0\0\0\0\x63junk"] * 10)
    daemon = run(watching(topic, format="avro"), kafka={"schema_registry": {"url": registry.url}})
    daemon.settled(malformed=10)
    writers = serializers("avro", registry, None)
    registry.outage = 503
    send(broker, topic, writers)
    daemon.wait_for_log("waits, and loses nothing: .*503")
    registry.outage = None
    daemon.settled(scores=300, malformed=10)


@pytest.mark.parametrize("kind", ["avro", "protobuf"])
def test_init_finds_the_format_and_the_fields(broker, run, registry, protos, kind):
    topic = broker.create_topic(2)
    send(broker, topic, serializers(kind, registry, protos)[:1])
    options = ["--brokers", broker.address, "--schema-registry", registry.url]
    config = yaml.safe_load(cutoffd("init", topic, *options, "--unlabeled", "unknown").stdout)
    assert config["monitors"][0]["scores"]["format"] == kind
    daemon = run(*config["monitors"], kafka=config["kafka"])
    week = row(daemon.settled(scores=300)["quality"], window="7d", basis="observed")
    assert week["positives"] == sum(p["label"] for p in PAYMENTS)
