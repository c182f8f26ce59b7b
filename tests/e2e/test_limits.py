"""Input past each limit, under a cap on memory."""

import contextlib
import json
import resource
import socket
import time
from urllib.parse import urlsplit

import pytest

from harness import SANITIZED
from harness.configs import monitor
from harness.daemon import cutoffd, write_config

CAP = 768 << 20


def cap(size=CAP):
    if not SANITIZED:  # Sanitizers reserve terabytes.
        resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def capped(daemon):
    """From its start, or a newer mimalloc would already have reserved more."""
    assert daemon.stop() == 0
    daemon.start(preexec_fn=cap)
    return daemon


def connect_to(daemon, timeout=None):
    url = urlsplit(daemon.url)
    return socket.create_connection((url.hostname, url.port), timeout)


def test_oversized_records_cost_nothing_else(broker, run):
    topic = broker.create_topic(**{"max.message.bytes": 10_000_000})
    daemon = capped(run(monitor(topic, topic, segments=["shop"], max_segment_values=20)))
    deep = b'{"id":"deep","score":0.5,"x":' + b"[" * 400_000 + b"]" * 400_000 + b"}"
    broker.send(
        topic, [{"id": "large", "score": 0.5, "x": "y" * 5_000_000}] * 20 + [deep, b"[" * 900_000]
    )
    broker.send(
        topic,
        [{"id": str(n) * 200_000, "score": 0.5, "shop": f"{n}é" * 50_000} for n in range(100)],
        key=None,
    )
    report = daemon.settled(scores=101, too_large=20, malformed=1)
    segments = {r["segment"] for r in report["traffic"]}
    assert len(segments) == 23
    assert max(len(name.encode()) for name in segments) <= len("shop=") + 128


def test_a_record_nested_too_deep_or_endless_is_malformed(broker, run, tmp_path):
    fields = [
        {"name": "nulls", "type": {"type": "array", "items": "null"}},
        {"name": "next", "type": ["null", "R"]},
    ]
    (schema := tmp_path / "r.avsc").write_text(
        json.dumps({"type": "record", "name": "R", "fields": fields})
    )
    topic = broker.create_topic()
    config = {"name": "m", "scores": {"topic": topic, "format": "avro", "schema": str(schema)}}
    daemon = capped(run(config))
    broker.send(topic, [b"\0\2" * 400_000 + b"\0\0", b"\xfe" + b"\xff" * 8 + b"\1\0\0"])
    daemon.settled(malformed=2)


def test_orphan_labels_and_labels_for_one_id_stay_small(replay, tmp_path):
    orphans = 8_000_000  # Too many to hold in this memory.
    with (path := tmp_path / "labels.csv").open("w") as file:
        file.write("id,timestamp,label\n")
        file.writelines(f"{n + 1},1700000000,1\n" for n in range(orphans))
        file.writelines(f"0,{1_700_000_000 + n},1\n" for n in range(100_000))
    scores = [{"id": 0, "timestamp": 1_700_000_000, "score": 0.5}]
    report = replay(monitor(), scores, labels=[path], preexec_fn=lambda: cap(size=448 << 20))
    counts = report["counts"]
    assert (counts["unmatched_labels"], counts["labels"]) == (orphans, orphans + 32)


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def config_of(*monitors):
    return json.dumps({"monitors": monitors})


PAST_A_LIMIT = {
    "doubling": (ALIASES, "aliases expanded"),
    "cycle": ("a: &a [*a]", "nested more"),
    "deep": ("[" * 9000, "nested more"),
    "large": ("#" * 2**21, "1 MiB"),
    "series": (config_of(monitor(segments=list("abcd"), max_segment_values=10_000)), "series"),
    "monitors": (config_of(*(monitor(name=f"m{n}") for n in range(65))), "more than 64 monitors"),
    "fields": (config_of(monitor(segments=[f"f{n}" for n in range(17)])), "more than 16 fields"),
    "sources": (
        config_of(monitor(labels={"sources": [{"topic": f"t{n}"} for n in range(17)]})),
        "more than 16 sources",
    ),
    "points": (
        config_of(monitor(operating_points={f"p{n}": {"threshold": 0.5} for n in range(9)})),
        "more than 8 points",
    ),
    "windows": (
        config_of(monitor(windows={"traffic": [f"{n + 1}h" for n in range(9)]})),
        "more than 8 windows",
    ),
}


@pytest.mark.parametrize(("text", "cause"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_config_past_a_limit_is_refused(tmp_path, text, cause):
    (path := tmp_path / "c.yaml").write_text(text)
    assert cause in cutoffd("check", "--config", path, status=2, preexec_fn=cap, timeout=60).stderr


def test_slow_and_oversized_requests_neither_block_a_scrape_nor_hold_memory(broker, run):
    topic = broker.create_topic()
    broker.send(
        topic, [{"id": n, "score": n / 8000, "label": n % 2, "shop": n % 3999} for n in range(8000)]
    )
    daemon = capped(run(monitor(topic, topic, segments=["shop"], max_segment_values=4000)))
    daemon.settled(scores=8000)
    size = len(daemon.get("/metrics"))
    with contextlib.ExitStack() as clients:

        def ask(request):
            client = clients.enter_context(connect_to(daemon))
            client.sendall(request)
            return client

        ask(b"GET /metr")
        assert ask(b"GET / HTTP/1.1\r\nX: " + b"y" * 9000 + b"\r\n\r\n").recv(12) == b"HTTP/1.1 400"
        for _ in range(CAP // size + 1):
            assert ask(b"GET /metrics HTTP/1.1\r\n\r\n").recv(12) == b"HTTP/1.1 200"
        assert "cutoffd_scores_total" in daemon.get("/metrics")


def test_an_unfinished_request_is_dropped_in_the_end(run):
    with connect_to(capped(run(monitor())), 60) as client:
        client.sendall(b"GET /metr")
        assert client.recv(1) == b""


def test_a_protobuf_schema_nested_too_deep_is_refused(tmp_path):
    (schema := tmp_path / "s.proto").write_text("message A{//}\n" * 60_000 + "}" * 60_000)
    scores = {"topic": "t", "format": "protobuf", "schema": str(schema)}
    config = {"kafka": {"brokers": "127.0.0.1:1"}, "monitors": [{"name": "m", "scores": scores}]}
    path = write_config(tmp_path / "c.yaml", config)
    assert "nested too deep" in cutoffd("check", "-c", path, status=2, preexec_fn=cap).stderr


def test_idle_connections_neither_keep_a_scraper_out_nor_push_it_out(run):
    daemon = capped(run(monitor()))
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    with contextlib.ExitStack() as held:

        def connect(count):
            return [held.enter_context(connect_to(daemon, 20)) for _ in range(count)]

        idle = connect(600)
        assert idle[0].recv(1) == b""
        [scraper] = connect(1)
        connect(600)
        time.sleep(0.1)  # As over a slow network.
        scraper.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
        assert scraper.recv(12) == b"HTTP/1.1 200"
