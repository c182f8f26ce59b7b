apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "cutoffd.name" . }}
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
data:
  cutoffd.yaml: {{ include "cutoffd.config" . | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "cutoffd.name" . }}
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "cutoffd.labels" . | nindent 4 }}
  ports: [{name: http, port: 19707}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "cutoffd.name" . }}
  labels: {{- include "cutoffd.labels" . | nindent 4 }}
spec:
  serviceName: {{ include "cutoffd.name" . }}
  # Or a pod that a bad config keeps from starting would not be replaced when that is mended.
  podManagementPolicy: Parallel
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "cutoffd.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "cutoffd.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ include "cutoffd.config" . | sha256sum }}
    spec:
      automountServiceAccountToken: false
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: cutoffd
          {{- if not (kindIs "string" .Values.image.tag) }}{{ fail "put `image.tag` in quotes" }}{{ end }}
          image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
          ports: [{name: http, containerPort: 19707}]
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          {{- with .Values.environmentSecret }}
          envFrom: [{secretRef: {name: {{ quote . }}}}]
          {{- end }}
          {{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.tlsSecret) }}
          livenessProbe: {httpGet: {path: /-/healthy, port: http, scheme: {{ $scheme }}}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /-/ready, port: http, scheme: {{ $scheme }}}, timeoutSeconds: 5}
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/cutoffd}
            - {name: config, mountPath: /etc/cutoffd}
            {{- if .Values.filesSecret }}
            - {name: files, mountPath: /etc/cutoffd-secrets}
            {{- end }}
            {{- if .Values.tokenSecret }}
            - {name: token, mountPath: /etc/cutoffd-token}
            {{- end }}
            {{- if .Values.tlsSecret }}
            - {name: tls, mountPath: /etc/cutoffd-tls}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ include "cutoffd.name" . }}}}
        {{- with .Values.filesSecret }}
        - {name: files, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- with .Values.tokenSecret }}
        - {name: token, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- with .Values.tlsSecret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ .Values.storage.size }}}}
