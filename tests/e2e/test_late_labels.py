"""Figures for the latest events, whose labels are still coming, against how they turn out."""

import json
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pytest

from harness import DAY, HOUR
from harness.back_tests import HOTEL, LOANS
from harness.configs import monitor
from harness.daemon import cutoffd, row
from harness.late_labels import DELAYS, Trial, drift_episodes, estimates


def week(report, basis="estimated", **more):
    return row(report["quality"], window="7d", basis=basis, **more)


def assert_covered(trial, quality):
    truth = trial.truth.figures(quality["start"], quality["end"])
    for name, (_, (low, high)) in estimates(quality).items():
        assert low <= truth[name] <= high, name
    return truth


@pytest.mark.parametrize(("evasion_days", "delays"), [(0, "log-normal"), (7, "exponential")])
def test_this_weeks_precision_is_known_with_and_without_evasion(tmp_path, evasion_days, delays):
    trial = Trial(days=90, delays=delays, evasion_days=evasion_days, options=("--reversed", 0.05))
    report = trial.run(tmp_path)
    estimate = week(report)
    truth = assert_covered(trial, estimate)
    assert estimates(estimate)["precision"][0] == pytest.approx(truth["precision"], abs=0.015)
    assert estimate["prior_share"] < 0.01
    noticed = [(e["since"] - trial.end) / DAY + evasion_days for e in drift_episodes(report)]
    assert len(noticed) == bool(evasion_days)
    assert all(0 < days <= 4 for days in noticed)
    point = estimate["points"]["review"]
    interval = point["recommended_interval"]
    assert interval["lowest"] < point["optimal"]["recommended"]["threshold"] < interval["highest"]


def test_the_delay_curve_is_learned_apart_for_flagged_events(tmp_path):
    report = Trial(days=90).run(tmp_path, with_truth=False)
    curves = {
        c["flagged"]: dict(zip(c["age"], c["share"], strict=True)) for c in report["label_delays"]
    }
    for days, share in [(14, 0.41), (30, 0.66)]:
        assert curves[False][days * DAY] == pytest.approx(share / 0.86, abs=0.03)
        reviewed_or_disputed = (0.6 + 0.4 * share) / (0.6 + 0.4 * 0.86)
        assert curves[True][days * DAY] == pytest.approx(reviewed_or_disputed, abs=0.02)


def test_a_month_of_history_will_do_and_says_what_it_assumes(tmp_path):
    trial = Trial(frauds_a_day=1000, days=30, delays="log-normal")
    estimate = week(trial.run(tmp_path))
    assert_covered(trial, estimate)
    assert 0.03 < estimate["prior_share"] < 0.3


def test_a_delay_curve_gives_figures_from_the_first_day(tmp_path):
    young = {"frauds_a_day": 1000, "days": 1, "reviewed": 0}
    trial = Trial(**young)
    missing = {m["basis"]: m for m in trial.run(tmp_path)["missing_bases"]}
    assert "delay_curve" in missing["estimated"]["reason"]
    assert missing["estimated"]["expected"] == pytest.approx(trial.end + 19 * DAY, abs=HOUR)

    trial = Trial(**young, labels={"delay_curve": DELAYS["published"]})
    estimate = week(trial.run(tmp_path))
    assert_covered(trial, estimate)
    assert estimate["prior_share"] > 0.9
    assert "prior" in estimate["points"]["review"]["not_recommended"]


def test_observed_figures_are_marked_where_one_class_is_reported_sooner(tmp_path):
    trial = Trial(frauds_a_day=50, days=70, reviewed=0, labels={"unlabeled": "unknown"})
    report = trial.run(tmp_path)
    truth = assert_covered(trial, week(report))
    observed = week(report, "observed")
    assert estimates(observed)["precision"][0] < truth["precision"] / 3
    assert observed["biased"]
    assert observed["label_completeness"]["positive"] < 0.2
    assert observed["label_completeness"]["negative"] > 0.9


def test_an_identical_model_under_a_new_version_looks_the_same(tmp_path):
    options = ("--retrained-for", "10d", "--retrain-odds", 1)
    scores = {"fields": {"version": "model_version"}}
    report = Trial(frauds_a_day=300, days=50, options=options, scores=scores).run(tmp_path, False)
    new = report["versions"][1]
    point = new["points"]["review"]
    for figure in (new["roc_auc"], point["precision"], point["recall"]):
        assert figure["finding"] == "similar"
        assert figure["own"] == pytest.approx(figure["previous"], abs=0.025)
    # Its labels so far flatter it: the frauds that it missed have not been charged back yet.
    old, young = (
        estimates(row(report["quality"], window="30d", basis="estimated", segment=f"version={v}"))
        for v in ("2027-01-a", "2027-01-b")
    )
    assert point["recall"]["own"] > old["recall"][0] + 0.1
    assert young["recall"][0] == pytest.approx(old["recall"][0], abs=0.04)


def test_a_version_that_is_worse_looks_worse(tmp_path):
    options = ("--retrained-for", "10d", "--retrain-odds", 1)
    scores = {"fields": {"version": "model_version"}}
    trial = Trial(days=50, evasion_days=10, options=options, scores=scores)
    assert trial.run(tmp_path, with_truth=False)["versions"][1]["roc_auc"]["finding"] == "worse"


BLOCKING = {
    "labels": {"blocked": {"field": "decision", "values": ["decline"]}},
    "scores": {"fields": {"weight": "weight"}},
    "reviewed": 0,
}


