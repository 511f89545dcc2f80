# Scrapes the servers that targets.yml, beside this file, lists.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: muster
    authorization:
      credentials_file: /run/secrets/metrics-token
    file_sd_configs:
      - files: [targets.yml]
