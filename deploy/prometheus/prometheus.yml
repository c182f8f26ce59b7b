# Scrapes a cutoffd on the same machine: prometheus --config.file=deploy/prometheus/prometheus.yml
scrape_configs:
  - job_name: cutoffd
    scrape_interval: 15s
    static_configs:
      - targets: [127.0.0.1:19707]
