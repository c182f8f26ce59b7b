"""`run` beside Kafka Streams, a Python consumer, and kcat only reading the same topics."""

import argparse
import itertools
import json
import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.measure import Cost, cells, median_of, print_heading, print_row, stop, timed
from bench.workload import Workload, avro, figures_of, protobuf, scratch
from harness.broker import Broker
from harness.daemon import Daemon
from harness.registry import Registry

PEERS = Path(__file__).with_name("peers")


def kcat(load: Workload, broker: Broker, topics: list[str]) -> Cost:
    costs = []
    for topic, count in zip(topics, load.counts, strict=True):
        command = ["kcat", "-b", broker.address, "-C", "-t", topic, "-q", "-f", "", "-c", count]
        # With its default queue, kcat on an old librdkafka spends most of its time asleep.
        command += ["-X", "queued.min.messages=2000000", "-X", "queued.max.messages.kbytes=1000000"]
        costs.append(timed(command)[0])
    a, b = costs
    return Cost(
        a.cpu_seconds + b.cpu_seconds, a.wall_seconds + b.wall_seconds, max(a.peak_mib, b.peak_mib)
    )


def run(
    load: Workload, broker: Broker, topics: list[str], encoding: str = "json", **kafka: dict
) -> Cost:
    shutil.rmtree(load.folder / "run", ignore_errors=True)
    started = time.monotonic()
    daemon = Daemon(load.folder / "run", broker.address, [load.monitor(topics, encoding)], kafka)
    try:
        ended = 'cutoffd_caught_up{monitor="card-fraud"} 1'
        daemon.wait(lambda: ended in daemon.get("/metrics"), "the end", seconds=3600, pause=0.25)
        load.check(figures_of(daemon.report()))
    finally:
        cost = stop(daemon.process, started)
    return cost


def kafka_streams(load: Workload, broker: Broker, topics: list[str]) -> Cost:
    """The JVM times itself, after it has warmed up on the first 500,000 records."""
    with tempfile.TemporaryDirectory(dir=load.folder) as state:
        command = [
            "java",
            "-Xmx2g",
            "-XX:+UseParallelGC",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
        ]
        command += ["-cp", os.environ["STREAMS_JARS"] + "/*", PEERS / "Join.java", broker.address]
        cost, output = timed([*command, *topics, load.records, state])
    figures = json.loads(output)
    cost = Cost(figures.pop("cpu_seconds"), figures.pop("wall_seconds"), cost.peak_mib)
    load.check(figures)
    return cost


def python_consumer(load: Workload, broker: Broker, topics: list[str]) -> Cost:
    cost, output = timed(
        [sys.executable, PEERS / "consumer.py", broker.address, *topics, *load.counts]
    )
    load.check(json.loads(output))
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench throughput", description=__doc__)
    parser.add_argument("--scores", type=int, default=5_000_000)
    parser.add_argument(
        "--small", type=int, default=500_000, help="scores, for each format and for Python"
    )
    parser.add_argument(
        "--labeled", type=float, nargs="+", default=[0.01, 0.1, 1], help="share of scores"
    )
    parser.add_argument("--runs", type=int, default=3, help="to take the median of")
    parser.add_argument("--peer-runs", type=int, default=3, help="of the two slow peers")
    options = parser.parse_args()

    print_heading(
        "Scores", "Labeled", "Program", "Records per CPU-second", "CPU", "Wall", "Peak memory"
    )
    sizes = filter(None, [options.scores, options.small])
    with scratch() as (folder, broker), Registry() as registry:
        for scores, labeled in itertools.product(sizes, options.labeled):
            load = Workload(folder, scores, labeled)
            topics = load.publish(broker)
            programs = {"`run`": (run, topics)}
            if scores == options.scores:
                programs["`kcat`"] = (kcat, topics)
                if labeled >= 0.1 and options.peer_runs:
                    programs["Kafka Streams"] = (kafka_streams, topics)
            else:
                for encode in (avro, protobuf):
                    name = encode.__name__
                    reader = partial(run, encoding=name, schema_registry={"url": registry.url})
                    own = load.publish_as(encode, broker, registry)
                    programs[f"`run`, {name.title()}"] = (reader, own)
                if labeled == 0.1 and options.peer_runs:
                    programs["Python with River"] = (python_consumer, topics)
            for name, (program, own) in programs.items():
                runs = options.runs if name.startswith("`") else options.peer_runs
                cost = median_of(runs, partial(program, load, broker, own))
                print_row(f"{scores:,}", f"{labeled:.0%}", name, *cells(load.records, cost))


if __name__ == "__main__":
    main()