def test_a_holdout_stands_in_for_blocked_events_without_bias(tmp_path):
    errors, widths = [], []
    for seed in range(8):
        options = ("--block-from", 0.07, "--holdout", 0.05, "--delay-curve", "{2d: 1}")
        trial = Trial(frauds_a_day=150, days=21, seed=seed, options=options, **BLOCKING)
        trial.labels = trial.labels | {"maturity": "3d"}
        quality = row(trial.run(tmp_path)["quality"], window="30d", basis="estimated")
        assert (quality["covers"], quality["unobserved_share"]) == ("all", 0)
        truth, found = trial.truth.figures(0, np.inf), estimates(quality)
        errors.append([found[name][0] - truth[name] for name in ("precision", "recall")])
        widths.append([np.diff(found[name][1])[0] / 2 / 1.96 for name in ("precision", "recall")])
    error = np.mean(widths, axis=0)
    assert (np.abs(np.mean(errors, axis=0)) < 2.5 * error / np.sqrt(8)).all()
    # Intervals that took the weights for counts would be four times too narrow.
    assert np.std(errors, axis=0) == pytest.approx(error, rel=0.6)


def test_with_every_flagged_event_blocked_precision_is_undefined(tmp_path):
    report = Trial(days=70, options=("--block-from", 0.07), **BLOCKING).run(tmp_path, False)
    for basis in ("mature", "estimated"):
        quality = week(report, basis)
        point = quality["points"]["review"]
        assert point["deployed"]["precision"] is point["deployed"]["precision_interval"] is None
        assert quality["covers"] == "unblocked"
        assert quality["unobserved_share"] == quality["blocked"] / quality["events"] > 0.1
        assert all(cut["threshold"] < 0.07 for cut in point["optimal"].values() if cut)


def loaded(every, mean_delay):
    return lambda time, random: (
        ((time + random.exponential(mean_delay, len(time))) // every + 1) * every
    )


@pytest.mark.parametrize(
    "reported_at",
    [
        loaded(DAY, 3 * DAY),
        loaded(7 * DAY, 3 * DAY),
        loaded(7 * DAY, 1),
        lambda time, _: time + 7 * DAY,
    ],
    ids=["daily", "weekly", "weekly at once", "fixed delay"],
)
def test_labels_on_a_schedule_or_with_a_fixed_delay_are_not_missed_meanwhile(
    replay, tmp_path, reported_at
):
    random = np.random.default_rng(5)
    start, days = 1_700_006_400, 60
    time = np.sort(random.uniform(start, start + days * DAY, 150_000)).astype(int)
    score = random.beta(0.5, 2, len(time))
    fraud = random.random(len(time)) < score
    rows = zip(
        time.tolist(),
        score.tolist(),
        reported_at(time, random).tolist(),
        fraud.tolist(),
        strict=True,
    )
    lines = (f"{n},{t},{s:.4f},{at:.0f},{1 if y else ''}\n" for n, (t, s, at, y) in enumerate(rows))
    (path := tmp_path / "daily.csv").write_text("id,timestamp,score,at,label\n" + "".join(lines))
    sources = [{"fields": {"timestamp": "at"}, "expect_every": "8d"}]
    labels = {"sources": sources, "unlabeled": "negative", "blocked": "never", "maturity": "28d"}
    for hours_early in (1, 47, 107):
        now = start + days * DAY - hours_early * HOUR
        report = replay(monitor(labels=labels), path, "--now", now)
        estimate = week(report)
        chosen = (time >= estimate["start"]) & (time <= now)
        assert estimate["positives"] == pytest.approx(fraud[chosen].sum(), rel=0.06)
        assert drift_episodes(report) == []


def test_the_daemon_serves_estimates_as_metrics_and_curves(broker, run):
    topics = broker.create_topic(2), broker.create_topic()
    options = ["--duration", "12d", "--rate", 0.05, "--fraud-rate", 0.05, "--label-delay", "1d"]
    cutoffd("simulate", "--fraud-only", *options, *broker.destination(*topics))
    labels = {"unlabeled": "negative", "blocked": "never", "maturity": "7d"}
    daemon = run(monitor(*topics, labels=labels))
    estimate = week(daemon.settled())
    assert estimate["prevalence"] == pytest.approx(0.05, rel=0.1)
    metrics = daemon.metrics()
    own = {"window": "7d", "basis": "estimated", "segment": "all"}
    assert metrics.get("cutoffd_roc_auc", **own) == pytest.approx(estimate["roc_auc"])
    assert 0.7 < metrics.get("cutoffd_label_completeness_ratio", **own) < 0.9
    by_a_day = metrics.get("cutoffd_label_delay_ratio", flagged="false", age_seconds="86400")
    assert by_a_day == pytest.approx(1 - np.exp(-1), abs=0.06)
    query = urlencode({"basis": "estimated", "from": estimate["start"]})
    answer = json.loads(daemon.get(f"/api/v1/curve?{query}"))
    assert answer["curve"]["tp"][-1] == pytest.approx(estimate["positives"])


def test_real_delays_give_an_estimate_unless_almost_no_label_has_come(reference_data, tmp_path):
    for _, truth, quality in LOANS.run(reference_data, tmp_path):
        assert truth["silence"] == 0
        assert "estimated" not in quality
    for _, truth, quality in replace(HOTEL, dates=HOTEL.dates[3:5]).run(reference_data, tmp_path):
        assert quality["estimated"]["precision"] == pytest.approx(truth["precision"], abs=0.03)
