{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "cutoffd.name" . }}
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "cutoffd.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  {{- /* A rule with no sources would admit everyone. */}}
  {{- with .Values.networkPolicy.scrapers }}
  ingress:
    - from: {{ toJson . }}
      ports: [{port: 19707}]
  {{- end }}
{{- end }}
