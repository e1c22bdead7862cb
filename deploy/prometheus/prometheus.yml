global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The rules and the dashboard expect this name. List each process, never a load balancer.
  - job_name: quillgate
    authorization:
      # Holds the value of QGW_METRICS_TOKEN.
      credentials_file: metrics-token
    static_configs:
      - { targets: ['127.0.0.1:8080'], labels: { role: api } }
      - { targets: ['127.0.0.1:8081'], labels: { role: worker } }
