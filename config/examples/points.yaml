# Scores are points from 0 to 1,000, and -1 means that there is none. Those are rejected and counted.
kafka: {brokers: [localhost:9092]}
state: {dir: ./state}
monitors:
  - name: card-fraud
    scores:
      topic: fraud.scores
      scale: raw
      range: [0, 1000]
    labels:
      sources: [{topic: fraud.labels}]
      unlabeled: unknown
    operating_points:
      review: {threshold: 700, cost_ratio: 19}
    alerts:
      records_rejected: {min_share: 0.2}    # Above the usual share of -1.
