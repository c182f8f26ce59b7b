"""`evaluate` beside pandas, and `replay` of sorted and shuffled files."""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from bench.measure import Cost, cells, median_of, print_heading, print_row, timed
from bench.workload import Workload, figures_of
from harness import CUTOFFD
from harness.daemon import write_config


def write_labeled(path: Path, rows: int, prevalence: float) -> None:
    random = np.random.default_rng(rows)
    label = random.random(rows) < prevalence
    score = expit(logit(prevalence) + 2.3 * (random.normal(size=rows) + 2.3 * label - 1.15))
    with path.open("w") as file:
        file.write("id,score,label\n")
        file.writelines(
            f"{n},{s:.9g},{y:d}\n"
            for n, (s, y) in enumerate(zip(score.tolist(), label.tolist(), strict=True))
        )


def evaluate(program: str, path: Path, agreed: dict[str, float]) -> Cost:
    if program == "`evaluate`":
        cost, output = timed([CUTOFFD, "evaluate", path, "--cost-fn", 19, "--json"])
        figures = json.loads(output)
        agreed |= figures | {
            "least_cost": figures["points"]["default"]["optimal"]["empirical"]["cost"]
        }
    else:
        cost, output = timed(
            [sys.executable, Path(__file__).with_name("peers") / "frames.py", program, path]
        )
        for name, value in json.loads(output).items():
            assert abs(value - agreed[name]) <= 1e-9 * max(value, 1), (name, value, agreed[name])
    return cost


def replay(load: Workload) -> Cost:
    config = write_config(load.folder / "replay.yaml", {"monitors": [load.monitor(["s", "l"])]})
    files = ["--scores", load.files["scores"], "--labels", load.files["labels"]]
    cost, output = timed([CUTOFFD, "replay", "--config", config, "--json", *files])
    load.check(figures_of(json.loads(output)["monitors"][0]))
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench files", description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="to take the median of")
    parser.add_argument("--only", choices=["evaluate", "replay"])
    options = parser.parse_args()
    print_heading("Input", "Program", "Records per CPU-second", "CPU", "Wall", "Peak memory")
    with tempfile.TemporaryDirectory(prefix="cutoffd-bench-") as name:
        folder = Path(name)
        for rows, prevalence in [(100_000, 0.01), (10_000_000, 0.01), (10_000_000, 0.2)] * (
            options.only != "replay"
        ):
            write_labeled(folder / "labeled.csv", rows, prevalence)
            agreed: dict[str, float] = {}
            for program in ["`evaluate`", "scikit-learn"] + ["NannyML"] * (prevalence < 0.1):
                cost = median_of(
                    options.runs, partial(evaluate, program, folder / "labeled.csv", agreed)
                )
                print_row(f"{rows:,} rows, {prevalence:.0%} positive", program, *cells(rows, cost))
        for scores in [100_000, 5_000_000] * (options.only != "evaluate"):
            load = Workload(folder, scores, 0.1)
            for order in ("sorted", "shuffled"):
                for path in load.files.values() if order == "shuffled" else []:
                    subprocess.run(
                        ["shuf", f"--random-source={path}", path, "-o", path], check=True
                    )
                cost = median_of(options.runs, partial(replay, load))
                print_row(f"{scores:,} scores, {order}", "`replay`", *cells(load.records, cost))


if __name__ == "__main__":
    main()
