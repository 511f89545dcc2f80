# alerts.test.yml has a case for each.
groups:
  - name: muster
    rules:
      - alert: MusterAbsent
        expr: absent(up{job="muster"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No server answers"
          description: Look at the servers' logs, and at Prometheus's targets for a refused token.

      - alert: MusterDown
        expr: up{job="muster"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: Look at its log. In a cluster, the other replicas have taken its worlds.

      - alert: MusterNotReady
        expr: muster_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not ready"
          description: Its /readyz says why.

      - alert: MusterStoreFailing
        expr: increase(muster_store_failures_total[2m]) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its store"
          description: Commands get a 503 and running worlds stand still. Look at the disk or the database.

      - alert: MusterStoreSlow
        expr: histogram_quantile(0.99, rate(muster_store_write_duration_seconds_bucket[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} waits long for its store"
          description: Every command waits for a write. Give the disk or the database more room.

      - alert: MusterWorldsBroken
        expr: muster_worlds{state="broken"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has worlds that cannot be loaded"
          description: GET /v1/worlds lists each with its error.

      - alert: MusterTicksLate
        expr: histogram_quantile(0.9, rate(muster_tick_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A tenth of the ticks of {{ $labels.instance }} are over 100 ms late"
          description: Give it more cores or fewer worlds.

      - alert: MusterWorldsSlowed
        expr: rate(muster_slowed_turns_total[2m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Worlds of {{ $labels.instance }} run slower than their clocks"
          description: No tick is skipped. Give it more cores, or lower those worlds' speed.

      - alert: MusterMemoryNearlyFull
        expr: muster_memory_used_bytes / muster_memory_budget_bytes > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used nine tenths of its memory budget"
          description: When it is full, commands get a 429 and growing worlds are paused.

      - alert: MusterFilesNearlyOut
        expr: process_open_fds{job="muster"} / process_max_fds > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used four fifths of its file descriptors"
          description: Each connection takes one. Raise the limit on open files.

      - alert: MusterServerErrors
        expr: |
          sum without (code) (rate(muster_http_requests_total{code=~"5.."}[5m]))
            / sum without (code) (rate(muster_http_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails over 5% of its requests"
          description: Look at its log.

      - alert: MusterWebhooksFailing
        expr: rate(muster_webhook_failures_total[5m]) > rate(muster_webhook_deliveries_total[5m])
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most webhook calls of {{ $labels.instance }} fail"
          description: They are tried again. A world's receivers show the last error of each.

      - alert: MusterLeasesLost
        expr: increase(muster_leases_lost_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} had to let worlds go"
          description: It was frozen, starved, short of memory or cut off from the database, and others took them.
