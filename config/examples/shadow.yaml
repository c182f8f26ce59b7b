# Each record has the live model's score and a challenger's. The topics are read once for both.
kafka: {brokers: [localhost:9092]}
state: {dir: ./state}
monitors:
  - name: live
    scores:
      topic: fraud.scores
      fields: {score: scores.live}
    labels: &labels
      sources: [{topic: fraud.labels}]
      unlabeled: unknown
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
  - name: shadow
    scores:
      topic: fraud.scores
      fields: {score: scores.shadow}
    labels: *labels
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
