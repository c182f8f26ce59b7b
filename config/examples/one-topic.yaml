# Scores and labels share a topic. In JSON the two `where` may be left out, since a record with a score is a
# score and one with a label is a label. proto3 needs them, as its numbers are never absent.
kafka: {brokers: [localhost:9092]}
state: {dir: ./state}
monitors:
  - name: card-fraud
    scores:
      topic: fraud.events
      where: {kind: score}
    labels:
      sources:
        - topic: fraud.events
          where: {kind: label}
      unlabeled: unknown
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
