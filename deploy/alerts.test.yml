# promtool test rules deploy/alerts.test.yml
# Each case lists every alert that is firing, so a false alarm fails it too. Samples are a minute apart.
rule_files: [alerts.yml]

tests:
  - name: a service just short of every threshold wakes nobody
    interval: 1m
    input_series:
      - &up {series: 'up{job="umpire", instance="a"}', values: 1x60}
      - {series: 'umpire_redis_up{job="umpire", instance="a"}', values: 1x20 0 1x38}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="200"}', values: 0+72x60}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="429"}', values: 0+24x60}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="503"}', values: 0+4x60}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/matches", status="503"}', values: 1x20 2x39}
      - {series: 'umpire_http_requests_total{job="umpire", route="/metrics"}', values: 1+4x9 1+4x9 1+4x40}
      - series: &quick >-
          umpire_http_request_duration_seconds_bucket{job="umpire", route="/v1/rulesets/{ruleset}/{resolution}",
          le="0.5"}
        values: 0+96x60
      - &slow
        series: >-
          umpire_http_request_duration_seconds_bucket{job="umpire", route="/v1/rulesets/{ruleset}/{resolution}",
          le="1"}
        values: 0+100x60
      - &all
        series: >-
          umpire_http_request_duration_seconds_bucket{job="umpire", route="/v1/rulesets/{ruleset}/{resolution}",
          le="+Inf"}
        values: 0+100x60
      - {series: 'umpire_queued_jobs{job="umpire", queue="solves"}', values: 24x60}
      - {series: 'umpire_queued_jobs{job="umpire", queue="bulk"}', values: 100x60}
      - {series: 'umpire_reserved_bytes{job="umpire", room="buffers"}', values: 80000000x60}
      - {series: 'umpire_reserved_bytes{job="umpire", room="trees"}', values: 107000000x60}
      - series: &faults umpire_ruleset_cache_lookups_total{job="umpire", layer="source", result="fault"}
        values: 0x20 1x39
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 60m, exp_samples: []}

  - name: the only instance stops answering
    interval: 1m
    input_series:
      - {series: 'up{job="umpire", instance="a"}', values: 1x4 0x10}
    promql_expr_test:
      - expr: &firing count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples: [{labels: '{alertname="UmpireDown", severity="critical"}', value: 1}]

  - name: there is no instance to scrape
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m, exp_samples: []}
      - expr: *firing
        eval_time: 2m
        exp_samples: [{labels: '{alertname="UmpireDown", severity="critical"}', value: 1}]

  - name: one instance of two stops answering
    interval: 1m
    input_series:
      - *up
      - {series: 'up{job="umpire", instance="b"}', values: 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="UmpireInstanceDown", severity="warning"}', value: 1}]

  - name: Redis goes
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_redis_up{job="umpire", instance="a"}', values: 1x4 0x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 6m, exp_samples: []}
      - expr: *firing
        eval_time: 7m
        exp_samples: [{labels: '{alertname="UmpireRedisDown", severity="critical"}', value: 1}]

  - name: calls fail, among many good probes
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_http_requests_total{job="umpire", route="/health/ready", status="200"}', values: 0+1000x20}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="200"}', values: 0+94x20}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="503"}', values: 0+6x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 11m
        exp_samples: [{labels: '{alertname="UmpireErrors", severity="critical"}', value: 1}]

  - name: an instance restarts three times
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_http_requests_total{job="umpire", route="/metrics"}', values: 1+4x4 1+4x4 1+4x4 1+4x4}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - expr: *firing
        eval_time: 15m
        exp_samples: [{labels: '{alertname="UmpireRestarting", severity="warning"}', value: 1}]

  - name: Redis is full, while rolls go on
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="200"}', values: 0+100x30}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/matches", status="503"}', values: 1x9 4x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - expr: *firing
        eval_time: 15m
        exp_samples: [{labels: '{alertname="UmpireMatchesRefused", severity="warning"}', value: 1}]

  - name: rolls are slow
    interval: 1m
    input_series:
      - *up
      - {series: *quick, values: 0+94x60}
      - *slow
      - *all
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - expr: *firing
        eval_time: 16m
        exp_samples: [{labels: '{alertname="UmpireSlowRolls", severity="warning"}', value: 1}]

  - name: solves pile up
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_queued_jobs{job="umpire", queue="solves"}', values: 25x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="UmpireSolvesQueued", severity="warning"}', value: 1}]

  - name: both rooms fill
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_reserved_bytes{job="umpire", room="buffers"}', values: 81000000x20}
      - {series: 'umpire_reserved_bytes{job="umpire", room="trees"}', values: 108000000x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="UmpireRoomFull", severity="warning"}', value: 2}]

  - name: many calls are limited
    interval: 1m
    input_series:
      - *up
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="200"}', values: 0+74x40}
      - {series: 'umpire_http_requests_total{job="umpire", route="/v1/batch", status="429"}', values: 0+26x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: []}
      - expr: *firing
        eval_time: 31m
        exp_samples: [{labels: '{alertname="UmpireRateLimiting", severity="warning"}', value: 1}]

  - name: the rulesets cannot be read
    interval: 1m
    input_series:
      - *up
      - {series: *faults, values: 0+1x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - expr: *firing
        eval_time: 16m
        exp_samples: [{labels: '{alertname="UmpireRulesetSourceFailing", severity="warning"}', value: 1}]
