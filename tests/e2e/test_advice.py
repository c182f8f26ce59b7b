"""Each point has one advice. It is for the model that runs, and asks for no change by chance."""

import json

import numpy as np
import pytest
from scipy.special import expit

from harness import DAY, HOUR
from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config
from harness.payments import MONDAY, Payments, watching

POINT = {"threshold": 0.05, "cost_ratio": 19}
# Four times the odds of 0.05.
RETRAINED = 0.174


@pytest.fixture
def report(replay, tmp_path):
    def run(payments, day=None, **point):
        path = payments.write(tmp_path / "payments.csv")
        config = watching(operating_points={"review": POINT | point})
        return replay(config, path, "--now", int(payments.at(day)) if day else payments.end)

    return run


def retrained(days, first, last=None, share=1.0):
    payments = Payments(days, rate=0.05, seed=3)
    new = payments.days(first, last) & (payments.random.random(len(payments.time)) < share)
    payments.version[new] = 2
    payments.shift[new] += np.log(4)
    return payments


def point_of(report, segment="all"):
    advice = report["advice"]["review"]
    view = {"segment": segment, "basis": advice["basis"], "window": advice["window"]}
    return row(report["quality"], **view)["points"]["review"]


def drifts(report):
    return [e for e in report["alerts"] if e["alert"] == "threshold_drift"]


def swinging(seed, swing, days=40, per_day=1500):
    """Calibrated over all, but each day's odds of fraud are off by a factor of its own."""
    chance = np.random.default_rng(seed)
    log_odds = chance.normal(-4, 1.5, days * per_day)
    factor = np.repeat(np.exp(chance.normal(-(swing**2) / 2, swing, days)), per_day)
    fraud = chance.random(len(log_odds)) < expit(log_odds) * factor
    times = MONDAY + np.arange(len(log_odds)) * DAY // per_day
    return [
        {"id": n, "timestamp": t, "score": float(f"{s:.3g}"), "label": int(y)}
        for n, (t, s, y) in enumerate(zip(times.tolist(), expit(log_odds), fraud, strict=True))
    ]


def test_the_best_threshold_is_kept(report):
    found = report(Payments(25, rate=0.05))
    advice = found["advice"]["review"]
    assert (advice["action"], advice["threshold"], advice["version"]) == ("keep", 0.05, "v1")
    assert drifts(found) == []


def test_a_saving_that_holds_is_advised_once_and_the_alert_says_the_same(report):
    found = report(Payments(40, rate=0.05), threshold=0.2)
    advice, point = found["advice"]["review"], point_of(found)
    assert advice["action"] == "change"
    assert advice["threshold"] == point["optimal"]["recommended"]["threshold"]
    assert advice["threshold"] == pytest.approx(0.05, rel=0.2)
    assert (point["held_out_on"], point["held_out_saving"] > 0) == ("later_days", True)
    assert [e["until"] for e in drifts(found)] == [None]


def test_swings_between_days_are_no_reason_to_change(replay):
    config = monitor(operating_points={"review": POINT})
    found = [replay(config, swinging(seed, swing=1)) for seed in range(4)]
    assert [e for r in found for e in drifts(r)] == []


