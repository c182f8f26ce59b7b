image:
  repository: cutoffd     # Build deploy/docker/Dockerfile, and push it to your own registry.
  tag: ""                 # In quotes. Default: the chart's appVersion.
  pullSecrets: []         # As in [{name: my-registry}].
replicas: 1               # Each reads everything and has its own volume. Two report the same figures.

# These two sections of cutoffd's config. The chart sets the others, and `kafka.group_id`.
kafka:
  brokers: [kafka:9092]
# As text, since Helm would sort a map, and the order of operating points matters.
monitors: |
  - name: card-fraud
    scores: {topic: fraud.scores}
    labels:
      sources: [{topic: fraud.labels}]
      unlabeled: unknown
    operating_points:
      review: {threshold: 0.05, cost_ratio: 19}

environmentSecret: ""     # A Secret whose keys the config can use as ${NAME}.
filesSecret: ""           # A Secret that is mounted at /etc/cutoffd-secrets, as for certificates.
tokenSecret: ""           # A Secret whose key `token` HTTP then requires. The ServiceMonitor sends it.
tlsSecret: ""             # A Secret of type kubernetes.io/tls, with a `ca.crt`, for the name of the Service.
extraVolumes: []          # As for backups.
extraVolumeMounts: []

storage:
  size: 20Gi              # `cutoffd check --sample` says what to expect.
  className: ""
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {memory: 2Gi}

networkPolicy:
  enabled: true
  scrapers:               # Only these reach the daemon. To see its page, use `kubectl port-forward`.
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
      podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}

prometheusOperator:       # A ServiceMonitor and a PrometheusRule.
  enabled: true
  labels: {}              # That your Prometheus selects them by.
dashboards:               # A ConfigMap for Grafana's sidecar.
  enabled: true
  labels: {grafana_dashboard: "1"}
