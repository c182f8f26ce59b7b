"""Seeded counts of events and flags for each five minutes."""

import os
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

STEPS_PER_HOUR = 12
STEPS_PER_DAY = 288
BASE_RATE = 0.02


def taxi() -> tuple[np.ndarray, np.ndarray] | None:
    """New York's taxi passengers (Numenta Anomaly Benchmark), and its marked anomalies."""
    path = Path(os.environ.get("CUTOFFD_REFERENCE_DATA", "")) / "nab_nyc_taxi.csv"
    if not path.exists():
        return None
    table = np.repeat(np.genfromtxt(path, delimiter=",", skip_header=1, usecols=(1, 2)), 6, axis=0)
    return table[:, 0] / table[:, 0].mean(), table[:, 1] > 0


def shape(name: str, steps: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Relative volume and relative flagged rate."""
    if name == "taxi":
        volume, anomalous = taxi()
        start = random.integers(max(np.argmax(anomalous) - steps, 1))
        volume = volume[start : start + steps]
        # Fraud keeps steadier hours than customers do.
        return volume, np.maximum(volume, 0.05) ** -0.3
    time = np.arange(steps) + random.integers(7 * STEPS_PER_DAY)
    hour, weekend = time / STEPS_PER_HOUR % 24, time // STEPS_PER_DAY % 7 >= 5
    daytime = np.cos(2 * np.pi * (hour - 15) / 24)
    if name == "night":
        return 1 + 0.6 * daytime, 2 ** (-daytime / 2)
    if name == "weekend":
        return (1 + 0.5 * daytime) * np.where(weekend, 0.7, 1), np.where(
            weekend, 1.25, 1
        ) * 1.2**-daytime
    if name == "friday":
        # Volume builds through the week, and the rate falls with it.
        build = time // STEPS_PER_DAY % 7 / 4 * ~weekend
        return (0.8 + 0.4 * build) * (1 + 0.7 * daytime), (1.1 - 0.2 * build) * 1.5**-daytime
    if name == "regions":
        # Two regions, nine hours apart, of which one is flagged three times as often.
        far = 0.4 * (1 + 0.8 * np.cos(2 * np.pi * (hour - 6) / 24))
        near = 0.6 * (1 + 0.8 * daytime) * np.where(weekend, 1.2, 1)
        return near + far, (0.55 * near + 1.65 * far) / (near + far)
    peaks = np.exp(-(((hour - 12.5) / 1.5) ** 2)) + 1.5 * np.exp(-(((hour - 20) / 2) ** 2))
    return (0.3 + peaks) / 0.63, 1.4 - 0.35 * peaks


class Traffic:
    """The rate carries 5% of noise that lasts about six hours."""

    def __init__(self, name: str, per_second: float, days: int, seed: int):
        self.random = np.random.default_rng(seed)
        steps = days * STEPS_PER_DAY
        volume, rate = shape(name, steps, self.random)
        keep = np.exp(-1 / (6 * STEPS_PER_HOUR))
        noise = lfilter([0.05 * np.sqrt(1 - keep**2)], [1, -keep], self.random.normal(size=steps))
        self.events = self.random.poisson(300 * per_second * volume)
        self.rate = BASE_RATE * rate * np.exp(noise)
        self.flagged = self.random.binomial(self.events, self.rate)

    def shifted(self, onset: float, factor: float, days: float) -> tuple[np.ndarray, np.ndarray]:
        """Flagged and events, until `days` after the rate changes. The onset is in steps."""
        end = int(onset + days * STEPS_PER_DAY)
        after = np.clip(np.arange(1, end + 1) - onset, 0, 1)
        changed = self.random.binomial(
            self.events[:end], self.rate[:end] * (1 + (factor - 1) * after)
        )
        return np.where(after > 0, changed, self.flagged[:end]), self.events[:end]
