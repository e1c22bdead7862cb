{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.host is required" .Values.ingress.host }}
{{- $_ := required "An ingress needs settings.QGW_PUBLIC_URL" .Values.settings.QGW_PUBLIC_URL }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "quillgate.metadata" . | nindent 2 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - { hosts: [{{ $host | quote }}], secretName: {{ . | quote }} }
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "quillgate.name" . }}-api
                port: { name: http }
{{- end }}
