{{- if and .Values.api.autoscaling.enabled .Values.api.replicas }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "quillgate.metadata" (dict "role" "api" "Release" .Release) | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "quillgate.name" . }}-api }
  minReplicas: {{ .Values.api.replicas }}
  maxReplicas: {{ .Values.api.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ .Values.api.autoscaling.cpuPercent }} }
{{- end }}
