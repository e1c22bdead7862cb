{{- range $name, $port := dict "api" 8080 "worker" 8081 }}
{{- $role := merge (dict "role" $name "secretKeys" $.Values.secret.keys) (pick $ "Values" "Release" "Chart") }}
{{- $own := get $.Values $name }}
{{- $isApi := eq $name "api" }}
{{- $scheme := and $isApi (not (empty (include "quillgate.hasTls" $))) | ternary "HTTPS" "HTTP" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "quillgate.metadata" $role | nindent 2 }}
spec:
  {{- if not (and $own.autoscaling.enabled $own.replicas) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- include "quillgate.selector" $role | nindent 6 }}
  template:
    metadata: {{- include "quillgate.podMetadata" $role | nindent 6 }}
    spec:
      serviceAccountName: {{ include "quillgate.name" $ }}
      # A process needs 75 seconds to finish its open calls, after the pause below.
      terminationGracePeriodSeconds: 80
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "quillgate.selector" $role | nindent 14 }}
      {{- include "quillgate.pod" $role | nindent 6 }}
      containers:
        - {{ include "quillgate.container" $role | indent 10 | trim }}
          resources: {{- toYaml $own.resources | nindent 12 }}
          ports:
            - { name: http, containerPort: {{ $port }} }
          startupProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            # An API process stays in the Service while only writes fail.
            httpGet: { path: '/readyz{{ if $isApi }}?for=reads{{ end }}', port: http, scheme: {{ $scheme }} }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if $isApi }}
          lifecycle:
            # Serves on until the Service has stopped sending requests.
            preStop:
              exec: { command: [sleep, '5'] }
          {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "quillgate.metadata" $role | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "quillgate.selector" $role | nindent 6 }}
{{- end }}
