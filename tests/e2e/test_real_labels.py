"""Intervals and label alerts, when labels come in clusters and on working days."""

from dataclasses import replace

import numpy as np
import pytest

from harness import DAY, HOUR
from harness.back_tests import HOTEL
from harness.daemon import row
from harness.late_labels import drift_episodes, estimates
from harness.real_labels import (
    FLIGHTS,
    LABEL_ALERTS,
    MONDAY,
    RETAIL,
    covered,
    retail_weeks,
    trial,
    true_figures,
)


def label_episodes(report):
    return [e for e in report["alerts"] if e["alert"] in LABEL_ALERTS]


def week(report, basis):
    return row(report["quality"], window="7d", basis=basis)


def test_intervals_widen_as_far_as_cards_cluster_and_alerts_stay_quiet(tmp_path):
    def half_width(report):
        return np.diff(estimates(week(report, "mature"))["recall"][1])[0] / 2

    alone = trial(1).run(tmp_path, with_truth=False)
    quality = week(alone, "mature")
    recall = estimates(quality)["recall"][0]
    binomial = 1.96 * np.sqrt(recall * (1 - recall) / quality["positives"])
    assert half_width(alone) == pytest.approx(binomial, rel=0.05)

    # A card pays 1 + Poisson(3 x log-normal) times, so Kish's design effect is 8.6.
    reports = [trial(seed, "--frauds-per-card", 4).run(tmp_path, False) for seed in range(6)]
    assert np.mean([half_width(r) for r in reports]) == pytest.approx(8.6**0.5 * binomial, rel=0.25)
    assert [e for report in reports for e in label_episodes(report)] == []


def test_evasion_is_still_noticed_among_clusters(tmp_path):
    evaded = trial(1, "--frauds-per-card", 4, frauds_a_day=100, evasion_days=25)
    [episode] = drift_episodes(evaded.run(tmp_path, with_truth=False))
    assert 0 < episode["since"] - (evaded.end - 25 * DAY) <= 18 * DAY


def test_a_weekend_without_reviews_is_no_fall_in_precision(tmp_path):
    monday = trial(1, "--weekday-reviews", frauds_a_day=200, days=45, ends_at=MONDAY + 8 * HOUR)
    report = monday.run(tmp_path)
    for window, tolerance in [("7d", 0.012), ("1d", 0.03)]:
        quality = row(report["quality"], window=window, basis="estimated")
        truth = monday.truth.figures(quality["start"], quality["end"])["precision"]
        assert estimates(quality)["precision"][0] == pytest.approx(truth, abs=tolerance)
    assert label_episodes(report) == []


def test_intervals_allow_for_an_evasion_that_labels_have_not_shown(tmp_path):
    truth = true_figures(tmp_path, 200_000, evasion=True)
    trials = [trial(s, frauds_a_day=20, days=45, reviewed=0, evasion_days=7) for s in range(8)]
    held = [covered(week(each.run(tmp_path, False), "estimated"), truth) for each in trials]
    assert np.mean(held) >= 0.85


def test_an_estimate_from_almost_no_labels_is_withheld_unless_delays_are_given(tmp_path):
    curve = {"31d": 0.001, "40d": 1}
    slow = trial(1, days=100, reviewed=0, labels={"maturity": "40d"})
    slow.options = ("--delay-curve", str(curve))
    [missing] = [m for m in slow.run(tmp_path, False)["missing_bases"] if m["basis"] == "estimated"]
    assert "almost none of its labels" in missing["reason"]
    slow.labels |= {"delay_curve": curve}
    assert week(slow.run(tmp_path, with_truth=False), "estimated")["positives"] > 0


def test_one_large_order_that_comes_back_is_no_new_level(reference_data, tmp_path):
    [found] = retail_weeks(reference_data, tmp_path, [1_318_463_999])  # 12 October 2011
    assert found["estimated"]["positives"] == pytest.approx(found["truth"]["positives"], rel=0.3)
    low, high = found["estimated"]["precision_interval"]
    assert low <= found["truth"]["precision"] <= high


@pytest.mark.parametrize("file", [RETAIL, FLIGHTS], ids=lambda file: file.name)
def test_real_outcomes_seldom_raise_a_label_alert(reference_data, tmp_path, file):
    episodes, start, end = file.episodes(reference_data, tmp_path)
    assert len(episodes) <= 2
    assert sum(e["until"] - e["since"] for e in episodes) < 0.05 * (end - start)


def test_estimated_counts_do_not_exceed_the_events(reference_data, tmp_path):
    for _, _, quality in replace(HOTEL, dates=["2016-07-01"]).run(reference_data, tmp_path):
        estimate = quality["estimated"]
        assert estimate["positives"] + estimate["negatives"] <= estimate["events"] + 1e-6
