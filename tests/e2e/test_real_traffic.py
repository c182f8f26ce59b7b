"""The traffic alerts are quiet under the habits of real traffic, and still page for a fault."""

import numpy as np
import pytest

from bench.habits import measure
from harness import CUTOFFD, DAY, HOUR
from harness.payments import MONDAY, Payments, watching
from harness.real_labels import RETAIL
from harness.real_traffic import BANK_HOLIDAYS, RealTraffic, day_of, pages

MINUTE = 60


@pytest.fixture
def alerts(replay, tmp_path):
    def run(payments, *options, **overrides):
        path = payments.write(tmp_path / "payments.csv")
        return replay(watching(**overrides), path, *options)["alerts"]

    return run


def stalls(episodes):
    return [e for e in episodes if e["alert"] == "scores_stalled"]


@pytest.mark.parametrize("habit", ["baskets", "office_hours", "nightly_batch", "day_swings"])
def test_a_habit_raises_no_alert(tmp_path, habit):
    # The clocks go forward on day 54.
    assert measure(CUTOFFD, tmp_path, habit, [5], days=60).episodes == []


def test_a_weekly_burst_of_card_testing_still_pages(tmp_path):
    result = measure(CUTOFFD, tmp_path, "card_testing", [5], days=60)
    assert len(result.bursts_paged) >= 4
    assert np.mean(result.bursts_paged) >= 0.8


def test_a_daily_burst_is_learned_and_a_far_larger_one_pages(alerts):
    payments = Payments(24, rate=0.15)
    for day in range(24):
        burst = np.flatnonzero(payments.days(day + 0.5))[: 300 if day == 21 else 20]
        payments.shift[burst] += 10
    [page] = [e for e in pages(alerts(payments)) if e["since"] > payments.at(14)]
    assert payments.at(21.5) < page["since"] < payments.at(21.5) + HOUR


def test_the_end_of_a_scores_file_is_no_stall(alerts):
    payments = Payments(10)
    assert stalls(alerts(payments, "--now", payments.end + 5 * DAY)) == []


def test_expect_every_is_the_deadline_from_the_first_day(alerts):
    payments = Payments(3, rate=0.01)
    payments.kept[payments.days(0.5, 0.6)] = False
    last = payments.time[payments.kept & payments.days(0, 0.5)].max()
    assert stalls(alerts(payments)) == []
    [stall] = stalls(alerts(payments, scores={"expect_every": "1h"}))
    assert HOUR <= stall["since"] - last <= HOUR + 10 * MINUTE
    assert stall["until"] < payments.at(0.6) + HOUR


def test_a_silence_shorter_than_expect_every_is_no_stall(alerts):
    payments = Payments(10)
    payments.kept[payments.days(9.5, 9.55)] = False
    assert len(stalls(alerts(payments))) == 1
    assert stalls(alerts(payments, scores={"expect_every": "2h"})) == []


def test_a_day_that_closes_from_now_on_pages_twice_and_is_then_learned(alerts):
    payments = Payments(49, rate=0.1)
    payments.kept[payments.days(14) & ((payments.time - MONDAY) // DAY % 7 == 5)] = False
    assert [(e["since"] - MONDAY) // DAY for e in stalls(alerts(payments))] == [19, 26]


@pytest.fixture
def retail(reference_data, tmp_path):
    return RealTraffic(RETAIL, reference_data, tmp_path)


def test_real_order_lines_seldom_page(retail):
    other = [e for e in pages(retail.episodes()) if day_of(e["since"]) not in BANK_HOLIDAYS]
    assert len(other) <= 0.3 * (retail.end - retail.start) / (30 * DAY)


def test_faults_in_real_order_lines_page_in_time(retail):
    tuesday_morning = 1_316_512_800  # 20 September 2011.
    assert retail.hours_to_page_tripled_odds(tuesday_morning) <= 48
    assert retail.hours_to_page_stall(tuesday_morning) <= 3
