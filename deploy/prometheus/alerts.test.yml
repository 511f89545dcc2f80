# promtool test rules alerts.test.yml
# Each case has a server that is well and one that is ill, and lists all that fires after 20 minutes.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a server that is down for more than a restart takes
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1 0 1x28}
      - {series: 'up{job="muster", instance="ill"}', values: 1 0x29}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterDown", instance="ill"}', value: 1}

  - name: a server that stays unready
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_ready{job="muster", instance="well"}', values: 0 1x29}
      - {series: 'muster_ready{job="muster", instance="ill"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterNotReady", instance="ill"}', value: 1}

  - name: a store that goes on failing, but not one failure
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_store_failures_total{job="muster", instance="well"}', values: 0x17 1x12}
      - {series: 'muster_store_failures_total{job="muster", instance="ill"}', values: 0+5x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterStoreFailing", instance="ill"}', value: 1}

  - name: slow writes
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_store_write_duration_seconds_bucket{job="muster", instance="well", le="0.1"}', values: 0+100x30}
      - {series: 'muster_store_write_duration_seconds_bucket{job="muster", instance="ill", le="0.1"}', values: 0+50x30}
      - {series: 'muster_store_write_duration_seconds_bucket{job="muster", instance="well", le="1"}', values: 0+100x30}
      - {series: 'muster_store_write_duration_seconds_bucket{job="muster", instance="ill", le="1"}', values: 0+100x30}
      - {series: 'muster_store_write_duration_seconds_bucket{job="muster", instance="well", le="+Inf"}', values: 0+100x30}
      - {series: 'muster_store_write_duration_seconds_bucket{job="muster", instance="ill", le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterStoreSlow", instance="ill"}', value: 1}

  - name: a broken world
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_worlds{job="muster", instance="well", state="broken"}', values: 0x30}
      - {series: 'muster_worlds{job="muster", instance="ill", state="broken"}', values: 1x30}
      - {series: 'muster_worlds{job="muster", instance="well", state="paused"}', values: 9x30}
      - {series: 'muster_worlds{job="muster", instance="ill", state="paused"}', values: 9x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterWorldsBroken", instance="ill"}', value: 1}

  - name: late ticks
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_tick_lag_seconds_bucket{job="muster", instance="well", le="0.01"}', values: 0+100x30}
      - {series: 'muster_tick_lag_seconds_bucket{job="muster", instance="ill", le="0.01"}', values: 0+50x30}
      - {series: 'muster_tick_lag_seconds_bucket{job="muster", instance="well", le="1"}', values: 0+100x30}
      - {series: 'muster_tick_lag_seconds_bucket{job="muster", instance="ill", le="1"}', values: 0+100x30}
      - {series: 'muster_tick_lag_seconds_bucket{job="muster", instance="well", le="+Inf"}', values: 0+100x30}
      - {series: 'muster_tick_lag_seconds_bucket{job="muster", instance="ill", le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterTicksLate", instance="ill"}', value: 1}

  - name: worlds that stay slowed, but not a burst
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_slowed_turns_total{job="muster", instance="well"}', values: 0x15 50+50x14}
      - {series: 'muster_slowed_turns_total{job="muster", instance="ill"}', values: 0+50x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterWorldsSlowed", instance="ill"}', value: 1}

  - name: a full memory budget
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_memory_used_bytes{job="muster", instance="well"}', values: 85x30}
      - {series: 'muster_memory_used_bytes{job="muster", instance="ill"}', values: 95x30}
      - {series: 'muster_memory_budget_bytes{job="muster", instance="well"}', values: 100x30}
      - {series: 'muster_memory_budget_bytes{job="muster", instance="ill"}', values: 100x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterMemoryNearlyFull", instance="ill"}', value: 1}

  - name: few descriptors left
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'process_open_fds{job="muster", instance="well"}', values: 70x30}
      - {series: 'process_open_fds{job="muster", instance="ill"}', values: 90x30}
      - {series: 'process_max_fds{job="muster", instance="well"}', values: 100x30}
      - {series: 'process_max_fds{job="muster", instance="ill"}', values: 100x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterFilesNearlyOut", instance="ill"}', value: 1}

  - name: the server's errors, but not the callers'
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_http_requests_total{job="muster", instance="well", code="200"}', values: 0+50x30}
      - {series: 'muster_http_requests_total{job="muster", instance="ill", code="200"}', values: 0+90x30}
      - {series: 'muster_http_requests_total{job="muster", instance="well", code="404"}', values: 0+49x30}
      - {series: 'muster_http_requests_total{job="muster", instance="ill", code="404"}', values: 0x30}
      - {series: 'muster_http_requests_total{job="muster", instance="well", code="503"}', values: 0+1x30}
      - {series: 'muster_http_requests_total{job="muster", instance="ill", code="503"}', values: 0+10x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterServerErrors", instance="ill"}', value: 1}

  - name: webhooks that mostly fail
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_webhook_failures_total{job="muster", instance="well"}', values: 0+1x30}
      - {series: 'muster_webhook_failures_total{job="muster", instance="ill"}', values: 0+5x30}
      - {series: 'muster_webhook_deliveries_total{job="muster", instance="well"}', values: 0+50x30}
      - {series: 'muster_webhook_deliveries_total{job="muster", instance="ill"}', values: 0x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterWebhooksFailing", instance="ill"}', value: 1}

  - name: a lease that was lost lately
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="well"}', values: 1x30}
      - {series: 'muster_leases_lost_total{job="muster", instance="well"}', values: 0 1x29}
      - {series: 'muster_leases_lost_total{job="muster", instance="ill"}', values: 0x15 1x14}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterLeasesLost", instance="ill"}', value: 1}

  - name: no target at all
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterAbsent"}', value: 1}
