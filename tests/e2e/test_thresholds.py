"""Choosing a threshold in the daemon and in replay."""

import json
import time
import urllib.error
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import expit

from harness import DAY
from harness.configs import monitor
from harness.daemon import row
from harness.regret import Model

NOW = int(time.time())
REVIEW = {"false_positive": 3, "true_positive": 3, "false_negative": 115}


def payments(count, start, end, seed=0, shift=0, **more):
    """Calibrated to three digits, unless the log-odds are shifted."""
    chance = np.random.default_rng(seed)
    log_odds = chance.normal(-4, 2, count)
    return [
        {"id": f"{seed}-{n}", "timestamp": start + (end - start) * n // count}
        | {"score": float(f"{expit(x + shift):.3g}"), "label": int(chance.random() < expit(x))}
        | {"amount": int(chance.integers(1, 200))}
        | more
        for n, x in enumerate(log_odds)
    ]


def points(report, window="7d", **wanted):
    return row(report["quality"], window=window, **wanted)["points"]


def test_each_tier_is_priced_against_the_one_below(replay):
    tiers = {
        "review": {"threshold": 0.2, "costs": REVIEW},
        "decline": {"threshold": 0.9, "costs": {"false_positive": 8}},
    }
    chosen = points(replay(monitor(operating_points=tiers), payments(60_000, NOW - DAY, NOW)))
    for tier, threshold in ("review", 3 / 115), ("decline", 0.625):
        optimal = chosen[tier]["optimal"]
        assert optimal["analytic"]["threshold"] == threshold
        assert optimal["recommended"]["threshold"] == pytest.approx(threshold, rel=0.15)
        assert chosen[tier]["held_out_saving"] > 0


def test_a_limit_on_flags_counts_the_tiers_own_band_and_unlabeled_events(replay):
    records = payments(20_000, NOW - 4 * DAY, NOW)
    for record in records[::2]:
        del record["label"]
    tiers = {
        "review": {"threshold": 0.2, "costs": REVIEW, "limits": {"max_flagged_per_day": 300}},
        "decline": {"threshold": 0.5},
    }
    report = replay(monitor(operating_points=tiers), records, "--now", NOW)
    for rule in "constrained", "recommended":
        cut = points(report)["review"]["optimal"][rule]
        in_band = sum(cut["threshold"] <= r["score"] < 0.5 for r in records)
        assert cut["flagged_per_day"] == pytest.approx(in_band / 4, rel=1e-3)
        assert 270 < in_band / 4 <= 300


@pytest.mark.parametrize("command", ["evaluate", "replay"])
def test_no_saving_is_claimed_over_the_best_threshold(tmp_path, command):
    # Today's threshold, 0.5, is the best there is.
    model = Model(prevalence=0.1, cost_ratio=1)
    chance = np.random.default_rng(8)
    held_out, in_sample = [], []
    for _ in range(100):
        model.write(tmp_path / "t.csv", 100, chance)
        point = model.point(tmp_path / "t.csv", command)
        held_out.append(point["held_out_saving_ratio"])
        in_sample.append(1 - point["optimal"]["empirical"]["cost"] / point["deployed"]["cost"])
    assert np.mean(in_sample) > 0.03
    assert -0.03 < np.mean(held_out) < 0.003


def test_thresholds_by_value_and_carried_in_the_event(broker, run):
    topic = broker.create_topic()
    records = [
        {"id": 1, "score": 0.75, "country": "BR", "own": 0.9},
        {"id": 2, "score": 0.75, "country": "US", "own": 0.75},
        {"id": 3, "score": 0.85, "own": 0.9},
        {"id": 4, "score": 0.99, "country": "US"},
    ]
    broker.send(topic, records)
    tiers = {
        "by": {"threshold": {"by": "country", "values": {"BR": 0.7}, "default": 0.85}},
        "carried": {"threshold": {"field": "own"}},
    }
    daemon = run(monitor(topic, topic, operating_points=tiers, segments=["country"]))
    flagged = row(daemon.settled(scores=3, bad_score=1)["traffic"], window="1h")["points"]
    assert (flagged["by"]["flagged"], flagged["carried"]["flagged"]) == (2, 1)
    shown = {s.labels["segment"]: s.value for s in daemon.metrics().find("cutoffd_threshold")}
    assert shown == {"country=BR": 0.7, "country=US": 0.85, "country=__missing__": 0.85}


def test_a_new_version_gets_the_threshold_that_keeps_the_flagged_rate(replay):
    old = payments(40_000, NOW - 9 * DAY, NOW - 2 * DAY, 1, v="2027-01-a")
    withdrawn = payments(2_000, NOW - 6 * DAY, NOW - 5 * DAY, 2, shift=-2, v="canary")
    new = payments(20_000, NOW - 2 * DAY, NOW, 3, shift=1, v="2027-02-a")
    point = {"threshold": 0.1, "approved_for": ["2027-01-*"]}
    config = monitor(scores={"fields": {"version": "v"}}, operating_points={"p": point})
    report = replay(config, old + withdrawn + new)

    first, _, latest = report["versions"]
    assert (first["points"]["p"]["approved"], latest["points"]["p"]["approved"]) == (True, False)
    assert (latest["previous"], latest["since"]) == ("2027-01-a", NOW - 2 * DAY)
    rate = np.mean([r["score"] >= 0.1 for r in old])
    threshold = latest["points"]["p"]["matching_threshold"]
    assert latest["points"]["p"]["previous_flagged_rate"] == pytest.approx(rate)
    assert np.mean([r["score"] >= threshold for r in new]) == pytest.approx(rate, rel=0.005)
    assert [(c["what"], c["to"]) for c in report["changes"]] == [
        ("version", "canary"),
        ("version", "2027-02-a"),
    ]


def test_changes_are_kept_across_reloads_and_restarts(broker, run):
    topic = broker.create_topic()
    broker.send(topic, [{"id": n, "score": 0.1, "v": v} for n, v in enumerate("ab")])
    config = monitor(topic, topic, scores={"fields": {"version": "v"}})
    daemon = run(config)
    daemon.settled(scores=2)
    point = config["operating_points"]["review"]
    point |= {"threshold": 0.04, "approved_by": "risk-committee", "approved_for": ["b"]}
    daemon.reload()
    daemon.reload()
    assert daemon.stop() == 0
    point["cost_ratio"] = 9
    daemon.start()

    changes = daemon.report()["changes"]
    assert [(c["what"], c["point"], c["from"], c["to"]) for c in changes] == [
        ("version", None, "a", "b"),
        ("approval", "review", None, "approved_by: risk-committee, approved_for: [b]"),
        ("threshold", "review", 0.5, 0.04),
        ("costs", "review", *(f"false_positive: 1, false_negative: {n}" for n in (19, 9))),
    ]
    metrics = daemon.metrics()
    stamp = metrics.get("cutoffd_change_timestamp_seconds", what="threshold", to="0.04")
    assert stamp == pytest.approx(changes[2]["time"], abs=1e-3)
    assert NOW <= stamp <= time.time()
    assert metrics.get("cutoffd_version_approved", segment="version=a") == 0


def test_the_curve_answers_what_if_for_any_stored_span(broker, run):
    topic = broker.create_topic()
    records = payments(30_000, NOW - 20 * DAY, NOW, shop="a&b =c")
    broker.send(topic, records)
    config = monitor(topic, topic, scores={"fields": {"amount": "amount"}}, segments=["shop"])
    config["labels"]["maturity"] = "7d"
    daemon = run(config)
    week = row(daemon.settled(scores=len(records))["quality"], window="7d", basis="observed")

    def ask(query):
        return json.loads(daemon.get(f"/api/v1/curve?{query}"))

    same = ask(f"monitor=model&segment=all&basis=observed&from={week['start']}&to={week['end']}")
    for key in "events", "roc_auc", "roc_auc_interval", "calibration", "points":
        assert same[key] == week[key]

    start, end = NOW - 15 * DAY, NOW - 9 * DAY
    answer = ask(f"from={start}&to={end}&cost_fp=2&cost_fn=5&cost_fn_per_amount=0.5")
    assert start - DAY < answer["start"] <= start
    assert end <= answer["end"] < end + DAY
    inside = [r for r in records if answer["start"] <= r["timestamp"] < answer["end"]]
    score, y, amount = (np.array([r[k] for r in inside]) for k in ("score", "label", "amount"))
    curve = answer["curve"]
    assert curve["threshold"] == sorted(set(score), reverse=True)
    assert curve["tp"] == [y[score >= t].sum() for t in curve["threshold"]]
    costs = [
        np.where(score >= t, 2 * (1 - y), y * (5 + amount / 2)).sum() for t in curve["threshold"]
    ]
    assert curve["cost"] == pytest.approx(costs)
    assert answer["points"]["review"]["optimal"]["empirical"]["cost"] == pytest.approx(min(costs))
    assert (
        row(daemon.report()["quality"], window="7d", basis="observed")["points"] == week["points"]
    )

    assert ask("segment=shop%3Da%26b+%3Dc")["events"] == len(records)
    assert ask(f"basis=mature&to={NOW}")["end"] <= time.time() - 7 * DAY
    with ThreadPoolExecutor(8) as pool:
        assert {a["events"] for a in pool.map(ask, [""] * 24)} == {len(records)}

    for query, cause in [
        ("monitor=other", "`monitor`"),
        ("segment=shop=x", "`segment`"),
        ("cost_fp=-1", "`cost_fp`"),
        ("from=5&to=4", "before"),
        ("cost_fm=1", "unknown parameter 'cost_fm'"),
    ]:
        with pytest.raises(urllib.error.HTTPError) as refusal:
            ask(query)
        with refusal.value as response:
            assert (response.status, cause in json.load(response)["error"]) == (400, True)
