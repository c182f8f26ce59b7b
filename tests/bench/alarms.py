"""False episodes and delays of the flagged-rate alarm, beside its peers on the same traffic."""

import argparse
from collections.abc import Callable

import numpy as np

from bench import rate_rules
from bench.rate_traffic import STEPS_PER_DAY, Traffic, taxi

Rule = Callable[[np.ndarray, np.ndarray], np.ndarray]
DAYS = 66
FACTORS = (2, 1.5, 0.5)


def starts(firing: np.ndarray) -> np.ndarray:
    return np.flatnonzero(firing & ~np.r_[False, firing[:-1]])


def delay(rule: Rule, traffic: Traffic, onset: float, factor: float, days: float) -> float:
    """Minutes until an episode starts. One that was on already is no detection."""
    later = starts(rule(*traffic.shifted(onset, factor, days)))
    later = later[later >= int(onset)]
    return 5 * (later[0] + 1 - onset) if len(later) else np.inf


def phrase(minutes: float) -> str:
    if minutes == np.inf:
        return "never"
    return f"{minutes:.0f} min" if minutes < 120 else f"{minutes / 60:.1f} h"


def measure(rule: Rule, per_second: float, shapes: list[str], seeds: range) -> str:
    false, months, delays, lasting, early = 0, 0.0, [], [], []
    first = 0 if rule is rate_rules.cutoffd else rate_rules.REFERENCE
    for seed in seeds:
        traffic = Traffic(shapes[seed % len(shapes)], per_second, DAYS, seed)
        false += len(starts(rule(traffic.flagged, traffic.events)))
        months += (DAYS - first / STEPS_PER_DAY) / 30
        onset = traffic.random.uniform(23, 30) * STEPS_PER_DAY
        delays.append([delay(rule, traffic, onset, factor, 3) for factor in FACTORS])
        lasting.append(rule(*traffic.shifted(onset, 1.5, 35))[-7 * STEPS_PER_DAY :].mean())
        if not first:
            onset = traffic.random.uniform(1, 7) * STEPS_PER_DAY
            early.append(delay(rule, traffic, onset, 1.5, 1) < np.inf)
    medians = " | ".join(phrase(m) for m in np.quantile(delays, 0.5, axis=0, method="higher"))
    caught = f"{np.mean(early):.0%}" if early else "-"
    return f"{false / months:.2f} | {medians} | {np.mean(lasting):.0%} | {caught}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench alarms", description=__doc__)
    parser.add_argument("--shapes", nargs="+", default=["friday", "regions", "taxi"])
    parser.add_argument("--rates", type=float, nargs="+", default=[0.5, 5, 50, 2000])
    parser.add_argument("--seed", type=int, default=12000, help="the first")
    parser.add_argument("--trials", type=int, default=60)
    parser.add_argument("--peer-trials", type=int, default=15)
    options = parser.parse_args()
    shapes = [name for name in options.shapes if name != "taxi" or taxi()]

    print("Shapes:", ", ".join(shapes), "\n")
    print("| Rule | Events/s | False a month | x2 | x1.5 | x0.5 | On in week 5 | Days 2-7 |")
    print("|---|---|---|---|---|---|---|---|")
    for name, rule in ({"cutoffd": rate_rules.cutoffd} | rate_rules.PEERS).items():
        trials = options.trials if name == "cutoffd" else options.peer_trials
        for rate in options.rates if trials else []:
            seeds = range(options.seed, options.seed + trials)
            print(f"| {name} | {rate:g} | {measure(rule, rate, shapes, seeds)} |", flush=True)


if __name__ == "__main__":
    main()
