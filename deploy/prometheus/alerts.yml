# Every process reports the installation's queue, so those series are taken once, by min or max.
groups:
  - name: quillgate
    rules:
      - alert: QuillgateProcessDown
        expr: up{job="quillgate"} == 0
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped.'
          runbook_url: docs/operator/runbook.md#a-process-is-down

      - alert: QuillgateNoProcess
        expr: absent(quillgate_dependency_up)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No process reports its metrics.
          runbook_url: docs/operator/runbook.md#a-process-is-down

      - alert: QuillgateNoApi
        expr: absent(up{job="quillgate",role="api"} == 1)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No API process can be scraped.
          runbook_url: docs/operator/runbook.md#a-process-is-down

      - alert: QuillgateBucketDown
        expr: sum(rate(quillgate_unavailable_total{reason="storage"}[5m])) > 0
        for: 6m
        labels: { severity: page }
        annotations:
          summary: Requests are refused because the bucket cannot be reached.
          runbook_url: docs/operator/runbook.md#the-bucket-is-down

      - alert: QuillgateDependencyDown
        expr: min by (dependency) (quillgate_dependency_up) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A process cannot reach {{ $labels.dependency }}.
          runbook_url: docs/operator/runbook.md#postgres-or-redis-is-down

      - alert: QuillgateWritesRefused
        # Over a minute, since a server at the edge of its space takes a write now and then.
        expr: max by (dependency, cause) (max_over_time(quillgate_write_fault[1m])) == 1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.dependency }} does not take writes ({{ $labels.cause }}).'
          runbook_url: docs/operator/runbook.md#writes-are-refused

      - alert: QuillgateMetricsIncomplete
        expr: max(quillgate_scrape_complete) == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: No process can read the queue from Postgres, so the queue's alerts are blind.
          runbook_url: docs/operator/runbook.md#postgres-or-redis-is-down

      - alert: QuillgateServerErrors
        expr: >-
          sum(rate(quillgate_requests_total{status="500"}[5m]))
          > 0.01 * sum(rate(quillgate_requests_total{route=~"/v1/.*"}[5m]))
        for: 5m
        labels: { severity: page }
        annotations:
          summary: More than 1% of requests fail with a 500.
          runbook_url: docs/operator/runbook.md#requests-fail-with-a-500

      - alert: QuillgateSignerUnhealthy
        # Over a minute, since a provider that passes probes and fails calls is up between them.
        expr: max by (signer) (max_over_time(quillgate_signer_down[1m])) == 1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The signer {{ $labels.signer }} does not answer.
          runbook_url: docs/operator/runbook.md#a-provider-outage

      - alert: QuillgateOutcomeUnknown
        expr: >-
          max by (signer) (increase(quillgate_signatures_ended_total{outcome="OUTCOME_UNKNOWN"}[30m]))
          > 0
        labels: { severity: ticket }
        annotations:
          summary: Calls to {{ $labels.signer }} lost their answers, and those signatures failed.
          runbook_url: docs/operator/runbook.md#a-provider-outage

      - alert: QuillgateTimestampsStuck
        expr: max(quillgate_values_awaiting_timestamp) > 100
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Signed values pile up for want of a timestamp or validation data.
          runbook_url: docs/operator/runbook.md#a-provider-outage

      - alert: QuillgateRequestsStalled
        expr: max(quillgate_stalled_requests) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: People have signed, and their signatures cannot be made.
          runbook_url: docs/operator/runbook.md#a-stalled-signing-request

      - alert: QuillgateNoWorker
        expr: max by (signer) (quillgate_signer_has_worker) == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No worker takes the jobs of {{ $labels.signer }}.
          runbook_url: docs/operator/runbook.md#a-growing-backlog

      - alert: QuillgateInteractiveWaits
        expr: max by (signer) (quillgate_oldest_waiting_seconds{lane="interactive"}) > 30
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Interactive signatures wait over 30 seconds for {{ $labels.signer }}.
          runbook_url: docs/operator/runbook.md#a-growing-backlog

      - alert: QuillgateBulkWaits
        expr: max by (signer) (quillgate_oldest_waiting_seconds{lane="bulk"}) > 3600
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Bulk signatures wait over an hour for {{ $labels.signer }}.
          runbook_url: docs/operator/runbook.md#a-growing-backlog

      - alert: QuillgateShedding
        expr: sum(rate(quillgate_unavailable_total{reason="overloaded"}[5m])) > 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: The API sheds requests for want of time or memory.
          runbook_url: docs/operator/runbook.md#the-api-sheds-requests

      - alert: QuillgateRejectedKeys
        expr: sum(rate(quillgate_requests_total{status="401"}[5m])) > 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Someone keeps calling with keys that are revoked or wrong.
          runbook_url: docs/operator/runbook.md#a-leaked-key

      - alert: QuillgateCertificateExpires
        expr: >-
          min by (signer) (quillgate_next_certificate_expiry_timestamp_seconds)
          - time() < 14 * 86400
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: A certificate of {{ $labels.signer }} expires within 14 days.
          runbook_url: docs/operator/runbook.md#an-expiring-certificate

      - alert: QuillgateWebhooksLag
        expr: max by (stage) (quillgate_webhook_lag_seconds{stage!="receiver"}) > 60
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Webhooks are over a minute behind at the {{ $labels.stage }} stage.
          runbook_url: docs/operator/runbook.md#webhooks-fall-behind

      - alert: QuillgateWebhooksFail
        expr: >-
          sum(rate(quillgate_webhook_attempts_total{result!="delivered"}[15m])) > 0.1
          unless sum(rate(quillgate_webhook_attempts_total{result="delivered"}[15m])) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Calls to receivers fail, and none gets through.
          runbook_url: docs/operator/runbook.md#webhooks-fall-behind

      - alert: QuillgateMailFails
        expr: >-
          sum by (result) (rate(quillgate_mail_attempts_total{result=~"connection|tls|login|sender"}[10m])) > 0
          unless on () sum(rate(quillgate_mail_attempts_total{result="sent"}[10m])) > 0
        for: 15m
        labels: { severity: page }
        annotations:
          summary: No mail goes out, for a {{ $labels.result }} fault.
          runbook_url: docs/operator/runbook.md#mail-does-not-go-out

      - alert: QuillgateMailLags
        expr: max(quillgate_mail_lag_seconds) > 600
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Mail is over ten minutes behind.
          runbook_url: docs/operator/runbook.md#mail-does-not-go-out

      - alert: QuillgateTrustedListFails
        expr: max by (list, territory) (quillgate_trusted_list_failing) == 1
        for: 6h
        labels: { severity: ticket }
        annotations:
          summary: The trusted list {{ $labels.list }} {{ $labels.territory }} is refused or missing, or cannot be fetched.
          runbook_url: docs/operator/runbook.md#a-trusted-list-is-stale-or-refused

      - alert: QuillgateTrustedListStale
        expr: >-
          max by (list, territory) (quillgate_trusted_list_next_update_timestamp_seconds)
          < time()
        for: 6h
        labels: { severity: ticket }
        annotations:
          summary: The trusted list {{ $labels.list }} {{ $labels.territory }} is past its next update.
          runbook_url: docs/operator/runbook.md#a-trusted-list-is-stale-or-refused
