"""Public data sets through the real broker and through replay, against scikit-learn."""

import csv
import gzip
import time
from datetime import UTC, datetime

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from harness import DAY
from harness.configs import monitor
from harness.daemon import figures, row


def seconds(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def iso(unix, form):
    return datetime.fromtimestamp(unix, UTC).strftime(form)


class DataSet:
    """A file's rows, shifted by whole days so that its last label came within the last day."""

    def __init__(self, path, segments, threshold):
        with gzip.open(path, "rt") as file:
            self.rows = list(csv.DictReader(file))
        self.segments, self.threshold = segments, threshold
        self.score = np.array([float(r["score"]) for r in self.rows])
        self.label = np.array([int(r["label"]) for r in self.rows])
        self.scored = np.array([seconds(r["timestamp"]) for r in self.rows])
        if "label_timestamp" in self.rows[0]:
            self.labeled = np.array([seconds(r["label_timestamp"]) for r in self.rows])
        else:
            self.labeled = self.scored + 7 * DAY
        shift = (int(time.time()) - self.labeled.max()) // DAY * DAY
        self.scored += shift
        self.labeled += shift
        self.values = {f: np.array([r[f] for r in self.rows]) for f in segments}

    def scores(self, form):
        return [
            {"id": int(r["id"]), "timestamp": iso(at, form), "score": float(r["score"])}
            | {field: r[field] for field in self.segments}
            for r, at in zip(self.rows, self.scored.tolist(), strict=True)
        ]

    def labels(self):
        return [
            {"id": r["id"], "timestamp": at * 1000, "label": int(r["label"])}
            for r, at in zip(self.rows, self.labeled.tolist(), strict=True)
        ]

    def select(self, segment, start, end):
        chosen = (self.scored >= start) & (self.scored < end)
        if segment != "all":
            field, value = segment.split("=")
            chosen &= self.values[field] == value
        return self.label[chosen], self.score[chosen]


def check_window(data, metrics, labels):
    whole = labels | {"segment": "all"}
    y, score = data.select(
        labels["segment"],
        metrics.get("cutoffd_window_start_timestamp_seconds", **whole),
        metrics.get("cutoffd_window_end_timestamp_seconds", **whole),
    )
    cells = [
        metrics.get("cutoffd_confusion_events", **labels, cell=cell)
        for cell in ("tn", "fp", "fn", "tp")
    ]
    flagged = score >= data.threshold
    expected = confusion_matrix(y, flagged, labels=[0, 1]).ravel().tolist() if len(y) else [0] * 4
    assert cells == expected, labels
    auc = metrics.get("cutoffd_roc_auc", **labels)
    if len(set(y)) < 2:
        assert auc is None, labels
    else:
        bound = metrics.get("cutoffd_roc_auc_error_bound", **labels)
        assert abs(auc - roc_auc_score(y, score)) <= bound + 1e-12, labels


@pytest.mark.parametrize(
    ("name", "segments", "threshold", "whole", "form"),
    [
        ("hotel_cancellations", ["hotel", "market_segment"], 0.5, "1100d", "%Y-%m-%d"),
        ("handbook_fraud_simulated", ["night"], 0.0505, "80d", "%Y-%m-%dT%H:%M:%SZ"),
    ],
)
def test_metrics_and_replay_agree_with_scikit_learn(
    reference_data, broker, run, replay, name, segments, threshold, whole, form
):
    data = DataSet(reference_data / f"{name}.csv.gz", segments, threshold)
    scores, labels = data.scores(form), data.labels()
    topics = broker.create_topic(5), broker.create_topic(3)
    broker.send(topics[0], scores)
    broker.send(topics[1], labels, key=None)
    config = monitor(
        *topics,
        labels={"horizon": whole, "maturity": "10d"},
        operating_points={"review": {"threshold": threshold, "cost_ratio": 19}},
        segments=segments,
        # These withhold advice, and depend on arrival, which for these labels is in no order.
        alerts={name: {"enabled": False} for name in ("labels_stalled", "labels_unmatched")},
        windows={"quality": ["1d", "7d", "30d", whole], "traffic": ["24h", "14d"]},
    )
    daemon = run(config)
    report = daemon.settled(scores=len(scores), labels=len(labels), unmatched_labels=0)
    metrics = daemon.metrics()

    everything = {"segment": "all", "window": whole, "basis": "observed"}
    assert row(report["quality"], **everything)["events"] == len(scores)
    auc_error = metrics.get("cutoffd_roc_auc", **everything) - roc_auc_score(data.label, data.score)
    precision_error = metrics.get(
        "cutoffd_average_precision", **everything
    ) - average_precision_score(data.label, data.score)
    print(f"{name}: AUC off by {auc_error:.1e}, average precision by {precision_error:.1e}")
    assert abs(auc_error) <= 1e-4
    assert abs(precision_error) <= 1e-3

    names = {"all"} | {f"{f}={value}" for f in segments for value in data.values[f]}
    for segment in names:
        for window in config["windows"]["quality"]:
            for basis in ("observed", "mature"):
                check_window(data, metrics, {"segment": segment, "window": window, "basis": basis})
    for r in report["traffic"]:
        _, score = data.select(r["segment"], r["start"], r["end"])
        assert r["events"] == len(score)
        assert r["points"]["review"]["flagged"] == (score >= threshold).sum()

    replayed = replay(config, scores, "--now", report["clock"], labels=[labels])
    assert figures(replayed) == figures(report)


def test_weights_work_as_scikit_learns_sample_weight(reference_data, replay):
    path = reference_data / "ulb_fraud_subset.csv"
    table = np.genfromtxt(path, delimiter=",", names=True)
    report = replay(monitor(scores={"fields": {"weight": "weight"}}), path)
    week = row(report["quality"], window="7d")
    y, score, weight = table["label"], table["score"], table["weight"]
    expected = confusion_matrix(y, score >= 0.5, sample_weight=weight).ravel()
    cut = week["points"]["review"]["deployed"]
    assert [cut[cell] for cell in ("tn", "fp", "fn", "tp")] == pytest.approx(expected, rel=1e-12)
    assert week["roc_auc"] == pytest.approx(
        roc_auc_score(y, score, sample_weight=weight), abs=week["roc_auc_error_bound"] + 1e-12
    )
    assert week["events"] == len(y)
