"""The same job in plain Python: a dict for the join, and River's rolling AUC. Nothing is stored."""

import json
import sys
from collections import Counter

import orjson
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition
from river.metrics import ROCAUC
from river.utils import Rolling


def main(brokers: str, scores_topic: str, labels_topic: str, *counts: str) -> None:
    settings = {"bootstrap.servers": brokers, "group.id": "peer", "enable.auto.commit": False}
    consumer = Consumer(settings | {"fetch.queue.backoff.ms": 10})
    topics = [consumer.list_topics(name).topics[name] for name in (scores_topic, labels_topic)]
    consumer.assign(
        [TopicPartition(t.topic, p, OFFSET_BEGINNING) for t in topics for p in t.partitions]
    )
    scores: dict[str, tuple] = {}
    labels: dict[str, bool] = {}
    cells: Counter = Counter()
    auc = Rolling(ROCAUC, window_size=int(counts[1]))

    def join(scored: tuple, positive: bool) -> None:
        score, *segments = scored
        auc.update(positive, score)
        flagged = score >= 0.05
        for segment in ("all", *segments):
            cells[segment, ("t" if flagged == positive else "f") + ("p" if flagged else "n")] += 1

    left = sum(map(int, counts))
    while left > 0:
        for message in consumer.consume(min(left, 5000), 1):
            left -= 1
            record = orjson.loads(message.value())
            key = record["id"]
            if "score" in record and key not in scores:
                scores[key] = (
                    record["score"],
                    record["country"],
                    record["channel"],
                    record["model_version"],
                )
            elif "label" in record and key not in labels:
                labels[key] = record["label"] == 1
            else:
                continue
            if key in scores and key in labels:
                join(scores[key], labels[key])
    figures = {"scores": len(scores), "roc_auc": auc.get()}
    print(json.dumps(figures | {cell: cells["all", cell] for cell in ("tp", "fp", "tn", "fn")}))


if __name__ == "__main__":
    main(*sys.argv[1:])
