# The service and its PostgreSQL. Put settings, and a POSTGRES_PASSWORD of letters and digits, in a file called .env.
name: briscola

x-citus-node: &citus-node
  profiles: [citus]
  image: citusdata/citus:13
  command: ["postgres", "-c", "log_error_verbosity=terse", "-c", "jit=off", "-c", "wal_level=logical",
            "-c", "max_connections=300", "-c", "citus.recover_2pc_interval=2s"]
  environment: &citus-login
    POSTGRES_USER: briscola
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-briscola}
    PGPASSWORD: ${POSTGRES_PASSWORD:-briscola}  # with which the nodes sign in to each other
  healthcheck:
    test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "briscola"]
    interval: 2s
    timeout: 5s
    retries: 30
  shm_size: 256mb
  restart: unless-stopped

services:
  database:
    image: postgres:18
    # A failing statement's details could quote a row, cards and all.
    command: ["postgres", "-c", "log_error_verbosity=terse", "-c", "jit=off"]
    environment:
      POSTGRES_USER: briscola
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-briscola}
    volumes:
      - games:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's first-run server listens on its socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "briscola"]
      interval: 2s
      timeout: 5s
      retries: 30
    shm_size: 256mb
    restart: unless-stopped

  service: &service
    build: .
    env_file:
      - path: .env
        required: false
    environment:
      BRISCOLA_DATABASE_URL: postgresql://briscola:${POSTGRES_PASSWORD:-briscola}@database/briscola
      PORT: 8000  # inside the container. A PORT in .env moves the published port instead.
    ports:
      - ${PUBLISH:-127.0.0.1:${PORT:-8000}}:8000
    depends_on:
      database:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    ulimits:
      nofile: 65536
    stop_grace_period: 15s
    restart: unless-stopped

  # The same on Citus, in place of the two above: docker compose up --build --wait citus-service
  coordinator:
    <<: *citus-node
    volumes: ["coordinator:/var/lib/postgresql/data"]
  worker-1:
    <<: *citus-node
    volumes: ["worker-1:/var/lib/postgresql/data"]
  worker-2:
    <<: *citus-node
    volumes: ["worker-2:/var/lib/postgresql/data"]

  citus-nodes:
    profiles: [citus]
    image: citusdata/citus:13
    environment: *citus-login
    entrypoint: ["psql", "--host=coordinator", "--username=briscola", "--set=ON_ERROR_STOP=1"]
    command:
      - --command=SELECT citus_set_coordinator_host('coordinator', 5432)
      - --command=SELECT citus_add_node('worker-1', 5432)
      - --command=SELECT citus_add_node('worker-2', 5432)
    depends_on:
      coordinator: {condition: service_healthy}
      worker-1: {condition: service_healthy}
      worker-2: {condition: service_healthy}

  citus-migrate:
    profiles: [citus]
    build: .
    command: [migrate, --citus]
    environment:
      BRISCOLA_DATABASE_URL: postgresql://briscola:${POSTGRES_PASSWORD:-briscola}@coordinator/briscola
    depends_on:
      citus-nodes: {condition: service_completed_successfully}

  citus-service:
    <<: *service
    profiles: [citus]
    environment:
      # Each connection goes to either worker. The service finds the coordinator by itself.
      BRISCOLA_DATABASE_URL: postgresql://briscola:${POSTGRES_PASSWORD:-briscola}@worker-1,worker-2/briscola?load_balance_hosts=random
      PORT: 8000
    depends_on:
      citus-migrate: {condition: service_completed_successfully}

volumes:
  games:
  coordinator:
  worker-1:
  worker-2:
