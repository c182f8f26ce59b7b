"""Rules for alarming on a flagged rate. Each takes the counts, and says which steps fire."""

import functools
import subprocess
from pathlib import Path

import numpy as np

from bench.rate_traffic import STEPS_PER_DAY, STEPS_PER_HOUR
from harness import CUTOFFD

WEEK = 7 * STEPS_PER_DAY
REFERENCE = 14 * STEPS_PER_DAY


def cutoffd(flagged: np.ndarray, events: np.ndarray) -> np.ndarray:
    counts = " ".join(map(str, np.c_[flagged, events].ravel().tolist())).encode()
    driver = Path(CUTOFFD).with_name("rate_alarm")
    fired = subprocess.run([driver], input=counts, capture_output=True, check=True).stdout
    return np.frombuffer(fired, np.uint8) == ord("1")


def trailing(values: np.ndarray, steps: int) -> np.ndarray:
    total = np.cumsum(values, dtype=float)
    return total - np.r_[np.zeros(steps), total[:-steps]]


def last_hour(flagged: np.ndarray, events: np.ndarray) -> np.ndarray:
    return trailing(flagged, STEPS_PER_HOUR) / np.maximum(trailing(events, STEPS_PER_HOUR), 1)


def by_chunk(verdicts: np.ndarray, size: int, steps: int) -> np.ndarray:
    """A chunk's verdict stands from its last step until the next chunk's."""
    firing = np.r_[np.zeros(size - 1, bool), np.repeat(verdicts, size)][:steps]
    firing[:REFERENCE] = False
    return firing


def chunks(values: np.ndarray, size: int) -> np.ndarray:
    return values[: len(values) // size * size].reshape(-1, size).sum(axis=1)


def nannyml(flagged: np.ndarray, events: np.ndarray, size: int) -> np.ndarray:
    from nannyml.thresholds import StandardDeviationThreshold

    rates = chunks(flagged, size) / np.maximum(chunks(events, size), 1)
    lower, upper = StandardDeviationThreshold().thresholds(rates[: REFERENCE // size])
    return by_chunk((rates < lower) | (rates > upper), size, len(events))


@functools.cache
def evidently_says(reference_flags: int, flags: int, rows: int) -> bool:
    import pandas as pd
    from evidently.legacy.calculations.stattests import get_stattest
    from evidently.legacy.core import ColumnType

    reference = pd.Series(np.arange(5000) < reference_flags).astype(int)
    current = pd.Series(np.arange(rows) < flags).astype(int)
    test = get_stattest(reference, current, ColumnType.Categorical, None)
    return bool(test(reference, current, ColumnType.Categorical, None).drifted)


def evidently(flagged: np.ndarray, events: np.ndarray) -> np.ndarray:
    # Above 1,000 reference rows its default is a distance between shares, so 1,000 rows with an
    # hour's share stand for the hour.
    reference = round(1000 * flagged[:REFERENCE].sum() / events[:REFERENCE].sum()) * 5
    rates = chunks(flagged, STEPS_PER_HOUR) / np.maximum(chunks(events, STEPS_PER_HOUR), 1)
    verdicts = np.array([evidently_says(reference, round(1000 * rate), 1000) for rate in rates])
    return by_chunk(verdicts, STEPS_PER_HOUR, len(events))


def river(flagged: np.ndarray, events: np.ndarray, name: str) -> np.ndarray:
    from river import drift

    # Their defaults are meant for data of unit scale.
    rates = flagged / np.maximum(events, 1)
    detector, firing = getattr(drift, name)(), []
    for value in ((rates - rates[:REFERENCE].mean()) / rates[:REFERENCE].std()).tolist():
        detector.update(value)
        firing.append(detector.drift_detected)
    return np.array(firing) & (np.arange(len(events)) >= REFERENCE)


def z_score(flagged: np.ndarray, events: np.ndarray) -> np.ndarray:
    """abs(r - avg_over_time(r[1w])) / stddev_over_time(r[1w]) > 3, with r over an hour."""
    rate = last_hour(flagged, events)
    mean = trailing(rate, WEEK) / WEEK
    deviation = np.sqrt(np.maximum(trailing(rate**2, WEEK) / WEEK - mean**2, 0))
    return (np.abs(rate - mean) > 3 * deviation) & (np.arange(len(events)) >= REFERENCE)


def last_week(flagged: np.ndarray, events: np.ndarray) -> np.ndarray:
    """r / (r offset 1w) above 1.4 or below its inverse."""
    rate = last_hour(flagged, events)
    before = np.roll(rate, WEEK)
    return ((rate > 1.4 * before) | (1.4 * rate < before)) & (np.arange(len(events)) >= REFERENCE)


PEERS = {
    "NannyML, hourly chunks": functools.partial(nannyml, size=STEPS_PER_HOUR),
    "NannyML, daily chunks": functools.partial(nannyml, size=STEPS_PER_DAY),
    "River ADWIN": functools.partial(river, name="ADWIN"),
    "River Page-Hinkley": functools.partial(river, name="PageHinkley"),
    "Evidently": evidently,
    "PromQL z-score": z_score,
    "Ratio to last week": last_week,
}
