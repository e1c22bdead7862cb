{{/* Short enough for the longest suffix, "-migrate". */}}
{{- define "quillgate.name" -}}
{{- $name := contains "quillgate" .Release.Name | ternary .Release.Name (printf "%s-quillgate" .Release.Name) -}}
{{- $name | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{/* Not empty if the API speaks HTTPS itself. */}}
{{- define "quillgate.hasTls" -}}
{{- if or .Values.settings.QGW_TLS_CERT .Values.settings.QGW_TLS_CERT_FILE (has "QGW_TLS_CERT" .Values.secret.keys) }}true{{ end -}}
{{- end }}

{{- define "quillgate.selector" -}}
app.kubernetes.io/name: quillgate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- with .role }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "quillgate.labels" -}}
{{ include "quillgate.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The name and labels of a role's objects. */}}
{{- define "quillgate.metadata" -}}
name: {{ include "quillgate.name" . }}{{ with .role }}-{{ . }}{{ end }}
labels: {{- include "quillgate.labels" . | nindent 2 }}
{{- end }}
