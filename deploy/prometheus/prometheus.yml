# For cutoffd and Alertmanager on the same machine: prometheus --config.file=deploy/prometheus/prometheus.yml
rule_files: [rules.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: [127.0.0.1:9093]
scrape_configs:
  - job_name: cutoffd
    scrape_interval: 15s
    static_configs:
      - targets: [127.0.0.1:19707]
