"""Monitors for tests, as the dicts that their YAML parses to."""

import yaml

from harness import ROOT


def monitor(score_topic="scores", label_topic="labels", *, scores=None, labels=None, **rest):
    """Labels may be missing for ever, and one point flags from 0.5. The keywords override."""
    return {
        "name": "model",
        "scores": {"topic": score_topic} | (scores or {}),
        "labels": {"sources": [{"topic": label_topic}], "unlabeled": "unknown"} | (labels or {}),
        "operating_points": {"review": {"threshold": 0.5, "cost_ratio": 19}},
    } | rest


def simulated_monitor(score_topic="fraud.scores", label_topic="fraud.labels"):
    """The shipped example for `cutoffd simulate`."""
    [shipped] = yaml.safe_load((ROOT / "config/examples/simulated.yaml").read_text())["monitors"]
    shipped["scores"]["topic"] = score_topic
    shipped["labels"]["sources"][0]["topic"] = label_topic
    return shipped
