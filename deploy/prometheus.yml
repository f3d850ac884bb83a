global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# Alerts reach nobody until an Alertmanager is named here.
alerting:
  alertmanagers:
    - static_configs:
        - targets: []

scrape_configs:
  # The alerts and the dashboard select on this name.
  - job_name: umpire
    static_configs:
      - targets: ["umpire:9090"]
