# CloudEvents: the scores are in structured mode, and the labels in binary mode.
kafka: {brokers: [localhost:9092]}
state: {dir: ./state}
monitors:
  - name: card-fraud
    scores:
      topic: risk.events
      where: {type: com.example.payment.scored}
      fields: {id: subject, timestamp: time, score: data.score}
    labels:
      sources:
        - topic: review.events
          where: {"kafka:header:ce_type": com.example.review.closed}
          fields: {id: "kafka:header:ce_subject", timestamp: "kafka:header:ce_time", label: verdict}
          positive: [fraud]
          negative: [legit]
      unlabeled: unknown
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
