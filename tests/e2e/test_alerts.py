"""Each alert fires for its fault by a deadline, clears after it, and is otherwise quiet."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from harness import DAY, HOUR
from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config
from harness.payments import MONDAY, Payments, watching

MINUTE = 60


@pytest.fixture
def alerts(replay, tmp_path):
    def run(payments, **overrides):
        path = payments.write(tmp_path / "payments.csv")
        return replay(watching(**overrides), path, "--now", payments.end)["alerts"]

    return run


def named(episodes, alert, segment="all"):
    return [e for e in episodes if (e["alert"], e["segment"]) == (alert, segment)]


def shift_odds(p, during):
    p.shift[during] += np.log(3)


def stall(p, during):
    p.kept[during] = False


def send_nulls(p, during):
    p.scored[during & (p.random.random(len(during)) < 0.3)] = False


def lose_a_feature(p, during):
    # Low scores fall further, and as many are flagged as before.
    p.shift[during & (p.score() < 0.002)] -= 1


def evade(p, during):
    p.evidence[during & p.fraud] -= 1.3


def swap_labels(p, during):
    p.fraud[during] = ~p.fraud[during]


def stop_labels(p, during):
    p.labeled &= ~((p.labeled_at >= p.time[during][0]) & (p.labeled_at <= p.time[during][-1]))


def change_label_ids(p, during):
    p.matching[during] = False


def canary(p, during):
    chosen = during & (p.random.random(len(during)) < 0.05)
    p.version[chosen] = 2
    p.shift[chosen] += np.log(3)


@pytest.mark.parametrize(
    ("alert", "fault", "lasts", "fires_within", "clears_within"),
    [
        ("flagged_rate_shift", shift_odds, 2, 3 * HOUR, 4 * HOUR),
        ("scores_stalled", stall, 0.25, 15 * MINUTE, 10 * MINUTE),
        ("records_rejected", send_nulls, 0.25, 15 * MINUTE, 20 * MINUTE),
        ("score_drift", lose_a_feature, 2, 5 * HOUR, 6 * HOUR),
        ("threshold_drift", shift_odds, 8, 5 * DAY, 8 * DAY),
        ("threshold_stale", canary, 3, DAY, 7 * HOUR),
        ("quality_drop", evade, 7, 4 * DAY, 8 * DAY),
        ("outcome_drift", evade, 7, 3 * DAY, 8 * DAY),
        ("scores_inverted", swap_labels, 2, 2 * DAY, 2 * DAY),
        ("target_unreachable", evade, 8, 7 * DAY, 8 * DAY),
        ("labels_stalled", stop_labels, 3, 31 * HOUR, 10 * MINUTE),
        ("labels_unmatched", change_label_ids, 1, 4 * HOUR, 5 * HOUR),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_fires_its_alert_in_time(alerts, alert, fault, lasts, fires_within, clears_within):
    onset = 16.5
    payments = Payments(int(onset + lasts + clears_within / DAY + 2))
    fault(payments, payments.days(onset, onset + lasts))
    episodes = alerts(payments, windows={"quality": ["1d", "7d"]})
    assert [e for e in episodes if e["since"] <= payments.at(onset)] == []
    [episode] = named(episodes, alert, "version=v2" if fault is canary else "all")
    fired, cleared = episode["since"] - payments.at(onset), episode["until"]
    cleared -= payments.at(onset + lasts)
    print(
        f"{alert}: {fired / HOUR:.2f} h to fire, {cleared / HOUR:.2f} h to clear.",
        episode["summary"],
    )
    assert fired <= fires_within
    assert 0 <= cleared <= clears_within


def test_a_healthy_model_with_fifty_segments_is_quiet(alerts):
    assert alerts(Payments(60, shops=50, seed=1)) == []


def test_a_retrained_model_fires_until_its_level_is_accepted(alerts):
    payments = Payments(42, rate=0.15)
    payments.version[payments.days(10)] = 2
    shift_odds(payments, payments.days(10))
    episodes = alerts(payments)
    assert [e["until"] for e in named(episodes, "flagged_rate_shift")] == [None]
    assert [e["until"] for e in named(episodes, "threshold_stale", "version=v2")] == [None]

    # Once accepted, the new level is watched as the old one was.
    payments.shift[payments.days(30)] = 0
    episodes = alerts(payments, baseline_from=payments.at(20))
    first, second = named(episodes, "flagged_rate_shift")
    assert 0 <= first["until"] - payments.at(20) <= 5 * MINUTE
    assert 0 < second["since"] - payments.at(30) <= 6 * HOUR
    assert named(episodes, "threshold_stale", "version=v2")[0]["until"] == first["until"]


def test_a_version_that_is_not_approved_fires_although_it_flags_the_same(alerts):
    payments = Payments(4)
    payments.version[payments.days(3)] = 2
    assert alerts(payments) == []
    [episode] = alerts(payments, operating_points={"p": {"threshold": 0.05, "approved_for": "v1"}})
    assert (episode["alert"], episode["segment"]) == ("threshold_stale", "version=v2")


def test_a_shift_in_one_small_segment_fires_for_it_alone(alerts):
    payments = Payments(12, shops=20)
    payments.shift[payments.days(10) & (payments.shop == 9)] += 2
    episodes = alerts(payments, alerts={"score_drift": {"enabled": False}})
    assert [(e["alert"], e["segment"]) for e in episodes] == [("flagged_rate_shift", "shop=9")]


def test_a_special_period_is_judged_leniently_and_not_learned(alerts):
    payments = Payments(22, rate=0.5)
    payments.shift[payments.days(11, 13)] -= 0.8
    assert named(alerts(payments), "flagged_rate_shift")
    sale = [{"from": "2024-01-12", "to": "2024-01-13"}]
    assert named(alerts(payments, special_periods=sale), "flagged_rate_shift") == []


def test_seasons_follow_the_time_zone_through_daylight_saving(alerts):
    berlin = ZoneInfo("Europe/Berlin")
    start = MONDAY + 70 * DAY  # Clocks go forward 20 days later.

    def local_hour(times):
        offsets = [datetime.fromtimestamp(t, berlin).utcoffset().seconds for t in times.tolist()]
        return (times - start + np.array(offsets)) // HOUR

    payments = Payments(24, rate=0.4, start=start, local_hour=local_hour)
    office = np.isin(local_hour(payments.time // HOUR * HOUR) % 24, range(9, 17))
    payments.shift[~office] += 2.5
    payments.labeled[:] = False

    def after_the_change(zone):
        episodes = named(alerts(payments, timezone=zone), "flagged_rate_shift")
        return [e for e in episodes if e["since"] > payments.at(19)]

    assert after_the_change("Europe/Berlin") == []
    assert after_the_change("UTC") != []


def test_nights_weekends_and_batches_are_no_stall_once_seen(alerts):
    payments = Payments(24)
    hour = (payments.time - MONDAY) // HOUR
    payments.kept &= np.isin(hour % 24, range(8, 18)) & (hour // 24 % 7 < 5)
    assert [e for e in alerts(payments) if e["since"] > payments.at(7)] == []

    payments = Payments(10)
    payments.time = payments.time // HOUR * HOUR
    assert alerts(payments) == []


@pytest.mark.parametrize("day", [0.4, 2.4])
def test_an_incident_in_the_first_days_leaves_no_lasting_page(alerts, day):
    payments = Payments(16, rate=0.15)
    payments.shift[payments.days(day, day + 0.3)] += 2
    episodes = named(alerts(payments), "flagged_rate_shift")
    assert 1 <= len(episodes) <= 2
    assert episodes[-1]["until"] < payments.at(4)


def test_a_short_burst_at_low_volume_clears(alerts):
    payments = Payments(18, rate=0.05)
    payments.shift[np.flatnonzero(payments.days(15.5))[:20]] += 10
    [episode] = named(alerts(payments), "flagged_rate_shift")
    assert episode["until"] < payments.at(16)


def test_an_early_outage_does_not_hide_the_next(alerts):
    payments = Payments(7, rate=0.15)
    stall(payments, payments.days(1.3, 2.4) | payments.days(4.4, 5.9))
    assert len(named(alerts(payments), "scores_stalled")) == 2


@pytest.mark.parametrize("every", [2 * HOUR, DAY])
def test_a_scorer_that_runs_in_batches_can_stall(alerts, every):
    payments = Payments(15, rate=0.1)
    payments.time = payments.time // every * every
    stall(payments, payments.days(12, 14))
    [episode] = named(alerts(payments), "scores_stalled")
    assert payments.at(12) < episode["since"] < payments.at(13.3)


def test_a_weekend_with_other_scores_drifts_only_the_first_time(alerts):
    payments = Payments(22, rate=0.15)
    lose_a_feature(payments, (payments.time - MONDAY) // DAY % 7 >= 5)
    [episode] = named(alerts(payments), "score_drift")
    assert episode["until"] < payments.at(8.5)


def test_bad_labels_from_a_sparse_source_clear_and_a_load_of_old_ones_is_no_fault(replay):
    scores = hours_of_scores(*[0.02] * 240, events=100)
    labels = [{"id": s["id"], "timestamp": s["timestamp"], "label": 0} for s in scores[::300]]
    labels += [{"id": n, "timestamp": MONDAY + 5 * DAY, "label": "?"} for n in range(12)]
    [episode] = replay(monitor(), scores, labels=[labels])["alerts"]
    assert episode["alert"] == "records_rejected"
    assert episode["until"] < MONDAY + 6.5 * DAY

    labels = [{"id": s["id"], "timestamp": s["timestamp"], "label": 0} for s in scores[::10]]
    labels += [{"id": n, "timestamp": MONDAY + 5 * DAY, "label": 0} for n in range(3000)]
    assert replay(monitor(), scores, labels=[labels])["alerts"] == []


def test_labels_loaded_daily_or_for_older_scores_raise_nothing(alerts):
    payments = Payments(20, rate=0.1)
    payments.labeled_at = (payments.labeled_at // DAY + 1) * DAY
    # At first all labels are for scores from before the history, and later ever fewer.
    payments.matching = (
        payments.random.random(len(payments.time)) * 15 * DAY < payments.time - MONDAY
    )
    assert alerts(payments) == []


def test_expect_every_sets_the_deadline_and_a_stalled_source_withholds_advice(replay, tmp_path):
    payments = Payments(6)
    payments.labeled &= payments.labeled_at < payments.at(5)
    config = watching()
    config["labels"]["sources"][0]["expect_every"] = "2h"
    report = replay(config, payments.write(tmp_path / "p.csv"))
    [episode] = report["alerts"]
    assert (episode["alert"], episode["since"]) == ("labels_stalled", payments.at(5) + 125 * MINUTE)
    point = row(report["quality"], window="7d")["points"]["review"]
    assert (point["optimal"]["recommended"], point["held_out_saving"]) == (None, None)
    assert "unhealthy" in point["not_recommended"]


def test_a_floor_needs_no_reference(alerts):
    [episode] = alerts(Payments(1), alerts={"quality_drop": {"min_roc_auc": 0.99}})
    assert "against a floor of 0.990" in episode["summary"]


def hours_of_scores(*shares, events=3600):
    """An hour for each share flagged. None is an hour without events."""
    return [
        {"id": f"{hour}-{n}", "timestamp": MONDAY + hour * HOUR + n * HOUR // events}
        | {"score": 0.9 if n % 100 < 100 * share else 0.1}
        for hour, share in enumerate(shares)
        if share is not None
        for n in range(events)
    ]


def test_an_empty_period_does_not_spoil_the_baseline(replay):
    report = replay(monitor(), hours_of_scores(0.02, None, 0.02, 0.3))
    [episode] = named(report["alerts"], "flagged_rate_shift")
    assert episode["since"] == MONDAY + 3 * HOUR + 5 * MINUTE


def test_a_shift_on_the_first_day_is_not_taken_for_clustering(replay):
    onset = MONDAY + 4 * HOUR + 27 * MINUTE
    scores = [
        {"id": at, "timestamp": at, "score": 0.9 if at % (5 if at > onset else 50) == 0 else 0.1}
        for at in range(MONDAY, MONDAY + 5 * HOUR)
    ]
    [episode] = named(replay(monitor(), scores)["alerts"], "flagged_rate_shift")
    assert episode["since"] - onset <= 10 * MINUTE


def test_one_event_or_one_class_is_no_alarm(replay):
    records = [*hours_of_scores(0.02), {"id": "x", "timestamp": MONDAY + HOUR, "score": 0.9}]
    report = replay(monitor(), [r | {"label": 0} for r in records], "--now", MONDAY + 2 * HOUR)
    assert {e["alert"] for e in report["alerts"]} <= {"scores_stalled"}
    [state] = [s["state"] for s in report["alert_states"] if s["alert"] == "scores_inverted"]
    assert state == "too_little_data"


def test_replay_prints_the_timeline(tmp_path):
    payments = Payments(3)
    stall(payments, payments.days(2, 2.5))
    config = write_config(tmp_path / "c.yaml", {"monitors": [watching()]})
    scores = payments.write(tmp_path / "p.csv")
    text = cutoffd("replay", "-c", config, "--scores", scores, "--now", payments.end).stdout
    [line] = [line for line in text.splitlines() if "scores_stalled" in line]
    assert line.startswith("2024-01-03T00:")
    assert "2024-01-03T12:05:00Z" in line
    assert "0 scores came in the last" in line
