"""Simulated models whose best threshold is known, to measure what a chosen one really costs."""

import json
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from scipy.stats import norm

from harness.configs import monitor
from harness.daemon import cutoffd, row, write_config

GRID = np.linspace(-7, 11, 18_001)


@dataclass(frozen=True)
class Model:
    """Legitimate events have standard normal evidence, and frauds a mixture of normals."""

    frauds: tuple = ((1, 2.3, 1),)  # Share, mean and deviation of each kind.
    prevalence: float = 0.02
    cost_ratio: float = 19
    score: str = "calibrated"
    per_amount: bool = False  # A miss costs its amount, whose mean is about `cost_ratio`.

    def fraud_density(self, z):
        return sum(share * norm.pdf(z, mean, deviation) for share, mean, deviation in self.frauds)

    def scores(self, z):
        separation = sum(share * mean for share, mean, _ in self.frauds)
        log_odds = logit(self.prevalence) + separation * (z - separation / 2)
        return {
            "calibrated": lambda: expit(log_odds),
            "odds x3": lambda: expit(log_odds + np.log(3)),
            "raw": lambda: 40 * z + 100,
            "raw skewed": lambda: np.exp(z),
            "raw 0-1000": lambda: 1000 * expit(log_odds / 2),
        }[self.score]()

    def mean_amount(self, z):
        return self.cost_ratio * np.exp(0.2 * (z - 2)) if self.per_amount else self.cost_ratio

    def regret(self, threshold):
        """By what share the expected cost of the threshold exceeds the least possible."""
        missed = np.cumsum(self.fraud_density(GRID) * self.mean_amount(GRID)) * (GRID[1] - GRID[0])
        cost = self.prevalence * missed + (1 - self.prevalence) * norm.sf(GRID)
        at = cost[-1] if threshold is None else np.interp(threshold, self.scores(GRID), cost)
        return at / cost.min() - 1

    def write(self, path, positives, random):
        shares, means, deviations = np.array(self.frauds).T
        kind = random.choice(len(shares), positives, p=shares)
        negatives = round(positives / self.prevalence) - positives
        z = np.r_[random.normal(means[kind], deviations[kind]), random.normal(size=negatives)]
        amount = self.mean_amount(z) * random.lognormal(-0.5, 1, len(z))
        rows = enumerate(zip(self.scores(z).tolist(), amount.tolist(), strict=True))
        lines = (f"{n},1700000000,{s:.9g},{int(n < positives)},{a:.3f}\n" for n, (s, a) in rows)
        path.write_text("id,timestamp,score,label,amount\n" + "".join(lines))

    def point(self, path, command):
        """What `evaluate` or `replay` says of the file."""
        scale = "raw" if self.score.startswith("raw") else "probability"
        if command == "evaluate":
            cost = (
                ["--cost-fn-per-amount", 1] if self.per_amount else ["--cost-fn", self.cost_ratio]
            )
            done = cutoffd("evaluate", path, "--json", "--scale", scale, *cost)
            return json.loads(done.stdout)["points"]["default"]
        missed = {"per_amount": 1} if self.per_amount else self.cost_ratio
        point = {"threshold": 0.5, "costs": {"false_positive": 1, "false_negative": missed}}
        scores = {"scale": scale, "fields": {"amount": "amount"}}
        config = monitor(scores=scores, operating_points={"p": point}, windows={"quality": "7d"})
        config_path = write_config(path.with_suffix(".yaml"), {"monitors": [config]})
        done = cutoffd("replay", "--config", config_path, "--scores", path, "--json")
        return row(json.loads(done.stdout)["monitors"][0]["quality"])["points"]["p"]

    def mean_regrets(self, folder, positives, trials, seed, commands=("evaluate",)):
        """By command and rule."""
        random = np.random.default_rng(seed)
        regrets = {}
        for _ in range(trials):
            self.write(folder / "trial.csv", positives, random)
            for command in commands:
                optimal = self.point(folder / "trial.csv", command)["optimal"]
                for rule in ("empirical", "recommended"):
                    regret = self.regret(optimal[rule]["threshold"])
                    regrets.setdefault((command, rule), []).append(regret)
        return {key: float(np.mean(values)) for key, values in regrets.items()}
