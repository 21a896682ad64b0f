global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files:
  - rules.yaml
scrape_configs:
  - job_name: streamproc-worker
    # One address for each replica.
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9102
  - job_name: streamproc-board
    static_configs:
      - targets: [board:8080]
