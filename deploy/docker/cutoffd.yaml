# For compose.yaml. It listens on its container's networks, which are internal.
kafka: {brokers: [kafka:9092]}
state: {dir: /var/lib/cutoffd}
http: {listen: ":19707"}
monitors:
  - name: card-fraud
    scores:
      topic: fraud.scores
      fields: {amount: amount, version: model_version}
    labels:
      sources: [{topic: fraud.labels}]
      unlabeled: unknown
      maturity: 7d
    operating_points:
      review:
        threshold: 0.05
        costs: {false_positive: 3, true_positive: 3, false_negative: 65}
      decline:
        threshold: 0.7
        costs: {false_positive: 8}
    segments: [country, channel]
