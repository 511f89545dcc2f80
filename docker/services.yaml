# What compose.yaml and cluster.yaml share. It is not run by itself.
services:
  restricted:
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    logging:
      driver: local # Which rotates.
    ulimits:
      nofile: 65536

  muster:
    extends: restricted
    image: muster
    pull_policy: never # Whatever a registry has under that name is not ours.
    environment:
      MUSTER_TOKEN_FILE: /run/secrets/token
      MUSTER_METRICS_TOKEN_FILE: /run/secrets/metrics-token
      MUSTER_LOG_FORMAT: json
    secrets: [token, metrics-token]
    stop_grace_period: 60s # Time to checkpoint every world.

  prometheus:
    extends: restricted
    image: prom/prometheus:v3.5.0
    user: "65534:65534"
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
    secrets: [metrics-token]
    volumes:
      - ../deploy/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../deploy/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus
    ports: ["${PROMETHEUS_PUBLISH:-127.0.0.1:9090}:9090"]
