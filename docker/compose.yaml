# See docs/docker.md. Secrets come from .env, and none has a default.
name: fovea

x-fovea: &fovea
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

# The password is apart from the URL, so that it may hold any character.
x-database: &database
  FOVEA_DATABASE_URL: postgres://fovea_server@db/fovea
  PGPASSWORD: ${FOVEA_DATABASE_PASSWORD:?set it in docker/.env}

services:
  db:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_DB: fovea
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
      FOVEA_DATABASE_PASSWORD: ${FOVEA_DATABASE_PASSWORD:?set it in docker/.env}
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - database:/var/lib/postgresql
      - ./init.sql:/docker-entrypoint-initdb.d/fovea.sql:ro
    healthcheck:
      # Over TCP, which is closed until init.sql has run.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres, -d, fovea]
      interval: 5s
      retries: 12

  migrate:
    <<: *fovea
    command: [migrate]
    environment:
      FOVEA_DATABASE_URL: postgres://postgres@db/fovea
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    depends_on:
      db: { condition: service_healthy }

  server:
    <<: *fovea
    restart: unless-stopped
    command: [serve, --host, 0.0.0.0, --port, "7337", --root, /project]
    environment:
      <<: *database
      FOVEA_SERVE_TOKEN: ${FOVEA_SERVE_TOKEN:?set it in docker/.env}
      FOVEA_SHARED_PROJECTS: ${FOVEA_SHARED_PROJECTS:-}
      FOVEA_ORG: ${FOVEA_ORG:-}
    ports: ["127.0.0.1:7337:7337"]
    volumes:
      - data:/data
      - models:/models
      - type: bind
        source: ${FOVEA_PROJECT:?set it in docker/.env}
        target: /project
        read_only: true
    depends_on:
      migrate: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7337/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 30s
      start_period: 30s

  worker:
    <<: *fovea
    restart: unless-stopped
    command: [worker, --heartbeat, /tmp/heartbeat]
    environment: *database
    volumes:
      - models:/models
    depends_on:
      migrate: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -2 | grep -q ."]
      interval: 30s
      start_period: 2m

volumes:
  database:
  data:
  models:
