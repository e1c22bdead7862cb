{{- $api := merge (dict "role" "api") (pick . "Release") -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "quillgate.metadata" $api | nindent 2 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "quillgate.selector" $api | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
