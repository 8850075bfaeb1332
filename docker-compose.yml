# The service and its PostgreSQL. Put settings, and a POSTGRES_PASSWORD of letters and digits, in a file called .env.
name: briscola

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

  service:
    build: .
    env_file:
      - path: .env
        required: false
    environment:
      BRISCOLA_DATABASE_URL: postgresql://briscola:${POSTGRES_PASSWORD:-briscola}@database/briscola
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8000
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

volumes:
  games:
