apiVersion: 1
datasources:
  - name: Prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL    # Set it in Grafana's environment, as in http://127.0.0.1:9090.
    isDefault: true
