{{- $migration := merge (dict "role" "migrate" "secretKeys" (list "DATABASE_URL")) (pick . "Values" "Release" "Chart") -}}
# Runs before anything else is installed or changed. If it fails, the old release keeps running.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "quillgate.metadata" $migration | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata: {{- include "quillgate.podMetadata" $migration | nindent 6 }}
    spec:
      restartPolicy: Never
      {{- include "quillgate.pod" $migration | nindent 6 }}
      containers:
        - {{ include "quillgate.container" $migration | indent 10 | trim }}
          resources: {{- toYaml .Values.migration.resources | nindent 12 }}
