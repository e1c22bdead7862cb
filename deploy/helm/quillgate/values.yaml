# docs/operator/kubernetes.md explains how to use this chart.

image:
  # Build the Dockerfile, and push the image to your own registry.
  repository: quillgate
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret that you create. Its keys are names of settings, and reach the processes as files.
secret:
  name: quillgate
  keys: [DATABASE_URL, REDIS_URL, QGW_MASTER_KEY, QGW_ADMIN_TOKEN]

# Any other setting, for the API and the workers. A list or a map is passed as JSON.
settings: {}

api:
  # With autoscaling, this is the minimum. 0 stops the role, also with autoscaling.
  replicas: 2
  resources:
    requests: { cpu: '1', memory: 1Gi }
    limits: { memory: 3Gi }
  autoscaling:
    enabled: false
    maxReplicas: 4
    cpuPercent: 70

worker:
  replicas: 2
  resources:
    requests: { cpu: '1', memory: 1Gi }
    limits: { memory: 3Gi }
  # Scales on the backlog. It needs KEDA, and a Prometheus that scrapes Quillgate.
  autoscaling:
    enabled: false
    maxReplicas: 6
    prometheusUrl: ''
    waitingPerWorker: 1000
    # The signers whose backlog counts. More workers do not speed up a remote signer.
    signers: [software]

migration:
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

service:
  type: ClusterIP
  port: 8080
  annotations: {}

ingress:
  enabled: false
  className: ''
  host: ''
  tlsSecretName: ''
  annotations: {}

# For the Prometheus operator. It needs QGW_METRICS_TOKEN in secret.keys.
podMonitor:
  enabled: false
  labels: {}

serviceAccount:
  # For a cloud role that reaches a bucket or a key service.
  annotations: {}

# For every pod, the migration's too. Mount CA files or a shared content folder here.
volumes: []
volumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
