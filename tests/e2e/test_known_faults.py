"""Kinds of fault that similar tools have shipped. F is fraud and L is legitimate."""

import itertools
import time

import pytest

from harness import DAY
from harness.configs import monitor
from harness.daemon import row

NOW = int(time.time())


def events(fraud=(), legit=(), at=NOW, **more):
    labeled = [(score, 1) for score in fraud] + [(score, 0) for score in legit]
    return [
        {"id": f"{at}-{n}", "timestamp": at, "score": score, "label": label} | more
        for n, (score, label) in enumerate(labeled)
    ]


def week(report, **wanted):
    return row(report["quality"], window="7d", **wanted)


@pytest.mark.parametrize(
    ("scale", "records", "auc"),
    [
        pytest.param("probability", events([3e-4, 9e-4], [1e-4, 5e-4]), 0.75, id="small scores"),
        pytest.param("logit", events([40, 55], [38, 45]), 0.75, id="large logits"),
        pytest.param("raw", events([70, 90], [70, 10]), 0.875, id="ties get half credit"),
        pytest.param(
            "probability",
            events([0.8] * 75_000 + [0.2] * 25_000, [0.2] * 75_000 + [0.8] * 25_000),
            0.75,
            id="pair counts beyond 32 bits",
        ),
        pytest.param(
            "probability",
            events([0.9], [0.5], at=NOW - DAY) + events([0.3], [0.1]),
            0.75,
            id="periods are pooled and not averaged",
        ),
    ],
)
def test_auc(replay, scale, records, auc):
    assert week(replay(monitor(scores={"scale": scale}), records))["roc_auc"] == auc


def test_the_scale_is_not_guessed_from_a_batch(broker, run, replay):
    topic = broker.create_topic()
    config = monitor(topic, topic, scores={"scale": "raw"})
    fraud, legit = events([2], [0.9])
    daemon = run(config)
    broker.send(topic, [legit])
    daemon.settled(scores=1)
    broker.send(topic, [fraud])
    assert week(daemon.settled(scores=2))["roc_auc"] == 1
    assert week(replay(config, [fraud, legit]))["roc_auc"] == 1


def test_one_class_has_no_auc_but_keeps_its_counts(broker, run):
    topic = broker.create_topic()
    broker.send(topic, events(legit=[0.2, 0.7]))
    daemon = run(monitor(topic, topic))
    figures = week(daemon.settled(scores=2))
    cut = figures["points"]["review"]["deployed"]
    assert (figures["roc_auc"], cut["recall"], cut["fp"], cut["tn"]) == (None, None, 1, 1)
    metrics = daemon.metrics()
    assert metrics.find("cutoffd_roc_auc") == metrics.find("cutoffd_recall_ratio") == []
    assert metrics.get("cutoffd_flagged_ratio", window="24h") == 0.5


def test_weights_keep_their_precision(replay):
    records = events(legit=[0.1], at=NOW - 1, w=2**24) + events(legit=[0.1] * 10, w=1)
    report = replay(monitor(scores={"fields": {"weight": "w"}}), records)
    assert week(report)["negatives"] == 16_777_226


def test_the_positive_class_is_not_picked_by_spelling(replay):
    records = events([0.9, 0.3], [0.5, 0.1])
    records = [r | {"label": "fraud" if r["label"] else "legit"} for r in records]
    assert "'fraud', 'legit'" in replay(monitor(), records, status=2)
    named = {"sources": [{"positive": ["Fraud"], "negative": ["LEGIT"]}]}
    assert week(replay(monitor(labels=named), records))["roc_auc"] == 0.75


@pytest.mark.parametrize(
    ("records", "cost_ratio", "threshold", "cost"),
    [
        pytest.param(events([0.004, 0.9], [0.001, 0.002, 0.003]), 10, 0.004, 0, id="no grid"),
        pytest.param(events([0.2], [0.7, 0.8, 0.9]), 2, None, 2, id="flag nothing"),
    ],
)
def test_the_cheapest_cut(replay, records, cost_ratio, threshold, cost):
    config = monitor(operating_points={"p": {"threshold": 0.5, "cost_ratio": cost_ratio}})
    cut = week(replay(config, records))["points"]["p"]["optimal"]["empirical"]
    assert (cut["threshold"], cut["cost"]) == (threshold, cost)


