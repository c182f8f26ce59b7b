{{- if .Values.dashboards.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "cutoffd.name" . }}-dashboards
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
    {{- with .Values.dashboards.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  {{- range $path, $json := .Files.Glob "dashboards/*.json" }}
  cutoffd-{{ base $path }}: {{ toString $json | quote }}
  {{- end }}
{{- end }}
