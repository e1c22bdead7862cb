{{- if .Values.podMonitor.enabled }}
{{- if not (has "QGW_METRICS_TOKEN" .Values.secret.keys) }}
{{- fail "podMonitor needs QGW_METRICS_TOKEN in secret.keys" }}
{{- end }}
{{- if include "quillgate.hasTls" . }}
{{- fail "podMonitor scrapes by HTTP. With QGW_TLS_CERT, write a PodMonitor that trusts your certificate" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "quillgate.metadata" . | nindent 2 }}
    {{- with .Values.podMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "quillgate.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials: { name: {{ .Values.secret.name | quote }}, key: QGW_METRICS_TOKEN }
      # The alert rules and the Grafana dashboard expect these two labels.
      relabelings:
        - { action: replace, targetLabel: job, replacement: quillgate }
        - action: replace
          targetLabel: role
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
{{- end }}