def test_a_null_does_not_kill_the_report(replay):
    records = events([0.9], [0.1], country="US")
    records[1]["country"] = None
    records.append({"id": "x", "timestamp": NOW, "score": None})
    report = replay(monitor(segments=["country"]), records)
    assert week(report)["roc_auc"] == 1
    assert week(report, segment="country=__missing__")["negatives"] == 1
    assert {k: n for k, n in report["counts"]["rejected"].items() if n} == {"bad_score": 1}


def test_minus_one_for_no_score_is_rejected(replay):
    config = monitor(scores={"scale": "raw", "range": [0, 1000]})
    counts = replay(config, events([1000, -1], [0]))["counts"]
    assert (counts["scores"], counts["rejected"]["bad_score"]) == (2, 1)


def test_a_chargeback_replaces_the_presumed_negative(broker, run):
    topics = broker.create_topic(), broker.create_topic()
    chargebacks = [{"topic": topics[1], "every_record": "positive"}]
    labels = {"sources": chargebacks, "unlabeled": "negative", "maturity": "1d", "blocked": "never"}
    daemon = run(monitor(*topics, labels=labels))
    broker.send(topics[0], [{"id": 7, "timestamp": NOW - 3 * DAY, "score": 0.9}])
    figures = week(daemon.settled(scores=1), basis="mature")
    assert (figures["positives"], figures["negatives"]) == (0, 1)
    broker.send(topics[1], [{"id": "7", "timestamp": NOW}] * 2 + [b"the end"])
    figures = week(daemon.settled(labels=1, malformed=1), basis="mature")
    assert (figures["positives"], figures["negatives"]) == (1, 0)


def test_a_label_may_come_before_its_score(broker, run):
    topics = broker.create_topic(), broker.create_topic()
    daemon = run(monitor(*topics))
    records = events([0.9, 0.3], [0.5, 0.1])
    broker.send(topics[1], records)
    daemon.settled(labels=4, unmatched_labels=4)
    broker.send(topics[0], records)
    assert week(daemon.settled(scores=4, unmatched_labels=0))["roc_auc"] == 0.75


def test_a_late_label_is_counted_and_not_lost(broker, run):
    topics = broker.create_topic(), broker.create_topic()
    scored = NOW - 31 * DAY
    broker.send(topics[0], [{"id": n, "timestamp": scored, "score": 0.9} for n in (29, 31)])
    broker.send(topics[1], [{"id": n, "timestamp": scored + n * DAY, "label": 1} for n in (29, 31)])
    daemon = run(monitor(*topics, labels={"horizon": "30d"}, windows={"quality": ["60d"]}))
    report = daemon.settled(scores=2, labels=2)
    assert report["counts"]["late_labels"] == 1
    assert row(report["quality"])["positives"] == 1


def test_windows_empty_and_dead_series_go_although_a_partition_is_empty(broker, run):
    topic = broker.create_topic(2)
    windows = {"traffic": ["7s"], "quality": ["7s"]}
    daemon = run(monitor(topic, topic, scores={"fields": {"version": "v"}}, windows=windows))
    ids = itertools.count()

    def score_until_shown():
        broker.send(topic, [{"id": next(ids), "score": 0.9, "label": 1, "v": "old"}], partition=0)
        return daemon.metrics().find("cutoffd_flagged_ratio", segment="version=old")

    daemon.wait(score_until_shown, "the version's series", pause=0.3)
    daemon.wait(lambda: "version=old" not in daemon.metrics().text, "its series to go")
    metrics = daemon.metrics()
    assert metrics.get("cutoffd_window_events", segment="all") == 0
    assert metrics.get("cutoffd_flagged_ratio") is None
    assert metrics.get("cutoffd_scores_total") > 0


def test_neither_a_future_timestamp_nor_a_tombstone_does_harm(broker, run, replay):
    topic = broker.create_topic()
    first, second = events([0.9], [0.1])
    future = {"id": "x", "timestamp": "2099-01-01", "score": 0.5}
    broker.send(topic, [first, None, future, second])
    config = monitor(topic, topic)
    for report in run(config).settled(scores=2), replay(config, [first, future, second]):
        assert {k: n for k, n in report["counts"]["rejected"].items() if n} == {"future": 1}
        assert week(report)["roc_auc"] == 1
