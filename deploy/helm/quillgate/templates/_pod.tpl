{{/* What the pods of all roles share. They take the root context, with `role` and `secretKeys`. */}}

{{- define "quillgate.podMetadata" -}}
labels:
  {{- include "quillgate.labels" . | nindent 2 }}
  {{- with .Values.podLabels }}{{ toYaml . | nindent 2 }}{{ end }}
annotations: {{- toYaml .Values.podAnnotations | nindent 2 }}
{{- end }}

{{- define "quillgate.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{- toYaml .Values.image.pullSecrets | nindent 2 }}
nodeSelector: {{- toYaml .Values.nodeSelector | nindent 2 }}
tolerations: {{- toYaml .Values.tolerations | nindent 2 }}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  # Otherwise each start would walk a content folder.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
volumes:
  - name: tmp
    emptyDir: {}
  - name: settings
    secret:
      secretName: {{ .Values.secret.name | quote }}
      defaultMode: 0440
      items:
        {{- range .secretKeys }}
        - { key: {{ . }}, path: {{ . }} }
        {{- end }}
  {{- with .Values.volumes }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{- define "quillgate.container" -}}
name: {{ .role }}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
args: [{{ .role }}]
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }
volumeMounts:
  - { name: tmp, mountPath: /tmp }
  - { name: settings, mountPath: /run/secrets/quillgate, readOnly: true }
  {{- with .Values.volumeMounts }}{{ toYaml . | nindent 2 }}{{ end }}
env:
  {{- range .secretKeys }}
  - { name: {{ . }}_FILE, value: /run/secrets/quillgate/{{ . }} }
  {{- end }}
  {{- range $name, $value := .Values.settings }}
  {{- if not (kindIs "invalid" $value) }}
  - name: {{ $name | quote }}
    {{- /* Kubernetes would expand $(NAME). */}}
    value: {{ kindIs "string" $value | ternary $value (toRawJson $value) | replace "$" "$$" | quote }}
  {{- end }}
  {{- end }}
{{- end }}
