# promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: up{job="quillgate",instance="a"}
        values: 0x40
      - series: up{job="quillgate",instance="b"}
        values: 1x40
    alert_rule_test:
      - { alertname: QuillgateProcessDown, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateProcessDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket, job: quillgate, instance: a }
            exp_annotations:
              summary: a cannot be scraped.
              runbook_url: docs/operator/runbook.md#a-process-is-down

  - interval: 1m
    input_series:
      - series: up{job="other"}
        values: 1x40
    alert_rule_test:
      - { alertname: QuillgateNoProcess, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateNoProcess
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: No process reports its metrics.
              runbook_url: docs/operator/runbook.md#a-process-is-down

  - interval: 1m
    input_series:
      - series: quillgate_dependency_up{dependency="redis",instance="a"}
        values: 0x40
      - series: quillgate_dependency_up{dependency="redis",instance="b"}
        values: 1x40
      - series: quillgate_dependency_up{dependency="postgres"}
        values: 1x40
    alert_rule_test:
      - { alertname: QuillgateDependencyDown, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateDependencyDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page, dependency: redis }
            exp_annotations:
              summary: A process cannot reach redis.
              runbook_url: docs/operator/runbook.md#postgres-or-redis-is-down

  - interval: 15s
    input_series:
      - series: quillgate_write_fault{dependency="redis",cause="full",instance="a"}
        values: 1 0 1 1 0 1 0 0 1 1 0 1 1 0x40
      - series: quillgate_write_fault{dependency="redis",cause="full",instance="b"}
        values: 0x53
      - series: quillgate_write_fault{dependency="postgres",cause="hanging",instance="a"}
        values: 0 1 0x51
    alert_rule_test:
      - { alertname: QuillgateWritesRefused, eval_time: 1m, exp_alerts: [] }
      - alertname: QuillgateWritesRefused
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: page, dependency: redis, cause: full }
            exp_annotations:
              summary: redis does not take writes (full).
              runbook_url: docs/operator/runbook.md#writes-are-refused
      - { alertname: QuillgateWritesRefused, eval_time: 10m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - series: quillgate_scrape_complete
        values: 0x40
    alert_rule_test:
      - { alertname: QuillgateMetricsIncomplete, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateMetricsIncomplete
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: No process can read the queue from Postgres, so the queue's alerts are blind.
              runbook_url: docs/operator/runbook.md#postgres-or-redis-is-down

  - interval: 1m
    input_series:
      - series: quillgate_requests_total{route="/v1/me",status="500"}
        values: 0+2x40
      - series: quillgate_requests_total{route="/v1/me",status="200"}
        values: 0+100x40
    alert_rule_test:
      - { alertname: QuillgateServerErrors, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateServerErrors
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: More than 1% of requests fail with a 500.
              runbook_url: docs/operator/runbook.md#requests-fail-with-a-500

  - interval: 1m
    input_series:
      - series: quillgate_signer_down{signer="a"}
        values: 1x40
      - series: quillgate_signer_down{signer="b"}
        values: 1x10 0x30
    alert_rule_test:
      - { alertname: QuillgateSignerUnhealthy, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateSignerUnhealthy
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page, signer: a }
            exp_annotations:
              summary: The signer a does not answer.
              runbook_url: docs/operator/runbook.md#a-provider-outage

  - interval: 1m
    input_series:
      - series: quillgate_signatures_ended_total{signer="a",outcome="OUTCOME_UNKNOWN"}
        values: 0x10 1x30
      - series: quillgate_signatures_ended_total{signer="b",outcome="OUTCOME_UNKNOWN"}
        values: 5x40
      - series: quillgate_signatures_ended_total{signer="b",outcome="DONE"}
        values: 0+9x40
    alert_rule_test:
      - { alertname: QuillgateOutcomeUnknown, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateOutcomeUnknown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket, signer: a }
            exp_annotations:
              summary: Calls to a lost their answers, and those signatures failed.
              runbook_url: docs/operator/runbook.md#a-provider-outage

  - interval: 1m
    input_series:
      - series: quillgate_values_awaiting_timestamp
        values: 101x40
    alert_rule_test:
      - { alertname: QuillgateTimestampsStuck, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateTimestampsStuck
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: Signed values pile up for want of a timestamp or validation data.
              runbook_url: docs/operator/runbook.md#a-provider-outage

  - interval: 1m
    input_series:
      - series: quillgate_stalled_requests
        values: 1x40
    alert_rule_test:
      - { alertname: QuillgateRequestsStalled, eval_time: 10m, exp_alerts: [] }
      - alertname: QuillgateRequestsStalled
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: People have signed, and their signatures cannot be made.
              runbook_url: docs/operator/runbook.md#a-stalled-signing-request

  - interval: 1m
    input_series:
      - series: quillgate_signer_has_worker{signer="a"}
        values: 0x40
      - series: quillgate_signer_has_worker{signer="b"}
        values: 1x40
    alert_rule_test:
      - { alertname: QuillgateNoWorker, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateNoWorker
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page, signer: a }
            exp_annotations:
              summary: No worker takes the jobs of a.
              runbook_url: docs/operator/runbook.md#a-growing-backlog

  - interval: 1m
    input_series:
      - series: quillgate_oldest_waiting_seconds{signer="a",lane="interactive"}
        values: 31x40
      - series: quillgate_oldest_waiting_seconds{signer="b",lane="bulk"}
        values: 900x40
    alert_rule_test:
      - { alertname: QuillgateInteractiveWaits, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateInteractiveWaits
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page, signer: a }
            exp_annotations:
              summary: Interactive signatures wait over 30 seconds for a.
              runbook_url: docs/operator/runbook.md#a-growing-backlog

  - interval: 1m
    input_series:
      - series: quillgate_oldest_waiting_seconds{signer="a",lane="bulk"}
        values: 3601x40
      - series: quillgate_oldest_waiting_seconds{signer="b",lane="bulk"}
        values: 900x40
    alert_rule_test:
      - { alertname: QuillgateBulkWaits, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateBulkWaits
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket, signer: a }
            exp_annotations:
              summary: Bulk signatures wait over an hour for a.
              runbook_url: docs/operator/runbook.md#a-growing-backlog

  - interval: 1m
    input_series:
      - series: quillgate_unavailable_total{reason="overloaded"}
        values: 0+90x40
    alert_rule_test:
      - { alertname: QuillgateShedding, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateShedding
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: The API sheds requests for want of time or memory.
              runbook_url: docs/operator/runbook.md#the-api-sheds-requests

  - interval: 1m
    input_series:
      - series: quillgate_requests_total{status="401"}
        values: 0+90x40
    alert_rule_test:
      - { alertname: QuillgateRejectedKeys, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateRejectedKeys
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: Someone keeps calling with keys that are revoked or wrong.
              runbook_url: docs/operator/runbook.md#a-leaked-key

  - interval: 1m
    input_series:
      - series: quillgate_next_certificate_expiry_timestamp_seconds{signer="a"}
        values: 1123200x40
      - series: quillgate_next_certificate_expiry_timestamp_seconds{signer="b"}
        values: 1296000x40
    alert_rule_test:
      - { alertname: QuillgateCertificateExpires, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateCertificateExpires
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket, signer: a }
            exp_annotations:
              summary: A certificate of a expires within 14 days.
              runbook_url: docs/operator/runbook.md#an-expiring-certificate

  - interval: 1m
    input_series:
      - series: quillgate_webhook_lag_seconds{stage="outbox"}
        values: 61x40
      - series: quillgate_webhook_lag_seconds{stage="receiver"}
        values: 900x40
    alert_rule_test:
      - { alertname: QuillgateWebhooksLag, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateWebhooksLag
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page, stage: outbox }
            exp_annotations:
              summary: Webhooks are over a minute behind at the outbox stage.
              runbook_url: docs/operator/runbook.md#webhooks-fall-behind

  - interval: 1m
    input_series:
      - series: quillgate_webhook_attempts_total{result="timeout"}
        values: 0+60x40
    alert_rule_test:
      - { alertname: QuillgateWebhooksFail, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateWebhooksFail
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: Calls to receivers fail, and none gets through.
              runbook_url: docs/operator/runbook.md#webhooks-fall-behind

  - interval: 1m
    input_series:
      - series: quillgate_mail_attempts_total{result="login"}
        values: 0+1x40
      - series: quillgate_mail_attempts_total{result="refused"}
        values: 0+1x40
      - series: quillgate_mail_attempts_total{result="sent"}
        values: 7x40
      - series: quillgate_mail_lag_seconds
        values: 601x40
    alert_rule_test:
      - { alertname: QuillgateMailFails, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateMailFails
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page, result: login }
            exp_annotations:
              summary: No mail goes out, for a login fault.
              runbook_url: docs/operator/runbook.md#mail-does-not-go-out
      - { alertname: QuillgateMailLags, eval_time: 0m, exp_alerts: [] }
      - alertname: QuillgateMailLags
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: ticket }
            exp_annotations:
              summary: Mail is over ten minutes behind.
              runbook_url: docs/operator/runbook.md#mail-does-not-go-out

  # An ordinary day, with its few failures, wakes nobody.
  - interval: 1m
    input_series:
      - series: up{job="quillgate",role="api"}
        values: 1x40
      - series: up{job="quillgate"}
        values: 1x40
      - series: quillgate_dependency_up{dependency="redis"}
        values: 1x40
      - series: quillgate_scrape_complete{instance="a"}
        values: 1x40
      - series: quillgate_scrape_complete{instance="b"}
        values: 0x40
      - series: quillgate_requests_total{route="/v1/me",status="200"}
        values: 0+1000x40
      - series: quillgate_requests_total{route="/v1/me",status="500"}
        values: 0+1x40
      - series: quillgate_requests_total{route="/v1/me",status="401"}
        values: 0+9x40
      - series: quillgate_values_awaiting_timestamp
        values: 20x40
      - series: quillgate_unavailable_total{reason="overloaded"}
        values: 0+9x40
      - series: quillgate_webhook_attempts_total{result="timeout"}
        values: 0+60x40
      - series: quillgate_webhook_attempts_total{result="delivered"}
        values: 0+1x40
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - interval: 1m
    input_series:
      - series: up{job="quillgate",role="api"}
        values: 1x10 0x30
      - series: up{job="quillgate",role="worker"}
        values: 1x40
      - series: quillgate_unavailable_total{reason="storage"}
        values: 0x10 1+1x30
    alert_rule_test:
      - { alertname: QuillgateNoApi, eval_time: 9m, exp_alerts: [] }
      - { alertname: QuillgateBucketDown, eval_time: 9m, exp_alerts: [] }
      - alertname: QuillgateNoApi
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: No API process can be scraped.
              runbook_url: docs/operator/runbook.md#a-process-is-down
      - alertname: QuillgateBucketDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: page }
            exp_annotations:
              summary: Requests are refused because the bucket cannot be reached.
              runbook_url: docs/operator/runbook.md#the-bucket-is-down

  - interval: 5m
    input_series:
      - series: quillgate_trusted_list_failing{list="eu",territory="CZ"}
        values: 1x100
      - series: quillgate_trusted_list_failing{list="eu",territory="BE"}
        values: 1x20 0x80
      - series: quillgate_trusted_list_next_update_timestamp_seconds{list="eu",territory="CZ"}
        values: 3600x100
      - series: quillgate_trusted_list_next_update_timestamp_seconds{list="eu",territory="BE"}
        values: 86400x100
    alert_rule_test:
      - { alertname: QuillgateTrustedListFails, eval_time: 5h, exp_alerts: [] }
      - { alertname: QuillgateTrustedListStale, eval_time: 6h30m, exp_alerts: [] }
      - alertname: QuillgateTrustedListFails
        eval_time: 8h
        exp_alerts:
          - exp_labels: { severity: ticket, list: eu, territory: CZ }
            exp_annotations:
              summary: The trusted list eu CZ is refused or missing, or cannot be fetched.
              runbook_url: docs/operator/runbook.md#a-trusted-list-is-stale-or-refused
      - alertname: QuillgateTrustedListStale
        eval_time: 8h
        exp_alerts:
          - exp_labels: { severity: ticket, list: eu, territory: CZ }
            exp_annotations:
              summary: The trusted list eu CZ is past its next update.
              runbook_url: docs/operator/runbook.md#a-trusted-list-is-stale-or-refused
