# Untested: CI has no container engine. See docs/deployment.md.
services:
  scx:
    build: .
    init: true
    restart: unless-stopped
    # Longer than any connector's time-out, so that a carrier's answer is stored before the end.
    stop_grace_period: 2m
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - 127.0.0.1:4700:4700
    environment:
      DATABASE_URL: postgres://scx@postgres:5432/scx
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      SCX_PUBLIC_URL: ${SCX_PUBLIC_URL:-}
      SCX_TRUSTED_PROXIES: ${SCX_TRUSTED_PROXIES:-}
      NODE_OPTIONS: --max-old-space-size=1536
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    volumes:
      - scx:/data

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: scx
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=scx]
      interval: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  scx:
  postgres:
