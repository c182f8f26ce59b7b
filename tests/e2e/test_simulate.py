"""Each habit of `cutoffd simulate`, as its files show it."""

import collections
import csv
import hashlib
import io
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from harness import DAY, HOUR
from harness.daemon import cutoffd

END = "2024-04-01T00:00:00Z"  # New York's clocks went forward on March 10.
NEW_YORK = ZoneInfo("America/New_York")
ALL_HABITS = (
    "--frauds-per-card 3 --basket-size 2 --reviewed 0.5 --weekday-reviews --office-hours "
    "--after-hours 0.05 --nightly-batch 30m --pay-days 0.4 --billing 100 --day-swing 0.2 "
    "--card-testing 3d --timezone Europe/Berlin"
)


class Simulation:
    """The rows of the truth and of the labels, and the truth's columns as arrays."""

    def __init__(self, folder, options, days, rate):
        truth = folder / "truth.csv"
        records = folder / "records.csv"
        common = ["--end", END, "--duration", f"{days}d", "--rate", rate]
        cutoffd("simulate", *common, "--scores", records, "--truth", truth, *options.split())
        self.records = list(csv.DictReader(io.StringIO(records.read_text())))
        self.labels = [record for record in self.records if record["label"]]
        self.rows = list(csv.DictReader(io.StringIO(truth.read_text())))
        self.time = self.column("timestamp") / 1000
        self.score = self.column("score")
        self.fraud = self.column("label") == 1
        self.day = (self.time // DAY - self.time[0] // DAY).astype(int)

    def column(self, name):
        return np.array([float(row[name]) for row in self.rows])

    def clusters(self, wanted):
        """The row numbers of each card, basket or run."""
        found = collections.defaultdict(list)
        for n, row in enumerate(self.rows):
            if wanted(row):
                found[row["cluster"]].append(n)
        return list(found.values())

    def assert_calibrated(self, tolerance):
        for band in (self.score < 0.1, (self.score >= 0.1) & (self.score < 0.5), self.score >= 0.5):
            assert self.fraud[band].mean() == pytest.approx(self.score[band].mean(), rel=tolerance)


@pytest.fixture
def simulate(tmp_path):
    return lambda options, days=30, rate=0.02: Simulation(tmp_path, options, days, rate)


def local(seconds, zone=UTC):
    return datetime.fromtimestamp(seconds, zone)


def is_open(seconds, zone):
    time = local(seconds, zone)
    return time.weekday() < 5 and 9 <= time.hour < 17


def log_odds(scores):
    return np.log(scores / (1 - scores))


@pytest.mark.parametrize(
    ("options", "digest"),
    [
        ("", "cae24a79614eefbd"),
        (
            "--steady --fraud-only --fraud-rate 0.1 --reviewed 0.6 --reversed 0.1 --block-from 0.7 "
            "--holdout 0.2 --evasion-for 1d --retrained-for 1d",
            "37dbf71fe5f16720",
        ),
    ],
    ids=["defaults", "incidents"],
)
def test_traffic_without_habits_is_the_same_in_every_version(tmp_path, options, digest):
    truth = tmp_path / "truth.csv"
    done = cutoffd("simulate", "--end", END, "--rate", 0.01, "--truth", truth, *options.split())
    assert hashlib.sha256((done.stdout + truth.read_text()).encode()).hexdigest()[:16] == digest


def test_a_stolen_card_pays_several_times_and_is_reported_once(simulate):
    run = simulate("--frauds-per-card 4 --fraud-rate 0.2 --fraud-only", rate=0.05)
    cards = run.clusters(lambda row: row["label"] == "1")
    sizes = np.array([len(card) for card in cards])
    assert sizes.mean() == pytest.approx(4, rel=0.06)
    assert sizes.max() > 40  # A geometric count would be for one card in 100,000.
    assert run.fraud.mean() == pytest.approx(0.2, rel=0.06)
    run.assert_calibrated(0.2)

    repeated = [card for card in cards if len(card) > 1]
    spans = np.array([np.ptp(run.time[card]) for card in repeated])
    assert 10 * 60 < np.median(spans) < 2 * HOUR
    assert spans.max() <= 12 * HOUR
    assert np.corrcoef(log_odds(run.score[[card[:2] for card in repeated]]).T)[0, 1] > 0.9
    reported = {label["id"]: label["timestamp"] for label in run.labels}
    assert len(reported) > 0.9 * sizes.sum()
    assert all(len({reported.get(run.rows[n]["id"]) for n in card}) == 1 for card in cards)


def test_a_basket_comes_at_one_instant_and_is_often_flagged_whole(simulate):
    run = simulate("--basket-size 10 --fraud-rate 0.2 --fraud-only", rate=0.05)
    baskets = run.clusters(lambda row: True)
    assert len(run.rows) == pytest.approx(0.05 * 30 * DAY, rel=0.05)
    assert len(run.rows) / len(baskets) == pytest.approx(10, rel=0.05)
    assert max(map(len, baskets)) > 120
    assert all(np.ptp(run.time[basket]) == 0 for basket in baskets)
    flags = [run.score[basket] >= 0.5 for basket in baskets if len(basket) >= 5]
    assert np.mean([flag.all() for flag in flags if flag.any()]) > 0.4
    run.assert_calibrated(0.3)


def test_reviewers_work_on_weekdays_and_catch_up_on_monday(simulate):
    options = "--reviewed 1 --fraud-rate 0.05 --weekday-reviews --timezone America/New_York"
    run = simulate(options, days=28)
    times = collections.defaultdict(list)
    for label in run.labels:
        times[label["source"]].append(int(label["timestamp"]) / 1000)
    assert all(is_open(time, NEW_YORK) for time in times["review"])
    assert np.mean([is_open(time, NEW_YORK) for time in times["report"]]) < 0.5
    by_weekday = np.bincount([local(time, NEW_YORK).weekday() for time in times["review"]])
    assert by_weekday[0] > 1.5 * by_weekday[3]


def test_office_hours_follow_daylight_saving(simulate):
    run = simulate("--office-hours --timezone America/New_York --frauds-per-card 4", days=28)
    assert all(is_open(time, NEW_YORK) for time in run.time)
    assert len(run.rows) == pytest.approx(0.02 * 28 * DAY, rel=0.03)
    winter = run.time < datetime(2024, 3, 10, tzinfo=UTC).timestamp()
    assert set(run.time[winter] % DAY // HOUR) == set(range(14, 22))
    assert set(run.time[~winter] % DAY // HOUR) == set(range(13, 21))


def test_some_traffic_may_come_after_hours(simulate):
    run = simulate("--office-hours --after-hours 0.1", days=28)
    in_hours = sum(is_open(time, UTC) for time in run.time)
    assert (len(run.rows) - in_hours) / 128 / (in_hours / 40) == pytest.approx(0.1, rel=0.05)
    assert len(run.rows) == pytest.approx(0.02 * 28 * DAY, rel=0.03)


def test_a_nightly_batch_is_short_and_starts_late(simulate):
    run = simulate("--nightly-batch 30m", days=201, rate=0.003)
    nights = [run.time[run.day == day] for day in range(200)]
    assert np.mean([len(night) for night in nights]) == pytest.approx(0.003 * DAY, rel=0.03)
    assert max(map(np.ptp, nights)) <= 20 * 60
    minutes_late = np.array([night[0] % DAY - 3 * HOUR for night in nights]) / 60
    assert np.median(minutes_late) == pytest.approx(30, rel=0.2)
    assert np.log(minutes_late).std() == pytest.approx(0.7, rel=0.2)


def test_pay_days_bring_more_honest_traffic(simulate):
    run = simulate("--pay-days 0.4", days=60)
    extra = np.array([row["origin"] == "pay_day" for row in run.rows])
    dates = {f"{local(time):%m-%d}" for time in run.time[extra]}
    assert dates == {"02-01", "02-15", "02-29", "03-01", "03-15", "03-31"}
    assert extra.sum() / 6 == pytest.approx(0.4 * 0.02 * DAY, rel=0.05)
    assert not run.fraud[extra].any()
    assert run.score[extra].max() < 0.05


def test_a_merchant_bills_its_customers_twice_a_month(simulate):
    run = simulate("--billing 500", days=60, rate=0.001)
    runs = run.clusters(lambda row: row["origin"] == "billing")
    starts = [f"{local(run.time[rows[0]]):%m-%d %H}" for rows in runs]
    assert starts == ["02-05 10", "02-20 10", "03-05 10", "03-20 10"]
    for rows in runs:
        assert len(rows) == 500
        assert np.ptp(run.time[rows]) <= 600
        assert not run.fraud[rows].any()
        assert run.score[rows].max() < 0.05


def test_volume_fraud_and_separation_swing_from_day_to_day(simulate):
    run = simulate("--day-swing 0.3 --fraud-rate 0.2 --separation 1.5 --labeled 0", days=100)
    signal = log_odds(run.score) / 1.5
    figures = []
    for day in (run.day == n for n in range(100)):
        gap = signal[day & run.fraud].mean() - signal[day & ~run.fraud].mean()
        figures.append([day.sum(), run.fraud[day].mean(), gap])
    assert np.mean(figures, axis=0) == pytest.approx([0.02 * DAY, 0.2, 1.5], rel=0.1)
    assert np.log(figures).std(axis=0) == pytest.approx([0.3] * 3, rel=0.25)
    assert np.abs(np.corrcoef(np.log(figures).T) - np.eye(3)).max() < 0.35


def test_card_testing_comes_in_bursts(simulate):
    run = simulate("--card-testing 12h", days=100, rate=0.001)
    bursts = run.clusters(lambda row: row["origin"] == "card_testing")
    assert len(bursts) == pytest.approx(200, rel=0.25)
    for rows in bursts[:-1]:
        assert len(rows) == 60
        assert np.ptp(run.time[rows]) <= 600
        assert run.fraud[rows].all()
        assert np.median(run.score[rows]) > 0.7


def test_added_traffic_leaves_the_rest_as_it_was(simulate):
    plain = simulate("", rate=0.002)
    more = simulate("--pay-days 0.4 --billing 10 --card-testing 3d", rate=0.002)
    assert [row for row in more.rows if row["origin"] == "purchase"] != more.rows
    ids = {row["id"] for row in more.rows if row["origin"] == "purchase"}
    assert [record for record in more.records if record["id"] in ids] == plain.records


def test_habits_combine_into_one_seeded_and_ordered_stream(simulate):
    run = simulate(ALL_HABITS, rate=0.005)
    assert {row["origin"] for row in run.rows} == {"purchase", "pay_day", "billing", "card_testing"}
    times = [int(record["timestamp"]) for record in run.records]
    assert times == sorted(times)
    truth = {row["id"]: row["label"] for row in run.rows}
    scored = set()
    for record in run.records:
        assert (record["id"] in scored) == bool(record["label"])
        assert record["label"] in ("", truth[record["id"]])
        scored.add(record["id"])
    assert len(scored) == len(run.rows)
    assert simulate(ALL_HABITS, rate=0.005).records == run.records
    assert simulate(f"{ALL_HABITS} --seed 2", rate=0.005).records != run.records


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--timezone Mars", "--timezone: expected a time zone such as UTC or Europe/Berlin"),
        ("--card-testing 1s", "--card-testing: expected a duration of at least 10m"),
        ("--basket-size 0.5", "--basket-size"),
        ("--frauds-per-card nan", "--frauds-per-card"),
        ("--weekday-reviews", "--weekday-reviews requires --reviewed"),
        ("--after-hours 0.1", "--after-hours requires --office-hours"),
    ],
)
def test_a_bad_habit_is_refused(options, message):
    assert message in cutoffd("simulate", *options.split(), status=2).stderr
