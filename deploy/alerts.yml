groups:
  - name: umpire
    rules:
      - alert: UmpireDown
        expr: absent(up{job="umpire"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No instance answers Prometheus. Read its log, where a wrong setting is named.

      - alert: UmpireRedisDown
        expr: umpire_redis_up{job="umpire"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to Redis, so matches get 503. Its log says why."

      # Probes and scrapes are left out, since they would hide the failures of a quiet service.
      - alert: UmpireErrors
        expr: |
          sum(rate(umpire_http_requests_total{job="umpire", route=~"/(v1|discord)/.*", status=~"5.."}[5m]))
            / sum(rate(umpire_http_requests_total{job="umpire", route=~"/(v1|discord)/.*"}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of calls fail. Look at Redis, the queues and the log.

      - alert: UmpireInstanceDown
        expr: up{job="umpire"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."

      # Scrapes are counted even when nobody calls, so their count falls at each restart.
      - alert: UmpireRestarting
        expr: sum by (instance) (resets(umpire_http_requests_total{job="umpire", route="/metrics"}[30m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. See whether it runs out of memory."

      # A Redis that is nearly full still counts as up. The window is long because matches are opened seldom.
      - alert: UmpireMatchesRefused
        expr: sum(increase(umpire_http_requests_total{job="umpire", route="/v1/matches", status="503"}[30m])) > 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: New matches are refused. Redis may be near its maxmemory, or the matches at UMPIRE_MAX_MATCHES.

      - alert: UmpireSlowRolls
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(
            umpire_http_request_duration_seconds_bucket{job="umpire", route="/v1/rulesets/{ruleset}/{resolution}"}[5m]
          ))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One roll in twenty takes over half a second. Look at the CPU, and at the disk under Redis.

      # Three quarters of the 32 places that two workers have.
      - alert: UmpireSolvesQueued
        expr: avg_over_time(umpire_queued_jobs{job="umpire", queue="solves"}[5m]) > 24
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has nearly filled its queue of solves. Add replicas or lower the rate limit."

      - alert: UmpireRoomFull
        expr: |
          avg_over_time(umpire_reserved_bytes{job="umpire", room="buffers"}[5m]) > 0.8 * 96 * 2^20
            or avg_over_time(umpire_reserved_bytes{job="umpire", room="trees"}[5m]) > 0.8 * 128 * 2^20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has little room in {{ $labels.room }} for large requests. Add replicas."

      - alert: UmpireRateLimiting
        expr: |
          sum(rate(umpire_http_requests_total{job="umpire", status="429"}[5m]))
            / sum(rate(umpire_http_requests_total{job="umpire", route=~"/(v1|discord)/.*"}[5m])) > 0.25
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over a quarter of calls get 429. It is a flood, or UMPIRE_TRUSTED_PROXIES lacks your proxy.

      - alert: UmpireRulesetSourceFailing
        expr: sum(rate(umpire_ruleset_cache_lookups_total{job="umpire", layer="source", result="fault"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Rulesets cannot be read from UMPIRE_RULESETS. The log says why.
