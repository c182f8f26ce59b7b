# What `cutoffd demo` runs: reviews within hours, chargebacks within weeks, and declines with a holdout.
kafka: {brokers: [127.0.0.1:19092]}
state: {dir: ./state}
monitors:
  - name: card-fraud
    scores:
      topic: fraud.scores
      fields: {amount: amount, version: model_version, weight: weight}
    labels:
      sources:
        - {topic: fraud.labels, name: reviews, where: {source: review}}
        - {topic: fraud.labels, name: chargebacks, where: {source: report}}
      unlabeled: negative
      blocked: {field: decision, values: [decline]}
      maturity: 14d
    operating_points:
      review:
        threshold: 0.05
        costs: {false_positive: 3, true_positive: 3, false_negative: {fixed: 15, per_amount: 0.8}}
      decline:
        threshold: 0.7
        costs: {false_positive: 8}
    segments: [country, channel]
