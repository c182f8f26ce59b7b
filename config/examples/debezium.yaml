# Rows captured by Debezium, with its JSON converter. Without the converter's schemas, or with Avro, leave
# out "payload.". Set the connector's decimal.handling.mode to string or double for JSON.
kafka: {brokers: [localhost:9092]}
state: {dir: ./state}
monitors:
  - name: card-fraud
    scores:
      topic: db.public.decisions
      where: {payload.op: [c, r]}     # Inserts and snapshot rows.
      fields: {id: payload.after.payment_id, timestamp: payload.after.created_at, score: payload.after.risk}
    labels:
      sources:
        - topic: db.public.reviews
          where: {payload.op: [c, r, u]}
          fields: {id: payload.after.payment_id, timestamp: payload.source.ts_ms, label: payload.after.is_fraud}
      unlabeled: unknown
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
