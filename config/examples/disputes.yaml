# Disputes have ids of their own and name their charge. Only some of their reasons mean fraud.
kafka: {brokers: [localhost:9092]}
state: {dir: ./state}
monitors:
  - name: card-fraud
    scores: {topic: charges.scored}
    labels:
      sources:
        - topic: disputes
          where: {data.object.reason: [fraudulent, unrecognized]}
          fields: {id: data.object.charge, timestamp: data.object.created}
          every_record: positive
          expect_every: 26h
      unlabeled: negative
      blocked: {field: outcome, values: [blocked]}
      maturity: 60d
      delay_curve: {14d: 0.41, 30d: 0.66, 60d: 0.86}
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
