# `cutoffd init` drafts this from your topics; keep this `state.dir`.
# /usr/share/doc/cutoffd/config/reference.yaml has every setting.
# Put secrets in /etc/cutoffd/environment, as NAME=VALUE, and write ${NAME} here. A change of those takes a restart.
kafka: {brokers: [localhost:9092]}
state: {dir: /var/lib/cutoffd}
monitors:
  - name: card-fraud
    scores: {topic: fraud.scores}
    labels:
      sources: [{topic: fraud.labels}]
      unlabeled: unknown
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}
