# Umpire on one host. docs/deployment.md has the steps that make .env and keys/.
name: umpire

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # The default driver keeps logs until the disk is full.
  logging:
    driver: local

services:
  umpire:
    <<: *confined
    image: umpire:0.1.0
    pull_policy: build
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      UMPIRE_WORKERS: "2"
      UMPIRE_REDIS_URL: redis://:${REDIS_PASSWORD:?put it in deploy/.env}@redis:6379
      UMPIRE_SIGNING_KEY_FILE: /run/secrets/signing-key.json
      UMPIRE_VERIFY_KEYS_FILE: /run/secrets/verify-keys.json
      UMPIRE_TRUSTED_PROXIES: &front ${FRONT_SUBNET:-172.30.80.0/24}
      UMPIRE_RATE_LIMIT: ${UMPIRE_RATE_LIMIT-50}
      UMPIRE_API_KEYS: ${UMPIRE_API_KEYS:-}
      UMPIRE_DISCORD_PUBLIC_KEY: ${UMPIRE_DISCORD_PUBLIC_KEY:-}
    secrets: [signing-key.json, verify-keys.json]
    ports: ["127.0.0.1:8080:8080"]
    networks: [front, store, metrics]
    mem_limit: 768m
    # It takes up to 25 seconds to finish the requests in hand.
    stop_grace_period: 30s
    # Not service_healthy: all but matches works while Redis loads.
    depends_on: [redis]

  redis:
    <<: *confined
    image: redis:7.2-alpine
    user: redis
    command: [redis-server, /etc/redis.conf, --requirepass, "${REDIS_PASSWORD:?put it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put it in deploy/.env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 10s
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - redis:/data
    networks: [store]
    mem_limit: 1g

  prometheus:
    <<: *confined
    # A long-term release, supported until July 2027.
    image: prom/prometheus:v3.13.2
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.size=1GB
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    networks: [metrics]
    mem_limit: 512m

  caddy:
    <<: *confined
    profiles: [public]
    image: caddy:2.11-alpine
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      UPSTREAM: umpire:8080
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    tmpfs: [/config]
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [front]
    mem_limit: 512m
    stop_grace_period: 30s

networks:
  front:
    ipam:
      config:
        - subnet: *front
  store:
    internal: true
  metrics:

secrets:
  signing-key.json:
    file: keys/signing-key.json
  verify-keys.json:
    file: keys/verify-keys.json

volumes:
  caddy:
  prometheus:
  redis:
