rule_files: [rules.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: [alertmanager:9093]
scrape_configs:
  - job_name: cutoffd
    scrape_interval: 15s
    static_configs:
      - targets: [cutoffd:19707]
