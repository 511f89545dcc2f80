# For a Prometheus in the cluster, with the key metrics-token of the secret muster-tokens mounted.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: muster
    scrape_interval: 5s
    authorization:
      credentials_file: /run/secrets/muster/metrics-token
    dns_sd_configs:
      - names: [muster-metrics] # From another namespace: muster-metrics.NAMESPACE
        type: A
        port: 8080
        refresh_interval: 10s