def test_a_saving_of_the_earlier_days_alone_is_not_claimed(replay):
    # For ten days fraud is five times as common, and then as the scores say.
    records = swinging(0, swing=0, days=20)
    chance = np.random.default_rng(1)
    for record in records[: len(records) // 2]:
        record["label"] = int(chance.random() < 5 * record["score"])
    found = replay(monitor(operating_points={"review": POINT}), records)
    point = point_of(found)
    assert point["optimal"]["recommended"]["cost"] < 0.9 * point["deployed"]["cost"]
    assert point["held_out_saving"] < 0


def test_a_broken_limit_is_named_with_its_price(report):
    found = report(Payments(10, rate=0.05), limits={"max_flagged_per_day": 100})
    advice = found["advice"]["review"]
    assert advice["action"] == "change"
    assert "breaks max_flagged_per_day" in advice["reason"]
    assert advice["reason"].endswith("more.")
    assert point_of(found)["optimal"]["recommended"]["flagged_per_day"] <= 100


def test_a_limit_that_just_binds_does_not_flap(report):
    payments = Payments(40, rate=0.05)
    flags_a_day = (payments.score() >= 0.05).sum() / 40
    assert drifts(report(payments, limits={"max_flagged_per_day": int(flags_a_day)})) == []


def test_before_its_labels_a_new_version_goes_by_the_old_flagged_rate(report):
    found = report(retrained(21, 20), day=20.25)
    advice = found["advice"]["review"]
    matching = found["versions"][-1]["points"]["review"]["matching_threshold"]
    assert (advice["action"], advice["threshold"], advice["version"]) == ("change", matching, "v2")
    assert matching == pytest.approx(RETRAINED, rel=0.3)
    assert point_of(found)["optimal"]["recommended"]["threshold"] == matching
    assert point_of(found)["held_out_on"] == "previous_version"


def test_five_days_after_a_retrain_all_goes_by_the_new_version(report):
    found = report(retrained(25, 20))
    advice, point = found["advice"]["review"], point_of(found)
    own = point_of(found, "version=v2")["optimal"]["recommended"]
    assert (advice["action"], advice["threshold"]) == ("change", own["threshold"])
    assert own["threshold"] == pytest.approx(RETRAINED, rel=0.2)
    assert point["optimal"]["recommended"]["threshold"] == own["threshold"]
    assert point["recommended_for"] == "v2"
    assert [e["until"] for e in drifts(found)] == [None]
    # A shop's events are of both versions.
    assert "other model versions" in point_of(found, "shop=0")["not_recommended"]


@pytest.mark.parametrize(("last", "share"), [(None, 0.1), (19.8, 1)], ids=["canary", "roll-back"])
def test_a_canary_is_not_live_and_a_roll_back_is(report, last, share):
    found = report(retrained(20, 8, last, share))
    advice = found["advice"]["review"]
    assert (advice["action"], advice["version"]) == ("keep", "v1")
    assert point_of(found)["optimal"]["recommended"]["threshold"] == pytest.approx(0.05, rel=0.3)


def test_flags_a_day_go_by_the_days_that_have_traffic(replay):
    records = swinging(0, swing=0, days=4, per_day=4000)[1000:]  # From 06:00.
    for record in records:
        record["v"] = "b" if record["timestamp"] >= MONDAY + 3 * DAY + 12 * HOUR else "a"
    stray = records[0] | {"id": "stray", "timestamp": MONDAY - 25 * DAY}
    config = monitor(scores={"fields": {"version": "v"}}, operating_points={"review": POINT})
    found = replay(config, [stray, *records])
    expected = 4000 * np.mean([r["score"] >= 0.05 for r in records])
    for segment in "all", "version=a", "version=b":
        figures = row(found["quality"], segment=segment, window="30d", basis="observed")
        deployed = figures["points"]["review"]["deployed"]
        assert deployed["flagged_per_day"] == pytest.approx(expected, rel=0.05)


def test_without_labels_the_advice_is_unknown_and_the_text_leads_with_it(tmp_path):
    path = Payments(2, rate=0.01).write(tmp_path / "payments.csv")
    unlabeled = {key: part for key, part in watching().items() if key != "labels"}
    config = write_config(tmp_path / "c.yaml", {"monitors": [unlabeled]})
    text = cutoffd("replay", "-c", config, "--scores", path).stdout
    assert "Advice for review: unknown. The monitor has no `labels`." in text


def test_evaluate_recommends_within_its_range_and_says_what_it_assumes(tmp_path):
    path = tmp_path / "rows.csv"
    for seed in range(25):
        rows = swinging(seed, swing=0, days=1)
        path.write_text("score,label\n" + "".join(f"{r['score']},{r['label']}\n" for r in rows))
        found = json.loads(cutoffd("evaluate", path, "--cost-fn", 19, "--json").stdout)
        point = found["points"]["default"]
        near = point["near_optimal"]
        assert near["lowest"] <= point["optimal"]["recommended"]["threshold"] <= near["highest"]
    assert found["intervals_assume"] == "independent_rows"
    assert "assume independent rows" in cutoffd("evaluate", path).stdout
