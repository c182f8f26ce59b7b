apiVersion: 1
providers:
  - name: cutoffd
    folder: cutoffd
    type: file
    options: {path: /usr/share/cutoffd/grafana/dashboards}
