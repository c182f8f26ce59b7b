# docker compose -f deploy/docker/compose.yaml up --build, and then open http://127.0.0.1:3000
# cutoffd publishes no port. Of the monitoring side, only Prometheus shares a network with it.
name: cutoffd
x-cutoffd: &cutoffd
  build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
  read_only: true
  cap_drop: [ALL]
  init: true
  restart: on-failure
  # Alerts learn their baselines only from history that is there when the daemon starts.
  depends_on: {history: {condition: service_completed_successfully}}
services:
  kafka:
    image: apache/kafka:4.1.1
    networks: [kafka]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_RETENTION_HOURS: 1440
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 30s
      start_period: 2m
  history:
    <<: *cutoffd
    depends_on: {kafka: {condition: service_healthy}}
    entrypoint: [sh, -c]
    command:
      - cd /var/lib/cutoffd && if [ ! -e written ]; then
        cutoffd simulate --brokers kafka:9092 --duration 35d --rate 0.25 && touch written; fi
    networks: [kafka]
    volumes: [history:/var/lib/cutoffd]
  simulator:
    <<: *cutoffd
    command: [simulate, --brokers, "kafka:9092", --duration, 1s, --rate, "0.25", --follow]
    networks: [kafka]
  cutoffd:
    <<: *cutoffd
    networks: [kafka, scrape]
    volumes: [.:/etc/cutoffd:ro, state:/var/lib/cutoffd]
  prometheus:
    image: prom/prometheus:v3.5.0
    networks: [scrape, monitoring]
    ports: ["127.0.0.1:9090:9090"]
    volumes: [./prometheus.yml:/etc/prometheus/prometheus.yml:ro, ../prometheus/rules.yml:/etc/prometheus/rules.yml:ro]
  alertmanager:
    image: prom/alertmanager:v0.28.1
    networks: [monitoring]
    ports: ["127.0.0.1:9093:9093"]
    volumes: [./alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro]
  grafana:
    image: grafana/grafana:12.1.0
    networks: [monitoring]
    ports: ["127.0.0.1:3000:3000"]
    environment: {PROMETHEUS_URL: "http://prometheus:9090"}
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/usr/share/cutoffd/grafana/dashboards:ro
networks:
  kafka: {internal: true}
  scrape: {internal: true}
  monitoring:
volumes:
  history:
  kafka:
  state:
