# One server with the demo, and Prometheus. `scripts/deploy compose` makes the secrets and starts it.
name: muster

services:
  muster:
    extends: {file: services.yaml, service: muster}
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [serve, /usr/share/muster/examples/demo.json]
    volumes: ["worlds:/data"]
    ports: ["${MUSTER_PUBLISH:-127.0.0.1:8080}:8080"]

  prometheus:
    extends: {file: services.yaml, service: prometheus}
    volumes: ["./config/single-targets.yml:/etc/prometheus/targets.yml:ro"]

volumes:
  worlds:
  metrics:

secrets:
  token: {file: secrets/token}
  metrics-token: {file: secrets/metrics-token}
