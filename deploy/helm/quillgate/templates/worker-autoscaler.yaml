{{- if and .Values.worker.autoscaling.enabled .Values.worker.replicas }}
{{- $scaling := .Values.worker.autoscaling }}
{{- $pods := printf "namespace=%q, pod=~\"%s-(api|worker)-.+\"" .Release.Namespace (include "quillgate.name" .) }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "quillgate.metadata" (dict "role" "worker" "Release" .Release) | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ include "quillgate.name" . }}-worker }
  minReplicaCount: {{ .Values.worker.replicas }}
  maxReplicaCount: {{ $scaling.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required "worker.autoscaling.prometheusUrl is required" $scaling.prometheusUrl | quote }}
        threshold: {{ $scaling.waitingPerWorker | int | quote }}
        # Every process reports the whole backlog. A signer that is paused or down needs no workers.
        query: |
          sum(
            max by (signer, lane) (quillgate_waiting_signatures{ {{- $pods }}, signer=~{{ join "|" $scaling.signers | quote -}} })
            unless on (signer) quillgate_signer_paused{ {{- $pods -}} } == 1
            unless on (signer) quillgate_signer_down{ {{- $pods -}} } == 1
          ) or vector(0)
{{- end }}
