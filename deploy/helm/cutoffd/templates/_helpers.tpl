{{- define "cutoffd.name" -}}
{{ ternary .Release.Name (printf "%s-cutoffd" .Release.Name) (contains "cutoffd" .Release.Name) | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "cutoffd.labels" -}}
app.kubernetes.io/name: cutoffd
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "cutoffd.config" -}}
{{- if not (kindIs "string" .Values.monitors) }}{{ fail "write `monitors: |`, so that it stays text" }}{{ end -}}
kafka: {{ merge (dict "group_id" "${POD_NAME}") .Values.kafka | toJson }}
state: {dir: /var/lib/cutoffd/state}
http:
  listen: ":19707"
  {{- if .Values.tokenSecret }}
  bearer_token_file: /etc/cutoffd-token/token
  {{- end }}
  {{- if .Values.tlsSecret }}
  tls: {certificate_file: /etc/cutoffd-tls/tls.crt, key_file: /etc/cutoffd-tls/tls.key}
  {{- end }}
monitors:
{{ .Values.monitors }}
{{- end }}
