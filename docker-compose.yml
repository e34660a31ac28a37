# Neo4j and sitegrove in containers. Put NEO4J_PASSWORD (8 characters or more, no slash) in .env:
#   docker compose run --rm sitegrove analyze https://example.org/
services:
  neo4j:
    image: neo4j:5.26
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["neo4j-data:/data", "neo4j-logs:/logs"]
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD}"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    healthcheck:
      test: wget -q -O /dev/null http://localhost:7474
      interval: 5s
      retries: 36

  sitegrove:
    build: .
    profiles: [command]  # `docker compose up` starts only the server
    depends_on:
      neo4j: {condition: service_healthy}
    volumes: ["sitegrove-state:/state", ".:/data"]
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:?set NEO4J_PASSWORD}"

volumes:
  neo4j-data: {}
  neo4j-logs: {}
  sitegrove-state: {}
