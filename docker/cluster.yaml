# PostgreSQL, two replicas, the gateway and Prometheus. `scripts/deploy compose cluster` makes the secrets and starts it.
name: muster-cluster

x-replica: &replica
  extends: {file: services.yaml, service: muster}
  # libpq takes no password from a file that others may read, as a mounted secret is.
  env_file: secrets/database.env
  depends_on:
    postgres: {condition: service_healthy}

services:
  postgres:
    extends: {file: services.yaml, service: restricted}
    image: postgres:15-bookworm
    user: "999:999"
    environment:
      POSTGRES_USER: muster
      POSTGRES_PASSWORD_FILE: /run/secrets/database-password
    secrets: [database-password]
    volumes: ["database:/var/lib/postgresql/data"]
    tmpfs: ["/tmp:mode=1777", "/run/postgresql:mode=1777"]
    shm_size: 256m
    healthcheck:
      # Over TCP, because the server that sets a new database up listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=muster]
      interval: 2s
      start_period: 2m

  muster-1:
    <<: *replica
    build: {context: .., dockerfile: docker/Dockerfile}
    environment:
      MUSTER_DATA: postgresql://muster@postgres/muster
      MUSTER_ADVERTISE: http://muster-1:8080

  muster-2:
    <<: *replica
    environment:
      MUSTER_DATA: postgresql://muster@postgres/muster
      MUSTER_ADVERTISE: http://muster-2:8080

  gateway:
    extends: {file: services.yaml, service: restricted}
    image: nginx:1.30
    user: "101:101"
    entrypoint: [nginx, -e, stderr, -c, /etc/gateway/nginx.conf, -g, "daemon off;"]
    volumes:
      - ../deploy/gateway/nginx.conf:/etc/gateway/nginx.conf:ro
      - ./config/upstream.conf:/etc/gateway/upstream.conf:ro
    tmpfs: ["/tmp:mode=1777"]
    stop_grace_period: 15s # It gives streams 10.
    ports: ["${MUSTER_PUBLISH:-127.0.0.1:8080}:8080"]
    depends_on:
      muster-1: {condition: service_healthy}
      muster-2: {condition: service_healthy}

  prometheus:
    extends: {file: services.yaml, service: prometheus}
    volumes: ["./config/cluster-targets.yml:/etc/prometheus/targets.yml:ro"]

volumes:
  database:
  metrics:

secrets:
  token: {file: secrets/token}
  metrics-token: {file: secrets/metrics-token}
  database-password: {file: secrets/database-password}
