"""Input past each limit, under a cap on memory; and who may use HTTP."""

import base64
import contextlib
import json
import resource
import socket
import ssl
import subprocess
import urllib.error
from urllib.parse import urlsplit

import pytest

from harness import CUTOFFD, fetch
from harness.certificates import make_certificates
from harness.configs import monitor
from harness.daemon import cutoffd, write_config

CAP = 768 << 20
SANITIZED = b"san.so" in subprocess.check_output(["ldd", CUTOFFD])


def cap(pid=0):
    if not SANITIZED:  # Sanitizers reserve terabytes.
        resource.prlimit(pid, resource.RLIMIT_DATA, (CAP, CAP))


def test_oversized_records_cost_nothing_else(broker, run):
    topic = broker.create_topic(**{"max.message.bytes": 10_000_000})
    daemon = run(monitor(topic, topic, segments=["shop"], max_segment_values=20))
    cap(daemon.process.pid)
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
    broker.send(topic, [b"\0\2" * 400_000 + b"\0\0", b"\xfe" + b"\xff" * 8 + b"\1\0\0"])
    config = {"name": "m", "scores": {"topic": topic, "format": "avro", "schema": str(schema)}}
    run(config).settled(malformed=2)


def test_orphan_labels_and_labels_for_one_id_stay_small(replay, tmp_path):
    orphans = "".join(f"{n},1700000000,1\n" for n in range(1, 1_500_001))
    one_id = "".join(f"0,{1_700_000_000 + n},1\n" for n in range(100_000))
    (path := tmp_path / "labels.csv").write_text("id,timestamp,label\n" + orphans + one_id)
    scores = [{"id": 0, "timestamp": 1_700_000_000, "score": 0.5}]
    counts = replay(monitor(), scores, labels=[path], preexec_fn=cap)["counts"]
    assert (counts["unmatched_labels"], counts["labels"]) == (1_500_000, 1_500_032)


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
SERIES = json.dumps({"monitors": [monitor(segments=list("abcd"), max_segment_values=10_000)]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ALIASES, "aliases expanded"),
        ("a: &a [*a]", "nested more"),
        ("[" * 9000, "nested more"),
        ("#" * 2**21, "1 MiB"),
        (SERIES, "series"),
    ],
    ids=["doubling", "cycle", "deep", "large", "series"],
)
def test_a_config_past_a_limit_is_refused(tmp_path, text, cause):
    (path := tmp_path / "c.yaml").write_text(text)
    assert cause in cutoffd("check", "--config", path, status=2, preexec_fn=cap, timeout=60).stderr


def test_slow_and_oversized_requests_neither_block_a_scrape_nor_hold_memory(broker, run):
    topic = broker.create_topic()
    broker.send(
        topic, [{"id": n, "score": n / 8000, "label": n % 2, "shop": n % 3999} for n in range(8000)]
    )
    daemon = run(monitor(topic, topic, segments=["shop"], max_segment_values=4000))
    daemon.settled(scores=8000)
    cap(daemon.process.pid)
    size = len(daemon.get("/metrics"))
    address = urlsplit(daemon.url).hostname, urlsplit(daemon.url).port
    with contextlib.ExitStack() as clients:

        def ask(request):
            client = clients.enter_context(socket.create_connection(address))
            client.sendall(request)
            return client

        ask(b"GET /metr")
        assert ask(b"GET / HTTP/1.1\r\nX: " + b"y" * 9000 + b"\r\n\r\n").recv(12) == b"HTTP/1.1 400"
        for _ in range(CAP // size + 1):
            assert ask(b"GET /metrics HTTP/1.1\r\n\r\n").recv(12) == b"HTTP/1.1 200"
        assert "cutoffd_scores_total" in daemon.get("/metrics")


def test_tls_and_logins_guard_everything_but_the_probes(broker, run, tmp_path):
    make_certificates(tmp_path)
    (tmp_path / "token").write_text("first-token\n")
    (tmp_path / "password").write_text("hunter2\r\n")
    http = {"tls": {"certificate_file": f"{tmp_path}/own.pem", "key_file": f"{tmp_path}/own.key"}}
    http |= {
        "bearer_token_file": f"{tmp_path}/token",
        "basic_auth": {"username": "me", "password_file": f"{tmp_path}/password"},
    }
    daemon = run(monitor(), http=http)
    trust = ssl.create_default_context(cafile=tmp_path / "ca.pem")

    def status(path, login=""):
        try:
            return fetch(daemon.url + path, trust, Authorization=login) and 200
        except urllib.error.HTTPError as error:
            error.close()
            return error.code

    basic = "Basic " + base64.b64encode(b"me:hunter2").decode()
    for path in ("/", "/metrics", "/api/v1/report", "/api/v1/flagged"):
        logins = ["", "Bearer first-toke", "Basic first-token", "Bearer first-token", basic]
        assert [status(path, login) for login in logins] == [401, 401, 401, 200, 200]
    assert status("/-/healthy") == status("/-/ready") == 200
    with pytest.raises(ConnectionError):
        fetch(daemon.url.replace("https", "http") + "/-/healthy")

    (tmp_path / "token").write_text("second-token")
    daemon.reload()
    assert [status("/metrics", f"Bearer {n}-token") for n in ("first", "second")] == [401, 200]
    (tmp_path / "token").write_text("")
    assert "not reloaded" in daemon.reload()
    assert status("/metrics", "Bearer ") == 401
    assert "hunter2" not in daemon.log
    broken = write_config(tmp_path / "c.yaml", daemon.config)
    assert "one line of text" in cutoffd("run", "--config", broken, status=2).stderr
