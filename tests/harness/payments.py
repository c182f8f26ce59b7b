"""Weeks of a healthy model's events, into which a test puts a fault."""

import numpy as np
from scipy.special import expit, logit

from harness import DAY, HOUR
from harness.configs import monitor

MONDAY = 1_704_067_200  # 2024-01-01.
SEPARATION = 2.3


def watching(**overrides):
    """A monitor for these events, with every alert on and the best threshold for its costs."""
    point = {"threshold": 0.05, "cost_ratio": 19, "limits": {"min_recall": 0.6, "max_fpr": 0.1}}
    source = {"topic": "labels", "fields": {"id": "label_id", "timestamp": "labeled_at"}}
    defaults = {
        "scores": {"fields": {"version": "version"}},
        "labels": {"sources": [source]},
        "operating_points": {"review": point},
        "segments": ["shop"],
    }
    return monitor(**defaults | overrides)


class Payments:
    """Calibrated scores. Volume swings by day, and fraud is commoner at night and on weekends."""

    def __init__(self, days, rate=0.25, shops=3, seed=0, start=MONDAY, local_hour=None):
        self.random = chance = np.random.default_rng(seed)
        self.start = start
        hours = np.arange(days * 24)
        clock = local_hour(start + hours * HOUR) if local_hour else hours
        daytime = np.cos(2 * np.pi * (clock % 24 - 15) / 24)
        counts = chance.poisson(rate * HOUR * (1 + 0.5 * daytime))
        noise = np.zeros(len(hours))
        for hour in hours[1:]:
            noise[hour] = 0.85 * noise[hour - 1] + chance.normal(0, 0.04 * np.sqrt(1 - 0.85**2))
        weekend = clock // 24 % 7 >= 5
        hour = np.repeat(hours, counts)
        self.time = np.sort(start + (hour + chance.random(len(hour))) * HOUR).astype(int)
        self.prevalence = (0.02 * np.exp(-0.2 * daytime + 0.1 * weekend + noise))[hour]
        self.fraud = chance.random(len(hour)) < self.prevalence
        self.evidence = chance.normal(size=len(hour)) + SEPARATION * self.fraud
        self.shift = np.zeros(len(hour))  # Of the log-odds.
        sizes = 1 / np.arange(1, shops + 1)
        self.shop = chance.choice(shops, len(hour), p=sizes / sizes.sum())
        self.labeled_at = self.time + chance.exponential(2 * HOUR, len(hour)).astype(int)
        self.version = np.ones(len(hour), int)
        self.kept, self.scored, self.labeled, self.matching = np.ones((4, len(hour)), bool)
        self.end = start + days * DAY

    def days(self, first, last=None, of=None):
        times = self.time if of is None else of
        return (times >= self.at(first)) & (times < (self.at(last) if last else np.inf))

    def at(self, day):
        return self.start + day * DAY

    def score(self):
        log_odds = logit(self.prevalence) + SEPARATION * (self.evidence - SEPARATION / 2)
        return expit(log_odds + self.shift)

    def write(self, path):
        ids = np.arange(len(self.time))
        columns = [ids, self.time, self.score(), self.scored, self.shop, self.version]
        columns += [np.where(self.matching, ids, -ids), self.labeled_at, self.fraud, self.labeled]
        with path.open("w") as file:
            file.write("id,timestamp,score,shop,version,label_id,labeled_at,label\n")
            for rows in np.array_split(ids[self.kept], 20):
                file.writelines(
                    f"{n},{t},{s:.4g},{shop},v{v},{ln},{lt},{y if labeled else '':}\n"
                    if scored
                    else f"{n},{t},,{shop},v{v},,,\n"
                    for n, t, s, scored, shop, v, ln, lt, y, labeled in zip(
                        *(column[rows].tolist() for column in columns), strict=True
                    )
                )
        return path
