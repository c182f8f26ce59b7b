{{- if .Values.prometheusOperator.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "cutoffd.name" . }}
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
    {{- with .Values.prometheusOperator.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "cutoffd.labels" . | nindent 6 }}
  endpoints:
    - port: http
      interval: 15s
      {{- with .Values.tokenSecret }}
      authorization: {credentials: {name: {{ quote . }}, key: token}}
      {{- end }}
      {{- with .Values.tlsSecret }}
      scheme: https
      tlsConfig:
        serverName: {{ include "cutoffd.name" $ }}.{{ $.Release.Namespace }}.svc
        ca: {secret: {name: {{ quote . }}, key: ca.crt}}
      {{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "cutoffd.name" . }}
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
    {{- with .Values.prometheusOperator.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- .Files.Get "rules.yml" | nindent 2 }}
{{- end }}
